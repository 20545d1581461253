//! What the engine's integration tests share: the built jars, a JDK, and small projects compiled from inline Java.
#![allow(dead_code, reason = "each test binary uses its own part")]

pub mod baseline;
pub mod model;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs};

use mockless_engine::request::Request;
use serde_json::json;
use tempfile::TempDir;

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().to_owned()
}

/// `jvm/NAME/target/NAME.jar`, which must have been built.
pub fn tool_jar(name: &str) -> PathBuf {
    let jar = repository().join(format!("jvm/{name}/target/{name}.jar"));
    assert!(jar.is_file(), "{} is missing. Run: mvn -q package -DskipTests -am -pl jvm/{name}", jar.display());
    jar
}

/// Holds `guard.jar`, and `fork.jar` if that has been built; call [`tool_jar`] to insist on it.
pub fn tools_dir() -> PathBuf {
    static DIR: OnceLock<PathBuf> = OnceLock::new();
    let fill = || {
        tool_jar("guard");
        let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tools");
        fs::create_dir_all(&dir).unwrap();
        for name in ["guard", "fork"] {
            let jar = repository().join(format!("jvm/{name}/target/{name}.jar"));
            if jar.is_file() {
                // Renamed into place, since a JVM of another test binary may be reading the old copy.
                let copy = tempfile::NamedTempFile::new_in(&dir).unwrap();
                fs::copy(jar, copy.path()).unwrap();
                copy.persist(dir.join(format!("{name}.jar"))).unwrap();
            }
        }
        dir
    };
    DIR.get_or_init(fill).clone()
}

/// `MOCKLESS_TEST_JAVA_HOME`, else `JAVA_HOME`, else the JDK whose `javac` is on the path.
pub fn java_home() -> PathBuf {
    let on_path = || {
        let javac = env::split_paths(&env::var_os("PATH")?).map(|dir| dir.join("javac")).find(|it| it.is_file())?;
        Some(javac.canonicalize().ok()?.ancestors().nth(2)?.to_owned())
    };
    let named = ["MOCKLESS_TEST_JAVA_HOME", "JAVA_HOME"].into_iter().find_map(env::var_os).map(PathBuf::from);
    named.or_else(on_path).expect("No JDK found. Install one, or set JAVA_HOME.")
}

/// A compiled project in a temporary folder, which goes when this is dropped.
pub struct Project {
    pub request: Request,
    dir: TempDir,
}

impl Project {
    /// `Project::builder().main("com/acme/A.java", "package com.acme; public class A {}").build()`
    pub fn builder() -> ProjectBuilder {
        ProjectBuilder { main: Vec::new(), test: Vec::new(), jars: Vec::new(), release: 11 }
    }

    pub fn dir(&self) -> &Path {
        self.dir.path()
    }

    /// The next run then searches every class again, with only the caches to help it.
    pub fn forget_results(&self) -> &Project {
        let results = self.request.options.state_dir.join("classes");
        if results.exists() {
            fs::remove_dir_all(results).unwrap();
        }
        self
    }
}

pub struct ProjectBuilder {
    main: Vec<(String, String)>,
    test: Vec<(String, String)>,
    jars: Vec<PathBuf>,
    release: u32,
}

impl ProjectBuilder {
    pub fn main(mut self, path: &str, source: &str) -> Self {
        self.main.push((path.to_owned(), source.to_owned()));
        self
    }

    pub fn test(mut self, path: &str, source: &str) -> Self {
        self.test.push((path.to_owned(), source.to_owned()));
        self
    }

    /// Dependencies, for every class path.
    pub fn jars(mut self, jars: impl IntoIterator<Item = PathBuf>) -> Self {
        self.jars.extend(jars);
        self
    }

    pub fn release(mut self, release: u32) -> Self {
        self.release = release;
        self
    }

    pub fn build(self) -> Project {
        // Every test then also checks that paths may hold spaces.
        let dir = tempfile::Builder::new().prefix("mockless project ").tempdir().unwrap();
        let at = |path: &str| dir.path().join(path);
        let mut classpath = vec![at("target/test-classes"), at("target/classes")];
        classpath.extend(self.jars.iter().cloned());
        self.compile(&self.main, &at("src/main/java"), &classpath[1], &classpath);
        self.compile(&self.test, &at("src/test/java"), &classpath[0], &classpath);
        let project = json!({
            "name": "sample", "baseDir": dir.path(), "encoding": "UTF-8", "release": self.release,
            "sourceRoots": [at("src/main/java")], "testSourceRoots": [at("src/test/java")],
            "generatedSourceRoots": [], "dependencySources": [], "runnerClasspath": [],
            "classDirs": [classpath[1]], "testClassDirs": [classpath[0]], "testResourceDirs": [classpath[0]],
            "testCompileClasspath": classpath, "testRuntimeClasspath": classpath,
            "compilerArgs": ["--release", self.release.to_string()], "javaHome": java_home(), "framework": "jupiter",
            "testJvm": { "args": ["-ea"], "systemProperties": {}, "environment": {}, "workingDir": dir.path() },
        });
        let options = json!({
            "classes": [], "exclude": [], "neverCall": [], "without": [], "fakes": true,
            "secondsPerClass": 60.0, "executionsPerClass": 2000, "seed": 1, "workers": 1, "workerHeapMb": 256,
            "testSuffix": "MocklessTest", "outputDir": at("src/test/java"), "stateDir": at(".mocklesstester"),
        });
        let request = json!({
            "goal": "generate", "project": project, "options": options, "failingTests": [],
            "toolsDir": tools_dir(), "workDir": at("target/mocklesstester"),
        });
        Project { request: serde_json::from_value(request).unwrap(), dir }
    }

    fn compile(&self, sources: &[(String, String)], root: &Path, output: &Path, classpath: &[PathBuf]) {
        fs::create_dir_all(root).unwrap();
        fs::create_dir_all(output).unwrap();
        if sources.is_empty() {
            return;
        }
        let mut javac = Command::new(java_home().join("bin/javac"));
        javac.args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-g", "-proc:none", "-encoding", "UTF-8"]);
        javac.args(["--release", &self.release.to_string(), "-d"]).arg(output);
        javac.arg("-cp").arg(env::join_paths(classpath).unwrap());
        for (path, source) in sources {
            let file = root.join(path);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(&file, source).unwrap();
            javac.arg(file);
        }
        let result = javac.output().unwrap();
        assert!(result.status.success(), "{}", String::from_utf8_lossy(&result.stderr));
    }
}
