package dev.mocklesstester.guard;

/** What a method is up to with a field that it writes, or with the collection or array that it reads from one. */
enum Use {
    /** Looks something up in it, and does not hand it out. */
    CONSULT,
    /** Only reads it, though it may hand it to code that does more. */
    READ,
    /** Any change counts. */
    WRITE,
    /** Initialises it, if it still has its initial value. */
    LAZY,
    /** Remembers a result. */
    MEMO,
    /** An internal method that stores: a memo if the collection was consulted earlier in the test. */
    STORE,
    /** Counts: harmless if a constructor asked for the number. */
    COUNT;

    private static final Use[] ALL = values();

    static Use of(int ordinal) {
        return ALL[ordinal];
    }
}
