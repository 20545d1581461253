package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.io.ClassFiles;
import dev.mocklesstester.core.io.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** What a runner's JUnit XML files say. A test is named {@code com.acme.FooTest#method}. */
final class TestResults {
    /** Surefire reports a test that passed only on a retry as flaky. That is not good enough for one of ours. */
    private static final Set<String> FAILURES = Set.of("failure", "error", "flakyFailure", "flakyError");

    /** The message of each test that failed. */
    final SortedMap<String, String> failures = new TreeMap<>();

    /** The time of each top-level class that ran. */
    final SortedMap<String, Double> seconds = new TreeMap<>();

    private final Map<String, Set<String>> passed = new HashMap<>();

    static TestResults read(Path reports) {
        TestResults results = new TestResults();
        for (Path file : Disk.filesBelow(reports)) {
            String name = file.getFileName().toString();
            if (name.startsWith("TEST-") && name.endsWith(".xml")) {
                results.readFile(reports.resolve(file));
            }
        }
        return results;
    }

    static String topLevelClassOf(String test) {
        return ClassFiles.topLevel(test.substring(0, test.indexOf('#')));
    }

    int passedIn(String topLevelClass) {
        return passed.getOrDefault(topLevelClass, Set.of()).size();
    }

    private void readFile(Path file) {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        try (InputStream in = Files.newInputStream(file)) {
            XMLStreamReader xml = factory.createXMLStreamReader(in);
            while (xml.hasNext()) {
                if (xml.next() == XMLStreamConstants.START_ELEMENT
                        && xml.getLocalName().equals("testcase")) {
                    readCase(xml);
                }
            }
        } catch (XMLStreamException cutShort) {
            // A JVM died while this was written. The tests that it does not mention count as not run.
        } catch (IOException e) {
            throw MocklessException.io("read " + file, e);
        }
    }

    private void readCase(XMLStreamReader xml) throws XMLStreamException {
        // Runners add parameter types and invocation numbers to the method's name, each in its own way.
        String test =
                attribute(xml, "classname") + "#" + attribute(xml, "name").replaceFirst("(?s)(?<=.)[(\\[{].*", "");
        String owner = topLevelClassOf(test);
        String time = attribute(xml, "time").replace(",", "");
        seconds.merge(owner, time.matches("\\d+(\\.\\d+)?") ? Double.parseDouble(time) : 0, Double::sum);
        boolean passes = true;
        while (xml.next() != XMLStreamConstants.END_ELEMENT
                || !xml.getLocalName().equals("testcase")) {
            if (xml.isStartElement() && FAILURES.contains(xml.getLocalName())) {
                String message = attribute(xml, "message");
                failures.putIfAbsent(test, Wording.excerpt(message.isEmpty() ? attribute(xml, "type") : message));
                passes = false;
            } else if (xml.isStartElement() && xml.getLocalName().equals("skipped")) {
                passes = false;
            }
        }
        if (passes) {
            // Gradle names a row of a table by its number and values alone, which another table may share.
            Set<String> known = passed.computeIfAbsent(owner, key -> new HashSet<>());
            known.add(test.contains("#[") ? test + known.size() : test);
        }
    }

    private static String attribute(XMLStreamReader xml, String name) {
        return Objects.requireNonNullElse(xml.getAttributeValue(null, name), "");
    }
}
