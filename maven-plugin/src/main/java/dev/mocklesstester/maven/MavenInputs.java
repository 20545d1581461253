package dev.mocklesstester.maven;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.project.BuildFiles;
import dev.mocklesstester.core.project.OutsideValues;
import dev.mocklesstester.core.project.ProjectModel;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.io.xpp3.MavenXpp3Writer;
import org.apache.maven.project.MavenProject;
import org.apache.maven.settings.Settings;

/** Collects a Maven build's POMs and settings files, and the values from outside them, which may be secrets. */
final class MavenInputs {
    private MavenInputs() {}

    static OutsideValues outsideValues(ModuleBuild build, ProjectModel model) {
        MavenSession session = build.session();
        OutsideValues outside =
                new OutsideValues(buildFiles(build, model)).addInherited().add(session.getUserProperties());
        Settings settings = session.getSettings();
        settings.getProfiles().forEach(profile -> outside.add(profile.getProperties()));
        settings.getServers()
                .forEach(server -> outside.add(Collections.singletonMap("password", server.getPassword())));
        return outside;
    }

    private static BuildFiles buildFiles(ModuleBuild build, ProjectModel model) {
        Path root = ModuleMojo.topOf(build.project()).getBasedir().toPath();
        List<Path> files = new ArrayList<>(List.of(root.resolve(".mvn/maven.config"), root.resolve(".mvn/jvm.config")));
        build.surefire()
                .text("systemPropertiesFile")
                .map(model.baseDir::resolve)
                .map(Path::normalize)
                .filter(file -> file.startsWith(root)
                        && !file.startsWith(build.project().getBuild().getDirectory()))
                .ifPresent(files::add);
        List<String> texts = BuildFiles.read(files, root);
        for (MavenProject pom = build.project(); pom != null; pom = pom.getParent()) {
            texts.add(asWritten(pom));
        }
        List<Path> paths = model.knownPaths(root);
        paths.add(build.session()
                .getRepositorySession()
                .getLocalRepository()
                .getBasedir()
                .toPath());
        return new BuildFiles(texts, paths);
    }

    /** Returns the POM's own text. It is written from the model, since a parent from a repository has no file here. */
    private static String asWritten(MavenProject pom) {
        StringWriter xml = new StringWriter();
        try {
            new MavenXpp3Writer().write(xml, pom.getOriginalModel());
        } catch (IOException e) {
            throw MocklessException.io("read the POM of " + pom.getId(), e);
        }
        return xml.toString().replace("&quot;", "\"").replace("&apos;", "'").replace("&amp;", "&");
    }
}
