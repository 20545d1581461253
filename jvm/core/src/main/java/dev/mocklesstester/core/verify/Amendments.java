package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.engine.ChangeSet.Action;
import dev.mocklesstester.core.engine.ChangeSet.Change;
import dev.mocklesstester.core.engine.ChangeSet.Edit;
import dev.mocklesstester.core.engine.Engine;
import dev.mocklesstester.core.engine.Request;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.Skip;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Edits staged files that the build has rejected, so that it may accept the rest. The engine does the editing. */
final class Amendments {
    private final Job job;
    private final Verdicts verdicts;

    Amendments(Job job, Verdicts verdicts) {
        this.job = job;
        this.verdicts = verdicts;
    }

    /**
     * Takes the tests at fault out of a file, with what only they need. The whole file is withheld if it is a rewrite,
     * if no new test is left, or if a cause lies outside the new tests.
     *
     * @return whether the file is still a candidate
     */
    boolean drop(Change file, List<Cause> causes) {
        if (causes.isEmpty()) {
            return true;
        }
        // Withhold the whole file if it cannot be edited. Once the tests have run, an edit would go untested.
        if (file.action != Action.ADD || verdicts.haveRun || file.tests.size() == 1) {
            return withhold(file, causes.get(0));
        }
        EditRequest edit = editOf(file);
        edit.causes = causes;
        Edited edited = apply(edit);
        Map<String, Skip> dropped = new LinkedHashMap<>();
        for (int i = 0; i < causes.size(); i++) {
            if (edited.testsByCause.get(i).isEmpty()) {
                return withhold(file, causes.get(i));
            }
            for (String test : edited.testsByCause.get(i)) {
                dropped.putIfAbsent(test, causes.get(i).why);
            }
        }
        if (dropped.keySet().containsAll(file.tests)) {
            return withhold(file, causes.get(0));
        }
        write(file, edited);
        new CompiledTests(job.work(), file).leaveOut(dropped.keySet());
        file.tests = new ArrayList<>(file.tests);
        file.tests.removeAll(dropped.keySet());
        file.fakes = fakesNamedBy(edited.text, file.fakes);
        verdicts.of(file).dropped.putAll(dropped);
        verdicts.of(file).noteAmended();
        Skip first = dropped.values().iterator().next();
        job.console()
                .info("Dropped " + Wording.count(dropped.size(), "test") + " of " + file.testClass + " [" + first.code
                        + "]: " + first.reason);
        return true;
    }

    /** Declares the locals or parameters of a source's new members final, where nothing assigns to them. */
    void makeFinal(Edit source, Set<Finals> kinds) {
        EditRequest edit = editOf(source);
        edit.finalLocals = kinds.contains(Finals.LOCALS);
        edit.finalParameters = kinds.contains(Finals.PARAMETERS);
        write(source, apply(edit));
    }

    private boolean withhold(Change file, Cause cause) {
        verdicts.withhold(file, cause.why);
        return false;
    }

    private EditRequest editOf(Edit source) {
        EditRequest edit = new EditRequest();
        edit.className = Violation.simpleNameOf(source.path);
        edit.text = job.readSource(source.staged);
        for (Edit record : source.companions) {
            edit.record = Disk.readText(record.staged);
        }
        edit.earlier = Files.exists(source.file) ? job.readSource(source.file) : null;
        return edit;
    }

    private Edited apply(EditRequest edit) {
        Json.write(job.work().verify().resolve("edit.json"), edit);
        Engine.run(job, Request.editStaged(job));
        return Json.read(job.work().verify().resolve("edited.json"), Edited.class);
    }

    /** Returns the fakes that the text names, directly or through another fake. */
    private List<Edit> fakesNamedBy(String text, List<Edit> fakes) {
        List<Edit> unnamed = new ArrayList<>(fakes);
        List<String> pending = new ArrayList<>(List.of(text));
        while (!pending.isEmpty()) {
            String next = pending.remove(0);
            for (Edit fake : List.copyOf(unnamed)) {
                String name = Pattern.quote(Violation.simpleNameOf(fake.path));
                if (Pattern.compile("\\b" + name + "\\b").matcher(next).find()) {
                    unnamed.remove(fake);
                    pending.add(job.readSource(fake.staged));
                }
            }
        }
        return fakes.stream().filter(fake -> !unnamed.contains(fake)).collect(Collectors.toList());
    }

    private void write(Edit source, Edited edited) {
        Disk.writeAtomically(source.staged, edited.text.getBytes(Charset.forName(job.project().encoding)));
        for (Edit record : source.companions) {
            Disk.writeText(record.staged, edited.record);
        }
    }

    enum Finals {
        LOCALS,
        PARAMETERS
    }

    /** What the build has rejected: a test, a line of its file or a fake. If none is set, it is the whole file. */
    static final class Cause {
        private final transient Skip why;
        private String test;
        private Integer line;
        private String word;

        private Cause(Skip why) {
            this.why = why;
        }

        static Cause test(String name, Skip why) {
            Cause cause = new Cause(why);
            cause.test = name;
            return cause;
        }

        /** @param violation a complaint about the file itself, or about one of its fakes */
        static Cause of(Violation violation, Change file, Skip why) {
            Cause cause = new Cause(why);
            if (!violation.source.equals(file.path)) {
                cause.word = Violation.simpleNameOf(violation.source);
            } else if (violation.line != Violation.NO_LINE) {
                cause.line = violation.line;
            }
            return cause;
        }
    }

    /** An edit for the engine to make. {@code EditRequest} in {@code native/gate} explains the fields. */
    private static final class EditRequest {
        String className;
        String text;
        String record;
        String earlier;
        List<Cause> causes = List.of();
        boolean finalLocals;
        boolean finalParameters;
    }

    private static final class Edited {
        String text;
        String record;
        List<List<String>> testsByCause;
    }
}
