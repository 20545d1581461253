package dev.mocklesstester.core.before;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A copy of the user's repository at an old revision. Making it writes nothing to their tree or their repository. */
public final class Checkout {
    private static final String SUBMODULE_MODE = "160000";
    /** A larger ignored file is a dump or a download, and not what a build needs. */
    private static final long MOST_BYTES_BORROWED = 128 << 20;
    /** Ignored files in such folders are the output of a build or a tool, and not what a build needs. */
    private static final Pattern OUTPUT =
            Pattern.compile("(.*/)?(target|build|out|bin|node_modules|\\.(?!mvn/)[^/]+)/.*|.*\\.(class|log)");

    private final Revision revision;
    /** The user's folder that {@link #copy} stands for. It holds the repository, and any build file outside that. */
    private final Path base;

    private final Path copy;
    private final Set<Path> files = new HashSet<>();

    private Checkout(Revision revision, Path base, Path folder) {
        this.revision = revision;
        this.base = base;
        // The copy keeps the folder's name, since Gradle may name the build after it.
        this.copy = folder.resolve(Objects.toString(base.getFileName(), "root"));
    }

    /** @param borrowed files that are in no commit, and are copied as they are now */
    static Checkout of(Revision revision, Collection<Path> borrowed, Path folder) {
        Path base = revision.top;
        for (Path file : borrowed) {
            while (!file.startsWith(base)) {
                base = base.getParent();
            }
        }
        Checkout checkout = new Checkout(revision, base, folder);
        try {
            checkout.export(revision.top, revision.commit);
        } catch (Git.Failure e) {
            throw new MocklessException("git could not copy " + revision.label + " to " + folder + ": " + e.getMessage()
                    + ". Check that the clone has that commit's files, and the free disk space.");
        }
        for (Path file : borrowed) {
            if (checkout.files.add(checkout.copyOf(file))) {
                Disk.copy(file, checkout.copyOf(file));
            }
        }
        return checkout;
    }

    /**
     * Lists the files that a build may need though no commit has them: those that git ignores, such as local settings
     * and jars, and the build files that lie outside the repository.
     */
    static SortedSet<Path> borrowed(Revision revision, Collection<Path> buildFiles) {
        Git git = new Git(revision.top);
        List<String> ignored = new ArrayList<>();
        try {
            ignored.addAll(git.list("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"));
            for (String folder : List.copyOf(ignored)) {
                if (folder.endsWith("/") && !OUTPUT.matcher(folder).matches()) {
                    git
                            .list(
                                    "ls-files",
                                    "-z",
                                    "--others",
                                    "--ignored",
                                    "--exclude-standard",
                                    "--",
                                    ":(literal)" + folder)
                            .stream()
                            .filter(file -> file.matches(".*\\.(jar|pom|module)|(.*/)?src/\\w+/resources/.*"))
                            .forEach(ignored::add);
                }
            }
        } catch (Git.Failure e) {
            throw new MocklessException("git could not list the files that it ignores: " + e.getMessage()
                    + ". Make 'git status' work first.");
        }
        return Stream.concat(
                        ignored.stream()
                                .filter(name -> !OUTPUT.matcher(name).matches())
                                .map(revision.top::resolve),
                        buildFiles.stream().filter(file -> !file.startsWith(revision.top)))
                .filter(file -> Files.isRegularFile(file) && file.getRoot().equals(revision.top.getRoot()))
                .filter(file -> Files.isReadable(file) && file.toFile().length() <= MOST_BYTES_BORROWED)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Whether one of the user's paths lies in the repository. */
    public boolean covers(Path original) {
        return original.startsWith(revision.top);
    }

    /** Gives the place in the copy that stands for one of the user's paths. */
    public Path copyOf(Path original) {
        return copy.resolve(base.relativize(original)).normalize();
    }

    /** Takes the variables out of a build's environment that would lead its git commands to the user's repository. */
    public static void isolate(Map<String, String> environment) {
        environment.keySet().removeAll(Git.LOCATION_VARIABLES);
    }

    Path originalOf(Path copied) {
        return base.resolve(copy.relativize(copied));
    }

    /** The folder that holds all of the copy. */
    public Path root() {
        return copy;
    }

    /** The files that the copy had before it was built. */
    Set<Path> files() {
        return files;
    }

    /** Unlike {@code git archive}, this gives the bytes of a checkout, whatever the export attributes say. */
    private void export(Path repository, String commit) throws Git.Failure {
        Path folder = Disk.emptyFolder(copyOf(repository));
        boolean hasHistory = shareHistory(repository, commit, folder);
        Path index = hasHistory ? folder.resolve(".git/index") : copy.resolveSibling(UUID.randomUUID() + ".index");
        Git git = new Git(repository).withIndex(index);
        git.run("read-tree", commit);
        git.run("checkout-index", "--all", "--force", "--prefix=" + folder + "/");
        for (String entry : git.list("ls-files", "-z", "--stage")) {
            String[] fields = entry.split("[ \t]", 4);
            Path original = repository.resolve(fields[3]);
            if (!fields[0].equals(SUBMODULE_MODE)) {
                files.add(copyOf(original));
            } else if (Files.exists(original.resolve(".git"))) {
                export(original, fields[1]);
            }
        }
    }

    /** Makes the folder a repository of its own, for builds that ask git for their version. No object is copied. */
    private static boolean shareHistory(Path repository, String commit, Path folder) {
        try {
            Git git = new Git(folder);
            git.run("clone", "--quiet", "--shared", "--no-checkout", "--template=", "--", repository.toString(), ".");
            git.run("update-ref", "--no-deref", "HEAD", commit);
            return true;
        } catch (Git.Failure partialClone) {
            // Most builds do without a history, and one that does not will say so.
            Disk.emptyFolder(folder);
            return false;
        }
    }
}
