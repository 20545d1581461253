package dev.mocklesstester.fork.program;

import dev.mocklesstester.fork.wire.Codes.OperationKind;
import dev.mocklesstester.fork.wire.Input;
import dev.mocklesstester.guard.NeverCall;

/** The engine's description of something that a statement can do. {@link Linker} makes it callable. */
public final class Operation {
    final OperationKind kind;
    final String owner;
    final String name;
    final String descriptor;

    /** Holds the erased parameter and result types that the test's source will have, as a method descriptor. */
    final String signature;

    final boolean isVoid;

    /** Whether {@code neverCall} names this call. The interpreter checks it, as a native method has no hook. */
    final boolean isForbidden;

    /** Whether the result is a connection, which the interpreter closes so that an in-memory database ends. */
    final boolean opensDatabase;

    public Operation(Input in) {
        kind = in.code(OperationKind.values());
        owner = in.text();
        name = in.text();
        descriptor = in.text();
        signature = in.text();
        isVoid = signature.endsWith(")V");
        opensDatabase = kind == OperationKind.CALL_STATIC && signature.equals("()Ljava/sql/Connection;");
        isForbidden = (kind == OperationKind.CALL || kind == OperationKind.CALL_STATIC) && NeverCall.names(owner, name);
    }

    /** Whether both call one method. A generic method has an operation for each choice of its type arguments. */
    boolean isSameMember(Operation other) {
        return name.equals(other.name) && owner.equals(other.owner) && descriptor.equals(other.descriptor);
    }

    /** Whether only the sign of the result has a meaning. It must agree with Rust's {@code Op::is_comparison}. */
    boolean isComparison() {
        return name.startsWith("compare") && signature.endsWith(")I");
    }
}
