use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::atomic::AtomicBool;
use std::time::Duration;
use std::{env, fs, thread};

use mockless_jvm::launch::{Lost, Surroundings};
use mockless_llm::ApiKey;
use mockless_project::Engine;

use crate::support::model::use_model;
use crate::{PATIENCE, Stage, ask, try_ask};

const SPIN: &str = "while (true) {}";

fn is_running(pid: u32) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", &pid.to_string()]).output().unwrap().stdout;
    !matches!(state.trim_ascii().first(), None | Some(b'Z'))
}

#[test]
fn settings_of_the_test_jvm_arrive_and_conflicting_flags_do_not() {
    let read = r#"return System.getProperty("odd") + System.getenv("MODE") + new File("kept").exists()
        + (Runtime.getRuntime().maxMemory() < 300 << 20) + System.getProperty("mockless.guard.neverCall");"#;
    let mut stage = Stage::new(&[read], "");
    let test_jvm = &mut stage.project.request.project.test_jvm;
    test_jvm.args.extend(["-Xms4g", "-XX:+UseG1GC"].map(str::to_owned));
    test_jvm.system_properties.insert("odd".to_owned(), "a \"b\" \\ #c\n".to_owned());
    test_jvm.environment.insert("MODE".to_owned(), "test".to_owned());

    assert_eq!(ask(&mut stage.start(), "armed Acts.m0"), "returned a \"b\" \\ #c\ntesttruetruenull");
}

#[test]
fn a_variable_that_holds_the_key_has_a_stand_in() {
    let mut stage = Stage::new(&[r#"return System.getenv("TOKEN") + " " + System.getenv("MODE");"#], "");
    let request = &mut stage.project.request;
    use_model(request, Engine::Search, "http://127.0.0.1");
    request.options.llm.as_mut().unwrap().api_key = Some(ApiKey::new("made-up-key-0123456789"));
    let variables = [("TOKEN", "Bearer made-up-key-0123456789"), ("MODE", "test")];
    request.project.test_jvm.environment.extend(variables.map(|(name, value)| (name.to_owned(), value.to_owned())));

    assert_eq!(ask(&mut stage.start(), "armed Acts.m0"), "returned withheld test");
}

#[test]
fn a_variable_that_the_build_keeps_from_its_tests_is_not_set() {
    // Cargo sets this variable for each test.
    let mut stage = Stage::new(&[r#"return "" + System.getenv("CARGO_PKG_NAME");"#], "");
    stage.project.request.project.test_jvm.environment.insert("CARGO_PKG_NAME".to_owned(), "\0".to_owned());

    assert_eq!(ask(&mut stage.start(), "armed Acts.m0"), "returned null");
}

#[test]
fn inherited_variables_and_withheld_settings_have_stand_ins_that_vary() {
    // Cargo sets this variable for each test.
    let read = r#"return List.of(System.getenv("CARGO_PKG_NAME"), System.getenv("TOKEN"), System.getProperty("db"));"#;
    let mut stage = Stage::new(&[read], "");
    let test_jvm = &mut stage.project.request.project.test_jvm;
    test_jvm.environment.insert("TOKEN".to_owned(), "withheld".to_owned());
    test_jvm.system_properties.insert("db".to_owned(), "withheld".to_owned());
    // The JVM would not start with a stand-in for this one.
    test_jvm.args.push("-Djava.system.class.loader=withheld".to_owned());
    let mut varied = stage.start_in(Surroundings::varied(1)).unwrap();

    assert_eq!(ask(&mut stage.start(), "armed Acts.m0"), "returned [withheld, withheld, withheld]");
    assert_eq!(ask(&mut varied, "armed Acts.m0"), "returned [1-withheld-, 1-withheld-, 1-withheld-]");
}

#[test]
#[cfg(target_os = "linux")]
fn the_jvm_is_headless_without_a_property_that_the_build_lacks() {
    let read = r#"return System.getProperty("java.awt.headless", "unset") + " " + System.getenv("DISPLAY");"#;
    let mut stage = Stage::new(&[read], "");
    stage.project.request.project.test_jvm.environment.insert("DISPLAY".into(), "nowhere".into());

    assert_eq!(ask(&mut stage.start(), "armed Acts.m0"), "returned unset null");
}

#[test]
fn failed_launch_carries_the_message_of_the_jvm() {
    let mut stage = Stage::new(&[], "");
    stage.project.request.project.test_jvm.args.push("-XX:+NoSuchFlag".to_owned());

    let message = stage.start_in(Surroundings::default()).err().unwrap().to_string();
    assert!(message.contains("Unrecognized VM option 'NoSuchFlag'"), "{message}");
}

#[test]
fn every_varied_surrounding_differs_from_the_next() {
    let snippets = [
        "return Locale.getDefault();",
        "return ZoneId.systemDefault();",
        "return java.nio.charset.Charset.defaultCharset();",
        "return TMP.toString().length();",
        "return new Object().hashCode();",
        "return Year.now();",
        "return Instant.now().getEpochSecond() / 86400;",
        "return new Date().getTime() / 86400000;",
        "return Calendar.getInstance().get(Calendar.YEAR);",
        "return new GregorianCalendar().get(Calendar.YEAR);",
        "return System.currentTimeMillis() / 86400000;",
        "java.util.function.LongSupplier now = System::currentTimeMillis; return now.getAsLong() / 86400000;",
    ];
    let stage = Stage::new(&snippets, "");
    let [mut first, mut second] = [0, 1].map(|n| stage.start_in(Surroundings::varied(n)).unwrap());
    for (index, snippet) in snippets.iter().enumerate() {
        let request = format!("armed Acts.m{index}");
        assert_ne!(ask(&mut first, &request), ask(&mut second, &request), "{snippet}");
    }
}

#[test]
fn flood_of_output_is_capped_and_large_frames_still_pass() {
    let flood = "try (OutputStream out = new FileOutputStream(FileDescriptor.out)) { out.write(new byte[9 << 20]); }";
    let stage = Stage::new(&[flood], "");
    let mut jvm = stage.start();
    let large = "echo".repeat(1 << 19);

    assert_eq!(ask(&mut jvm, "armed Acts.m0"), "returned null");
    assert!(ask(&mut jvm, &large) == large);
    assert_eq!(fs::metadata(stage.project.request.work_dir.join("logs/probe.log")).unwrap().len(), 1 << 20);
}

#[test]
fn lost_jvm_is_killed_and_says_why() {
    let stage = Stage::new(&[SPIN, r#"System.err.println("farewell"); System.exit(3);"#], "");

    let mut spinning = stage.start();
    assert_eq!(try_ask(&mut spinning, "armed Acts.m0", Duration::from_millis(50)), Err(Lost::TimedOut));
    assert!(!is_running(spinning.process_id()));
    assert_eq!(stage.start().call(b"armed Acts.m0", PATIENCE, &AtomicBool::new(true)), Err(Lost::Cancelled));
    let died = try_ask(&mut stage.start(), "unarmed Acts.m1", PATIENCE).unwrap_err().to_string();
    assert!(died.contains("status: 3") && died.contains("farewell"), "{died}");
}

#[test]
fn jvm_outlives_the_thread_that_started_it_but_not_its_handle() {
    let stage = Stage::new(&[], "");
    let mut jvm = thread::scope(|scope| scope.spawn(|| stage.start()).join().unwrap());
    let (pid, scratch) = (jvm.process_id(), jvm.scratch().to_owned());

    assert_eq!(ask(&mut jvm, "echo"), "echo");
    drop(jvm);
    assert!(!is_running(pid) && !scratch.exists());
}

/// Runs itself a second time, as the engine that gets killed.
#[test]
fn spinning_jvm_ends_when_the_engine_is_killed() {
    const AS_ENGINE: &str = "MOCKLESS_TEST_AS_ENGINE";
    if env::var_os(AS_ENGINE).is_some() {
        let stage = Stage::new(&[SPIN], "");
        let mut jvm = stage.start();
        jvm.send(b"armed Acts.m0").unwrap();
        writeln!(io::stdout(), "\npid {}", jvm.process_id()).unwrap();
        assert_eq!(jvm.receive(PATIENCE, &AtomicBool::new(false)), Err(Lost::TimedOut));
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let mut engine = Command::new(env::current_exe().unwrap())
        .arg("spinning_jvm_ends_when_the_engine_is_killed")
        .env(AS_ENGINE, "1")
        .env("TMPDIR", folder.path())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(engine.stdout.take().unwrap()).lines();
    let pid = lines.find_map(|line| line.unwrap().strip_prefix("pid ")?.parse().ok());
    engine.kill().unwrap();
    engine.wait().unwrap();

    let ends = (0..1200).any(|_| {
        thread::sleep(Duration::from_millis(50));
        !is_running(pid.unwrap())
    });
    assert!(ends);
}
