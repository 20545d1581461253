//! The search teaches the module's typestate, which the report and later goals read.

use std::fs;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;

use mockless_engine::request::Goal;
use mockless_project::Event;

use crate::generated::{Generated, project};

/// No code calls a valve, so only a search can have seen one call follow another.
const PLANT: [(&str, &str); 2] = [
    (
        "Valve.java",
        "public class Valve {
            private boolean open; private int flow;
            public void open() { open = true; }
            public int pour(int n) { if (!open) throw new IllegalStateException(); return flow += n > 5 ? 5 : n; } }",
    ),
    ("Pump.java", "public class Pump { public int run(Valve valve) { return valve.pour(9) > 5 ? 1 : 2; } }"),
];

#[test]
fn the_report_and_inspect_show_what_the_search_saw_whatever_the_number_of_workers() {
    let run = |workers| {
        let mut project = project(&PLANT);
        (project.request.options.workers, project.request.options.executions_per_class) = (workers, Some(1_000));
        (Generated::from(&project), project)
    };
    let ((alone, mut project), (together, _)) = (run(1), run(2));

    let graph = &alone.classes["Valve"]["callOrder"];
    let mut edges = graph["edges"].as_array().unwrap().iter();
    assert!(edges.any(|edge| edge["from"] == "pour" && edge["to"] == "pour" && edge["kind"] == "seen"), "{graph:#}");
    assert_eq!((graph, &alone.sources), (&together.classes["Valve"]["callOrder"], &together.sources));

    let file = project.request.options.state_dir.join("agents.call-order");
    let stored = fs::read(&file).unwrap();
    assert_eq!(&Generated::from(&project).classes["Valve"]["callOrder"], graph);
    assert_eq!(fs::read(&file).unwrap(), stored);

    (project.request.goal, project.request.options.classes) = (Goal::Inspect, vec!["Valve".to_owned()]);
    let lines = Mutex::new(String::new());
    let print = |event| {
        if let Event::Info { message } = event {
            *lines.lock().unwrap() += &(message + "\n");
        }
    };
    mockless_engine::run(&project.request, &print, &AtomicBool::new(false)).unwrap();
    let lines = lines.into_inner().unwrap();
    assert!(lines.contains("After pour, seen: "), "{lines}");
}
