package dev.mocklesstester.core.options;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.io.Disk;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Holds the skill for coding agents to the product, since an agent does just what it says. */
class SkillTest {
    private static final Path ROOT = Path.of("../..");
    private static final String SKILL = Disk.readText(ROOT.resolve("skills/mocklesstester/SKILL.md"));

    @Test
    void theFrontMatterFollowsTheOpenFormat() {
        String frontMatter = found("(?s)\\A---\n(.*?\n)---\n", SKILL).iterator().next();

        assertEquals(Set.of("name", "description", "license", "compatibility"), found("(?m)^([^:\n]*)", frontMatter));
        assertEquals(Set.of("mocklesstester"), found("(?m)^name: (.*)", frontMatter));
        // YAML would read a colon and a space as the start of a map, and a space and a hash as a comment.
        found("(?m)^description: ((?:(?!: | #).){1,1024})$", frontMatter);
        found("(?m)^compatibility: ((?:(?!: | #).){1,500})$", frontMatter);
        assertTrue(SKILL.lines().count() < 500);
    }

    @Test
    void eachGoalAndTaskExists() {
        assertAmong(
                found("-maven-plugin:[\\d.]+:([\\w-]+)", SKILL),
                found("(?m)^  ([\\w-]+)$", Manual.help(BuildTool.MAVEN)));
        assertAmong(found("\\b(mockless[A-Z]\\w*)", SKILL), found("(?m)^  (\\w+)$", Manual.help(BuildTool.GRADLE)));
    }

    @Test
    void eachOptionExists() {
        Set<String> options = new TreeSet<>();
        Option.all().forEach(option -> options.add(option.name()));

        assertAmong(found("(?:-D|-P|`)mockless\\.([\\w.]+)", SKILL), options);
    }

    @Test
    void theProblemCodesAreExactlyThoseOfCheck() {
        String source = Disk.readText(ROOT.resolve("native/goals/check/src/problem.rs"));
        Set<String> codes = found("(?m)^    \\w+ = \"([^\"]+)\",", source);
        String table = found("(?s)\\| Problem \\|(.*?)\n\n", SKILL).iterator().next();

        assertEquals(codes, found("`([^`]+)`", String.join(" ", found("(?m)^\\| ([^|]+)", table))));
    }

    @Test
    void theVersionAndTheInitScriptAreTheProductsOwn() {
        String script = Disk.readText(ROOT.resolve("scripts/mockless.init.gradle"));
        String pom = Disk.readText(ROOT.resolve("pom.xml"));

        assertEquals(Set.of(script.replaceAll("(?m)^//.*\n", "")), found("(?s)```groovy\n(.*?)```", SKILL));
        assertEquals(found("-parent</artifactId>\\s*<version>([^<]+)", pom), found("-plugin:([^:']+)", SKILL));
    }

    private static void assertAmong(Set<String> named, Set<String> known) {
        named.removeAll(known);
        assertEquals(Set.of(), named, "The skill names what does not exist");
    }

    /** Returns the first group of each match, and fails if there is none. */
    private static Set<String> found(String regex, String text) {
        Set<String> groups = new TreeSet<>();
        Pattern.compile(regex).matcher(text).results().forEach(match -> groups.add(match.group(1)));
        assertFalse(groups.isEmpty(), () -> "Nothing matches " + regex);
        return groups;
    }
}
