package dev.mocklesstester.core.before;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.Digest;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.project.FilteredResources;
import dev.mocklesstester.core.project.OutsideValues;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A resource into which the build of the old revision has put values, such as the time or a variable. They are no part
 * of the change, so the old side gets the resource as it is now, unless its template has changed.
 */
final class FilledResource {
    /** Builds write these without a template, to say when and from what they were made. */
    private static final Pattern STAMP = Pattern.compile("(.*/)?(git|build-info|pom)\\.properties");

    /** The name under which a class loader knows it. */
    String name;
    /** Where the template lies in the user's tree, or null if the old text is never to be used. */
    Path template;

    String templateDigest;

    /** Finds them in the entries that the old build has made, and deletes those that may hold a secret. */
    static List<FilledResource> takeFrom(List<Path> entries, Checkout checkout, OutsideValues outside) {
        Collection<String> secret =
                FilteredResources.in(entries, checkout.root(), outside).values();
        Map<String, List<Path>> sources = checkout.files().stream()
                .collect(Collectors.groupingBy(file -> file.getFileName().toString()));
        List<FilledResource> found = new ArrayList<>();
        for (Path entry : entries) {
            try {
                found.addAll(Entries.open(entry, root -> takeFrom(root, entry, checkout, sources, secret)));
            } catch (IOException e) {
                throw MocklessException.io("read " + entry, e);
            }
        }
        return found;
    }

    boolean isToBeReplaced() {
        return template == null
                || (Files.isRegularFile(template)
                        && Digest.of(Disk.read(template)).equals(templateDigest));
    }

    private static List<FilledResource> takeFrom(
            Path root, Path entry, Checkout checkout, Map<String, List<Path>> sources, Collection<String> secret) {
        List<FilledResource> found = new ArrayList<>();
        for (Path file : Disk.filesBelow(root)) {
            FilledResource resource = new FilledResource();
            resource.name = Entries.nameOf(file);
            if (resource.name.endsWith(".class") || resource.name.equals(JarFile.MANIFEST_NAME)) {
                continue;
            }
            List<Path> templates = sources.getOrDefault(file.getFileName().toString(), List.of()).stream()
                    .filter(source -> source.endsWith(resource.name) && Files.isRegularFile(source))
                    .sorted(Comparator.comparing(
                                    (Path source) -> entry.relativize(source).getNameCount())
                            .thenComparing(Comparator.naturalOrder()))
                    .collect(Collectors.toList());
            byte[] output = Disk.read(root.resolve(file));
            if (templates.stream().anyMatch(source -> Arrays.equals(Disk.read(source), output))) {
                continue;
            }
            if (secret.contains(resource.name)) {
                Disk.delete(root.resolve(file));
            } else if (!templates.isEmpty()) {
                resource.template = checkout.originalOf(templates.get(0));
                resource.templateDigest = Digest.of(Disk.read(templates.get(0)));
            } else if (!STAMP.matcher(resource.name).matches()) {
                continue;
            }
            found.add(resource);
        }
        return found;
    }
}
