package dev.mocklesstester.core.report;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class MarkdownTextTest {
    @Test
    void javaToPasteKeepsItsLinesInABlockThatItCannotEnd() {
        assertEquals(
                "Finish this.\n\n  ```java\n  package shop;\n\n  class ''' {}\n  ```",
                MarkdownText.step("Finish this.\n\npackage shop;\n\nclass ``` {}"));
    }
}
