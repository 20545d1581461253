package dev.mocklesstester.guard;

/** Says what a method does with a field that it writes, or with the collection or array that it reads from one. */
enum Use {
    /** The method looks something up in the container, and does not hand the container out. */
    CONSULT,
    /** The method only reads the container, though it may hand it to code that does more. */
    READ,
    /** Any change counts against the test. */
    WRITE,
    /** The method initialises the field lazily, which is harmless if the field was still unset. */
    LAZY,
    /** The method caches a result, which is harmless. */
    MEMO,
    /** An internal method stores something. That is caching if the test has looked in the collection before. */
    STORE,
    /** The method raises a counter, which is harmless if a constructor asked for the number. */
    COUNT;

    private static final Use[] ALL = values();

    static Use of(int ordinal) {
        return ALL[ordinal];
    }
}
