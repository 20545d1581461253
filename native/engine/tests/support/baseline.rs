//! Runs a project's tests under JaCoCo's agent, as the build does before it starts the engine.

use std::process::Command;

use mockless_model::Framework;

use super::{Project, ProjectBuilder, java_home, tool_jar};

const JUPITER_MAIN: &str = "import org.junit.platform.launcher.core.*;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;
public class Launch {
    public static void main(String[] args) {
        LauncherFactory.create().execute(LauncherDiscoveryRequestBuilder.request().selectors(selectClass(args[0])).build());
    }
}";

/// Adds the main class that [`record`] needs for Jupiter.
pub fn with_launcher(builder: ProjectBuilder) -> ProjectBuilder {
    builder.test("Launch.java", JUPITER_MAIN)
}

/// Gives the request the coverage that one test class reaches in its own package.
pub fn record(project: &mut Project, test_class: &str) {
    let is_junit4 = project.request.project.framework == Framework::Junit4;
    let agent = tool_jar("fork").with_file_name("jacoco-agent.jar");
    let (package, _) = test_class.rsplit_once('.').unwrap();
    let run = Command::new(java_home().join("bin/java"))
        .args(["-XX:TieredStopAtLevel=1", &format!("-javaagent:{}=includes={package}.*", agent.display()), "-cp"])
        .arg(std::env::join_paths(&project.request.project.test_runtime_classpath).unwrap())
        .args([if is_junit4 { "org.junit.runner.JUnitCore" } else { "Launch" }, test_class])
        .current_dir(project.dir())
        .output()
        .unwrap();
    assert!(run.status.success(), "{run:?}");
    project.request.baseline_exec = Some(project.dir().join("jacoco.exec"));
}
