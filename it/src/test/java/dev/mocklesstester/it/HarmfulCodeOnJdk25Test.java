package dev.mocklesstester.it;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;

/** The guard must hold on a JDK that has no security manager. */
@Tag("slow")
class HarmfulCodeOnJdk25Test extends HarmfulCodeTest {
    @Override
    Path jdk() throws IOException {
        return Jdks.version(25);
    }
}
