package dev.mocklesstester.fork.wire;

/**
 * Every code in the messages between the engine and a worker. A code is one byte, the ordinal of its constant. {@code
 * native/jvm/src/worker/codes.rs} has the same enums, and a test that compares them with this file.
 */
public final class Codes {
    private Codes() {}

    public enum Command {
        OPEN,
        LOAD,
        ADD_CLASSES,
        RUN,
        DISCARD,
        SCORE,
        FIND_MUTANTS,
        TRY_MUTANTS,
        COUNT_MUTANTS,
        IS_WORN,
        LIST_TESTS,
        RUN_TEST,
        DISCARD_TESTS,
        SET_FIXTURE,
        TRY_DATABASE,
        OUTLINE,
        MARK,
        REVERT,
        BRANCH_PROBES
    }

    /** Starts each reply. A failure is followed by its stack trace. */
    public enum Status {
        DONE,
        FAILED
    }

    /** Starts each result of a batch of programs, and then says how the batch ended. */
    public enum Progress {
        RESULT,
        FINISHED,
        HUNG
    }

    /** Names one of the copies of the user's classes. Each has its own class loader, and so its own static state. */
    public enum Scope {
        SEARCH,
        /** This copy has not run the search's programs, so it shows what a test will do in the user's build. */
        CONFIRM,
        /** This copy is initialised and run under another date, zone and locale. */
        VARIED,
        MUTANTS,
        /** This copy records the operands of its comparisons. */
        RECORDING,
        /** In this copy one method has the body that it had in the version before. */
        REVERTED
    }

    public enum Detail {
        COVERAGE,
        OPERANDS,
        VALUES,
        /** A crash is reported in full, and a loop that uses up the steps is looked for. */
        CRASH
    }

    public enum CrashKind {
        NONE,
        NULL,
        INDEX,
        CAST,
        ARITHMETIC,
        CONCURRENT_MODIFICATION,
        STACK_OVERFLOW,
        ENDLESS_LOOP
    }

    public enum Ending {
        RETURNED,
        THREW,
        /** The test itself would have failed, on a null receiver or a cast. */
        INVALID,
        OVER_BUDGET,
        BLOCKED,
        CHANGED_STATIC_STATE,
        /** A class could not be loaded or initialised. */
        UNLINKABLE
    }

    /** Says how a test method ended. One that is disabled, or whose assumption does not hold, has passed. */
    public enum TestEnding {
        PASSED,
        FAILED,
        OVER_BUDGET,
        BLOCKED
    }

    public enum OperationKind {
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
        LAMBDA_FIRST_PARAMETER,
        /** A constructor, field or method of the class that the tests extend. */
        INHERITED,
        EACH
    }

    public enum MistakeKind {
        EMPTIED_BODY,
        /** A method that works out a new value returns its receiver or argument as it is. */
        RETURNED_INPUT,
        SWAPPED_ARGUMENTS,
        DROPPED_CALL,
        DROPPED_ASSIGNMENT,
        /** Another getter, field, parameter or constant of the same type is used, or a method with the opposite name. */
        SIBLING,
        /** A condition is left out, so that the code always goes one way. */
        DROPPED_CONDITION,
        /** A loop ends where it should go on with its next element. */
        EARLY_EXIT
    }

    public enum OperandKind {
        INTEGERS,
        REALS,
        TEXTS,
        PART,
        PATTERN
    }

    /** Gives the type of the literal that follows. A statement's argument may be a variable instead. */
    public enum Tag {
        NULL,
        BOOLEAN,
        BYTE,
        CHAR,
        SHORT,
        INT,
        LONG,
        FLOAT,
        DOUBLE,
        STRING,
        CLASS,
        BYTES,
        CHARS,
        VARIABLE
    }
}
