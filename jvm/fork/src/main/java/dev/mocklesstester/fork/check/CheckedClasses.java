package dev.mocklesstester.fork.check;

import dev.mocklesstester.fork.gate.run.Coverage;
import dev.mocklesstester.fork.load.ClassFile;
import dev.mocklesstester.fork.load.ClassPath;
import dev.mocklesstester.fork.load.WovenClasses;
import dev.mocklesstester.fork.mutant.Mutant;
import dev.mocklesstester.fork.mutant.MutantSwitch;
import dev.mocklesstester.fork.mutant.Mutants;
import dev.mocklesstester.fork.suite.SuiteLoader;
import dev.mocklesstester.guard.Rewriter;
import dev.mocklesstester.guard.SuiteHost;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jacoco.core.analysis.IClassCoverage;
import org.jacoco.core.analysis.ICounter;

/** Holds the classes of the test classpath, each instrumented once, however many loaders define it. */
final class CheckedClasses {
    /** Defines the test frameworks, the mock libraries and all the jars of an application, which are slow to load. */
    final SuiteLoader shared;

    final Coverage coverage = new Coverage();

    private final boolean isApplication;
    private final List<Path> classDirs;
    private final Set<String> subjects;
    private final Map<String, Optional<ClassFile>> plain = new ConcurrentHashMap<>();
    private final Map<String, Optional<ClassFile>> mutated = new ConcurrentHashMap<>();
    private Mutants mutants;

    CheckedClasses(Command.Open open) throws IOException {
        shared = new SuiteLoader(open.classpath);
        shared.setDefaultAssertionStatus(CheckedClasses.class.desiredAssertionStatus());
        try (ClassPath classPath = new ClassPath(open.classpath)) {
            isApplication = classPath.isApplication();
        }
        classDirs = open.classDirs.stream().map(Path::of).collect(Collectors.toList());
        subjects = open.subjects;
    }

    /** Returns the class if each loader has a copy of its own, or null if it is shared or missing. */
    ClassFile find(String name, boolean withMutants) throws IOException {
        Map<String, Optional<ClassFile>> cache = withMutants && isProduction(name) ? mutated : plain;
        Optional<ClassFile> known = cache.get(name);
        if (known == null) {
            known = Optional.ofNullable(prepare(name, cache == mutated));
            cache.put(name, known);
        }
        return known.orElse(null);
    }

    /** Builds PIT's mutants into these classes, in place of any earlier ones. */
    Reply.Mutated mutate(List<String> internalNames) {
        mutated.clear();
        mutants = Mutants.withoutMistakes(internalNames, shared::original);
        MutantSwitch.reset(mutants.list().size());
        Reply.Mutated reply = new Reply.Mutated();
        reply.notes = mutants.notes();
        for (Mutant mutant : mutants.list()) {
            Reply.Mutant entry = new Reply.Mutant();
            entry.className = mutant.className();
            entry.method = mutant.method();
            entry.line = mutant.line();
            entry.mutator = mutant.mutator();
            entry.description = mutant.description();
            reply.mutants.add(entry);
        }
        return reply;
    }

    /** Says for each set of probes which lines JaCoCo's report would call covered. */
    List<Reply.Lines> linesOf(List<Command.Probes> questions) throws IOException {
        List<Reply.Lines> answers = new ArrayList<>();
        for (Command.Probes probes : questions) {
            Reply.Lines lines = new Reply.Lines();
            for (IClassCoverage type : Coverage.of(probes.className, shared.original(probes.className), probes.hit)) {
                lines.total = type.getLineCounter().getTotalCount();
                for (int line = Math.max(type.getFirstLine(), 1); line <= type.getLastLine(); line++) {
                    int status = type.getLine(line).getStatus();
                    if (status == ICounter.FULLY_COVERED || status == ICounter.PARTLY_COVERED) {
                        lines.covered.add(line);
                    }
                }
            }
            answers.add(lines);
        }
        return answers;
    }

    private ClassFile prepare(String name, boolean withMutants) throws IOException {
        String internalName = name.replace('.', '/');
        URL file = shared.findResource(internalName + ".class");
        if (file == null) {
            return null;
        }
        if (!file.getProtocol().equals("file")) {
            if (isApplication || SuiteHost.isTestTool(internalName)) {
                return null;
            }
            JarURLConnection jar = (JarURLConnection) file.openConnection();
            return new ClassFile(Rewriter.rewrite(shared.original(name)), jar.getJarFileURL(), jar.getManifest());
        }
        byte[] bytes;
        if (withMutants) {
            bytes = mutants.weave(internalName);
        } else if (isProduction(name)) {
            byte[] original = shared.original(name);
            bytes = CheckWeaver.ofProduction(original, coverage.instrument(name, original), subjects);
        } else {
            bytes = CheckWeaver.ofTest(shared.original(name));
        }
        return new ClassFile(WovenClasses.weave(bytes, false), shared.folderOf(file), null);
    }

    private boolean isProduction(String name) {
        return classDirs.stream().anyMatch(dir -> Files.isRegularFile(dir.resolve(name.replace('.', '/') + ".class")));
    }
}
