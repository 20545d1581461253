//! What the build tool knows about one module, as plain data.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use mockless_java::{Encoding, EncodingError};
use mockless_model::Framework;
use serde::{Deserialize, Serialize};

/// One module of the user's build.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ProjectModel {
    pub name: String,
    pub base_dir: PathBuf,
    pub source_roots: Vec<PathBuf>,
    /// Those of `source_roots` that a tool writes.
    pub generated_source_roots: Vec<PathBuf>,
    pub test_source_roots: Vec<PathBuf>,
    /// The source roots of the other modules in this run, where a selector may match instead.
    #[serde(default)]
    pub other_source_roots: Vec<PathBuf>,
    /// The same for their tests, in which the `tests` option may match.
    #[serde(default)]
    pub other_test_source_roots: Vec<PathBuf>,
    pub class_dirs: Vec<PathBuf>,
    pub test_class_dirs: Vec<PathBuf>,
    /// Where the build puts the test resources, which may be among the classes.
    #[serde(default)]
    pub test_resource_dirs: Vec<PathBuf>,
    /// The classpath that test sources compile against, in order, with the module's own class folders.
    pub test_compile_classpath: Vec<PathBuf>,
    /// The classpath of the test JVM, in order, with the module's own class folders.
    pub test_runtime_classpath: Vec<PathBuf>,
    /// Sources jars of dependencies, as far as they are already on this machine.
    pub dependency_sources: Vec<PathBuf>,
    pub encoding: String,
    /// The language and API level of the tests: 8, 11, 17 and so on.
    pub release: u32,
    /// javac's level, lint and preview flags for test sources, without paths, encoding or processors.
    pub compiler_args: Vec<String>,
    pub java_home: PathBuf,
    pub test_jvm: TestJvm,
    pub framework: Framework,
    /// The launcher and engine that match the project's JUnit, as far as its own classpath lacks them.
    pub runner_classpath: Vec<PathBuf>,
    /// Output files that the build has filled in with values from outside its own files, each with its resource name.
    #[serde(default)]
    pub withheld_resources: BTreeMap<PathBuf, String>,
    /// A checksum of the values in `withheld_resources`. Java uses it to tell when to run the existing tests again.
    #[serde(default)]
    pub withheld_checksum: u16,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct TestJvm {
    /// The JVM's arguments, with placeholders expanded, `-ea` if the runner enables assertions, and no JaCoCo agent.
    pub args: Vec<String>,
    pub system_properties: BTreeMap<String, String>,
    /// The variables that the build adds to its own environment for the tests.
    pub environment: BTreeMap<String, String>,
    pub working_dir: PathBuf,
}

impl ProjectModel {
    /// Returns the JDK's major version, such as 17 for 17.0.15, or None if the JDK has no `release` file.
    pub fn jdk_version(&self) -> Option<u32> {
        let release = std::fs::read_to_string(self.java_home.join("release")).ok()?;
        release.split_once("JAVA_VERSION=\"")?.1.split(|next: char| !next.is_ascii_digit()).next()?.parse().ok()
    }

    pub fn source_encoding(&self) -> Result<Encoding, EncodingError> {
        Encoding::named(&self.encoding)
    }

    /// The text of a source file, in the encoding that the build declares.
    pub fn decode(&self, bytes: &[u8]) -> Result<String, EncodingError> {
        self.source_encoding()?.decode(bytes)
    }

    pub fn read_source(&self, file: &Path) -> io::Result<String> {
        self.decode(&fs::read(file)?).map_err(io::Error::other)
    }
}
