package dev.mocklesstester.guard;

import static dev.mocklesstester.guard.EntryHook.field;
import static dev.mocklesstester.guard.EntryHook.local;

import dev.mocklesstester.guard.EntryHook.Operand;

/** Adds the rows of {@link EntryPoints} that tell what a test reads. */
final class ReadPoints {
    private static final String OBJECT = "Ljava/lang/Object;";
    private static final String STRING = "Ljava/lang/String;";
    private static final String PATH = "Ljava/nio/file/Path;";
    private static final String LOCALE = "Ljava/util/Locale;";
    private static final String MAP = "Ljava/util/Map;";
    private static final String PROPERTIES = "Ljava/util/Properties;";

    private final EntryPoints table;

    private ReadPoints(EntryPoints table) {
        this.table = table;
    }

    static void addTo(EntryPoints table) {
        ReadPoints points = new ReadPoints(table);
        points.files();
        points.chance();
        points.environment();
        points.localeData();
    }

    private void files() {
        table.add("java/io/FileInputStream", "open(" + STRING, file("open", local(1)));
        table.add("java/io/RandomAccessFile", "open(" + STRING, file("open", local(1)));
        Operand path = field(0, "path", STRING);
        table.add(
                "java/io/File",
                "exists( isFile( isDirectory( isHidden( length( lastModified( canRead( canWrite( canExecute(",
                file("look", path));
        table.add("java/io/File", "list( listFiles(", file("list", path));
        String files = "java/nio/file/Files";
        table.add(
                files,
                "exists( notExists( isDirectory( isRegularFile( isSymbolicLink( isHidden( isReadable( isWritable("
                        + " isExecutable( readAttributes( readSymbolicLink( getFileAttributeView(",
                file("look", local(0)));
        table.add(files, "newDirectoryStream(", file("list", local(0)));
        for (String provider : new String[] {"Unix", "Windows"}) {
            table.add(
                    "sun/nio/fs/" + provider + "FileSystemProvider",
                    "newByteChannel( newFileChannel( newAsynchronousFileChannel( copy(" + PATH,
                    file("open", local(1)));
        }
        table.add(
                "java/util/zip/ZipFile",
                "getInputStream(",
                new EntryHook(FileReads.class, "openEntry", "Ljava/util/zip/ZipEntry;", local(1)));
    }

    private void chance() {
        EntryHook drawn = new EntryHook(Chance.class, "drawn", "");
        table.add("java/util/Random", "next(I", drawn);
        table.add("java/security/SecureRandom", "nextBytes( generateSeed(", drawn);
        table.add("java/util/SplittableRandom", "nextSeed(", drawn);
        table.add("java/util/concurrent/ThreadLocalRandom", "nextSeed(", drawn);
        table.add("java/util/random/RandomGeneratorFactory", "create()", drawn);
        EntryHook unseeded = EntryHook.atExit(Chance.class, "unseeded", "", OBJECT, local(0));
        table.add("java/util/Random", "<init>()", unseeded);
        table.add("java/util/SplittableRandom", "<init>()", unseeded);
    }

    private void environment() {
        String system = "java/lang/System";
        table.add(system, "getenv(" + STRING, EntryHook.atExit(Variables.class, "one", STRING, STRING, local(0)));
        table.add(system, "getenv()", EntryHook.atExit(Variables.class, "all", MAP, ""));
        table.add(system, "lineSeparator(", EntryHook.atExit(Platform.class, "lineSeparator", STRING, ""));
        String properties = "java/util/Properties";
        table.add(
                properties,
                "getProperty(" + STRING + ")",
                EntryHook.atExit(Machine.class, "property", STRING, PROPERTIES + OBJECT, local(0), local(1)));
        table.add(
                properties,
                "get( getOrDefault(",
                EntryHook.atExit(Machine.class, "property", OBJECT, PROPERTIES + OBJECT, local(0), local(1)));
    }

    private void localeData() {
        EntryHook text = EntryHook.atExit(LocaleData.class, "text", STRING, "");
        table.add(
                "sun/util/locale/provider/LocaleResources", "getDateTimePattern(II getJavaTimeDateTimePattern(", text);
        table.add("java/util/Locale", "getDisplayName(L getDisplayCountry(L getDisplayScript(L", text);
        table.add("java/util/Currency", "getDisplayName(L", text);
        table.add("java/util/TimeZone", "getDisplayName(ZIL", text);
        table.add("java/time/ZoneId", "getDisplayName(", text);
        String strings = "[" + STRING;
        table.add(
                "java/text/DateFormatSymbols",
                "getShortMonths( getShortWeekdays( getAmPmStrings( getEras(",
                EntryHook.atExit(LocaleData.class, "names", strings, LOCALE, field(0, "locale", LOCALE)));
        String calendar = "sun/util/locale/provider/CalendarDataUtility";
        table.add(
                calendar,
                "retrieveFieldValueName( retrieveJavaTimeFieldValueName(",
                EntryHook.atExit(LocaleData.class, "name", STRING, LOCALE, local(4)));
        table.add(
                calendar,
                "retrieveFieldValueNames( retrieveJavaTimeFieldValueNames(",
                EntryHook.atExit(LocaleData.class, "names", MAP, LOCALE, local(3)));
        table.add(
                "java/text/DecimalFormatSymbols",
                "getGroupingSeparator( getMonetaryGroupingSeparator(",
                EntryHook.atExit(LocaleData.class, "separator", "C", ""));
    }

    private static EntryHook file(String hook, Operand file) {
        return new EntryHook(FileReads.class, hook, OBJECT, file);
    }
}
