package dev.mocklesstester.maven;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.verify.OfferedFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.artifact.DefaultArtifact;
import org.apache.maven.artifact.handler.DefaultArtifactHandler;
import org.apache.maven.model.Build;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** Points a style plugin at a folder that is laid out like the module, but holds only copies of the staged files. */
final class ModuleCopy {
    /** The parameters by which any {@link StyleTool} is given folders. */
    private static final List<String> FOLDERS = List.of(
            "sourceDirectory",
            "testSourceDirectory",
            "sourceDirectories",
            "testSourceDirectories",
            "additionalSourceDirectories",
            "directories",
            "compileSourceRoots",
            "testSourceRoots",
            "roots",
            "cachedir",
            "cacheFile");

    private static final List<String> MODULE_FOLDERS = List.of("basedir", "defaultBasedir");

    private final Job job;
    private final Path root;
    private final Path baseDir;

    /** @param root holds the offered files at the paths that they will have in the module */
    ModuleCopy(Job job, Path root) {
        this.job = job;
        this.root = root;
        this.baseDir = job.project().baseDir;
    }

    /** Moves the cloned project's folders into the copy, for the parameters that default to them. */
    void adjust(MavenProject clone) {
        Path scratch = job.work().verify().resolve("style");
        removeAll(clone, clone.getCompileSourceRoots(), "removeCompileSourceRoot")
                .forEach(folder -> clone.addCompileSourceRoot(folderFor(folder)));
        removeAll(clone, clone.getTestCompileSourceRoots(), "removeTestCompileSourceRoot")
                .forEach(folder -> clone.addTestCompileSourceRoot(folderFor(folder)));
        Build build = clone.getBuild();
        Set<Artifact> classpath = new LinkedHashSet<>();
        classpath.add(asDependency("test-classes", job.work().verifyClasses()));
        classpath.add(asDependency("classes", Path.of(build.getOutputDirectory())));
        classpath.addAll(clone.getArtifacts());
        clone.setArtifacts(classpath);
        build.setSourceDirectory(folderFor(build.getSourceDirectory()));
        build.setTestSourceDirectory(folderFor(build.getTestSourceDirectory()));
        build.setResources(new ArrayList<>());
        build.setTestResources(new ArrayList<>());
        build.setDirectory(scratch.toString());
        build.setOutputDirectory(Disk.emptyFolder(scratch.resolve("classes")).toString());
        build.setTestOutputDirectory(
                OfferedFiles.copyClassesTo(job, scratch.resolve("test-classes")).toString());
        if (clone.getModel().getReporting() != null) {
            clone.getModel()
                    .getReporting()
                    .setOutputDirectory(scratch.resolve("site").toString());
        }
    }

    /** Moves the folders that the POM or the command line gives the tool into the copy. */
    void confine(StyleTool tool, MojoSettings settings) {
        Xpp3Dom tree = settings.tree();
        FOLDERS.forEach(name -> move(settings, tree.getChild(name)));
        if (tool == StyleTool.SPOTLESS) {
            confineSpotless(settings);
        } else if (tool == StyleTool.MOJOHAUS_LICENSE && settings.list("roots").isEmpty()) {
            settings.setList("roots", List.of(folderFor("src")));
        } else if (tool.scansModuleFolder()) {
            anchorFiles(tree);
            for (String name : MODULE_FOLDERS) {
                settings.set(name, folderFor(settings.text(name).orElse("")));
            }
            for (Xpp3Dom set : childrenOf(tree.getChild("licenseSets"))) {
                move(settings, set.getChild("basedir"));
            }
        }
    }

    /** Returns whether Spotless can be confined to the copy. It finds files by patterns below the module's folder. */
    boolean suitsSpotless(MojoSettings settings) {
        return settings.tree().getChild("java") != null && root.startsWith(baseDir);
    }

    /** Removes all but the Java format. The other formats and the up-to-date index are the elements with children. */
    private void confineSpotless(MojoSettings settings) {
        Xpp3Dom spotless = settings.tree();
        for (int i = spotless.getChildCount() - 1; i >= 0; i--) {
            Xpp3Dom parameter = spotless.getChild(i);
            boolean isShared = List.of("java", "licenseHeader").contains(parameter.getName());
            boolean isPlain = parameter.getValue() != null || parameter.getAttribute("default-value") != null;
            if (!isShared && !isPlain) {
                spotless.removeChild(i);
            }
        }
        settings.remove("ratchetFrom", "filePatterns");
        spotless.addChild(element("upToDateChecking", "enabled", "false"));
        Xpp3Dom java = spotless.getChild("java");
        for (int i = java.getChildCount() - 1; i >= 0; i--) {
            String name = java.getChild(i).getName();
            if (name.equals("ratchetFrom")
                    || (name.equals("includes") && java.getChild(i).getChildCount() == 0)) {
                java.removeChild(i);
            }
        }
        if (java.getChild("includes") == null) {
            java.addChild(element("includes", "include", "**/*.java"));
        }
        String prefix = baseDir.relativize(root).toString().replace(File.separatorChar, '/') + "/";
        for (String patterns : List.of("includes", "excludes")) {
            childrenOf(java.getChild(patterns)).forEach(pattern -> pattern.setValue(prefix + pattern.getValue()));
        }
    }

    /** Points a parameter into the copy. It may hold one folder, folders separated by commas, or a list. */
    private void move(MojoSettings settings, Xpp3Dom parameter) {
        if (parameter == null) {
            return;
        }
        childrenOf(parameter).forEach(item -> move(settings, item));
        Optional<String> stated = settings.statedText(parameter);
        if (stated.isPresent()) {
            List<String> folders = new ArrayList<>();
            for (String folder : stated.get().split(",")) {
                String moved = parameter.getName().equals("cacheFile")
                        ? job.work().verify().resolve("style/cache").toString()
                        : folderFor(folder.strip());
                folders.add(moved);
            }
            parameter.setValue(String.join(",", folders));
        }
    }

    /** Makes the paths of header and exclusion files absolute, since a tool looks for them in the folder it scans. */
    private void anchorFiles(Xpp3Dom element) {
        if (List.of("includes", "excludes").contains(element.getName())) {
            return;
        }
        childrenOf(element).forEach(this::anchorFiles);
        try {
            if (element.getValue() != null && Files.isRegularFile(baseDir.resolve(element.getValue()))) {
                element.setValue(baseDir.resolve(element.getValue()).toString());
            }
        } catch (InvalidPathException notAFile) {
            // The value is no path but some other text, such as the header itself.
        }
    }

    /** Returns the copy's counterpart of a folder, and creates it, since fmt can be set to fail on a missing one. */
    private String folderFor(String original) {
        Path folder = baseDir.resolve(original).normalize();
        Path copy = root.resolve("elsewhere");
        if (folder.equals(job.outputDir())) {
            copy = root.resolve(job.work().verifySources().relativize(job.offeredSources()));
        } else if (folder.startsWith(baseDir)) {
            copy = root.resolve(baseDir.relativize(folder));
        }
        try {
            return Files.createDirectories(copy).toString();
        } catch (IOException e) {
            throw MocklessException.io("create " + copy, e);
        }
    }

    private static Artifact asDependency(String name, Path classes) {
        DefaultArtifactHandler handler = new DefaultArtifactHandler("jar");
        handler.setAddedToClasspath(true);
        Artifact artifact =
                new DefaultArtifact("dev.mocklesstester", name, "0", Artifact.SCOPE_COMPILE, "jar", null, handler);
        artifact.setFile(classes.toFile());
        return artifact;
    }

    private static List<Xpp3Dom> childrenOf(Xpp3Dom element) {
        return element == null ? List.of() : List.of(element.getChildren());
    }

    private static Xpp3Dom element(String name, String childName, String value) {
        Xpp3Dom child = new Xpp3Dom(childName);
        child.setValue(value);
        Xpp3Dom element = new Xpp3Dom(name);
        element.addChild(child);
        return element;
    }

    /** Removes and returns the source roots, by Maven's own method if it has one, as it warns otherwise. */
    private static List<String> removeAll(MavenProject clone, List<String> roots, String method) {
        List<String> removed = List.copyOf(roots);
        try {
            for (String folder : removed) {
                MavenProject.class.getMethod(method, String.class).invoke(clone, folder);
            }
        } catch (ReflectiveOperationException e) {
            roots.clear();
        }
        return removed;
    }
}
