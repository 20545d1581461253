package dev.mocklesstester.core.verify;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.run.SampleBuild;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OfferedSourcesTest {
    private static final String FLAG = "-Xplugin:ErrorProne -XepExcludedPaths:";

    @ParameterizedTest
    @CsvSource({
        ".*/src/test/.*, true",
        ".*/shop/src/test/.*, true",
        ".*/target/.*|.*/build/.*, false",
        ".*/generated/.*, false"
    })
    void errorProneExcludesAnOfferedFileJustIfItWillInTheSourceTree(
            String pattern, boolean isExcluded, @TempDir Path temp) {
        SampleBuild build = new SampleBuild(temp.resolve("shop"));
        build.options.put("outputDir", "src/test/java");
        build.stage("A");
        Job job = build.job();
        build.endSearch();
        Verification.begin(job);
        Path offered = Path.of("src/test/java/AMocklessTest.java");
        assertEquals(List.of(offered), Disk.filesBelow(job.work().verifySources()));

        String fitted = ExcludedPaths.fitted(job, FLAG + pattern).substring(FLAG.length());

        String path = job.work().verifySources().resolve(offered).toUri().getPath();
        assertEquals(isExcluded, path.matches(fitted), fitted);
    }

    @ParameterizedTest
    @CsvSource({
        "'// wrapped|class T {|  void mine() {}|}', true",
        "'class T {|    void mine() {}|}', false",
        "'  void mine() {}|class T {|}', false"
    })
    void aFormatterMayChangeAnyLineButThoseThatMustBeKept(String formatted, boolean isTaken, @TempDir Path root)
            throws IOException {
        SampleBuild build = new SampleBuild(root);
        Map<String, Object> change = build.stage("A");
        change.put("keptLines", List.of("class T {", "  void mine() {}"));
        build.endSearch();
        Job job = build.job();
        Verification.begin(job);
        String text = formatted.replace('|', '\n');
        Files.writeString(job.offeredSources().resolve("AMocklessTest.java"), text);

        Verification.compile(job, Optional::empty);

        assertEquals(isTaken ? text : "// tests A", Files.readString((Path) change.get("staged")));
        assertEquals(isTaken, Verdicts.read(job.work()).unformatted.isEmpty());
    }
}
