//! A small project with a real JUnit, in which rendered tests are compiled and run.

mod junit;
mod program;

use std::process::Command;
use std::{env, fs};

pub use junit::Junit;
use mockless_emit::{EmitError, Framework, Rendered, Style, Suite, render};
use mockless_index::fixtures::Fixture;
use mockless_java::Record;
use mockless_model::{ClassName, SourceTest, Test, TestBody, TestCase, TestId, TestOrigin};
pub use program::{Case, IntoArg, NULL, equals, throws, ty};

const CONSOLE: &str = "org.junit.platform.console.ConsoleLauncher";

pub struct Project {
    pub fixture: Fixture,
    pub style: Style,
    target: ClassName,
}

/// No search has run these programs, so the calls that each makes stand in for the path that it takes.
pub fn identified(case: &TestCase) -> Test {
    let calls: Vec<String> = case.program.statements.iter().map(|it| format!("{:?}", it.op.member())).collect();
    let path = TestId::of_program(case, &[], &calls).variant;
    let id = TestId { path, ..TestId::of_program(case, &[], &[format!("{case:?}")]) };
    Test { id, origin: TestOrigin::Search, body: TestBody::Program(case.clone()) }
}

pub fn source_test(name: &str, source: &str) -> Test {
    let body = TestBody::Source(SourceTest { name: name.to_owned(), source: source.to_owned(), fakes: 0 });
    Test { id: TestId::new(name, "", "", &[], &[source.to_owned()]), origin: TestOrigin::Model, body }
}

impl Project {
    pub fn new(junit: Junit, release: u32, target: &str, sources: &[&str]) -> Project {
        Project::with_libraries(junit, &[], release, target, sources)
    }

    /// `libraries` are Maven coordinates.
    pub fn with_libraries(junit: Junit, libraries: &[&str], release: u32, target: &str, sources: &[&str]) -> Project {
        let builder = Fixture::builder().release(release).main(&[sources, &["class Empty {}"]].concat());
        let jars = libraries.iter().map(|library| junit::jar(library)).chain(junit.jars());
        let fixture = jars.fold(builder, |builder, jar| builder.dependency(jar)).build();
        Project { fixture, style: Style::new(junit.framework(), release), target: ClassName::new(target) }
    }

    pub fn case(&self) -> Case<'_> {
        Case::new(&self.fixture.index, self.target.package())
    }

    pub fn suite(&self, tests: &[TestCase]) -> Suite {
        let test_class = ClassName::new(&format!("{}MocklessTest", self.target));
        Suite::new(&self.target, &test_class, tests.iter().map(identified).collect())
    }

    pub fn first_run(&self, tests: &[TestCase]) -> Rendered {
        render(&self.fixture.index, &self.style, &self.suite(tests), None).unwrap()
    }

    /// Adds to a source whose record is that of an `earlier` run, as it would be read from its file.
    pub fn rerun(&self, tests: &[TestCase], source: &str, earlier: &Rendered) -> Result<Rendered, EmitError> {
        let record = Record::read(Some(&earlier.record.print(&earlier.source)), source).unwrap();
        render(&self.fixture.index, &self.style, &self.suite(tests), Some((source, &record)))
    }

    /// Adds to a source that has no record beside it.
    pub fn add_to(&self, tests: &[TestCase], source: &str) -> Rendered {
        let record = Record::read(None, source).unwrap();
        render(&self.fixture.index, &self.style, &self.suite(tests), Some((source, &record))).unwrap()
    }

    /// The source of a new file, which has compiled and passed.
    pub fn check(&self, tests: &[TestCase]) -> String {
        let Rendered { source, methods, .. } = self.first_run(tests);
        assert_eq!(methods.iter().flat_map(|method| method.tests()).count(), tests.len(), "{source}");
        // Each row of a table runs by itself, and the examples of one method run together.
        let tables = methods.iter().filter(|method| !source.contains(&format!(" {}()", method.name)));
        assert_eq!(self.run(&source), methods.len() + tables.map(|it| it.rows.len()).sum::<usize>(), "{source}");
        assert!(
            source.lines().all(|line| line.chars().count() <= self.style.conventions.line_length),
            "a line is too long:\n{source}"
        );
        source
    }

    /// Compiles and runs the test class, and counts its tests.
    pub fn run(&self, source: &str) -> usize {
        let class = self.suite(&[]).test_class;
        self.compile(class.local(), source);
        let class = class.binary();
        let (runner, passed): (&[&str], _) = match self.style.framework {
            Framework::Jupiter => (&[CONSOLE, "execute", "--details=summary", "--select-class"], " tests successful"),
            Framework::Junit4 => (&["org.junit.runner.JUnitCore"], "OK ("),
            Framework::TestNg => {
                (&["org.testng.TestNG", "-usedefaultlisteners", "false", "-testclass"], "Total tests run: ")
            }
        };
        let output =
            self.tool("java", &[&["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"], runner, &[&class]].concat(), source);
        let summary = output.lines().find(|line| line.contains(passed)).unwrap();
        summary.split(|next: char| !next.is_ascii_digit()).find_map(|number| number.parse().ok()).unwrap()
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
        assert!(
            output.status.success(),
            "{}\n{source:.6000}",
            String::from_utf8_lossy(&[output.stderr, output.stdout].concat())
        );
        String::from_utf8_lossy(&output.stdout).into_owned()
    }
}
