package dev.mocklesstester.core.report;

import static dev.mocklesstester.core.report.MarkdownText.code;
import static dev.mocklesstester.core.report.MarkdownText.prose;

import dev.mocklesstester.core.engine.Compared;
import dev.mocklesstester.core.io.Disk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** {@code diff/summary.md}, which fits into a comment on a pull request. */
final class DiffMarkdown {
    /** GitHub takes 65,536 characters. Examples may fill only a part, so that the lists after them have room. */
    private static final int MOST_CHARACTERS = 60_000;

    private static final int MOST_FOR_EXAMPLES = 40_000;
    private static final int MOST_ITEMS = 25;
    private static final int MOST_CAUSES = 3;
    private static final int MOST_LINES = 30;
    private static final int LONGEST_LINE = 400;

    private final StringBuilder text = new StringBuilder("## MocklessTester diff\n");
    private boolean isCut;

    private DiffMarkdown() {}

    static void write(Path file, List<DiffOutline> modules) {
        DiffMarkdown markdown = new DiffMarkdown();
        if (modules.isEmpty()) {
            markdown.add("\nNo module was compared.\n", MOST_CHARACTERS);
        }
        modules.forEach(module -> markdown.module(module, modules.size() > 1));
        if (markdown.isCut) {
            markdown.text.append("\nThere is more than fits here. All of it is in `index.html`, beside this file.\n");
        }
        Disk.writeText(file, markdown.text.toString());
    }

    private void module(DiffOutline module, boolean isNamed) {
        String name = isNamed ? "\n### " + code(module.module) + "\n" : "";
        String heading = isNamed ? "\n#### " : "\n### ";
        if (!add(name + "\n" + prose(module.headline) + "\n", MOST_CHARACTERS)) {
            return;
        }
        for (DiffOutline.Group group : module.groups) {
            String title = heading + causes(group.causes) + "\n";
            for (DiffOutline.Example example : group.examples) {
                if (add(title + example(example), MOST_FOR_EXAMPLES)) {
                    title = "";
                }
            }
        }
        module.sections.forEach(it -> add(heading + it.title + "\n\n" + list(it.items), MOST_CHARACTERS));
    }

    private boolean add(String part, int limit) {
        boolean fits = text.length() + part.length() <= limit;
        if (fits) {
            text.append(part);
        }
        isCut |= !fits;
        return fits;
    }

    private static String causes(List<String> places) {
        if (places.isEmpty()) {
            return "Not traced to a changed line";
        }
        return places.stream().limit(MOST_CAUSES).map(MarkdownText::code).collect(Collectors.joining(", "))
                + (places.size() > MOST_CAUSES ? " and " + (places.size() - MOST_CAUSES) + " more" : "");
    }

    /** The two values stand in the block, since a code span would not keep their spaces. */
    private static String example(DiffOutline.Example example) {
        Compared.Difference difference = example.difference;
        List<String> lines = difference.example.lines().collect(Collectors.toCollection(ArrayList::new));
        if (lines.size() > MOST_LINES) {
            lines.subList(MOST_LINES, lines.size()).clear();
            lines.add("// ...");
        }
        lines.addAll(List.of(difference.expression, "// was: " + difference.was, "// now: " + difference.now));
        String java = lines.stream()
                .map(line -> line.replaceAll("\\R|\\p{Cntrl}", " "))
                .map(line -> line.length() > LONGEST_LINE ? line.substring(0, LONGEST_LINE) + "..." : line)
                .collect(Collectors.joining("\n"));
        String fence = "```";
        while (java.contains(fence)) {
            fence += "`";
        }
        return "\n**" + example.title + "** in " + code(example.subject) + "\n\n" + fence + "java\n" + java + "\n"
                + fence + "\n";
    }

    private static String list(List<DiffOutline.Item> items) {
        StringBuilder list = new StringBuilder();
        for (DiffOutline.Item item : items.subList(0, Math.min(items.size(), MOST_ITEMS))) {
            String place = item.place == null ? "" : code(item.place) + " ";
            list.append(("- " + place + prose(item.text)).stripTrailing()).append('\n');
        }
        if (items.size() > MOST_ITEMS) {
            list.append("- and " + (items.size() - MOST_ITEMS) + " more\n");
        }
        return list.toString();
    }
}
