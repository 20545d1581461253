package dev.mocklesstester.core;

import java.util.regex.Pattern;

/** Maven or Gradle, with the wording that advice to its users needs. */
public enum BuildTool {
    MAVEN("-Dmockless."),
    GRADLE("-Pmockless.");

    private static final Pattern OPTION = Pattern.compile("\\{option:([^}]+)}");

    private final String optionPrefix;

    BuildTool(String optionPrefix) {
        this.optionPrefix = optionPrefix;
    }

    /** Replaces each {@code {option:NAME=VALUE}} with what a user of this tool types. */
    public String spell(String text) {
        return OPTION.matcher(text).replaceAll(optionPrefix + "$1");
    }

    /** Returns the lines that a user pastes into the build file to get JUnit Jupiter. */
    public String junitDeclaration() {
        if (this == MAVEN) {
            return String.join(
                    "\n",
                    "  <dependency>",
                    "    <groupId>org.junit.jupiter</groupId>",
                    "    <artifactId>junit-jupiter</artifactId>",
                    "    <version>5.13.4</version>",
                    "    <scope>test</scope>",
                    "  </dependency>");
        }
        return String.join(
                "\n",
                "  dependencies {",
                "      testImplementation(\"org.junit.jupiter:junit-jupiter:5.13.4\")",
                "      testRuntimeOnly(\"org.junit.platform:junit-platform-launcher\")",
                "  }",
                "  tasks.test { useJUnitPlatform() }");
    }

    public String jupiterRunnerAdvice() {
        return this == MAVEN
                ? "Declare maven-surefire-plugin 3.0.0 or newer under <build><plugins> in the POM, with no"
                        + " provider for another framework among its dependencies."
                : "Add tasks.test { useJUnitPlatform() } to the build script.";
    }
}
