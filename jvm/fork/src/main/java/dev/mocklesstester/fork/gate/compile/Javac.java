package dev.mocklesstester.fork.gate.compile;

import dev.mocklesstester.fork.gate.Command;
import dev.mocklesstester.fork.gate.Reply;
import dev.mocklesstester.fork.gate.compile.MemoryFiles.SourceFile;
import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.ZipFile;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** The project's compiler, kept warm and with its jars open. A source that fails costs only itself. */
public final class Javac {
    /** These options turn off annotation processors, which are user code, and make one run report all errors. */
    private static final List<String> OUR_OPTIONS = List.of(
            "-proc:none",
            "-implicit:none",
            "-g:source,lines",
            "-Xmaxerrs",
            "100000",
            "-Xmaxwarns",
            "100000",
            "-XDshould-stop.ifError=FLOW");

    private static final Pattern SYNTAX_ERROR =
            Pattern.compile("compiler\\.err\\.(expected|illegal\\.(start|char)|unclosed|premature\\.eof|not\\.stmt)");

    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    private final MemoryFiles files;
    private final List<String> options = new ArrayList<>();
    private final boolean warningsAreErrors;

    public Javac(Command.CompilerSettings settings) throws IOException {
        if (compiler == null) {
            throw new IOException(System.getProperty("java.home") + " is a JRE, which has no compiler");
        }
        StandardJavaFileManager standard =
                compiler.getStandardFileManager(null, Locale.ROOT, Charset.forName(settings.encoding));
        List<File> classpath = new ArrayList<>();
        settings.classpath.stream().map(File::new).filter(Javac::isReadable).forEach(classpath::add);
        // The copy of a test that asks for an actual value calls `probe.Actual`, which is in our own jar.
        classpath.add(new File(System.getProperty("java.class.path")));
        standard.setLocation(StandardLocation.CLASS_PATH, classpath);
        standard.setLocation(StandardLocation.SOURCE_PATH, List.of());
        files = new MemoryFiles(standard);

        // We apply -Werror ourselves, since javac's own would fail every source for the warning of one.
        warningsAreErrors = settings.args.contains("-Werror");
        settings.args.stream().filter(Javac::appliesHere).forEach(options::add);
        options.addAll(OUR_OPTIONS);
    }

    /** Returns the class files or the errors of each source, in the order of the sources. */
    public List<Reply.Unit> compile(List<Command.Source> sources) throws IOException {
        List<SourceFile> all = sources.stream().map(SourceFile::new).collect(Collectors.toList());
        List<SourceFile> remaining = new ArrayList<>(all);
        // After an error javac writes no more classes, so the sources without errors are compiled again.
        while (!remaining.isEmpty() && !compileOnce(remaining)) {
            remaining.removeIf(source -> !source.unit.errors.isEmpty());
        }
        List<Reply.Unit> units = all.stream().map(source -> source.unit).collect(Collectors.toList());
        units.stream().filter(unit -> !unit.errors.isEmpty()).forEach(unit -> unit.classes.clear());
        return units;
    }

    /** Returns true if no source needs compiling again. Otherwise at least one has been given an error. */
    private boolean compileOnce(List<SourceFile> sources) throws IOException {
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        StringWriter output = new StringWriter();
        JavaCompiler.CompilationTask task = compiler.getTask(output, files, diagnostics, options, null, sources);
        boolean succeeded = false;
        try {
            succeeded = task.call();
        } catch (IllegalStateException crash) {
            output.append(crash.toString());
        }
        for (Diagnostic<? extends JavaFileObject> diagnostic : diagnostics.getDiagnostics()) {
            if (diagnostic.getSource() instanceof SourceFile && isError(diagnostic)) {
                SourceFile source = (SourceFile) diagnostic.getSource();
                if (!source.misparsed) {
                    blame(source, diagnostic.getLineNumber(), messageOf(diagnostic));
                    source.misparsed =
                            SYNTAX_ERROR.matcher(diagnostic.getCode()).lookingAt();
                }
            } else if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
                throw new IOException("javac: " + messageOf(diagnostic));
            }
        }
        if (!succeeded && sources.stream().allMatch(source -> source.unit.errors.isEmpty())) {
            return findCrash(sources, output.toString());
        }
        return succeeded;
    }

    /** Finds the sources that crash javac by compiling each alone, since a crash names no source. */
    private boolean findCrash(List<SourceFile> sources, String output) throws IOException {
        if (sources.size() == 1) {
            blame(sources.get(0), 0, "javac crashed: " + output.lines().limit(3).collect(Collectors.joining(" ")));
        } else {
            for (SourceFile source : sources) {
                compileOnce(List.of(source));
            }
        }
        return true;
    }

    private boolean isError(Diagnostic<?> diagnostic) {
        Diagnostic.Kind kind = diagnostic.getKind();
        boolean isWarning = kind == Diagnostic.Kind.WARNING || kind == Diagnostic.Kind.MANDATORY_WARNING;
        return kind == Diagnostic.Kind.ERROR || isWarning && warningsAreErrors;
    }

    private static void blame(SourceFile source, long line, String message) {
        Reply.Problem problem = new Reply.Problem();
        problem.line = Math.max(line, 0);
        problem.message = message;
        source.unit.errors.add(problem);
    }

    private static String messageOf(Diagnostic<?> diagnostic) {
        return diagnostic.getMessage(Locale.ROOT).lines().map(String::strip).collect(Collectors.joining("; "));
    }

    /** Rejects an option of the build that needs a processor path, is for javac's launcher, or contradicts ours. */
    private static boolean appliesHere(String arg) {
        return !arg.equals("-Werror")
                && !arg.equals("-g")
                && List.of("-g:", "-proc:", "-implicit:", "-Xplugin", "-J").stream()
                        .noneMatch(arg::startsWith);
    }

    /** Whether javac can open a classpath entry. One corrupt jar or a POM would fail every compilation. */
    private static boolean isReadable(File entry) {
        if (entry.isDirectory()) {
            return true;
        }
        try (ZipFile zip = new ZipFile(entry)) {
            return zip.size() > 0;
        } catch (IOException e) {
            return false;
        }
    }
}
