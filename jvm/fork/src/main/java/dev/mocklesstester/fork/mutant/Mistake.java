package dev.mocklesstester.fork.mutant;

import dev.mocklesstester.fork.wire.Codes.MistakeKind;
import java.util.function.Consumer;
import org.objectweb.asm.commons.InstructionAdapter;
import org.objectweb.asm.tree.MethodNode;

/** A change to one method that a person might make by accident, and PIT does not. No score counts it. */
public final class Mistake {
    public final MistakeKind kind;
    public final String className;
    public final String method;
    public final String descriptor;
    public final int line;

    /** This is the index in ASM's list of the instruction that is replaced, or before which the method returns. */
    final int position;

    /** Writes the code that runs in the instruction's place. It takes and leaves the same types on the stack. */
    final Consumer<InstructionAdapter> code;

    /** For a dropped condition, whether its jump is now always taken, or else never. There is no code then. */
    boolean alwaysJumps;

    /** For an early exit, the index of the label after the loop. There is no code then. */
    int exit;

    Mistake(
            MistakeKind kind,
            String className,
            MethodNode method,
            int line,
            int position,
            Consumer<InstructionAdapter> code) {
        this.kind = kind;
        this.className = className;
        this.method = method.name;
        this.descriptor = method.desc;
        this.line = line;
        this.position = position;
        this.code = code;
    }

    boolean returns() {
        return kind == MistakeKind.EMPTIED_BODY || kind == MistakeKind.RETURNED_INPUT;
    }

    boolean isIn(String otherMethod, String otherDescriptor) {
        return method.equals(otherMethod) && descriptor.equals(otherDescriptor);
    }
}
