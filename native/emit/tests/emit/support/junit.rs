use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use mockless_emit::Framework;

#[derive(Clone, Copy)]
pub enum Junit {
    Jupiter,
    /// 4.13, which has `assertThrows`.
    Four,
    FourTwelve,
    TestNg,
}

impl Junit {
    pub fn framework(self) -> Framework {
        match self {
            Junit::Jupiter => Framework::Jupiter,
            Junit::Four | Junit::FourTwelve => Framework::Junit4,
            Junit::TestNg => Framework::TestNg,
        }
    }

    pub fn jars(self) -> Vec<PathBuf> {
        let artifacts: &[&str] = match self {
            Junit::Jupiter => &["org.junit.platform:junit-platform-console-standalone:1.13.4"],
            Junit::Four => &["junit:junit:4.13.2", "org.hamcrest:hamcrest-core:1.3"],
            Junit::FourTwelve => &["junit:junit:4.12", "org.hamcrest:hamcrest-core:1.3"],
            Junit::TestNg => {
                &["org.testng:testng:7.11.0", "org.jcommander:jcommander:1.83", "org.slf4j:slf4j-api:2.0.16"]
            }
        };
        artifacts.iter().map(|artifact| jar(artifact)).collect()
    }
}

/// Maven copies each jar below `target` once.
pub fn jar(artifact: &str) -> PathBuf {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("junit");
    let jar = folder.join(artifact.split(':').skip(1).collect::<Vec<_>>().join("-") + ".jar");
    if !jar.exists() {
        std::fs::create_dir_all(&folder).unwrap();
        let output = Command::new(if cfg!(windows) { "mvn.cmd" } else { "mvn" })
            .args(["-B", "-q", "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy"])
            .args([format!("-Dartifact={artifact}"), format!("-DoutputDirectory={}", folder.display())])
            .current_dir(&folder)
            .output()
            .expect("Maven on the path, to fetch JUnit");
        assert!(jar.exists(), "Maven did not fetch {artifact}:\n{}", String::from_utf8_lossy(&output.stdout));
    }
    jar
}
