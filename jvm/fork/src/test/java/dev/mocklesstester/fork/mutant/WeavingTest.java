package dev.mocklesstester.fork.mutant;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.pitest.mutationtest.engine.Mutater;
import org.pitest.mutationtest.engine.gregor.GregorMutater;
import org.pitest.mutationtest.engine.gregor.MethodMutatorFactory;
import org.pitest.mutationtest.engine.gregor.config.Mutator;

/** Runs each woven mutant beside the class that stock PIT builds for it. */
class WeavingTest {
    private static final String EXPOSED = Type.getInternalName(Exposed.class);
    private static final String TANGLED = Type.getInternalName(Tangled.class);
    private static final String FUNCTIONAL = Type.getInternalName(Functional.class);

    @Test
    void everyDefaultMutatorBehavesAsInPitAndInfectsExactlyWhenItDiffers() throws Exception {
        Mutants mutants = check(List.of(EXPOSED), Subject::compiled, true);

        Set<String> defaults = Mutator.newDefaults().stream()
                .map(MethodMutatorFactory::getName)
                .collect(Collectors.toSet());
        assertEquals(defaults, mutants.list().stream().map(Mutant::mutator).collect(Collectors.toSet()));
    }

    @ParameterizedTest
    @CsvSource({"49, false", "50, false", "50, true", "51, true", "55, true"})
    void awkwardControlFlowBehavesAsInPit(int version, boolean withFrames) throws Exception {
        ClassNode tangled = new ClassNode();
        new ClassReader(Subject.compiled(TANGLED)).accept(tangled, withFrames ? 0 : ClassReader.SKIP_FRAMES);
        tangled.version = version;
        ClassWriter writer = new ClassWriter(0);
        tangled.accept(writer);
        byte[] bytes = writer.toByteArray();

        Mutants mutants = check(List.of(TANGLED), name -> name.equals(TANGLED) ? bytes : Subject.compiled(name), false);

        List<Integer> copiesOfFinally = mutants.list().stream()
                .filter(mutant -> mutant.method().equals("copiedFinally") && mutant.change() == Change.REMOVED_CALL)
                .map(mutant -> mutant.positions().size())
                .collect(Collectors.toList());
        assertEquals(List.of(3), copiesOfFinally);
    }

    @Test
    void lambdasAndNestedClassesBehaveAsInPit() throws Exception {
        String nested = Type.getInternalName(Functional.Doubling.class);

        Mutants mutants = check(List.of(FUNCTIONAL, nested), Subject::compiled, false);

        assertTrue(mutants.list().stream().anyMatch(mutant -> mutant.method().startsWith("lambda$")));
        assertTrue(mutants.list().stream().anyMatch(mutant -> mutant.className().equals(nested)));
    }

    @Test
    void mutantThatPitJoinsWithALambdaInAFinallyBlockChangesOnlyItsOwnMethod() throws Exception {
        String name = Type.getInternalName(LambdaInFinally.class);
        Mutants mutants = Mutants.find(List.of(name), Subject::compiled);
        List<Change> changes = mutants.list().stream().map(Mutant::change).collect(Collectors.toList());

        MutantSwitch.reset(changes.size());
        MutantSwitch.activate(changes.indexOf(Change.MATH));

        Subject.Call withBuilder = new Subject(name, mutants::weave).calls().get(1);
        assertEquals("null null ab101", withBuilder.outcome());
    }

    @Test
    void callBetweenAllocationAndConstructorBehavesAsInPit() throws Exception {
        // A switch expression among a constructor's arguments can compile to this.
        byte[] bytes = Assembly.classWith(Opcodes.V11, "(Ljava/lang/StringBuilder;)Ljava/lang/Object;", code -> {
            code.visitTypeInsn(Opcodes.NEW, "java/util/ArrayList");
            code.visitInsn(Opcodes.DUP);
            Assembly.clearArgument(code);
            code.visitMethodInsn(Opcodes.INVOKESPECIAL, "java/util/ArrayList", "<init>", "()V", false);
            code.visitInsn(Opcodes.ARETURN);
        });

        assertEquals(
                2,
                check(List.of(Assembly.NAME), Assembly.serving(bytes), false)
                        .list()
                        .size());
    }

    @Test
    void subroutineOfAnOldCompilerBehavesAsInPit() throws Exception {
        byte[] bytes = Assembly.classWith(Opcodes.V1_6, "(Ljava/lang/StringBuilder;)V", code -> {
            Label subroutine = new Label();
            code.visitJumpInsn(Opcodes.JSR, subroutine);
            code.visitInsn(Opcodes.RETURN);
            code.visitLabel(subroutine);
            code.visitVarInsn(Opcodes.ASTORE, 1);
            Assembly.clearArgument(code);
            code.visitVarInsn(Opcodes.RET, 1);
        });

        assertEquals(
                1,
                check(List.of(Assembly.NAME), Assembly.serving(bytes), false)
                        .list()
                        .size());
    }

    /** Unless {@code exposed}, an infected mutant may still give the original's outcome. */
    private static Mutants check(List<String> names, Function<String, byte[]> classes, boolean exposed)
            throws Exception {
        Mutants mutants = Mutants.find(names, classes);
        assertEquals(List.of(), mutants.notes());
        MutantSwitch.reset(mutants.list().size());
        List<Subject.Call> original = new Subject(names.get(0), classes).calls();
        List<Subject.Call> woven = new Subject(names.get(0), mutants::weave).calls();

        List<String> outcomes = new ArrayList<>();
        List<BitSet> infections = new ArrayList<>();
        for (int i = 0; i < woven.size(); i++) {
            outcomes.add(original.get(i).outcome());
            assertEquals(outcomes.get(i), woven.get(i).outcome(), woven.get(i)::toString);
            infections.add(takeInfected());
        }

        Mutater pit = new GregorMutater(
                name -> Optional.ofNullable(classes.apply(name.replace('.', '/'))), any -> true, Mutator.newDefaults());
        for (int id = 0; id < mutants.list().size(); id++) {
            Mutant mutant = mutants.list().get(id);
            byte[] bytes = pit.getMutation(mutant.pitId()).getBytes();
            List<Subject.Call> stock = new Subject(
                            names.get(0), name -> name.equals(mutant.className()) ? bytes : classes.apply(name))
                    .calls();
            MutantSwitch.activate(id);
            for (int i = 0; i < woven.size(); i++) {
                Subject.Call call = woven.get(i);
                if (exposed && !call.isTo(mutant)) {
                    assertFalse(infections.get(i).get(id));
                    continue;
                }
                Supplier<String> where = () -> mutant + " in " + call;
                String expected = stock.get(i).outcome();
                assertEquals(expected, call.outcome(), where);
                boolean differs = !expected.equals(outcomes.get(i));
                if (exposed || differs) {
                    assertEquals(differs, infections.get(i).get(id), where);
                }
            }
            assertEquals(new BitSet(), takeInfected(), "nothing is recorded while a mutant is on");
        }
        return mutants;
    }

    private static BitSet takeInfected() {
        BitSet infected = new BitSet();
        for (int id : MutantSwitch.takeInfected()) {
            infected.set(id);
        }
        return infected;
    }
}
