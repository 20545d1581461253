package dev.mocklesstester.fork.mutant;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.pitest.mutationtest.build.MutationInterceptorFactory;
import org.pitest.mutationtest.engine.gregor.config.Mutator;
import org.pitest.plugin.Feature;

class MutantsTest {
    private static final String TANGLED = Type.getInternalName(Tangled.class);

    @Test
    void everyDefaultMutatorOfPitCanBeWoven() {
        assertEquals(
                Set.copyOf(Mutator.newDefaults()),
                Stream.of(Change.values()).map(change -> change.mutator).collect(Collectors.toSet()));
    }

    @Test
    void everyDefaultFilterOfPitIsApplied() {
        Set<String> defaults = ServiceLoader.load(MutationInterceptorFactory.class).stream()
                .map(factory -> factory.get().provides())
                .filter(Feature::isOnByDefault)
                .map(Feature::name)
                .collect(Collectors.toSet());

        assertEquals(
                defaults,
                PitFilters.factories().stream()
                        .map(factory -> factory.provides().name())
                        .collect(Collectors.toSet()));
    }

    @Test
    void staticInitialiserHasNoMutants() {
        Set<String> methods = methodsOf(Mutants.find(List.of(TANGLED), Subject::compiled));

        assertEquals(Set.of("<init>", "construct", "copiedFinally", "callsBeforeJoins", "loop"), methods);
    }

    @Test
    void needsNoClassButTheMutatedOne() {
        Function<String, byte[]> alone = name -> name.equals(TANGLED) ? Subject.compiled(name) : null;

        assertEquals(
                Mutants.find(List.of(TANGLED), Subject::compiled).list().toString(),
                Mutants.find(List.of(TANGLED), alone).list().toString());
    }

    @Test
    void readsClassesOfJava25() {
        byte[] bytes = Assembly.classWith(Opcodes.V25, "()I", MutantsTest::returnOne);

        Mutants mutants = Mutants.find(List.of(Assembly.NAME), Assembly.serving(bytes));

        assertEquals(Set.of("run"), methodsOf(mutants));
    }

    @Test
    void classWithoutCodeKeepsItsBytes() {
        byte[] bytes = Assembly.start(Opcodes.V11).toByteArray();

        Mutants mutants = Mutants.find(List.of(Assembly.NAME), Assembly.serving(bytes));

        assertArrayEquals(bytes, mutants.weave(Assembly.NAME));
    }

    @Test
    void methodThatWouldGrowTooLargeCostsOnlyItsOwnMutants() throws Exception {
        ClassWriter writer = Assembly.start(Opcodes.V11);
        Assembly.method(writer, "huge", "()I", code -> {
            for (int i = 0; i < 65_532; i++) {
                code.visitInsn(Opcodes.NOP);
            }
            returnOne(code);
        });
        Assembly.method(writer, "small", "()I", MutantsTest::returnOne);

        Mutants mutants = Mutants.find(List.of(Assembly.NAME), Assembly.serving(writer.toByteArray()));

        assertEquals(Set.of("small"), methodsOf(mutants));
        assertTrue(mutants.notes().get(0).startsWith("sample.Assembled#huge is too large"));
        MutantSwitch.reset(1);
        MutantSwitch.activate(0);
        List<Subject.Call> calls = new Subject(Assembly.NAME, mutants::weave).calls();
        assertEquals("class java.lang.Integer 1 ab", calls.get(0).outcome());
        assertEquals("class java.lang.Integer 0 ab", calls.get(1).outcome());
    }

    @Test
    void unreadableClassCostsOnlyItsOwnMutants() {
        Mutants mutants = Mutants.find(List.of(Assembly.NAME, TANGLED), Assembly.serving(new byte[3]));

        assertTrue(methodsOf(mutants).contains("loop"));
        assertTrue(mutants.notes().get(0).startsWith("sample.Assembled is left out"));
    }

    private static void returnOne(MethodVisitor code) {
        code.visitInsn(Opcodes.ICONST_1);
        code.visitInsn(Opcodes.IRETURN);
    }

    private static Set<String> methodsOf(Mutants mutants) {
        return mutants.list().stream().map(Mutant::method).collect(Collectors.toSet());
    }
}
