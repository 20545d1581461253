package dev.mocklesstester.worker.run;

import dev.mocklesstester.worker.wire.Input;
import dev.mocklesstester.worker.wire.Tag;
import java.util.Arrays;

/** A decoded test program, which can be run any number of times. */
public final class Program {
    /** The engine's masks have one bit for each statement. */
    static final int MOST_STATEMENTS = 128;

    private static final Variable[] VARIABLES = new Variable[MOST_STATEMENTS];

    static {
        Arrays.setAll(VARIABLES, Variable::new);
    }

    final int[] operations;
    final Object[][] arguments;

    /** Statements from here on only observe: when one fails, the program goes on. */
    final int firstObserver;

    public Program(Input in) {
        operations = new int[in.u8()];
        arguments = new Object[operations.length][];
        firstObserver = in.u8();
        for (int i = 0; i < operations.length; i++) {
            operations[i] = in.i32();
            arguments[i] = new Object[in.u8()];
            for (int j = 0; j < arguments[i].length; j++) {
                arguments[i][j] = argument(in);
            }
        }
    }

    private static Object argument(Input in) {
        int tag = in.u8();
        switch (tag) {
            case Tag.VARIABLE:
                return VARIABLES[in.u8()];
            case Tag.NULL:
                return null;
            case Tag.STRING:
                return StringLiterals.intern(in.text());
            case Tag.CLASS:
                return new ClassLiteral(in.text());
            case Tag.BYTES:
                return in.bytes();
            case Tag.CHARS:
                return in.chars();
            default:
                return primitive(tag, in.i64());
        }
    }

    private static Object primitive(int tag, long bits) {
        switch (tag) {
            case Tag.BOOLEAN:
                return bits != 0;
            case Tag.BYTE:
                return (byte) bits;
            case Tag.CHAR:
                return (char) bits;
            case Tag.SHORT:
                return (short) bits;
            case Tag.INT:
                return (int) bits;
            case Tag.LONG:
                return bits;
            case Tag.FLOAT:
                return Float.intBitsToFloat((int) bits);
            case Tag.DOUBLE:
                return Double.longBitsToDouble(bits);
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
