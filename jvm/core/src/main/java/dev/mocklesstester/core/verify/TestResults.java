package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.ClassFiles;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.Job;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * What a runner's JUnit XML files say, of one run or of several. A test is named {@code com.acme.FooTest#method}, and the
 * rows of a table all count towards their method.
 */
final class TestResults {
    /** The elements that count as a failure. A test that passed only on a retry is not good enough either. */
    private static final Set<String> FAILURES = Set.of("failure", "error", "flakyFailure", "flakyError");

    private static final Pattern FILE_NAME = Pattern.compile("TEST-(.*)\\.xml");

    /** For each test that failed, the exception's class and place. Its message is left out, as it may hold a secret. */
    final SortedMap<String, String> failures = new TreeMap<>();

    /** The time of each top-level class that ran, in the run where it took longest. */
    final SortedMap<String, Double> seconds = new TreeMap<>();

    private final StringBuilder stackTraces = new StringBuilder();
    /** Every test that the files mention, whether it passed, failed or was skipped. */
    final Set<String> ran = new HashSet<>();

    private final Set<String> skipped = new HashSet<>();
    private final Set<String> knownClasses;

    private TestResults(Set<String> knownClasses) {
        this.knownClasses = knownClasses;
    }

    /** Reads the results, and replaces the files by the stack traces alone, as their messages may hold secrets. */
    static TestResults read(Job job, Path reports) {
        TestResults results = read(job.testClasses(), reports);
        Disk.writeText(Disk.emptyFolder(reports).resolve("failures.txt"), results.stackTraces.toString());
        return results;
    }

    /** @param knownClasses the binary names of the test classes, by which a display name is told from a class's name */
    static TestResults read(Set<String> knownClasses, Path reports) {
        TestResults results = new TestResults(knownClasses);
        SortedMap<Path, SortedMap<String, Double>> secondsByRun = new TreeMap<>();
        for (Path relative : Disk.filesBelow(reports)) {
            Path file = reports.resolve(relative);
            Matcher name = FILE_NAME.matcher(file.getFileName().toString());
            if (name.matches()) {
                results.readFile(
                        file, name.group(1), secondsByRun.computeIfAbsent(file.getParent(), run -> new TreeMap<>()));
            }
        }
        secondsByRun.values().forEach(run -> run.forEach((name, time) -> results.seconds.merge(name, time, Math::max)));
        return results;
    }

    static String topLevelClassOf(String test) {
        return ClassFiles.topLevel(test.substring(0, test.indexOf('#')));
    }

    /** Whether the test ran, and neither failed nor was skipped in any run or with any parameters. */
    boolean passed(String test) {
        return ran.contains(test) && !skipped.contains(test) && !failures.containsKey(test);
    }

    private void readFile(Path file, String classOfFile, SortedMap<String, Double> secondsOfRun) {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        try (InputStream in = Files.newInputStream(file)) {
            XMLStreamReader xml = factory.createXMLStreamReader(in);
            while (xml.hasNext()) {
                if (xml.next() == XMLStreamConstants.START_ELEMENT
                        && xml.getLocalName().equals("testcase")) {
                    readCase(xml, classOfFile, secondsOfRun);
                }
            }
        } catch (XMLStreamException cutShort) {
            // A JVM died while this was written. The tests that it does not mention count as not run.
        } catch (IOException e) {
            throw MocklessException.io("read " + file, e);
        }
    }

    private void readCase(XMLStreamReader xml, String classOfFile, SortedMap<String, Double> secondsOfRun)
            throws XMLStreamException {
        String stated = attribute(xml, "classname");
        // Runners add parameter types and invocation numbers to the method's name, each in its own way.
        String method = attribute(xml, "name").replaceFirst("(?s)(?<=.)[(\\[{].*", "");
        String time = attribute(xml, "time").replace(",", "");
        String thrown = null;
        boolean isSkipped = false;
        StringBuilder text = new StringBuilder();
        while (xml.next() != XMLStreamConstants.END_ELEMENT
                || !xml.getLocalName().equals("testcase")) {
            if (xml.isStartElement() && thrown == null && FAILURES.contains(xml.getLocalName())) {
                thrown = attribute(xml, "type");
            } else if (xml.isStartElement() && xml.getLocalName().equals("skipped")) {
                isSkipped = true;
            } else if (xml.isCharacters() && thrown != null) {
                text.append(xml.getText());
            }
        }
        // Surefire 3.5.4 to 3.5.6 write a class's @DisplayName as its classname. The file still has the true name.
        boolean isDisplayName = !knownClasses.contains(stated) && knownClasses.contains(classOfFile);
        String test = (isDisplayName ? declaringClass(classOfFile, method, text) : stated) + "#" + method;
        ran.add(test);
        secondsOfRun.merge(
                topLevelClassOf(test), time.matches("\\d+(\\.\\d+)?") ? Double.parseDouble(time) : 0, Double::sum);
        if (thrown != null) {
            Failure failure = new Failure(test, thrown, text);
            failures.putIfAbsent(test, failure.summary());
            stackTraces.append(failure.withStackTrace());
        }
        if (isSkipped) {
            skipped.add(test);
        }
    }

    /** Finds the nested class of a test from its stack trace, since the outer class's file lists it without one. */
    private static String declaringClass(String classOfFile, String method, CharSequence stackTrace) {
        Matcher frame = Pattern.compile(
                        "(" + Pattern.quote(classOfFile) + "\\$[^.\\s]+)\\." + Pattern.quote(method) + "\\(")
                .matcher(stackTrace);
        return frame.find() ? frame.group(1) : classOfFile;
    }

    private static String attribute(XMLStreamReader xml, String name) {
        return Objects.requireNonNullElse(xml.getAttributeValue(null, name), "");
    }
}
