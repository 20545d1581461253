package dev.mocklesstester.worker.run;

import dev.mocklesstester.guard.NeverCall;
import dev.mocklesstester.worker.wire.Input;

/** The engine's description of something that a statement can do. {@link Linker} makes it callable. */
public final class Operation {
    /** In the order of the engine's codes. */
    enum Kind {
        CONSTRUCT,
        CALL_STATIC,
        CALL,
        GET_STATIC,
        GET_FIELD,
        SET_FIELD,
        VALUE,
        CAST,
        ARRAY_OF,
        ARRAY_OF_LENGTH,
        LIST_OF,
        SET_OF,
        LAMBDA_NOTHING,
        LAMBDA_CONSTANT,
        LAMBDA_FIRST_PARAMETER
    }

    final Kind kind;
    final String owner;
    final String name;
    final String descriptor;

    /** The erased parameter and result types that the test's source will have, as a method descriptor. */
    final String signature;

    final boolean isVoid;

    /** The guard has no hook in a native method, so a direct call of one is refused here. */
    final boolean isForbidden;

    /** An in-memory database may last for as long as its connection is open. */
    final boolean opensDatabase;

    public Operation(Input in) {
        kind = Kind.values()[in.u8()];
        owner = in.text();
        name = in.text();
        descriptor = in.text();
        signature = in.text();
        isVoid = signature.endsWith(")V");
        opensDatabase = kind == Kind.CALL_STATIC && signature.equals("()Ljava/sql/Connection;");
        isForbidden = (kind == Kind.CALL || kind == Kind.CALL_STATIC) && NeverCall.names(owner, name);
    }
}
