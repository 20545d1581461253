package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.engine.ChangeSet.Action;
import dev.mocklesstester.core.io.ClassFiles;
import dev.mocklesstester.core.io.Digest;
import dev.mocklesstester.core.io.Disk;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.transform.OutputKeys;
import javax.xml.transform.Transformer;
import javax.xml.transform.TransformerException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/**
 * A build's TestNG suite files. A runner that has them ignores its include patterns, so only narrowed copies of them can
 * make it run some classes and no others.
 */
public final class TestNgSuites {
    private final Map<Path, Document> suites = new LinkedHashMap<>();

    public TestNgSuites(List<Path> files) {
        files.forEach(this::read);
    }

    /** Returns a hash that changes with the text of any of the suite files. */
    public String fingerprint() {
        Digest digest = new Digest();
        suites.values().forEach(suite -> digest.add(new String(bytesOf(suite), StandardCharsets.UTF_8)));
        return digest.hex();
    }

    /**
     * Writes copies that keep the parameters, groups and listeners, but run only these top-level classes, in this order
     * and on one thread. A generated class that no suite names joins the first test.
     */
    public List<Path> narrowTo(List<String> classes, Set<String> generated, Path folder) {
        List<String> unnamed = unnamed(generated);
        List<Path> copies = new ArrayList<>();
        for (Document original : suites.values()) {
            Document copy = (Document) original.cloneNode(true);
            Element suite = copy.getDocumentElement();
            for (Element test : children(suite, "test")) {
                narrow(test, classes, unnamed);
                unnamed = List.of();
            }
            remove(children(suite, "packages"));
            remove(children(suite, "suite-files"));
            suite.removeAttribute("parallel");
            if (!children(suite, "test").isEmpty()) {
                Path file = folder.resolve("suite-" + copies.size() + ".xml");
                Disk.writeAtomically(file, bytesOf(copy));
                copies.add(file);
            }
        }
        return copies;
    }

    /** Adds a note to the report about new test classes that the build will not run until a suite names them. */
    void noteUnnamed(Verdicts verdicts) {
        Set<String> verified = verdicts.candidates().stream()
                .filter(change -> change.action == Action.ADD)
                .map(change -> change.testClass)
                .collect(Collectors.toSet());
        adviceOn(verified).ifPresent(verdicts.notes::add);
    }

    Optional<String> adviceOn(Set<String> generated) {
        List<String> unnamed = unnamed(generated);
        if (unnamed.isEmpty()) {
            return Optional.empty();
        }
        String files =
                suites.keySet().stream().map(it -> it.getFileName().toString()).collect(Collectors.joining(", "));
        return Optional.of("The build runs only the classes that its TestNG suite names (" + files + "). The new tests"
                + " passed with its settings; to have them run, add to its <classes>: "
                + unnamed.stream().map(name -> "<class name=\"" + name + "\"/>").collect(Collectors.joining(" ")));
    }

    private List<String> unnamed(Collection<String> classes) {
        List<String> unnamed = classes.stream().sorted().collect(Collectors.toList());
        for (Document suite : suites.values()) {
            for (Element test : children(suite.getDocumentElement(), "test")) {
                unnamed.removeIf(name -> !entriesFor(test, name).isEmpty() || isInItsPackages(test, name));
            }
        }
        return unnamed;
    }

    private static void narrow(Element test, List<String> classes, List<String> unnamed) {
        Element kept = test.getOwnerDocument().createElement("classes");
        for (String name : classes) {
            List<Element> entries = entriesFor(test, name);
            entries.forEach(kept::appendChild);
            if (entries.isEmpty() && (unnamed.contains(name) || isInItsPackages(test, name))) {
                Element entry = test.getOwnerDocument().createElement("class");
                entry.setAttribute("name", name);
                kept.appendChild(entry);
            }
        }
        remove(children(test, "classes"));
        remove(children(test, "packages"));
        test.removeAttribute("parallel");
        test.setAttribute("preserve-order", "true");
        test.appendChild(kept);
        if (!kept.hasChildNodes()) {
            remove(List.of(test));
        }
    }

    private static List<Element> entriesFor(Element test, String topLevelClass) {
        List<Element> entries = grandchildren(test, "classes", "class");
        entries.removeIf(
                entry -> !ClassFiles.topLevel(entry.getAttribute("name")).equals(topLevelClass));
        return entries;
    }

    private static boolean isInItsPackages(Element test, String className) {
        String own = className.substring(0, Math.max(0, className.lastIndexOf('.')));
        List<Element> packages = grandchildren(test, "packages", "package");
        packages.addAll(grandchildren((Element) test.getParentNode(), "packages", "package"));
        for (Element entry : packages) {
            String name = entry.getAttribute("name");
            boolean covers = name.endsWith(".*")
                    ? name.equals(".*") || (own + ".").startsWith(name.substring(0, name.length() - 1))
                    : own.equals(name);
            // TestNG tries these patterns on the package's name, not on the class's.
            boolean isIncluded = children(entry, "include").isEmpty() || anyMatches(children(entry, "include"), own);
            if (covers && isIncluded && !anyMatches(children(entry, "exclude"), own)) {
                return true;
            }
        }
        return false;
    }

    private static boolean anyMatches(List<Element> patterns, String text) {
        return patterns.stream().anyMatch(pattern -> Pattern.matches(pattern.getAttribute("name"), text));
    }

    private void read(Path given) {
        Path file = given.toAbsolutePath().normalize();
        if (suites.containsKey(file)) {
            return;
        }
        try {
            DocumentBuilder parser = DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder();
            // The parser would otherwise fetch the DTD from the web.
            parser.setEntityResolver((publicId, systemId) -> new InputSource(new StringReader("")));
            // Replace the parser's error handler, which would print each error before it throws.
            parser.setErrorHandler(new DefaultHandler());
            suites.put(file, parser.parse(file.toFile()));
        } catch (IOException | SAXException | ParserConfigurationException e) {
            throw new MocklessException(
                    "Could not read the TestNG suite " + file + " as XML: " + e.getMessage()
                            + "\nFix it, or take it out of the build's settings.",
                    e);
        }
        for (Element child : grandchildren(suites.get(file).getDocumentElement(), "suite-files", "suite-file")) {
            read(file.resolveSibling(child.getAttribute("path")));
        }
    }

    private static byte[] bytesOf(Document suite) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            Transformer writer = TransformerFactory.newDefaultInstance().newTransformer();
            if (suite.getDoctype() != null && suite.getDoctype().getSystemId() != null) {
                writer.setOutputProperty(
                        OutputKeys.DOCTYPE_SYSTEM, suite.getDoctype().getSystemId());
            }
            writer.transform(new DOMSource(suite), new StreamResult(bytes));
        } catch (TransformerException e) {
            throw new MocklessException("Could not copy a TestNG suite: " + e.getMessage() + " Report this fault.", e);
        }
        return bytes.toByteArray();
    }

    private static List<Element> grandchildren(Element parent, String child, String grandchild) {
        List<Element> found = new ArrayList<>();
        children(parent, child).forEach(list -> found.addAll(children(list, grandchild)));
        return found;
    }

    private static List<Element> children(Element parent, String tag) {
        List<Element> found = new ArrayList<>();
        for (Node child = parent.getFirstChild(); child != null; child = child.getNextSibling()) {
            if (child instanceof Element && child.getNodeName().equals(tag)) {
                found.add((Element) child);
            }
        }
        return found;
    }

    private static void remove(List<Element> elements) {
        elements.forEach(element -> element.getParentNode().removeChild(element));
    }
}
