//! `gaps`, against real JVMs.

#[path = "../search/generated.rs"]
#[allow(dead_code, reason = "the search's tests use the rest")]
mod generated;
#[path = "../support/mod.rs"]
mod support;

mod files;
mod history;
mod shop;

use std::fs;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;

use mockless_engine::request::Goal;
use mockless_goal_gaps::record::{ClassRecord, Gap, Record};
use mockless_project::Event;
use support::{Project, ProjectBuilder, baseline};

struct Listed {
    record: Record,
    printed: Vec<String>,
}

fn builder(main: &[(&str, &str)]) -> ProjectBuilder {
    let builder = Project::builder().jars(generated::junit_jars());
    main.iter().fold(builder, |builder, (class, source)| builder.main(&format!("shop/{class}.java"), source))
}

/// A project whose test class `shop.ShopTest` has these members, and has run.
fn tested(main: &[(&str, &str)], members: &str) -> Project {
    let imports = "import static org.junit.jupiter.api.Assertions.*;\nimport org.junit.jupiter.api.*;";
    let test = format!("package shop;\n{imports}\nclass ShopTest {{\n{members}\n}}");
    let mut project = baseline::with_launcher(builder(main).test("shop/ShopTest.java", &test)).build();
    baseline::record(&mut project, "shop.ShopTest");
    project
}

fn list(project: &mut Project) -> Listed {
    project.request.goal = Goal::Gaps;
    let printed = Mutex::new(Vec::new());
    let listen = |event| {
        if let Event::Info { message } = event {
            printed.lock().unwrap().push(message);
        }
    };
    mockless_engine::run(&project.request, &listen, &AtomicBool::new(false)).unwrap();
    let json = fs::read(project.request.work_dir.join("gaps.json")).unwrap();
    Listed { record: serde_json::from_slice(&json).unwrap(), printed: printed.into_inner().unwrap() }
}

impl Listed {
    fn methods(&self) -> Vec<&str> {
        self.record.gaps.iter().map(|gap| gap.method.as_str()).collect()
    }

    #[track_caller]
    fn gap(&self, method: &str) -> &Gap {
        let found = self.record.gaps.iter().find(|gap| gap.method == method);
        found.unwrap_or_else(|| panic!("{method} is not among {:?}", self.methods()))
    }

    #[track_caller]
    fn class(&self, name: &str) -> &ClassRecord {
        self.record.classes.iter().find(|class| class.class == name).unwrap()
    }

    /// Each path of a method's gap, as `FIRST-LAST: CONDITION; CONDITION`.
    #[track_caller]
    fn paths(&self, method: &str) -> Vec<String> {
        let paths = self.gap(method).paths.iter();
        paths.map(|path| format!("{}-{}: {}", path.first_line, path.last_line, path.conditions.join("; "))).collect()
    }

    #[track_caller]
    fn changes(&self, method: &str) -> Vec<&str> {
        self.gap(method).mutants.iter().map(|mutant| mutant.change.as_str()).collect()
    }
}
