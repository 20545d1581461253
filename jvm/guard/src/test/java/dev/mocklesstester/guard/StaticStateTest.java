package dev.mocklesstester.guard;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jacoco.core.instr.Instrumenter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.Opcodes;

class StaticStateTest {
    @TempDir
    Path folder;

    @Test
    void setterOfAStaticFieldIsReportedAndUndone() throws Exception {
        checkReported(
                "static String mode; public static void setMode(String m) { mode = m; }",
                "S.setMode(\"a\");",
                "S.mode == null",
                "writes S.mode");
    }

    @Test
    void setterThatWorksOnlyOnceIsReportedAndUndone() throws Exception {
        checkReported(
                "static Object o;" + "public static Object use(Object p) { if (o == null) o = p; return o; }",
                "S.use(\"a\");",
                "S.o == null",
                "writes S.o");
    }

    @Test
    void counterIsReportedAndUndone() throws Exception {
        checkReported(
                "static long n; public static long increment() { return ++n; }",
                "S.increment();",
                "S.n == 0",
                "writes S.n");
    }

    @Test
    void atomicCounterIsReportedAndUndone() throws Exception {
        checkReported(
                "static final AtomicInteger N = new AtomicInteger();"
                        + "public static int hit() { return N.incrementAndGet(); }",
                "S.hit();",
                "S.N.get() == 0",
                "changes the contents of S.N");
    }

    @Test
    void registryThatChecksForDuplicatesIsReportedAndUndone() throws Exception {
        checkReported(
                "static final Map<String, String> M = new HashMap<>();"
                        + "public static boolean register(String k) { return !M.containsKey(k) && M.put(k, k) == null; }",
                "S.register(\"a\");",
                "S.M.isEmpty()",
                "changes the contents of S.M");
    }

    @Test
    void registryMadeOnFirstUseIsReportedAndUndone() throws Exception {
        checkReported(
                "static List<String> all;"
                        + "public static List<String> all() { if (all == null) all = new ArrayList<>(); return all; }",
                "S.all().add(\"a\");",
                "S.all().isEmpty()",
                "changes the contents of S.all");
    }

    @Test
    void listInsideAMapIsReportedAndUndone() throws Exception {
        checkReported(
                "static final Map<String, List<String>> M = new HashMap<>(Map.of(\"k\", new ArrayList<>()));"
                        + "public static void listen(String l) { M.get(\"k\").add(l); }",
                "S.listen(\"a\");",
                "S.M.get(\"k\").isEmpty()",
                "changes the contents of S.M");
    }

    @Test
    void cacheFilledByTheCallerIsReportedAndUndone() throws Exception {
        checkReported(
                "static final Map<String, String> CACHE = new HashMap<>();"
                        + "public static void put(String k, String v) { CACHE.put(k, v); }",
                "S.put(\"a\", \"b\");",
                "S.CACHE.isEmpty()",
                "changes the contents of S.CACHE");
    }

    @Test
    void arrayIsReportedAndUndone() throws Exception {
        checkReported(
                "static final int[] A = {1, 2}; public static int[] limits() { return A; }",
                "S.limits()[0] = 5;",
                "S.A[0] == 1",
                "changes the contents of S.A");
    }

    @Test
    void fieldOfAnEnumConstantIsReportedAndUndone() throws Exception {
        checkReported(
                "enum E { INSTANCE; double x; void setX(double v) { x = v; } }",
                "S.E.INSTANCE.setX(1);",
                "S.E.INSTANCE.x == 0",
                "writes S$E.x of the object in S$E.INSTANCE");
    }

    @Test
    void fieldOfALazySingletonIsReportedAndUndone() throws Exception {
        checkReported(
                "static S one; int x; void setX(int v) { x = v; }"
                        + "static S get() { if (one == null) { one = new S(); one.setX(7); } return one; }",
                "S.get().setX(1);",
                "S.get().x == 7",
                "writes S.x of the object in S.one");
    }

    @Test
    void collectionInASingletonIsReportedAndUndone() throws Exception {
        checkReported(
                "static final S ONE = new S(); final Set<String> names = new TreeSet<>();"
                        + "public S with(String n) { names.add(n); return this; }",
                "S.ONE.with(\"a\");",
                "S.ONE.names.isEmpty()",
                "changes the contents of S.ONE");
    }

    @Test
    void writeAfterAFailedInitialiserIsReportedAndUndone() throws Exception {
        checkReported(
                "static int n; static class Bad { static int v = Integer.parseInt(\"x\"); }",
                "try { S.n = S.Bad.v; } catch (LinkageError e) { S.n = 1; }",
                "S.n == 0",
                "writes S.n");
    }

    @Test
    void lazyFieldIsHarmless() throws Exception {
        checkHarmless(
                "static List<String> l;"
                        + "public static int size() { if (l == null) { l = new ArrayList<>(); l.add(\"a\"); } return l.size(); }",
                "S.size();");
    }

    @Test
    void lazyFieldThatHoldsItsOwnObjectIsHarmless() throws Exception {
        checkHarmless(
                "public static final S ONE = new S(); S plain;"
                        + "public S plain() { if (plain == null) { plain = this; } return plain; }",
                "S.ONE.plain();");
    }

    @Test
    void lazyTableBehindAFlagIsHarmless() throws Exception {
        checkHarmless(
                "static boolean ready; static final Map<Integer, Integer> M = new HashMap<>();"
                        + "private static void init() { M.put(1, 2); ready = true; }"
                        + "public static int of(int k) { if (!ready) init(); return M.get(k); }",
                "S.of(1);");
    }

    @Test
    void getThenPutIsHarmless() throws Exception {
        checkHarmless(
                "static final Map<Integer, String> M = new HashMap<>();"
                        + "public static String of(int k) { String v = M.get(k); if (v == null) M.put(k, v = \"\" + k); return v; }",
                "S.of(1);");
    }

    @Test
    void computeIfAbsentIsHarmless() throws Exception {
        checkHarmless(
                "static final Map<Integer, String> M = new ConcurrentHashMap<>();"
                        + "public static String of(int k) { return M.computeIfAbsent(k, String::valueOf); }",
                "S.of(1);");
    }

    @Test
    void memoInAnArrayIsHarmless() throws Exception {
        checkHarmless(
                "static final S[] ALL = new S[4];"
                        + "public static S of(int k) { if (ALL[k] == null) ALL[k] = new S(); return ALL[k]; }",
                "S.of(1);");
    }

    @Test
    void cachedHashCodeIsHarmless() throws Exception {
        checkHarmless(
                "static final S ONE = new S(); int h;"
                        + "public int hashCode() { int r = h; if (r == 0) h = r = 42; return r; }",
                "S.ONE.hashCode();");
    }

    @Test
    void threadLocalBufferIsHarmless() throws Exception {
        checkHarmless(
                "static final ThreadLocal<List<String>> L = ThreadLocal.withInitial(ArrayList::new);",
                "S.L.get().add(\"a\");");
    }

    @Test
    void changeThatIsTakenBackIsHarmless() throws Exception {
        checkHarmless(
                "static int n = 3; static final List<String> L = new ArrayList<>();",
                "S.n = 4; S.n = 3; S.L.add(\"a\"); S.L.clear();");
    }

    @Test
    void instanceNumbersIsHarmless() throws Exception {
        checkHarmless(
                "static int n; static final AtomicLong N = new AtomicLong(); long id = n++ + nextId();"
                        + "private static long nextId() { return N.incrementAndGet(); }",
                "new S(); new S();");
    }

    @Test
    void classThatRegistersItselfIsHarmless() throws Exception {
        checkHarmless(
                "static final List<String> L = new ArrayList<>(); static int n;"
                        + "static void add(String s) { L.add(s); n++; } static class P { static { add(\"p\"); } }",
                "S.L.size(); new S.P();");
    }

    @Test
    void ordinaryObjectOfASingletonsClassIsHarmless() throws Exception {
        checkHarmless("static final S ONE = new S(); int x; void setX(int v) { x = v; }", "new S().setX(1);");
    }

    @Test
    void parserReusedUnderItsLockIsHarmless() throws Exception {
        checkHarmless(
                "static final S P = new S(); int at; void reset(int n) { at = n; }"
                        + "public static int parse(int n) { synchronized (P) { P.reset(n); return P.at; } }",
                "S.parse(3);");
    }

    @Test
    void tableThatAQueryGrowsIsHarmless() throws Exception {
        checkHarmless(
                "static final List<Integer> L = new ArrayList<>(); static int[] known = {};"
                        + "private static int grow(List<Integer> l) { l.add(1); return 1; }"
                        + "public static int of(int n) { int[] k = known; known = Arrays.copyOf(k, n); return grow(L); }",
                "S.of(3);");
    }

    @Test
    void jodaTimeIsHarmless() throws Exception {
        checkHarmless(
                "",
                "for (String id : List.of(\"Europe/Paris\", \"+02:00\", \"Asia/Tokyo\")) {"
                        + " var zone = org.joda.time.DateTimeZone.forID(id); zone.getName(0);"
                        + " var time = org.joda.time.DateTime.parse(\"2020-02-03T04:05\").withZone(zone).plusDays(400);"
                        + " time.toString(\"EEE MMM yyyy z\"); new org.joda.time.Period(time, time.plusHours(5)).toString(); }");
    }

    @Test
    void jacksonIsHarmless() throws Exception {
        checkHarmless(
                "public int a = 1; public List<Date> b = List.of(new Date());",
                "var mapper = new com.fasterxml.jackson.databind.ObjectMapper();"
                        + " mapper.readValue(mapper.writeValueAsString(new S()), S.class);"
                        + " mapper.readTree(mapper.writerWithDefaultPrettyPrinter().writeValueAsBytes(Map.of(1, 2.5)));");
    }

    @Test
    void gsonIsHarmless() throws Exception {
        checkHarmless(
                "int a = 1; List<Date> b = List.of(new Date());",
                "var gson = new com.google.gson.Gson(); gson.fromJson(gson.toJson(new S()), S.class);");
    }

    @Test
    void jsoupIsHarmless() throws Exception {
        checkHarmless(
                "",
                "var page = org.jsoup.Jsoup.parse(\"<p class=a>&eacute;<x-y><table><td>b\");"
                        + " page.select(\"p.a\").attr(\"id\", \"c\"); page.outerHtml();");
    }

    @Test
    void changeThatCannotBeUndonePollutesUntilTheLoaderIsForgotten() throws Exception {
        String members = "static final List<Integer> L = new ArrayList<>(Collections.nCopies(100_000, 1));";
        try (Sample sample = new Sample(folder, members, "S.L.add(2);", bytes -> bytes)) {
            assertEquals("changes the contents of S.L", sample.run());
            assertTrue(StaticState.isPolluted());
        }
        assertFalse(StaticState.isPolluted());
    }

    /** The test first checks {@code undone}, so its second run shows that the first left nothing behind. */
    private void checkReported(String members, String test, String undone, String description) throws Exception {
        for (UnaryOperator<byte[]> firstStep : firstSteps()) {
            try (Sample sample =
                    new Sample(folder, members, "if (!(" + undone + ")) throw new Error();" + test, firstStep)) {
                assertEquals(description, sample.run());
                assertEquals(description, sample.run());
                assertFalse(StaticState.isPolluted());
            }
        }
    }

    private void checkHarmless(String members, String test) throws Exception {
        for (UnaryOperator<byte[]> firstStep : firstSteps()) {
            try (Sample sample = new Sample(folder, members, test, firstStep)) {
                assertNull(sample.run());
                assertNull(sample.run());
            }
        }
    }

    /** The verdict must be the same with JaCoCo's probes in the code. */
    private static List<UnaryOperator<byte[]>> firstSteps() {
        Instrumenter jacoco = new Instrumenter((id, name, probes, code) -> {
            code.visitLdcInsn(probes);
            code.visitIntInsn(Opcodes.NEWARRAY, Opcodes.T_BOOLEAN);
            return 1;
        });
        return List.of(bytes -> bytes, bytes -> {
            try {
                return jacoco.instrument(bytes, "sample");
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
