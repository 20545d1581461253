package dev.mocklesstester.fork.mutant;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.pitest.bytecode.analysis.ClassTree;
import org.pitest.mutationtest.build.MutationInterceptor;
import org.pitest.mutationtest.build.intercept.timeout.AvoidForLoopCounterFilter;
import org.pitest.mutationtest.engine.Mutater;
import org.pitest.mutationtest.engine.MutationDetails;

class ForLoopCountersTest {
    @ParameterizedTest
    @ValueSource(strings = {"java/util/BitSet", "java/util/ArrayList", "java/util/TimSort"})
    void sparesWhatPitSparesInLoopsOfJavac(String name) {
        assertTrue(sparedByBoth(Subject.compiled(name)) > 0);
    }

    @Test
    void sparesALoopThatTestsAtItsEndAgainstAConstantButNotAgainstAVariable() {
        assertEquals(1, sparedByBoth(loopUpTo(true)));
        assertEquals(0, sparedByBoth(loopUpTo(false)));
    }

    private static byte[] loopUpTo(boolean constant) {
        return Assembly.classWith(Opcodes.V1_5, "(I)V", code -> {
            Label line = new Label();
            Label start = new Label();
            Label end = new Label();
            code.visitInsn(Opcodes.ICONST_0);
            code.visitVarInsn(Opcodes.ISTORE, 1);
            code.visitLabel(line);
            code.visitLineNumber(1, line);
            code.visitJumpInsn(Opcodes.GOTO, end);
            code.visitLabel(start);
            code.visitIincInsn(1, 1);
            code.visitLabel(end);
            code.visitVarInsn(Opcodes.ILOAD, 1);
            if (constant) {
                code.visitInsn(Opcodes.ICONST_5);
            } else {
                code.visitVarInsn(Opcodes.ILOAD, 0);
            }
            code.visitJumpInsn(Opcodes.IF_ICMPLT, start);
            code.visitInsn(Opcodes.RETURN);
        });
    }

    private static int sparedByBoth(byte[] bytes) {
        ClassTree tree = ClassTree.fromBytes(bytes);
        Mutater mutater = new MethodMutater(bytes);
        List<MutationDetails> all = mutater.findMutations(tree.name());
        List<Collection<MutationDetails>> kept = new ArrayList<>();
        for (MutationInterceptor filter : List.of(new AvoidForLoopCounterFilter(), new ForLoopCounters())) {
            filter.begin(tree);
            kept.add(filter.intercept(all, mutater));
        }
        assertEquals(kept.get(0), kept.get(1));
        return all.size() - kept.get(0).size();
    }
}
