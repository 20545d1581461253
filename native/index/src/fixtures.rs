//! For tests: a few lines of Java, compiled with javac into a temporary project.
//!
//! ```
//! use mockless_index::fixtures::Fixture;
//! use mockless_model::ClassName;
//!
//! let fixture = Fixture::compile(&["package shop; public class Cart { int size; }"]);
//! assert_eq!(fixture.index.class(&ClassName::new("shop/Cart")).unwrap().fields.len(), 1);
//! ```

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, LazyLock};
use std::{env, fs};

use tempfile::TempDir;

use crate::{ClassIndex, Classpath};

/// A compiled project, laid out as Maven does it. Its folder is deleted when it is dropped.
pub struct Fixture {
    pub index: Arc<ClassIndex>,
    pub classpath: Classpath,
    pub base_dir: PathBuf,
    pub source_root: PathBuf,
    pub test_source_root: PathBuf,
    pub class_dir: PathBuf,
    pub test_class_dir: PathBuf,
    _folder: TempDir,
}

/// Describes a [`Fixture`]. Each source is the text of one file, which is named after its public type, or else its
/// first.
#[derive(Default)]
pub struct Builder {
    main: Vec<String>,
    test: Vec<String>,
    dependencies: Vec<PathBuf>,
    release: Option<u32>,
    options: Option<Vec<String>>,
}

impl Fixture {
    /// Compiles main sources for Java 11, with debug information.
    pub fn compile(sources: &[&str]) -> Fixture {
        Fixture::builder().main(sources).build()
    }

    pub fn builder() -> Builder {
        Builder::default()
    }
}

impl Builder {
    pub fn main(mut self, sources: &[&str]) -> Self {
        self.main.extend(sources.iter().map(|&source| source.to_owned()));
        self
    }

    pub fn test(mut self, sources: &[&str]) -> Self {
        self.test.extend(sources.iter().map(|&source| source.to_owned()));
        self
    }

    /// Adds a jar, or the class folder of another fixture, to the classpath.
    pub fn dependency(mut self, path: impl Into<PathBuf>) -> Self {
        self.dependencies.push(path.into());
        self
    }

    pub fn release(mut self, release: u32) -> Self {
        self.release = Some(release);
        self
    }

    /// Options for javac, in place of `-g`.
    pub fn options(mut self, options: &[&str]) -> Self {
        self.options = Some(options.iter().map(|&option| option.to_owned()).collect());
        self
    }

    /// Panics with javac's messages if a source does not compile.
    pub fn build(self) -> Fixture {
        let folder = TempDir::new().expect("a temporary folder");
        let base_dir = folder.path().to_owned();
        let [source_root, test_source_root, class_dir, test_class_dir] =
            ["src/main/java", "src/test/java", "target/classes", "target/test-classes"].map(|path| base_dir.join(path));
        let classpath = Classpath {
            class_dirs: vec![class_dir.clone()],
            test_class_dirs: vec![test_class_dir.clone()],
            entries: [&[test_class_dir.clone(), class_dir.clone()], &self.dependencies[..]].concat(),
            java_home: java_home(),
            release: self.release.unwrap_or(11),
        };
        self.javac(&self.main, &source_root, &class_dir, &classpath);
        self.javac(&self.test, &test_source_root, &test_class_dir, &classpath);
        let index = Arc::new(ClassIndex::build(&classpath).expect("an index of the fixture"));
        Fixture {
            index,
            classpath,
            base_dir,
            source_root,
            test_source_root,
            class_dir,
            test_class_dir,
            _folder: folder,
        }
    }

    fn javac(&self, sources: &[String], root: &Path, output: &Path, classpath: &Classpath) {
        for folder in [root, output] {
            fs::create_dir_all(folder).expect("a folder in the fixture");
        }
        if sources.is_empty() {
            return;
        }
        let result = Command::new(classpath.java_home.join("bin").join("javac"))
            .args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-proc:none", "-encoding", "UTF-8"])
            .args(self.options.as_deref().unwrap_or(&["-g".to_owned()]))
            .args(["--release", &classpath.release.to_string(), "-d"])
            .arg(output)
            .arg("-cp")
            .arg(env::join_paths(&classpath.entries).expect("a classpath"))
            .args(sources.iter().map(|source| write_source(root, source)))
            .output()
            .expect("javac; set JAVA_HOME to a JDK");
        assert!(result.status.success(), "the fixture does not compile:\n{}", String::from_utf8_lossy(&result.stderr));
    }
}

/// `JAVA_HOME`, or else the JDK of the `javac` on the path.
pub fn java_home() -> PathBuf {
    static HOME: LazyLock<PathBuf> = LazyLock::new(|| {
        env::var_os("JAVA_HOME").filter(|home| !home.is_empty()).map(PathBuf::from).unwrap_or_else(|| {
            let output = Command::new("javac").args(["-J-XshowSettings:properties", "-version"]).output();
            let settings = output.expect("javac on the path, or JAVA_HOME").stderr;
            let settings = String::from_utf8_lossy(&settings);
            settings.lines().find_map(|line| line.trim().strip_prefix("java.home = ")).expect("java.home").into()
        })
    });
    HOME.clone()
}

fn write_source(root: &Path, source: &str) -> PathBuf {
    let path = root.join(source_path(source));
    fs::create_dir_all(path.parent().expect("the source root")).expect("a folder for the package");
    fs::write(&path, source).expect("a source file");
    path
}

fn source_path(source: &str) -> String {
    let words = top_level_words(source);
    let after = |keywords: &[&str], from: usize| {
        words[from..].windows(2).find(|pair| keywords.contains(&pair[0].as_str())).map(|pair| pair[1].as_str())
    };
    let public = words.iter().position(|word| word == "public").unwrap_or(0);
    let name = after(&["class", "interface", "enum", "record"], public).unwrap_or("module-info");
    let folder = after(&["package"], 0).map_or(String::new(), |package| package.replace('.', "/") + "/");
    format!("{folder}{name}.java")
}

/// The words outside braces, parentheses, comments and literals.
fn top_level_words(source: &str) -> Vec<String> {
    let mut outside = String::new();
    let mut depth = 0;
    let mut rest = source;
    while let Some(next) = rest.chars().next() {
        let skip_to = |end: &str| rest[2..].split_once(end).map_or("", |(_, after)| after);
        if rest.starts_with("//") || rest.starts_with("/*") {
            rest = skip_to(if rest.starts_with("//") { "\n" } else { "*/" });
            continue;
        }
        rest = &rest[next.len_utf8()..];
        match next {
            '"' | '\'' => rest = after_literal(rest, next),
            '{' | '(' => depth += 1,
            '}' | ')' => depth -= 1,
            _ => {}
        }
        outside.push(if depth == 0 && (next.is_alphanumeric() || "_$.".contains(next)) { next } else { ' ' });
    }
    outside.split_whitespace().map(str::to_owned).collect()
}

fn after_literal(text: &str, quote: char) -> &str {
    let mut chars = text.chars();
    while let Some(next) = chars.next().filter(|&next| next != quote) {
        if next == '\\' {
            chars.next();
        }
    }
    chars.as_str()
}
