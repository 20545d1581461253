package dev.mocklesstester.it;

import static dev.mocklesstester.it.Text.assertHas;
import static dev.mocklesstester.it.Text.assertLacks;
import static dev.mocklesstester.it.Text.assertNoMatch;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One run on the corners of the language, in a project that compiles with {@code -Xlint:all -Werror}. */
class JavaLanguageTest {
    private static Project project;
    private static Report report;

    @BeforeAll
    static void generate(@TempDir Path temp) throws IOException {
        project = Project.copy("language", temp);
        project.write("src/main/java/values/Huge.java", classWithAMethodNearTheSizeLimit());
        project.generate("executionsPerClass=3000");
        report = project.report();
    }

    @Test
    void wildcardsAndSelfReferringBoundsAreRespected() {
        report.of("generics.Ranking").assertCovered();
    }

    @Test
    void aSubclassOfATypedCollectionIsFilledWithItsElementType() {
        report.of("generics.Words").assertCovered();
    }

    @Test
    void aPrivateOrAnonymousResultIsNamedByAnAccessibleSupertype() {
        Report.Entry counters = report.of("access.Counters");
        assertHas(counters.source(), ".stepping(", ".constant(");
        assertNoMatch(counters.source(), "\\bStep\\b|Counters\\$");
        assertLacks(counters.notes(), "did not compile");
    }

    @Test
    void aBuilderOnlyClassIsBuiltAndItsInnerClassGetsAnOuterInstance() {
        assertHas(report.of("access.Parcel").assertCovered(), "Parcel.builder()", ".new Label()");
    }

    @Test
    void anAbstractClassGetsAMinimalSubclass() {
        assertHas(report.of("access.Tariff").assertCovered(), "new Tariff() {");
    }

    @Test
    void aPackagePrivateClassIsTestedFromItsPackage() {
        assertHas(report.of("access.Checksum").assertCovered(), "package access;");
    }

    @Test
    void anEnumConstantWithABodyIsNamedByItsEnum() {
        String source = report.of("access.Operation").assertCovered();
        assertHas(source, "Operation.");
        assertLacks(source, "Operation$");
    }

    @Test
    void namesThatCollideAreQualified() {
        assertHas(report.of("names.Test").assertCovered(), "@org.junit.jupiter.api.Test", "java.sql.Date");
        report.of("names.String").assertCovered();
    }

    @Test
    void aClassInTheDefaultPackageGetsTests() {
        assertNoMatch(report.of("Unpackaged").assertCovered(), "(?m)^package ");
    }

    @Test
    void eachCallNamesTheOverloadAndValueThatRan() {
        Report.Entry overloads = report.of("values.Overloads");
        assertHas(overloads.source(), "\"no string\"", "\"no builder\"", "\"no object\"", "\"no array\"");
        assertHas(overloads.source(), "negative byte", "negative Long", "\"not a number\"", "\"negative zero\"");
        assertHas(report.of("values.Specials").source(), "assertEquals(Double.NaN", "assertEquals(-0.0");
        assertLacks(overloads.notes(), "Dropped");
    }

    @Test
    void backslashesQuotesAndLoneSurrogatesAreEscaped() {
        Report.Entry awkward = report.of("values.Awkward");
        assertHas(awkward.assertCovered(), "C:\\\\users", "she said \\\"no\\\"\\r\\n");
        assertHas(awkward.source().toLowerCase(Locale.ROOT), "a\\ud83dz");
        assertLacks(awkward.notes(), "Dropped");
    }

    @Test
    void aVeryLongResultIsAssertedInPart() {
        String source = report.of("values.Awkward").source();
        assertHas(source, ".longText()");
        assertTrue(source.length() < 10_000, source);
    }

    @Test
    void aMethodTooLargeToInstrumentIsNamedAndCostsNoOtherClass() {
        Report.Entry huge = report.of("values.Huge");
        assertHas(huge.json.toString() + report.json.get("notes"), "too large");
        report.of("values.Awkward").assertCovered();
    }

    @Test
    void aSealedTypeIsBuiltFromItsPermittedRecords() {
        assertHas(report.of("shapes.Widths").assertCovered(), "new Circle(", "new Square(");
    }

    @Test
    void aCompactConstructorsCheckIsTested() {
        assertHas(report.of("shapes.Circle").assertCovered(), "IllegalArgumentException.class");
    }

    @Test
    void thePlainBuildRunsEveryTestWrittenAndIsGreen() throws IOException {
        assertEquals(report.cases(), project.test().testsPassed());
    }

    /** Some 63 KB of branches, which any probe pushes over the limit. */
    private static String classWithAMethodNearTheSizeLimit() {
        StringBuilder source = new StringBuilder("package values;\npublic class Huge {\n");
        source.append("public int small(int n) { return n > 7 ? 1 : 0; }\npublic int huge(int n) {\nint sum = 0;\n");
        for (int i = 0; i < 6300; i++) {
            source.append("if (n > ").append(200 + i).append(") sum++;\n");
        }
        return source.append("return sum;\n}\n}\n").toString();
    }
}
