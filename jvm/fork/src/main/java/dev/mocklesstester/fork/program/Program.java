package dev.mocklesstester.fork.program;

import dev.mocklesstester.fork.wire.Codes.Tag;
import dev.mocklesstester.fork.wire.Input;
import java.util.Arrays;

/** A decoded test program, which can be run any number of times. */
public final class Program {
    /** A program has at most this many statements, since the engine's masks have one bit for each. */
    static final int MOST_STATEMENTS = 128;

    private static final Tag[] TAGS = Tag.values();
    private static final Variable[] VARIABLES = new Variable[MOST_STATEMENTS];

    static {
        Arrays.setAll(VARIABLES, Variable::new);
    }

    final int[] operations;
    final Object[][] arguments;

    /** Statements from this one on only observe state. When one of them fails, the program goes on. */
    final int firstObserver;

    /** The first statement that is given a literal null, or {@link #MOST_STATEMENTS} if none is. */
    int firstNull = MOST_STATEMENTS;

    public Program(Input in) {
        operations = new int[in.u8()];
        arguments = new Object[operations.length][];
        firstObserver = in.u8();
        for (int i = 0; i < operations.length; i++) {
            operations[i] = in.i32();
            arguments[i] = new Object[in.u8()];
            for (int j = 0; j < arguments[i].length; j++) {
                arguments[i][j] = argument(in);
                if (arguments[i][j] == null) {
                    firstNull = Math.min(firstNull, i);
                }
            }
        }
    }

    private static Object argument(Input in) {
        Tag tag = in.code(TAGS);
        switch (tag) {
            case VARIABLE:
                return VARIABLES[in.u8()];
            case NULL:
                return null;
            case STRING:
                return StringLiterals.intern(in.text());
            case CLASS:
                return new ClassLiteral(in.text());
            case BYTES:
                return in.bytes();
            case CHARS:
                return in.chars();
            case BOOLEAN:
                return in.i64() != 0;
            case BYTE:
                return (byte) in.i64();
            case CHAR:
                return (char) in.i64();
            case SHORT:
                return (short) in.i64();
            case INT:
                return (int) in.i64();
            case LONG:
                return in.i64();
            case FLOAT:
                return Float.intBitsToFloat((int) in.i64());
            case DOUBLE:
                return Double.longBitsToDouble(in.i64());
            default:
                throw new IllegalArgumentException("unknown tag " + tag);
        }
    }

    static final class Variable {
        final int statement;

        Variable(int statement) {
            this.statement = statement;
        }
    }

    static final class ClassLiteral {
        final String descriptor;

        ClassLiteral(String descriptor) {
            this.descriptor = descriptor;
        }
    }
}
