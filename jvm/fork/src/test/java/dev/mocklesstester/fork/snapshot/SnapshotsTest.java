package dev.mocklesstester.fork.snapshot;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SnapshotsTest {
    private static final String PACKAGE = SnapshotsTest.class.getPackageName();
    private static final Snapshots NEW_TESTS = Snapshots.forNewTests(PACKAGE);

    static final class Names extends ArrayList<String> {
        private static final long serialVersionUID = 1L;
    }

    public static final class Price {
        public static final Price FREE = new Price();
    }

    @Test
    void shortValuesAreTakenWhole() {
        check("literal [null]", null);
        check("literal [7]", 7);
        check("enum [java.time.DayOfWeek, MONDAY]", DayOfWeek.MONDAY);
        check("array [1, 2]", new int[] {1, 2});
        check("list [a, null]", Arrays.asList("a", null));
    }

    @Test
    void containersAndTheJdksValuesAreTakenAsTrees() {
        check("value [set, 2, literal, 1, a, literal, 1, b]", Set.of("b", "a"));
        check("value [map, 2, literal, 1, a, opaque, 0]", Map.of("a", new Object()));
        check("value [optional, 1, made, 3, java.math.BigDecimal, <init>, 1.50]", Optional.of(new BigDecimal("1.50")));
        check("value [enum, 2, " + Price.class.getName() + ", FREE]", Price.FREE);
    }

    @Test
    void anElementThatTheTestHoldsIsNamedByItsVariable() {
        Object price = new Price();

        assertEquals("value [list, 1, variable, 1, 0]", shown(NEW_TESTS.of(new Object[] {price, List.of(price)}, 1)));
    }

    @Test
    void ofAComparisonOnlyAnotherSignIsNoticed() {
        Tolerance tolerance = Tolerance.of(NEW_TESTS.of(new Object[] {25}, 0), 25, true);

        assertTrue(tolerance.accepts(1, null));
        assertFalse(tolerance.accepts(0, null));
    }

    @Test
    void ofLongValuesOnlyTheLengthAndTheStartAreTaken() {
        check("arrayLength [13]", new int[13]);
        check("longText [1201, " + "a".repeat(60) + "]", "a".repeat(1201));
    }

    @Test
    void aTextIsCutBeforeAnIdentityHash() {
        check("longText [0, Cart of ]", "Cart of shop.User@1b6d3586");
        check("object [null, null]", "shop.User@1b6d3586");
    }

    @Test
    void anObjectNamesItsEarlierHolderAndItsClassUnlessThatIsTheJdks() {
        Object names = new Names();

        assertEquals("object [0, " + Names.class.getName() + "]", shown(NEW_TESTS.of(new Object[] {names, names}, 1)));
        check("object [null, null]", new StringBuilder());
    }

    @Test
    void aViewOfAListThatHasChangedIsJustAnObject() {
        List<Integer> list = new ArrayList<>(List.of(1, 2));
        List<Integer> view = list.subList(0, 1);
        list.add(3);

        check("object [null, null]", view);
    }

    @Test
    void aRepairTakesLongerListsAndTheUsersOwn() {
        Snapshots repairs = Snapshots.forRepairs(PACKAGE);
        List<Integer> thirteen = Collections.nCopies(13, 0);

        check("object [null, null]", thirteen);
        assertEquals("list " + thirteen, shown(repairs.of(new Object[] {thirteen}, 0)));
        assertEquals("list []", shown(repairs.of(new Object[] {new Names()}, 0)));
    }

    @Test
    void aDifferenceWithinTheDeltaOfAnAssertionIsTolerated() {
        Tolerance tolerance = Tolerance.of(NEW_TESTS.of(new Object[] {0.3}, 0), 0.3, false);

        assertTrue(tolerance.accepts(0.1 + 0.2, null));
        assertFalse(tolerance.accepts(0.3001, null));
    }

    private static void check(String expected, Object value) {
        assertEquals(expected, shown(NEW_TESTS.of(new Object[] {value}, 0)));
    }

    private static String shown(Snapshot snapshot) {
        return snapshot.kind + " " + Arrays.toString(snapshot.parts);
    }
}
