package dev.mocklesstester.guard;

import static dev.mocklesstester.guard.EntryHook.field;
import static dev.mocklesstester.guard.EntryHook.local;
import static dev.mocklesstester.guard.EntryHook.methodName;
import static dev.mocklesstester.guard.EntryHook.nothing;
import static dev.mocklesstester.guard.EntryHook.streamFolder;
import static dev.mocklesstester.guard.EntryHook.text;

import dev.mocklesstester.guard.EntryHook.Operand;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;

/** The table of JDK methods that the agent hooks, for JDK 11 to 25. A row that a JDK lacks does nothing there. */
final class EntryPoints {
    private static final String OBJECT = "Ljava/lang/Object;";
    private static final String STRING = "Ljava/lang/String;";
    private static final String PATH = "Ljava/nio/file/Path;";
    private static final String SET = "Ljava/util/Set;";

    /** In these JDK classes, {@link StandInCalls} redirects reads of the clock and waits. */
    private static final Set<String> TIMED = Set.of(
            "java/io/PipedInputStream",
            "java/io/PipedReader",
            "java/lang/Thread",
            "java/text/SimpleDateFormat",
            "java/time/Clock",
            "java/time/Clock$SystemClock",
            "java/time/Clock$SystemInstantSource",
            "java/util/Calendar",
            "java/util/Date",
            "java/util/GregorianCalendar",
            "java/util/JapaneseImperialCalendar",
            "java/util/Timer",
            "java/util/TimerThread",
            "java/util/concurrent/TimeUnit",
            "java/util/concurrent/locks/AbstractQueuedSynchronizer$ConditionObject",
            "java/util/concurrent/locks/LockSupport",
            "sun/util/locale/provider/CalendarProviderImpl");

    private final Map<String, List<Row>> rows = new HashMap<>();

    /** Lists the classes whose hooks prevent harm, and not just a poor test. They are loaded and hooked at start-up. */
    final List<String> vital;

    EntryPoints() {
        files();
        fileAttributes();
        windowsFileAttributes();
        network();
        processes();
        tasks();
        vital = List.copyOf(rows.keySet());
        settings();
        ReadPoints.addTo(this);
        EntryHook starting = new EntryHook(UserThreads.class, "starting", "Ljava/lang/Thread;", local(0));
        add("java/lang/Thread", "start(", starting);
        add("java/lang/VirtualThread", "start(L", starting);
    }

    boolean covers(String className) {
        return rows.containsKey(className) || isTimed(className);
    }

    boolean isTimed(String className) {
        return TIMED.contains(className);
    }

    List<EntryHook> hooks(String className, String method, String descriptor) {
        List<EntryHook> hooks = new ArrayList<>();
        for (Row row : rows.getOrDefault(className, List.of())) {
            if (row.signature.startsWith(method) && (method + descriptor).startsWith(row.signature)) {
                hooks.add(row.hook);
            }
        }
        return hooks;
    }

    private void files() {
        add("java/io/FileOutputStream", "open(" + STRING, file("write", local(1)));
        add(
                "java/io/RandomAccessFile",
                "open(" + STRING + "I",
                new EntryHook(FileHooks.class, "open", OBJECT + "I", local(1), local(Opcodes.ILOAD, 2)));
        // The hook reads the field, as the native code does. A subclass could override getPath() to give another path.
        Operand path = field(0, "path", STRING);
        add("java/io/File", "delete( deleteOnExit( renameTo(", file("remove", path));
        add("java/io/File", "renameTo(", file("create", field(1, "path", STRING)));
        add(
                "java/io/File",
                "renameTo(",
                new EntryHook(FileHooks.class, "relink", OBJECT + OBJECT, path, field(1, "path", STRING)));
        add("java/io/File", "mkdir( createNewFile(", file("create", path));
        add(
                "java/io/File",
                "setLastModified( setReadOnly( setWritable( setReadable( setExecutable(",
                file("changeAttributes", path));
        add(
                "java/io/File",
                "createTempFile(" + STRING + STRING + "L",
                new EntryHook(FileHooks.class, "createIn", "Ljava/io/File;", local(2)));

        provider("sun/nio/fs/UnixFileSystemProvider");
        provider("sun/nio/fs/WindowsFileSystemProvider");

        String stream = "sun/nio/fs/UnixSecureDirectoryStream";
        add(
                stream,
                "deleteFile(" + PATH + " deleteDirectory(" + PATH,
                new EntryHook(FileHooks.class, "removeIn", PATH + PATH, streamFolder(), local(1)));
        add(
                stream,
                "newByteChannel(" + PATH,
                new EntryHook(FileHooks.class, "openIn", PATH + PATH + SET, streamFolder(), local(1), local(2)));
        block("file", stream, "move(");
        block("file", stream + "$BasicFileAttributeViewImpl", "setTimes(");
        block("file", stream + "$PosixFileAttributeViewImpl", "setPermissions( setOwners(");
    }

    private void provider(String provider) {
        add(
                provider,
                "newByteChannel( newFileChannel( newAsynchronousFileChannel(",
                new EntryHook(FileHooks.class, "open", OBJECT + SET, local(1), local(2)));
        add(provider, "implDelete( move(", file("remove", local(1)));
        add(provider, "createDirectory( createSymbolicLink( createLink(", file("create", local(1)));
        add(provider, "copy( move(", file("create", local(2)));
        // A hard link would make the file writable under a name inside the scratch folder.
        add(provider, "createLink(", file("changeAttributes", local(2)));
        add(provider, "createLink(", new EntryHook(FileHooks.class, "relink", OBJECT + OBJECT, local(2), local(1)));
        String options = "[Ljava/nio/file/CopyOption;";
        add(
                provider,
                "move(",
                new EntryHook(FileHooks.class, "move", PATH + PATH + options, local(1), local(2), local(3)));
    }

    private void windowsFileAttributes() {
        EntryHook change = file("changeAttributes", field(0, "file", "Lsun/nio/fs/WindowsPath;"));
        add("sun/nio/fs/WindowsFileAttributeViews$Basic", "setTimes(", change);
        add("sun/nio/fs/WindowsFileAttributeViews$Dos", "updateAttributes(", change);
        add("sun/nio/fs/WindowsAclFileAttributeView", "setOwner( setAcl(", change);
        add("sun/nio/fs/WindowsUserDefinedFileAttributeView", "write(" + STRING + " delete(", change);
    }

    private void fileAttributes() {
        EntryHook change = file("changeAttributes", field(0, "file", "Lsun/nio/fs/UnixPath;"));
        add("sun/nio/fs/UnixFileAttributeViews$Basic", "setTimes(", change);
        add("sun/nio/fs/UnixFileAttributeViews$Posix", "setMode( setOwners(", change);
        add("sun/nio/fs/BsdFileAttributeViews$Basic", "setTimes(", change);
        add("sun/nio/fs/BsdFileAttributeViews$Posix", "setTimes(", change);
        add("sun/nio/fs/BsdFileAttributeViews$Unix", "setTimes(", change);
        add("sun/nio/fs/LinuxDosFileAttributeView", "updateDosAttribute(", change);
        add("sun/nio/fs/LinuxUserDefinedFileAttributeView", "write(" + STRING + " delete(", change);
        add("sun/nio/fs/UnixUserDefinedFileAttributeView", "write(" + STRING + " delete(", change);
    }

    private void network() {
        block("network", "java/net/Socket", "connect( bind(");
        block("network", "java/net/ServerSocket", "bind(");
        block("network", "java/net/AbstractPlainSocketImpl", "create(");
        block("network", "java/net/AbstractPlainDatagramSocketImpl", "create(");
        block("network", "sun/nio/ch/Net", "socket( serverSocket(");
        block("network", "sun/nio/ch/UnixDomainSockets", "socket(");
        block(
                "network",
                "java/net/InetAddress",
                "getAddressesFromNameService( getHostFromNameService( getLocalHost( isReachable(");
        blockUnlessJdk(
                "network",
                "java/net/NetworkInterface",
                "getNetworkInterfaces( networkInterfaces( getByName( getByIndex( getByInetAddress(");
    }

    private void processes() {
        block("process", "java/lang/ProcessBuilder", "start( startPipeline(");
        block("process", "java/lang/ProcessHandleImpl", "destroy( destroyForcibly(");
        block("process", "jdk/internal/misc/Signal", "raise( handle(");
        block("exit", "java/lang/Runtime", "exit( halt(");
        blockUnlessJdk("shutdown-hook", "java/lang/Runtime", "addShutdownHook(");
        blockUnlessJdk("native", "java/lang/Runtime", "load0( loadLibrary0(");
        blockUnlessJdk("native", "java/lang/foreign/SymbolLookup", "libraryLookup(");
        blockUnlessJdk("native", "jdk/internal/foreign/abi/AbstractLinker", "downcallHandle(");
    }

    /** Hooks the places where tasks are queued and withdrawn. {@link TaskCalls} hooks those where they run. */
    private void tasks() {
        String concurrent = "java/util/concurrent/";
        EntryHook queued = new EntryHook(Tasks.class, "queued", OBJECT + OBJECT, local(0), local(1));
        EntryHook withdrawn = new EntryHook(Tasks.class, "withdrawn", OBJECT, local(1));
        EntryHook withdraws = new EntryHook(Tasks.class, "withdrawn", OBJECT, local(0));
        EntryHook discarded = new EntryHook(Tasks.class, "discarded", OBJECT, local(0));
        add(concurrent + "ThreadPoolExecutor", "execute(", queued);
        add(concurrent + "ThreadPoolExecutor", "reject( remove(", withdrawn);
        add(concurrent + "ThreadPoolExecutor", "shutdownNow(", discarded);
        add(concurrent + "ScheduledThreadPoolExecutor", "delayedExecute(", queued);
        add(concurrent + "ForkJoinPool", "externalSubmit( scheduleDelayedTask(", queued);
        add(
                concurrent + "ForkJoinPool",
                "poolSubmit(Z",
                new EntryHook(Tasks.class, "queued", OBJECT + OBJECT, local(0), local(2)));
        add(
                concurrent + "ForkJoinTask",
                "fork(",
                new EntryHook(Tasks.class, "queued", OBJECT + OBJECT, nothing(), local(0)));
        add(concurrent + "ForkJoinTask", "tryUnfork(", withdraws);
        Operand[] timing = {local(0), local(1), local(Opcodes.LLOAD, 2), local(Opcodes.LLOAD, 4)};
        add(
                "java/util/Timer",
                "sched(L",
                new EntryHook(Tasks.class, "timed", "Ljava/util/Timer;Ljava/util/TimerTask;JJ", timing));
        add("java/util/Timer", "cancel(", discarded);
        add("java/util/TimerTask", "cancel(", withdraws);
        add(
                concurrent + "locks/LockSupport",
                "unpark(",
                new EntryHook(Housekeepers.class, "waking", "Ljava/lang/Thread;", local(0)));
    }

    private void settings() {
        // Even a look at the preferences creates their nodes, and on macOS and Windows they are not files.
        for (String store : List.of("FileSystem", "MacOSX", "Windows")) {
            block("setting", "java/util/prefs/" + store + "PreferencesFactory", "userRoot( systemRoot(");
        }
        add(
                "java/util/Properties",
                "put( putIfAbsent(",
                new EntryHook(
                        Hooks.class,
                        "putProperty",
                        "Ljava/util/Properties;" + OBJECT + OBJECT,
                        local(0),
                        local(1),
                        local(2)));
        add(
                "java/util/Properties",
                "remove(",
                new EntryHook(Hooks.class, "removeProperty", "Ljava/util/Properties;" + OBJECT, local(0), local(1)));
        add(
                "java/util/Properties",
                "putAll( clear( replace( replaceAll( merge( compute( computeIfAbsent( computeIfPresent(",
                new EntryHook(Hooks.class, "changeProperties", "Ljava/util/Properties;", local(0)));
        add("java/lang/System", "setOut(", new EntryHook(Hooks.class, "setOut", "Ljava/io/PrintStream;", local(0)));
        add("java/lang/System", "setErr(", new EntryHook(Hooks.class, "setErr", "Ljava/io/PrintStream;", local(0)));
        setter("java/lang/System", "setIn( setProperties( setSecurityManager(");
        setter("java/lang/Thread", "setDefaultUncaughtExceptionHandler(");
        setter("java/util/Locale", "setDefault(");
        setter("java/util/TimeZone", "setDefault(");
        setter("java/time/zone/ZoneRulesProvider", "registerProvider(");
        setter("java/io/ObjectInputFilter$Config", "setSerialFilter( setSerialFilterFactory(");
        setter("java/security/Security", "addProvider( insertProviderAt( removeProvider( setProperty(");
        setter("java/security/Policy", "setPolicy(");
        setter("javax/security/auth/login/Configuration", "setConfiguration(");
        setter("java/net/URL", "setURLStreamHandlerFactory(");
        setter(
                "java/net/URLConnection",
                "setContentHandlerFactory( setFileNameMap( setDefaultAllowUserInteraction( setDefaultUseCaches(");
        setter("java/net/HttpURLConnection", "setFollowRedirects(");
        setter("java/net/Socket", "setSocketImplFactory(");
        setter("java/net/ServerSocket", "setSocketFactory(");
        setter("java/net/Authenticator", "setDefault(");
        setter("java/net/CookieHandler", "setDefault(");
        setter("java/net/ProxySelector", "setDefault(");
        setter("java/net/ResponseCache", "setDefault(");
        setter("javax/net/ssl/SSLContext", "setDefault(");
        setter("javax/net/ssl/HttpsURLConnection", "setDefaultHostnameVerifier( setDefaultSSLSocketFactory(");
        setter("java/sql/DriverManager", "deregisterDriver( setLoginTimeout( setLogWriter( setLogStream(");
        setter("java/util/logging/LogManager", "reset( readConfiguration(L updateConfiguration(");
    }

    private static EntryHook file(String hook, Operand file) {
        return new EntryHook(FileHooks.class, hook, OBJECT, file);
    }

    private void setter(String className, String signatures) {
        blockUnlessJdk("setting", className, signatures);
    }

    private void block(String kind, String className, String signatures) {
        add(className, signatures, new EntryHook(Hooks.class, "block", STRING + STRING, text(kind), methodName()));
    }

    private void blockUnlessJdk(String kind, String className, String signatures) {
        EntryHook hook = new EntryHook(Hooks.class, "blockUnlessJdk", STRING + STRING, text(kind), methodName());
        add(className, signatures, hook);
    }

    /** Adds a hook to methods. {@code signatures} lists, between spaces, each name and the start of its descriptor. */
    void add(String className, String signatures, EntryHook hook) {
        rows.putIfAbsent(className, new ArrayList<>());
        for (String signature : signatures.split(" ")) {
            rows.get(className).add(new Row(signature, hook));
        }
    }

    private static final class Row {
        final String signature;
        final EntryHook hook;

        Row(String signature, EntryHook hook) {
            this.signature = signature;
            this.hook = hook;
        }
    }
}
