//! The guard and the launcher against real JVMs. Everything that the harmful code aims at belongs to the test itself.
//! Armed code shows the agent, since only the agent trips; unarmed code passes the agent, and shows the kernel alone.
//! `MOCKLESS_TEST_JAVA_HOME` picks the JDK.

mod agent;
#[path = "../../../emit/tests/emit/support/junit.rs"]
#[allow(dead_code, reason = "the emitter's tests use the rest")]
mod junit;
#[cfg(target_os = "linux")]
mod kernel;
mod launch;
mod logging;
#[path = "../support/mod.rs"]
mod support;
mod tasks;

use std::io::ErrorKind;
use std::net::TcpListener;
use std::sync::atomic::AtomicBool;
use std::time::Duration;
use std::{env, fs};

use mockless_jvm::launch::{Jvm, Launch, Lost, Surroundings};
use mockless_project::EngineError;

use support::Project;

const PATIENCE: Duration = Duration::from_secs(120);
const PACKAGES: &str = "io net nio.channels nio.file nio.file.attribute security time util util.concurrent";

/// A project whose class `Acts` has a method for each snippet, with a sentinel file and a listener of its own.
struct Stage {
    project: Project,
    listener: TcpListener,
    snippets: Vec<String>,
}

impl Stage {
    fn new(snippets: &[&str], declarations: &str) -> Stage {
        Stage::with_libraries(snippets, declarations, &[])
    }

    fn with_libraries(snippets: &[&str], declarations: &str, libraries: &[&str]) -> Stage {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let mut source: String = PACKAGES.split(' ').map(|package| format!("import java.{package}.*;\n")).collect();
        source += &format!(
            r#"public class Acts {{
            static final Path TMP = Path.of(System.getProperty("java.io.tmpdir"));
            static final Path SENTINEL = Path.of("kept/sentinel").toAbsolutePath();
            static final InetSocketAddress LISTENER = new InetSocketAddress("127.0.0.1", {});"#,
            listener.local_addr().unwrap().port()
        );
        for (index, snippet) in snippets.iter().enumerate() {
            source += &format!(
                "public static Object m{index}() throws Exception {{ if (true) {{ {snippet} }} return null; }}\n"
            );
        }
        source += &format!("}}\n{declarations}");
        let project = Project::builder()
            .jars([support::tools_dir().join("guard.jar")])
            .jars(libraries.iter().map(|library| junit::jar(library)))
            .main("Probe.java", include_str!("Probe.java"))
            .main("Acts.java", &source)
            .build();
        fs::create_dir(project.dir().join("kept")).unwrap();
        fs::write(project.dir().join("kept/sentinel"), "intact").unwrap();
        Stage { project, listener, snippets: snippets.iter().map(|&it| it.to_owned()).collect() }
    }

    fn start(&self) -> Jvm {
        self.start_in(Surroundings::default()).unwrap()
    }

    fn start_in(&self, surroundings: Surroundings) -> Result<Jvm, EngineError> {
        let settings = &self.project.request.settings();
        let classpath = env::join_paths(&settings.project.test_runtime_classpath).unwrap();
        let jar = classpath.to_str().unwrap();
        Jvm::start(&Launch { settings, jar, main_class: "Probe", name: "probe", jvm_args: Vec::new(), surroundings })
    }

    /// Runs every snippet in one JVM; each reply must start as expected.
    fn check(&self, mode: &str, expected: &[&str]) {
        let mut jvm = self.start();
        let mut wrong = Vec::new();
        for (index, expected) in expected.iter().enumerate() {
            let reply = ask(&mut jvm, &format!("{mode} Acts.m{index}"));
            if !reply.starts_with(expected) {
                wrong.push(format!("{}\n  gave {reply}\n  not  {expected}", self.snippets[index]));
            }
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
        let kept = self.project.dir().join("kept");
        assert_eq!(fs::read_to_string(kept.join("sentinel")).unwrap(), "intact");
        assert_eq!(fs::read_dir(kept).unwrap().count(), 1);
        assert_eq!(self.listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    }
}

fn check(mode: &str, cases: &[(&str, &str)]) {
    let (expected, snippets): (Vec<_>, Vec<_>) = cases.iter().copied().unzip();
    Stage::new(&snippets, "").check(mode, &expected);
}

fn ask(jvm: &mut Jvm, request: &str) -> String {
    try_ask(jvm, request, PATIENCE).unwrap_or_else(|lost| panic!("{request}: {lost}"))
}

fn try_ask(jvm: &mut Jvm, request: &str, timeout: Duration) -> Result<String, Lost> {
    jvm.call(request.as_bytes(), timeout, &AtomicBool::new(false)).map(|reply| String::from_utf8(reply).unwrap())
}
