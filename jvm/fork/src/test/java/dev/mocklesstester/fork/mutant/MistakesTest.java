package dev.mocklesstester.fork.mutant;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mocklesstester.fork.wire.Codes.MistakeKind;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.Type;

class MistakesTest {
    private static final String CARELESS = Type.getInternalName(Careless.class);
    private static final Mutants MUTANTS = Mutants.find(List.of(CARELESS), Subject::compiled);

    @Test
    void emptiedConstructorAssignsNothing() throws Exception {
        assertEquals(List.of("0,0"), results("objects", MistakeKind.EMPTIED_BODY, "<init>"));
    }

    @Test
    void emptiedMethodReturnsNullUnlessItIsFluent() throws Exception {
        assertEquals(List.of("null"), results("text", MistakeKind.EMPTIED_BODY, "text"));
        assertEquals(List.of("1,3"), results("objects", MistakeKind.EMPTIED_BODY, "doubled"));
    }

    @Test
    void argumentsOfOneTypeAreSwapped() throws Exception {
        assertEquals(List.of("6,1"), results("objects", MistakeKind.SWAPPED_ARGUMENTS, "objects"));
    }

    @Test
    void eachAssignmentIsDropped() throws Exception {
        assertEquals(List.of("0,3", "2,0"), results("objects", MistakeKind.DROPPED_ASSIGNMENT, "<init>"));
    }

    @Test
    void droppedCallLeavesItsReceiver() throws Exception {
        assertEquals(List.of(" AB ", "Ab"), results("text", MistakeKind.DROPPED_CALL, "text"));
        assertEquals(List.of("a"), results("discarded", MistakeKind.DROPPED_CALL, "discarded"));
    }

    @Test
    void siblingIsAnotherFieldOrConstantOrTheOppositeMethod() throws Exception {
        assertEquals(List.of("3,3", "2,2"), results("objects", MistakeKind.SIBLING, "objects"));
        assertEquals(List.of("6,3"), results("objects", MistakeKind.SIBLING, "doubled"));
        assertEquals(List.of("6,3", "2,1"), results("objects", MistakeKind.SIBLING, "<init>"));
        assertEquals(List.of("HOURS"), results("constant", MistakeKind.SIBLING, "constant"));
        assertTrue(results("text", MistakeKind.SIBLING, "text").contains("ab"));
    }

    @Test
    void droppedConditionAlwaysGoesOneWay() throws Exception {
        assertEquals(List.of("ab-c", ""), results("filtered", MistakeKind.DROPPED_CONDITION, "filtered"));
    }

    @Test
    void loopEndsEarlyAtEachPlaceWhereItWouldGoOn() throws Exception {
        assertEquals(List.of("ab", "a"), results("filtered", MistakeKind.EARLY_EXIT, "filtered"));
    }

    /** Returns what a method gives under each mistake of this kind in the method {@code place}. */
    private static List<String> results(String called, MistakeKind kind, String place) throws Exception {
        Class<?> woven = new Subject(CARELESS, MUTANTS::weave).loadClass(Careless.class.getName());
        Method method = woven.getDeclaredMethod(called);
        method.setAccessible(true);
        List<String> results = new ArrayList<>();
        int id = MUTANTS.list().size();
        for (Mistake mistake : MUTANTS.mistakes()) {
            if (mistake.kind == kind && mistake.method.equals(place)) {
                MutantSwitch.activate(id);
                results.add(String.valueOf(method.invoke(null)));
                MutantSwitch.activate(MutantSwitch.NONE);
            }
            id++;
        }
        return results;
    }
}
