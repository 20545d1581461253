package dev.mocklesstester.core;

/** The build tool's log. */
public interface Console {
    void info(String line);

    void warn(String line);

    /** Whether {@link #status} is shown. Where it is not, progress comes as plain lines. */
    default boolean isInteractive() {
        return false;
    }

    /** Shows a line that the next output replaces. */
    default void status(String line) {}

    /** Wraps this console to apply {@link BuildTool#spell} and to log each line of a message by itself. */
    default Console spelling(BuildTool tool) {
        Console plain = this;
        return new Console() {
            @Override
            public void info(String text) {
                for (String line : tool.spell(text).split("\\R")) {
                    plain.info(line);
                }
            }

            @Override
            public void warn(String text) {
                tool.spell(text).lines().forEach(plain::warn);
            }

            @Override
            public boolean isInteractive() {
                return plain.isInteractive();
            }

            @Override
            public void status(String line) {
                plain.status(line);
            }
        };
    }
}
