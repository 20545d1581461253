package dev.mocklesstester.maven;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.StringReader;
import java.util.Optional;
import java.util.Set;
import org.apache.maven.model.io.xpp3.MavenXpp3Reader;
import org.apache.maven.project.MavenProject;
import org.junit.jupiter.api.Test;

class FailsafeTest {
    private static final Set<String> NOT_RUN = Set.of("shop.CartIT", "shop.CartSpec", "shop.Fixtures");
    private static final String PLUGIN =
            "<build><plugins><plugin><artifactId>maven-failsafe-plugin</artifactId>%s</plugin></plugins></build>";

    @Test
    void namesTheClassesThatItsDefaultPatternsTake() throws Exception {
        String note = noteFor(String.format(PLUGIN, "")).orElseThrow();

        assertTrue(note.contains("repeat them: shop.CartIT. "), note);
    }

    @Test
    void readsThePatternsOfAProfileThatIsOff() throws Exception {
        String includes = "<configuration><includes><include>*Spec.java</include></includes></configuration>";

        String note = noteFor("<profiles><profile>" + String.format(PLUGIN, includes) + "</profile></profiles>")
                .orElseThrow();

        assertTrue(note.contains("repeat them: shop.CartSpec. "), note);
    }

    @Test
    void saysNothingOfABuildWithoutIt() throws Exception {
        assertEquals(Optional.empty(), noteFor(""));
    }

    private static Optional<String> noteFor(String pom) throws Exception {
        StringReader text = new StringReader("<project>" + pom + "</project>");
        return Failsafe.note(new MavenProject(new MavenXpp3Reader().read(text)), NOT_RUN);
    }
}
