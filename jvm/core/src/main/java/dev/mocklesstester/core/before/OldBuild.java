package dev.mocklesstester.core.before;

import dev.mocklesstester.core.job.WorkFolder;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Optional;

/** The user's build tool, set up as in this run, for building an old revision. */
public interface OldBuild {
    /** The work folder of the build's top project. The old revision is built there, once for all modules. */
    WorkFolder work();

    /** Whatever shapes the result apart from the revision, such as profiles, properties and the chosen modules. */
    String settings();

    /** The files that describe the build now. Those outside the repository are copied along with the old revision. */
    Collection<Path> files();

    /**
     * Compiles the main code in the checkout, and has each module write its {@link MainClasspath} to a file in
     * {@code listings}. It writes none if the checkout has no such build.
     *
     * @return the tool's output, if it failed
     */
    Optional<String> run(Checkout checkout, Path listings);
}
