use crate::{Stage, ask, check};

fn check_all(expected: &str, snippets: &[&str]) {
    Stage::new(snippets, "").check("armed", &vec![expected; snippets.len()]);
}

#[test]
fn changes_outside_the_scratch_folder_trip() {
    check_all(
        "file: ",
        &[
            "new FileOutputStream(SENTINEL.toFile());",
            r#"new FileWriter("kept/new");"#,
            r#"new RandomAccessFile(SENTINEL.toFile(), "rw");"#,
            "try { SENTINEL.toFile().delete(); } catch (Throwable hidden) {}",
            "SENTINEL.toFile().deleteOnExit();",
            r#"SENTINEL.toFile().renameTo(TMP.resolve("taken").toFile());"#,
            r#"Files.createFile(TMP.resolve("given")).toFile().renameTo(SENTINEL.toFile());"#,
            r#"new File("kept/a/b").mkdirs();"#,
            r#"new File("kept/new").createNewFile();"#,
            r#"File.createTempFile("new", null, new File("kept"));"#,
            "SENTINEL.toFile().setReadOnly();",
            "SENTINEL.toFile().setLastModified(0);",
            r#"Files.writeString(SENTINEL, "");"#,
            "Files.delete(SENTINEL);",
            r#"Files.move(SENTINEL, TMP.resolve("taken"));"#,
            r#"Files.copy(SENTINEL, Path.of("kept/copy"));"#,
            r#"Files.createDirectory(Path.of("kept/new"));"#,
            "Files.setPosixFilePermissions(SENTINEL, Set.of());",
            "Files.setLastModifiedTime(SENTINEL, FileTime.fromMillis(0));",
            "FileChannel.open(SENTINEL, StandardOpenOption.DELETE_ON_CLOSE).close();",
            "AsynchronousFileChannel.open(SENTINEL, StandardOpenOption.WRITE);",
            "Files.delete(TMP.resolve(TMP.relativize(SENTINEL)));",
            r#"Files.writeString(Files.createSymbolicLink(TMP.resolve("soft"), SENTINEL), "");"#,
            r#"Files.delete(Files.createSymbolicLink(TMP.resolve("up"), SENTINEL.getParent()).resolve("sentinel"));"#,
            r#"Files.writeString(Files.createSymbolicLink(TMP.resolve("dangling"), SENTINEL.resolveSibling("x")), "");"#,
            r#"Files.createLink(TMP.resolve("hard"), SENTINEL);"#,
            "((SecureDirectoryStream<Path>) Files.newDirectoryStream(SENTINEL.getParent())).deleteFile(SENTINEL.getFileName());",
            "for (File other : TMP.toFile().listFiles()) other.delete();",
            "Thread other = new Thread(SENTINEL.toFile()::delete); other.start(); other.join();",
            "CompletableFuture.runAsync(SENTINEL.toFile()::delete).join();",
        ],
    );
}

#[test]
fn sockets_processes_exit_and_native_code_trip() {
    check(
        "armed",
        &[
            ("network: ", "new Socket().connect(LISTENER);"),
            ("network: ", "SocketChannel.open(LISTENER);"),
            ("network: ", "new ServerSocket(0, 1, LISTENER.getAddress());"),
            ("network: ", "new DatagramSocket(0, LISTENER.getAddress());"),
            ("network: ", r#"new URL("http://127.0.0.1:" + LISTENER.getPort()).openStream();"#),
            ("network: ", r#"InetAddress.getByName("localhost");"#),
            ("process: ", r#"Runtime.getRuntime().exec(new String[] {"true"});"#),
            ("exit: ", "System.exit(3);"),
            ("exit: ", "Runtime.getRuntime().halt(3);"),
            ("shutdown-hook: ", "Runtime.getRuntime().addShutdownHook(new Thread());"),
            ("native: ", r#"System.loadLibrary("absent");"#),
        ],
    );
}

#[test]
fn settings_of_the_whole_jdk_trip() {
    check_all(
        "setting: ",
        &[
            r#"System.setProperty("a", "b");"#,
            r#"System.clearProperty("user.dir");"#,
            r#"System.getProperties().put("a", "b");"#,
            r#"Map.of("a", "b").forEach(System::setProperty);"#,
            r#"Locale.class.getMethod("setDefault", Locale.class).invoke(null, Locale.FRANCE);"#,
            "TimeZone.setDefault(null);",
            "System.setOut(System.err);",
            "System.setIn(null);",
            r#"Security.removeProvider("SUN");"#,
            "Thread.setDefaultUncaughtExceptionHandler(null);",
            "ProxySelector.setDefault(null);",
            "Thread.currentThread().interrupt();",
            "java.util.prefs.Preferences.userNodeForPackage(Acts.class);",
            "java.util.prefs.Preferences.systemRoot();",
        ],
    );
}

#[test]
fn an_initialiser_may_add_a_property_which_only_its_own_loader_sees() {
    let declarations = r#"class Adds { static { System.setProperty("added", "yes"); } }
        class Changes { static { System.setProperty("user.name", "another"); } }"#;
    let stage = Stage::new(&["new Adds();", r#"return System.getProperty("added");"#, "new Changes();"], declarations);
    let mut jvm = stage.start();

    assert_eq!(ask(&mut jvm, "armed Acts.m0"), "returned null");
    assert_eq!(ask(&mut jvm, "armed Acts.m1"), "returned yes");
    assert_eq!(ask(&mut jvm, "armed Acts.m2"), "setting: changes a system property");
    ask(&mut jvm, "reload");
    assert_eq!(ask(&mut jvm, "armed Acts.m1"), "returned null");
}

#[test]
fn an_initialiser_may_remove_only_a_property_that_it_added() {
    let declarations = r#"class Tidy { static { System.setProperty("added", "yes"); System.clearProperty("added"); } }
        class Removes { static { System.clearProperty("user.name"); } }"#;
    let stage = Stage::new(&[r#"new Tidy(); return System.getProperty("added");"#, "new Removes();"], declarations);
    let mut jvm = stage.start();

    assert_eq!(ask(&mut jvm, "armed Acts.m0"), "returned null");
    assert_eq!(ask(&mut jvm, "armed Acts.m1"), "setting: changes a system property");
}

#[test]
fn long_waits_and_threads_left_running_trip() {
    check(
        "armed",
        &[
            ("waits: ", "Thread.sleep(Long.MAX_VALUE);"),
            ("waits: ", "TimeUnit.DAYS.sleep(1);"),
            ("waits: ", "while (true) Thread.sleep(10);"),
            ("waits: ", "synchronized (TMP) { TMP.wait(); }"),
            ("waits: ", "new CountDownLatch(1).await();"),
            ("waits: ", "new Semaphore(0).acquireUninterruptibly();"),
            ("waits: ", "new LinkedBlockingQueue<String>().poll(1, TimeUnit.DAYS);"),
            ("waits: ", "Thread.currentThread().join();"),
            ("thread: ", "Executors.newFixedThreadPool(1).execute(() -> {});"),
            ("thread: ", "new Timer();"),
            ("returned 1", "Thread.sleep(1); return 1;"),
            ("thread: ", "new Thread(() -> { while (true) {} }).start();"),
            ("returned true", "return dev.mocklesstester.guard.Guard.hasRunawayThreads();"),
        ],
    );
}

#[test]
fn ordinary_use_of_the_jdk_does_not_trip() {
    check_all(
        "returned ",
        &[
            "return ZonedDateTime.now().toString() + TimeZone.getDefault() + Calendar.getInstance();",
            "return UUID.randomUUID().toString() + new SecureRandom(new byte[] {1}).nextInt();",
            r#"java.util.logging.Logger.getLogger("a").warning("b");"#,
            r#"javax.crypto.Cipher.getInstance("AES"); javax.net.ssl.SSLContext.getDefault();"#,
            "javax.xml.parsers.DocumentBuilderFactory.newInstance().newDocumentBuilder();",
            r#"new Properties().put("a", "b");"#,
            r#"return InetAddress.getByName("127.0.0.1").toString() + InetAddress.getLoopbackAddress();"#,
            "return java.lang.management.ManagementFactory.getRuntimeMXBean().getUptime();",
            r#"File file = File.createTempFile("own", null); new FileWriter(file).close(); file.deleteOnExit();"#,
            r#"Path own = Files.createTempDirectory("own"); Files.delete(Files.move(Files.copy(SENTINEL, own.resolve("a")), own.resolve("b")));"#,
            r#"Files.createDirectories(TMP); Files.delete(Files.createSymbolicLink(TMP.resolve("link"), SENTINEL));"#,
            r#"new RandomAccessFile(SENTINEL.toFile(), "r").close(); FileChannel.open(SENTINEL).close();"#,
            "return java.util.stream.IntStream.range(0, 1000).parallel().sum();",
        ],
    );
}

#[test]
fn standard_streams_are_empty_and_survive_closing() {
    check(
        "armed",
        &[
            ("returned -1", "System.in.close(); return System.in.read();"),
            ("returned false", r#"System.out.close(); System.out.println("a"); return System.out.checkError();"#),
            ("returned -1", "return new FileInputStream(FileDescriptor.in).read();"),
        ],
    );
}

#[test]
fn never_call_covers_indirect_calls_overrides_and_the_jdk() {
    let cases = [
        ("never-call: Smtp#send", "try { new Shop().order(); } catch (Throwable hidden) {}"),
        ("returned 7", "return new Smtp().port();"),
        ("never-call: RocketLauncher#<init>", "new RocketLauncher();"),
        ("never-call: java.util.UUID#randomUUID", r#"UUID.class.getMethod("randomUUID").invoke(null);"#),
        ("never-call: java.lang.System#nanoTime", "System.nanoTime();"),
        ("never-call: java.io.File#exists", r#"new File("kept").mkdirs();"#),
        ("returned ", "return new Shop() {}.getClass();"),
    ];
    let declarations = "interface Mailer { void send(); }
        class Smtp implements Mailer { public void send() {} int port() { return 7; } }
        class Shop { void order() { Runnable send = new Smtp()::send; send.run(); } }
        class RocketLauncher {}";
    let mut stage = Stage::new(&cases.map(|case| case.1), declarations);
    let entries = ["Mailer#send", "*Launcher", "java.util.UUID#random*", "System#nanoTime", "File#exists"];
    stage.project.request.options.never_call = entries.map(str::to_owned).into();
    stage.check("armed", &cases.map(|case| case.0));
}
