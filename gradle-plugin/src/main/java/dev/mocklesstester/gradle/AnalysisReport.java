package dev.mocklesstester.gradle;

import dev.mocklesstester.core.MocklessException;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** The violations in an XML report of Checkstyle or PMD, each as {@code file:line: rule: message}. */
final class AnalysisReport {
    final List<String> errors = new ArrayList<>();
    final List<String> warnings = new ArrayList<>();

    /** Reads a report. A missing one is empty, since a task that had no sources writes none. */
    static AnalysisReport read(File file) {
        AnalysisReport report = new AnalysisReport();
        if (!file.exists()) {
            return report;
        }
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        try (InputStream in = new FileInputStream(file)) {
            report.readAll(factory.createXMLStreamReader(in));
        } catch (XMLStreamException e) {
            throw new MocklessException(file + " is no XML report. Run the project's own check to see why.", e);
        } catch (IOException e) {
            throw MocklessException.io("read " + file, e);
        }
        return report;
    }

    private void readAll(XMLStreamReader xml) throws XMLStreamException {
        String source = "";
        while (xml.hasNext()) {
            String element = xml.next() == XMLStreamReader.START_ELEMENT ? xml.getLocalName() : "";
            if (element.equals("file")) {
                source = xml.getAttributeValue(null, "name");
            } else if (element.equals("violation")) {
                String place = source + ":" + xml.getAttributeValue(null, "beginline");
                errors.add(line(place, xml.getAttributeValue(null, "rule"), xml.getElementText()));
            } else if (element.equals("error") && xml.getAttributeValue(null, "severity") != null) {
                readCheckstyleError(xml, source);
            }
        }
    }

    private void readCheckstyleError(XMLStreamReader xml, String source) {
        String rule = String.valueOf(xml.getAttributeValue(null, "source")).replaceAll(".*\\.|Check$", "");
        String text =
                line(source + ":" + xml.getAttributeValue(null, "line"), rule, xml.getAttributeValue(null, "message"));
        String severity = xml.getAttributeValue(null, "severity");
        if (severity.equals("error")) {
            errors.add(text);
        } else if (severity.equals("warning")) {
            warnings.add(text);
        }
    }

    private static String line(String place, String rule, String message) {
        return place + ": " + rule + ": " + String.valueOf(message).strip().replaceAll("\\s+", " ");
    }
}
