package dev.mocklesstester.core.report;

import com.google.gson.Gson;
import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.Digest;
import dev.mocklesstester.core.io.Disk;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * {@code index.html}: a script, a style sheet and data. The user's text is only ever data, which the script puts into
 * text nodes.
 */
final class Page {
    /** A default Gson escapes every {@code <}, so no string can end the script element that holds it. */
    private static final Gson GSON = new Gson();

    private static final List<String> SCRIPTS =
            List.of("dom", "data", "charts", "code", "call-order", "comparison", "lists", "overview", "class", "main");

    private Page() {}

    /** @param modules files that {@link PageData} wrote */
    static void write(Path file, String title, History history, List<Path> modules) {
        write(file, SCRIPTS, Map.of("title", title, "history", history), modules);
    }

    /** Writes a page with these scripts, which find the data in the first script element of the body. */
    static void write(Path file, List<String> scripts, Object data, List<Path> modules) {
        String script = scripts.stream().map(name -> resource(name + ".js")).collect(Collectors.joining("\n"));
        String[] around = resource("index.html")
                .replace(
                        "{nonce}",
                        new Digest().add(script).add(GSON.toJson(data)).hex())
                .replace("{style}", resource("style.css"))
                .replace("{script}", script)
                .split("\\{data}", 2);
        ByteArrayOutputStream page = new ByteArrayOutputStream();
        page.writeBytes((around[0] + element(data)).getBytes(StandardCharsets.UTF_8));
        modules.forEach(module -> page.writeBytes(Disk.read(module)));
        page.writeBytes(around[1].getBytes(StandardCharsets.UTF_8));
        Disk.writeAtomically(file, page.toByteArray());
    }

    static String element(Object data) {
        return "<script type=\"application/json\">" + GSON.toJson(data) + "</script>\n";
    }

    private static String resource(String name) {
        try (InputStream in = Page.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw MocklessException.io("read the report's " + name + " from the plugin", e);
        }
    }
}
