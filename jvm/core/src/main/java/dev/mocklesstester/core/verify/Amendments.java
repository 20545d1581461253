package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.engine.Engine;
import dev.mocklesstester.core.engine.Generation.Source;
import dev.mocklesstester.core.engine.Generation.StagedFile;
import dev.mocklesstester.core.engine.Request;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.Skip;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Changes staged files so that the build may take them after all. The engine does the editing. */
public final class Amendments {
    private final Job job;
    private final Verdicts verdicts;

    Amendments(Job job, Verdicts verdicts) {
        this.job = job;
        this.verdicts = verdicts;
    }

    /** Has the engine record anew what the files cover that have lost tests, so that the figures stay true. */
    public static void measureAgain(Job job, Verdicts verdicts) {
        List<StagedFile> files = verdicts.candidates(job.work());
        files.removeIf(file -> verdicts.firstDropFrom(file).isEmpty()
                || verdicts.objectionTo(file).isPresent());
        if (files.isEmpty()) {
            return;
        }
        Path root = job.work().root();
        files.forEach(file -> Disk.delete(root.resolve(file.exec)));
        Engine.prepare(job);
        Engine.run(
                job,
                Request.measureStaged(job, files.stream().map(file -> file.path).collect(Collectors.toList())));
        for (StagedFile file : files) {
            if (!Files.exists(root.resolve(file.exec))) {
                verdicts.withhold(file, verdicts.firstDropFrom(file).orElseThrow());
            }
        }
    }

    /**
     * Takes the tests at fault out of a file, with what only they need. The whole file is withheld if no new test is
     * left, or if a cause lies outside the new tests.
     *
     * @return whether the file is still a candidate
     */
    boolean drop(StagedFile file, List<Cause> causes) {
        // Once the runner has had its turn, nothing would run the changed file.
        if (verdicts.haveRun() || file.newTests.size() == 1) {
            return withhold(file, causes.get(0));
        }
        Edit edit = editOf(file);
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
        if (dropped.keySet().containsAll(file.newTests)) {
            return withhold(file, causes.get(0));
        }
        write(file, edited.text);
        new CompiledTests(job.work(), file).leaveOut(dropped.keySet());
        file.newTests = new ArrayList<>(file.newTests);
        file.newTests.removeAll(dropped.keySet());
        file.shared = fakesNamedBy(edited.text, file.shared);
        DroppedTests.record(job.work(), file, dropped);
        Skip first = dropped.values().iterator().next();
        verdicts.noteDrop(file, first);
        job.console()
                .info("Dropped " + Wording.count(dropped.size(), "test") + " of " + file.testClass + " [" + first.code
                        + "]: " + first.reason);
        return true;
    }

    /** Declares the locals or parameters of a source's new members final, where nothing assigns to them. */
    void makeFinal(Source source, Set<Finals> kinds) {
        Edit edit = editOf(source);
        edit.finalLocals = kinds.contains(Finals.LOCALS);
        edit.finalParameters = kinds.contains(Finals.PARAMETERS);
        write(source, apply(edit).text);
    }

    private boolean withhold(StagedFile file, Cause cause) {
        verdicts.withhold(file, cause.why);
        return false;
    }

    private Edit editOf(Source source) {
        Edit edit = new Edit();
        edit.className = Violation.simpleNameOf(source.path);
        edit.text = read(staged(source));
        Path earlier = job.outputDir().resolve(source.path);
        edit.earlier = Files.exists(earlier) ? read(earlier) : null;
        return edit;
    }

    private Edited apply(Edit edit) {
        Json.write(job.work().verify().resolve("edit.json"), edit);
        Engine.load(job);
        Engine.run(job, Request.editStaged(job));
        return Json.read(job.work().verify().resolve("edited.json"), Edited.class);
    }

    /** Directly, or through another fake. */
    private List<Source> fakesNamedBy(String text, List<Source> fakes) {
        List<Source> unnamed = new ArrayList<>(fakes);
        List<String> pending = new ArrayList<>(List.of(text));
        while (!pending.isEmpty()) {
            String next = pending.remove(0);
            for (Source fake : List.copyOf(unnamed)) {
                String name = Pattern.quote(Violation.simpleNameOf(fake.path));
                if (Pattern.compile("\\b" + name + "\\b").matcher(next).find()) {
                    unnamed.remove(fake);
                    pending.add(read(staged(fake)));
                }
            }
        }
        return fakes.stream().filter(fake -> !unnamed.contains(fake)).collect(Collectors.toList());
    }

    private String read(Path file) {
        return new String(Disk.read(file), Charset.forName(job.project().encoding));
    }

    private void write(Source source, String text) {
        Disk.writeAtomically(staged(source), text.getBytes(Charset.forName(job.project().encoding)));
    }

    private Path staged(Source source) {
        return job.work().staged().resolve(source.path);
    }

    enum Finals {
        LOCALS,
        PARAMETERS
    }

    /** A test, a line of its file or a fake's name. With none of them, it is about the whole file. */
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

        /** @param violation in the file, or in one of its fakes */
        static Cause of(Violation violation, StagedFile file, Skip why) {
            Cause cause = new Cause(why);
            if (!violation.source.equals(file.path)) {
                cause.word = Violation.simpleNameOf(violation.source);
            } else if (violation.line != Violation.NO_LINE) {
                cause.line = violation.line;
            }
            return cause;
        }
    }

    /** As in {@code native/engine/src/amending.rs}. */
    private static final class Edit {
        String className;
        String text;
        String earlier;
        List<Cause> causes = List.of();
        boolean finalLocals;
        boolean finalParameters;
    }

    private static final class Edited {
        String text;
        List<List<String>> testsByCause;
    }
}
