//! A small project with a real JUnit, in which rendered tests are compiled and run.

mod junit;
mod program;

use std::process::Command;
use std::{env, fs};

pub use junit::Junit;
use mockless_emit::{Style, Suite, render};
use mockless_index::fixtures::Fixture;
use mockless_model::{ClassName, TestCase};
pub use program::{Case, IntoArg, NULL, equals, throws, ty};

const RUNNER: &str = r#"
    package runner;
    public class Runner {
        public static void main(String[] args) throws Exception {
            Class<?> type = Class.forName(args[0]);
            java.lang.reflect.Constructor<?> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            for (java.lang.reflect.Method method : type.getDeclaredMethods()) {
                if (java.util.Arrays.toString(method.getAnnotations()).contains(".Test(")) {
                    method.setAccessible(true);
                    method.invoke(constructor.newInstance());
                    System.out.println(method.getName());
                }
            }
        }
    }"#;

pub struct Project {
    pub fixture: Fixture,
    pub style: Style,
    target: ClassName,
}

impl Project {
    pub fn new(junit: Junit, release: u32, target: &str, sources: &[&str]) -> Project {
        let builder = Fixture::builder().release(release).main(&[sources, &[RUNNER]].concat());
        let fixture = junit.jars().into_iter().fold(builder, |builder, jar| builder.dependency(jar)).build();
        Project { fixture, style: Style::new(junit.framework(), release), target: ClassName::new(target) }
    }

    pub fn case(&self) -> Case<'_> {
        Case::new(&self.fixture.index, self.target.package())
    }

    pub fn suite(&self, tests: &[TestCase]) -> Suite {
        let test_class = ClassName::new(&format!("{}MocklessTest", self.target));
        Suite { target: self.target.clone(), test_class, tests: tests.to_vec(), written: Vec::new() }
    }

    /// The source of a new file, which has compiled and passed.
    pub fn check(&self, tests: &[TestCase]) -> String {
        let source = render(&self.fixture.index, &self.style, &self.suite(tests), None).unwrap().source;
        assert_eq!(self.run(&source), tests.len(), "{source}");
        assert!(source.lines().all(|line| line.chars().count() <= 120), "a line is too long:\n{source}");
        source
    }

    /// Compiles and runs the test class, and counts its tests.
    pub fn run(&self, source: &str) -> usize {
        let class = self.suite(&[]).test_class;
        self.compile(class.local(), source);
        self.tool("java", &["-XX:TieredStopAtLevel=1", "runner.Runner", &class.binary()], source).lines().count()
    }

    pub fn compile(&self, class: &str, source: &str) {
        let file = self.fixture.test_source_root.join(format!("{class}.java"));
        fs::write(&file, source).unwrap();
        let (release, output) = (self.style.release.to_string(), self.fixture.test_class_dir.to_str().unwrap());
        let lint = ["-J-XX:TieredStopAtLevel=1", "-Xlint:all,-options", "-Werror", "-proc:none", "-encoding", "UTF-8"];
        self.tool(
            "javac",
            &[&lint[..], &["--release", &release, "-d", output, file.to_str().unwrap()]].concat(),
            source,
        );
    }

    fn tool(&self, name: &str, arguments: &[&str], source: &str) -> String {
        let classpath = &self.fixture.classpath;
        let mut command = Command::new(classpath.java_home.join("bin").join(name));
        let output =
            command.arg("-cp").arg(env::join_paths(&classpath.entries).unwrap()).args(arguments).output().unwrap();
        assert!(output.status.success(), "{}\n{source:.6000}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }
}
