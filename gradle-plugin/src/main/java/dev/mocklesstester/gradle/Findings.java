package dev.mocklesstester.gradle;

import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.verify.Formatting;
import dev.mocklesstester.core.verify.StyleCheck;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Where the tasks that copy the project's checks leave their complaints for the step that weighs them. */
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

    /** The file that exists if Spotless checks only the files that have changed. */
    static File ofRatchet(WorkFolder work) {
        return folder(work).resolve(RATCHET).toFile();
    }

    static void write(File file, String complaint) {
        Disk.writeAtomically(file.toPath(), complaint.getBytes(StandardCharsets.UTF_8));
    }

    /** The checks that have complained. Their files are removed, so that the next round starts with none. */
    static List<StyleCheck> take(Job job) {
        WorkFolder work = job.work();
        List<StyleCheck> checks = new ArrayList<>();
        for (Path file : Disk.filesBelow(folder(work).resolve("offered"))) {
            String name = file.toString();
            String complaint = new String(Disk.read(ofOffered(work, name).toPath()), StandardCharsets.UTF_8);
            checks.add(new Complaint(name, complaint, ofProject(work, name).exists()));
        }
        // Under a ratchet, a file that was let off until now has to be formatted as soon as a test is added to it.
        List<String> unformatted = Formatting.refusedIn(job);
        if (Files.exists(ofRatchet(work).toPath()) && !unformatted.isEmpty()) {
            String rest = " would have to be formatted whole, with the lines that it has now.\n";
            checks.add(new Complaint("spotless", String.join(rest, unformatted) + rest, false));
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
