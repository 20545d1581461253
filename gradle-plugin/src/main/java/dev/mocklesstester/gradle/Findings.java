package dev.mocklesstester.gradle;

import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.verify.StyleCheck;
import dev.mocklesstester.core.verify.Verdicts;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The files in which the copies of the project's check tasks leave their complaints for {@link StyleTask}. */
final class Findings {
    private static final String RATCHET = "ratchet";

    private Findings() {}

    /** The file that exists if the check rejects the offered files. */
    static File ofOffered(WorkFolder work, String check) {
        return folder(work).resolve("offered").resolve(check).toFile();
    }

    /** The file that exists if the check rejects the project's own tests. */
    static File ofProject(WorkFolder work, String check) {
        return folder(work).resolve("project").resolve(check).toFile();
    }

    /** The file that exists if Spotless has {@code ratchetFrom} set, and so checks only files that have changed. */
    static File ofRatchet(WorkFolder work) {
        return folder(work).resolve(RATCHET).toFile();
    }

    static void write(File file, String complaint) {
        Disk.writeText(file.toPath(), complaint);
    }

    /** Returns the checks that have complained, and removes their files, so that the next round starts with none. */
    static List<StyleCheck> take(Job job) {
        WorkFolder work = job.work();
        List<StyleCheck> checks = new ArrayList<>();
        for (Path file : Disk.filesBelow(folder(work).resolve("offered"))) {
            String name = file.toString();
            String complaint = Disk.readText(ofOffered(work, name).toPath());
            checks.add(new Complaint(name, complaint, ofProject(work, name).exists()));
        }
        // With ratchetFrom, Spotless skips unchanged files, but wants a file formatted whole once a test is added.
        String unformatted = Verdicts.read(work).unformatted.stream()
                .map(file -> file + " would have to be formatted whole, with the lines that it has now.\n")
                .collect(Collectors.joining());
        if (Files.exists(ofRatchet(work).toPath()) && !unformatted.isEmpty()) {
            checks.add(new Complaint("spotless", unformatted, false));
        }
        Disk.delete(folder(work));
        return checks;
    }

    private static Path folder(WorkFolder work) {
        return work.verify().resolve("findings");
    }

    private static final class Complaint implements StyleCheck {
        private final String name;
        private final String text;
        private final boolean failsAlready;

        Complaint(String name, String text, boolean failsAlready) {
            this.name = name;
            this.text = text;
            this.failsAlready = failsAlready;
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public Optional<String> complaint() {
            return Optional.of(text);
        }

        @Override
        public boolean failsAlready() {
            return failsAlready;
        }
    }
}
