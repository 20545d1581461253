package dev.mocklesstester.core.run;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.mocklesstester.core.job.Deadline;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeadlineTest {
    private SampleBuild build;

    @BeforeEach
    void stageTwoFiles(@TempDir Path root) {
        build = new SampleBuild(root);
        build.addExistingTest("OldTest");
        build.stage("A");
        build.stage("B");
    }

    @Test
    void filesThatThereIsNoTimeToVerifyAreWithheldUntilARunHasTime() {
        Deadline.set(build.job().work(), Instant.EPOCH);
        build.generate();
        assertEquals(Map.of("A", "out-of-time", "B", "out-of-time"), build.results());
        assertFalse(Files.exists(build.root.resolve("test/AMocklessTest.java")));

        Deadline.set(build.job().work(), Instant.ofEpochMilli(Long.MAX_VALUE));
        build.generate();
        assertEquals(Map.of("A", "written", "B", "written"), build.results());
    }
}
