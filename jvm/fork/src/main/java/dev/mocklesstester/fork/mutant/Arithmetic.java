package dev.mocklesstester.fork.mutant;

import org.objectweb.asm.Opcodes;

/** Applies the JVM's operators. Each is named by the opcode of its {@code int} variant. */
final class Arithmetic {
    private Arithmetic() {}

    /** Returns the operator that PIT's math mutator uses instead of this one. */
    static int substitute(int opcode) {
        switch (opcode) {
            case Opcodes.IADD:
                return Opcodes.ISUB;
            case Opcodes.ISUB:
                return Opcodes.IADD;
            case Opcodes.IMUL:
                return Opcodes.IDIV;
            case Opcodes.IDIV:
            case Opcodes.IREM:
                return Opcodes.IMUL;
            case Opcodes.ISHL:
                return Opcodes.ISHR;
            case Opcodes.ISHR:
            case Opcodes.IUSHR:
                return Opcodes.ISHL;
            case Opcodes.IAND:
                return Opcodes.IOR;
            case Opcodes.IOR:
            case Opcodes.IXOR:
                return Opcodes.IAND;
            default:
                throw unknown(opcode);
        }
    }

    static boolean divides(int opcode) {
        return opcode == Opcodes.IDIV || opcode == Opcodes.IREM;
    }

    static boolean holds(int opcode, int left, int right) {
        switch (opcode) {
            case Opcodes.IF_ICMPEQ:
                return left == right;
            case Opcodes.IF_ICMPNE:
                return left != right;
            case Opcodes.IF_ICMPLT:
                return left < right;
            case Opcodes.IF_ICMPGE:
                return left >= right;
            case Opcodes.IF_ICMPGT:
                return left > right;
            case Opcodes.IF_ICMPLE:
                return left <= right;
            default:
                throw unknown(opcode);
        }
    }

    /** Computes in {@code long}, whose low half is the {@code int} result if a shift's distance is cut to 5 bits. */
    static int apply(int opcode, int left, int right) {
        if (opcode == Opcodes.IUSHR) {
            return left >>> right;
        }
        boolean isShift = opcode == Opcodes.ISHL || opcode == Opcodes.ISHR;
        return (int) apply(opcode, (long) left, isShift ? right & 31 : right);
    }

    static long apply(int opcode, long left, long right) {
        switch (opcode) {
            case Opcodes.IADD:
                return left + right;
            case Opcodes.ISUB:
                return left - right;
            case Opcodes.IMUL:
                return left * right;
            case Opcodes.IDIV:
                return left / right;
            case Opcodes.IREM:
                return left % right;
            case Opcodes.ISHL:
                return left << right;
            case Opcodes.ISHR:
                return left >> right;
            case Opcodes.IUSHR:
                return left >>> right;
            case Opcodes.IAND:
                return left & right;
            case Opcodes.IOR:
                return left | right;
            case Opcodes.IXOR:
                return left ^ right;
            default:
                throw unknown(opcode);
        }
    }

    /** Computes in {@code double}, which has over twice the digits, so rounding gives the exact float result. */
    static float apply(int opcode, float left, float right) {
        return (float) apply(opcode, (double) left, (double) right);
    }

    static double apply(int opcode, double left, double right) {
        switch (opcode) {
            case Opcodes.IADD:
                return left + right;
            case Opcodes.ISUB:
                return left - right;
            case Opcodes.IMUL:
                return left * right;
            case Opcodes.IDIV:
                return left / right;
            case Opcodes.IREM:
                return left % right;
            default:
                throw unknown(opcode);
        }
    }

    private static IllegalArgumentException unknown(int opcode) {
        return new IllegalArgumentException("No operator has the opcode " + opcode);
    }
}
