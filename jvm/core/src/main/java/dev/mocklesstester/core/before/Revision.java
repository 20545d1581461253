package dev.mocklesstester.core.before;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.options.Option;
import java.nio.file.Path;

/** The commit that {@code since} stands for: the one at which {@code HEAD} and that revision part. */
final class Revision {
    private static final int SHORT_HASH = 7;

    /** The top folder of the user's working tree, spelt as the build tool spells the folders below it. */
    final Path top;

    final String commit;
    final String label;

    private Revision(Path top, String commit, String name) {
        String hash = commit.substring(0, SHORT_HASH);
        this.top = top;
        this.commit = commit;
        this.label = commit.startsWith(name) ? hash : name + " (" + hash + ")";
    }

    static Revision of(Job job) {
        String name = job.options().get(Option.SINCE);
        Path module = job.project().baseDir;
        Git git = new Git(module);
        try {
            Path top =
                    module.resolve(git.run("rev-parse", "--show-cdup").strip()).normalize();
            return new Revision(
                    top, git.run("merge-base", "--end-of-options", name, "HEAD").strip(), name);
        } catch (Git.Failure e) {
            String why = e.getMessage().isEmpty() ? "they have no commit in common" : e.getMessage();
            throw new MocklessException("{option:since} is '" + name + "', but git cannot compare the checkout with"
                    + " that: " + why + ". Name a commit, branch or tag of this repository; a shallow clone needs"
                    + " git fetch --unshallow first. Without git, use {option:against=JAR}.");
        }
    }
}
