package dev.mocklesstester.core.verify;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.run.SampleBuild;
import dev.mocklesstester.core.run.Steps;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OfferedSourcesTest {
    private static final String FLAG = "-Xplugin:ErrorProne -XepExcludedPaths:";
    private static final String FILE =
            "/*\n * mocklesstester format 1. Edit or delete any test: later runs leave it that way.\n"
                    + " * 0123456789ab\n */\nclass T {\n  void mine() {}\n}\n";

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
        Json.write(job.work().generation(), build.engineFields);
        Steps.offer(job);
        Path offered = Path.of("src/test/java/AMocklessTest.java");
        assertEquals(List.of(offered), Disk.filesBelow(job.work().verifySources()));

        String fitted = ExcludedPaths.fitted(job, FLAG + pattern).substring(FLAG.length());

        String path = job.work().verifySources().resolve(offered).toUri().getPath();
        assertEquals(isExcluded, path.matches(fitted), fitted);
    }

    @Test
    void aFormatterMayWrapTheMarkerButNotChangeAnyOtherLine() {
        String wrapped = FILE.replace("leave it that way.\n *", "leave\n * it that way. ba9876543210");

        assertTrue(Formatting.onlyAdds(FILE, wrapped));
        assertTrue(Formatting.onlyAdds(wrapped, FILE));
        assertFalse(Formatting.onlyAdds(FILE, wrapped.replace("  void", "\tvoid")));
        assertFalse(Formatting.onlyAdds(FILE.replace("ab\n", "ab\n * My note.\n"), wrapped));
    }
}
