package dev.mocklesstester.it;

import static dev.mocklesstester.it.Text.assertHas;
import static dev.mocklesstester.it.Text.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A Spring Boot service with Lombok, Spring Data, validation, JDBC and a Mockito test. */
@Tag("slow")
class SpringTest {
    @TempDir
    private Path temp;

    @ParameterizedTest(name = "{0} on JDK {1}")
    @CsvSource({"MAVEN, 25", "GRADLE, 17"})
    void servicesAndControllersAreTestedWithoutAContextOrAMock(Tool tool, int jdk) throws IOException {
        Project project = Project.copy("spring", temp).on(Jdks.version(jdk));

        tool.generate(project, "executionsPerClass=12000", "maxMinutes=0");

        Report report = tool.report(project);
        int covered = 0;
        int total = 0;
        for (Map.Entry<String, Report.Entry> each : report.classes.entrySet()) {
            if (each.getKey().matches(".*(Service|Controller)")) {
                assertLacks(each.getValue().source(), "mockito", "SpringBootTest", "ApplicationContext");
                covered += each.getValue().number("after.branch.covered");
                total += each.getValue().number("after.branch.total");
            }
        }
        System.out.println(tool + ": " + covered + " of " + total + " branches of services and controllers");
        assertTrue(total > 60 && covered >= 0.8 * total, covered + " of " + total);
        assertHas(report.of("store.report.DashboardService").source(), "ReflectionTestUtils.setField;");
        assertHas(report.of("store.report.SalesDao").source(), "TestDatabase.begin()", "database.rows(");
        assertHas(report.of("store.catalog.ProductRepository").source(), "database.save(", "product.setSku(");
        assertHas(report.of("store.order.PricingService").source(), ".setBulkQuantity(");
        assertEquals("bare-accessors", report.of("store.catalog.Product").text("skipped.code"));
        assertTrue(report.of("store.customer.CustomerService").number("before.line.covered") > 0);
        assertEquals(
                1,
                project.contents("src/test").keySet().stream()
                        .filter(it -> it.contains("TestDatabase") && it.endsWith(".java"))
                        .count());
        tool.assertGreen(project);
    }

    @Test
    void aHiddenRepositoryWithAServersColumnTypeServesAnotherPackage() throws IOException {
        Project project = Project.copy("spring", temp);
        project.write(
                "src/main/java/store/review/Review.java",
                "package store.review; import jakarta.persistence.*; @Entity @lombok.Getter @lombok.Setter"
                        + " public class Review { @Id @GeneratedValue private Long id;"
                        + " @Column(columnDefinition = \"ltree\") private String topic; }");
        project.write(
                "src/main/java/store/review/ReviewRepository.java",
                "package store.review; interface ReviewRepository"
                        + " extends org.springframework.data.jpa.repository.JpaRepository<Review, Long> {}");
        project.write(
                "src/main/java/store/review/Reviews.java",
                "package store.review; @org.springframework.stereotype.Service @lombok.RequiredArgsConstructor"
                        + " public class Reviews { private final ReviewRepository repository;"
                        + " public long count() { return repository.count(); } }");
        project.write(
                "src/main/java/store/report/Banner.java",
                "package store.report; @org.springframework.stereotype.Service @lombok.RequiredArgsConstructor"
                        + " public class Banner { private final store.review.Reviews reviews;"
                        + " public String text() { return reviews.count() == 0 ? \"New\" : \"Reviewed\"; } }");

        project.generate("classes=Banner", "executionsPerClass=1500", "ignoreExistingTests=true");

        assertHas(project.report().of("store.report.Banner").assertCovered(), "database.save(newReview(");
    }

    @Test
    void theTablesComeFromAChangeLog() throws IOException {
        Project project = Project.copy("spring", temp);
        project.replace(
                "pom.xml",
                "<artifactId>h2</artifactId>",
                "<artifactId>h2</artifactId></dependency><dependency><groupId>org.liquibase</groupId>"
                        + "<artifactId>liquibase-core</artifactId><version>4.29.2</version>");
        project.write("src/main/resources/schema.sql", "select 1;");
        project.write(
                "src/main/resources/db/changelog/db.changelog-master.yaml",
                "databaseChangeLog: [{changeSet: {id: '1', author: ada, changes: [{sql: {sql:"
                        + " 'create table daily_sales (sku varchar(32), sold_on date, units int)'}}]}}]");

        project.generate("classes=SalesDao", "executionsPerClass=1500", "ignoreExistingTests=true");

        assertHas(project.report().of("store.report.SalesDao").source(), "insert into daily_sales");
        assertHas(project.contents("src/test/java").get("store/TestDatabase.java"), "liquibase.update(");
    }

    @Test
    void privateInjectedFieldsAreLeftAloneIfThatIsAskedFor() throws IOException {
        Project project = Project.copy("spring", temp);

        String output = project.generate(
                        "classes=DashboardService",
                        "injectFields=false",
                        "executionsPerClass=500",
                        "ignoreExistingTests=true")
                .output();

        assertHas(output, "[injected-fields]", "orders, backlogLimit", "-Dmockless.injectFields=true");
        assertEquals(1, project.contents("src/test").size());
    }
}
