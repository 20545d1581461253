package dev.mocklesstester.core.engine;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import org.jacoco.agent.AgentJar;

/** Unpacks the jars that forked JVMs need. They travel inside this one, so nothing is downloaded during a run. */
public final class Tools {
    private Tools() {}

    static void unpackEngineTools(Path folder) {
        for (String jar : List.of("guard.jar", "fork.jar")) {
            InputStream content = Tools.class.getResourceAsStream("/dev/mocklesstester/tools/" + jar);
            if (content == null) {
                throw new MocklessException("This build of MocklessTester lacks " + jar
                        + ". Install it again with scripts/install in its source folder.");
            }
            unpack(content, folder.resolve(jar));
        }
    }

    public static void unpackJacocoAgent(Path jar) {
        unpack(AgentJar.getResourceAsStream(), jar);
    }

    private static void unpack(InputStream content, Path file) {
        try (content) {
            Disk.writeAtomically(file, content.readAllBytes());
        } catch (IOException e) {
            throw MocklessException.io("unpack " + file, e);
        }
    }
}
