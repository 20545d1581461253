package dev.mocklesstester.core.run;

import static dev.mocklesstester.core.run.ReportSample.MARKUP;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.Skip;
import dev.mocklesstester.core.job.SkipCode;
import java.awt.Color;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import javax.imageio.ImageIO;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Needs {@code chromium} on the PATH. Its screenshots, and the large page, stay in {@code target/pages}. */
@Tag("slow")
class PageInBrowserTest {
    private static final Path KEPT = Path.of("target/pages").toAbsolutePath();
    private static final String AS_TEXT = MARKUP.replace("<", "&lt;").replace(">", "&gt;");

    @TempDir
    Path root;

    @ParameterizedTest
    @ValueSource(strings = {"light", "dark"})
    void everyViewShowsItsPartAndMarkupStaysText(String scheme) throws Exception {
        SampleBuild build = ReportSample.in(root);
        build.generate();

        assertShows(
                open(scheme, "top"),
                "60% → </span><b>80%</b>",
                "33% → </span><b>66%</b>",
                "DepLC 0",
                "Coverage over 1 run",
                "1,200 in, 34 out",
                "<dd>0.25</dd>",
                "Hand-written",
                "rule " + AS_TEXT,
                "seen " + AS_TEXT,
                "Why " + AS_TEXT,
                "step " + AS_TEXT,
                "remark " + AS_TEXT,
                "&lt;img src=x&gt;</a>");
        assertShows(
                open(scheme, "class/0/Sign"),
                "class=\"row old\" data-line=\"3\"",
                "class=\"row new\" data-line=\"5\"",
                "class=\"row missed\" data-line=\"8\"",
                "// " + AS_TEXT,
                "// proof " + AS_TEXT,
                "Mutant alive </b>alive " + AS_TEXT);
        assertShows(open(scheme, "class/0/Sign/tests"), "class=\"row new\" data-line=\"4\"", "// " + AS_TEXT);
        assertShows(open(scheme, "class/0/Sign/mutants"), "&lt;init&gt;:4");
        assertShows(open(scheme, "class/0/Sign/order"), "class=\"edge blocked\"", "&lt;b&gt;open</text>", ">0.50<");
        assertShows(open(scheme, "class/0/Sign/effort"), "note " + AS_TEXT);
        assertShows(open(scheme, "class/0/%3Cimg%20src%3Dx%3E"), "&lt;img src=x&gt;", "Its source is not in");
    }

    @Test
    void thePageOfDiffShowsExamplesAndChangedLinesAndMarkupStaysText() throws Exception {
        SampleBuild build = new SampleBuild(root);
        DiffReportTest.report(build, DiffReportTest.sample(build, MARKUP));

        assertShows(
                open("light", "diff/index.html", "diff"),
                "<b>New crash</b>",
                "src/Cart.java:2-3 (total)",
                "<code class=\"step\">" + AS_TEXT,
                "never reached",
                "class=\"row missed\" data-line=\"3\"",
                "class=\"row new\" data-line=\"5\"");
    }

    @Test
    void aPageOf5000ClassesDrawsOnlyWhatIsAskedFor() throws Exception {
        SampleBuild build = new SampleBuild(root);
        List<String> javac = new ArrayList<>(List.of("-d", root + "/classes"));
        for (int i = 0; i < 5000; i++) {
            StringBuilder text = new StringBuilder("package p" + i / 100 + ";\nclass C" + i + " {\n");
            for (int m = 0; m < 20; m++) {
                text.append(String.format(
                        "    /** Gives %x. */%n    int m%d(int a) {%n        return a > %d ? a : %d;%n    }%n%n",
                        (i * 20L + m) * 2654435761L, m, i, m));
            }
            String path = "p" + i / 100 + "/C" + i;
            javac.add(build.write("src/" + path + ".java", text + "}\n").toString());
            build.write("test/" + path + "MocklessTest.java", text.toString().replace("class C", "class T") + "}\n");
            build.classes.add(Map.of(
                    "class", path.replace('/', '.'), "skipped", new Skip(SkipCode.OUT_OF_TIME, "no time.", "Wait.")));
        }
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, javac.toArray(String[]::new)));
        build.generate();
        Disk.copy(root.resolve("target/mocklesstester/index.html"), KEPT.resolve("5000.html"));

        String front = open("light", "classes");

        assertShows(front, "5,000 classes", "Show more (4,975 left)");
        assertFalse(front.contains("C4999"));
        assertShows(open("light", "class/0/p49.C4999"), "a &gt; 4999 ? a : 19;");
    }

    private static void assertShows(String view, String... parts) {
        for (String part : parts) {
            assertTrue(view.contains(part), () -> "No " + part + " in " + view);
        }
    }

    private String open(String scheme, String place) throws Exception {
        return open(scheme, "index.html", place);
    }

    /** What the page has drawn, once it is seen to have the scheme's colours, no error and no element of the user's. */
    private String open(String scheme, String file, String place) throws Exception {
        Path screenshot = Files.createDirectories(KEPT).resolve(scheme + "-" + place.replaceAll("\\W", "-") + ".png");
        Path dom = root.resolve("dom.html");
        Path log = root.resolve("chromium.log");
        Process chromium = new ProcessBuilder(
                        "chromium",
                        "--headless",
                        "--no-sandbox", // It cannot start its sandbox as root, as in a container.
                        "--disable-gpu",
                        "--disable-background-networking",
                        "--host-resolver-rules=MAP * ~NOTFOUND",
                        "--user-data-dir=" + root.resolve("browser"),
                        "--blink-settings=preferredColorScheme=" + (scheme.equals("dark") ? 0 : 1),
                        "--window-size=1280,1400",
                        "--virtual-time-budget=10000",
                        "--enable-logging=stderr",
                        "--screenshot=" + screenshot,
                        "--dump-dom",
                        root.resolve("target/mocklesstester/" + file).toUri() + "#" + place)
                .redirectOutput(dom.toFile())
                .redirectError(log.toFile())
                .start();
        try {
            assertTrue(chromium.waitFor(5, TimeUnit.MINUTES), "Chromium did not end");
        } finally {
            chromium.destroyForcibly();
        }
        String messages = Files.readString(log);
        assertEquals(0, chromium.exitValue(), messages);
        assertFalse(messages.contains(":CONSOLE"), messages);
        Color margin = new Color(ImageIO.read(screenshot.toFile()).getRGB(4, 200));
        assertEquals(scheme.equals("dark"), margin.getGreen() < 128, margin::toString);
        String page = Files.readString(dom);
        assertTrue(page.contains(" · MocklessTester</title>"), "The script did not finish");
        assertFalse(page.contains("<img"), "A text became an element");
        return page.substring(page.indexOf("<main>"), page.indexOf("</main>"));
    }
}
