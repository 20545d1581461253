//! A small project, a model that answers by script, and what a run leaves behind.

use std::fs;
use std::sync::atomic::AtomicBool;

use mockless_gate::StagedChanges;
use mockless_llm::scripted::{Call, Response, Server};
use mockless_project::{Engine, LlmOptions};
use serde_json::{Value, json};

use crate::support::{self, Project};

/// A writer that needs a name before each object, built on an abstract sink.
pub const XML: [(&str, &str); 4] = [
    (
        "xml/Sink.java",
        "package xml; public abstract class Sink { public abstract void put(String text); public abstract String text(); }",
    ),
    (
        "xml/TextSink.java",
        "package xml; public class TextSink extends Sink {
            private final StringBuilder all = new StringBuilder();
            public void put(String text) { all.append(text); }
            public String text() { return all.toString(); }
        }",
    ),
    (
        "xml/Reports.java",
        "package xml; public class Reports {
            public static XmlWriter open() { TextSink report = new TextSink(); return new XmlWriter(report); }
        }",
    ),
    (
        "xml/XmlWriter.java",
        r#"package xml;
public class XmlWriter {
    private final Sink sink;
    private String nextName;
    public XmlWriter(Sink sink) { this.sink = sink; }
    public void setNextName(String name) { nextName = name; }
    public void writeStartObject() {
        if (nextName == null) throw new IllegalStateException("no name");
        sink.put("<" + nextName + ">");
    }
    public void writeText(String text) { sink.put(text.replace("<", "&lt;")); }
    public void writeComment(String text) { sink.put("<!--" + text + "-->"); }
    public void writeNumber(int number) { sink.put(Integer.toHexString(number)); }
    public void writeFlag(boolean flag) { sink.put(String.valueOf(flag)); }
    public String text() { return sink.text(); }
}"#,
    ),
];

pub fn project(class: &str, sources: &[(&str, &str)]) -> Project {
    let jars = fs::read_dir(support::tool_jar("fork").with_file_name("junit5")).unwrap();
    let mut jars: Vec<_> = jars.map(|jar| jar.unwrap().path()).collect();
    jars.sort();
    let builder =
        sources.iter().fold(Project::builder().jars(jars), |builder, (path, source)| builder.main(path, source));
    let mut project = builder.build();
    project.request.options.classes = vec![class.to_owned()];
    project
}

/// Which prompt a call holds, by the words of its task.
pub fn step(prompt: &str) -> &'static str {
    let steps = [
        ("planner", "each case becomes one test"),
        ("generator", "carries out the plan"),
        ("review", "# A test under review"),
        ("fixer-2", "justifies it"),
        ("slice-fixer", "the remedy in one sentence"),
        ("fixer-1", "says what you changed"),
        ("slicer", "into slices"),
        ("slice-tests", "# The slice"),
    ];
    steps.into_iter().find(|(_, words)| prompt.contains(words)).map_or("unknown", |(step, _)| step)
}

/// Each plan's strategy is `case NAME`, which later prompts about it repeat.
pub fn plans(method: &str, names: &[&str]) -> Response {
    let plans: Vec<Value> =
        names.iter().map(|it| json!({ "method": method, "strategy": format!("case {it}.") })).collect();
    Response::text(format!("```json\n{}\n```", json!({ "plans": plans })))
}

pub fn case(prompt: &str) -> &str {
    prompt.rsplit_once(": case ").and_then(|(_, rest)| rest.split('.').next()).unwrap_or_default()
}

pub fn test(name: &str, statements: &str) -> String {
    format!("```java\n@Test\nvoid {name}() throws Exception {{\n    {}\n}}\n```", statements.replace("; ", ";\n    "))
}

pub struct Run {
    pub generation: Value,
    pub class: Value,
    /// Empty if nothing was staged.
    pub source: String,
    pub calls: Vec<Call>,
}

impl Run {
    pub fn of(
        project: &mut Project,
        engine: Engine,
        adjust: impl FnOnce(&mut LlmOptions),
        answer: impl Fn(&str) -> Response + Send + Sync + 'static,
    ) -> Run {
        let server = Server::answering(move |call| answer(call.last_message()));
        support::model::use_model(&mut project.request, engine, &server.url());
        adjust(project.request.options.llm.as_mut().unwrap());
        Run::again(project, &server)
    }

    pub fn again(project: &Project, server: &Server) -> Run {
        let request = &project.request;
        mockless_engine::run(request, &drop, &AtomicBool::new(false)).unwrap();
        let generation: Value =
            serde_json::from_slice(&fs::read(request.work_dir.join("generation.json")).unwrap()).unwrap();
        let class = generation["classes"][0].clone();
        let staged = StagedChanges::read(&request.settings()).unwrap().changes.pop().and_then(|it| it.edit.staged);
        let source = staged.map(|path| fs::read_to_string(path).unwrap()).unwrap_or_default();
        Run { generation, class, source, calls: server.calls() }
    }

    pub fn new_tests(&self) -> Value {
        self.class["staged"]["shares"].as_array().into_iter().flatten().map(|share| share["test"].clone()).collect()
    }

    pub fn prompts(&self, of_step: &str) -> Vec<&str> {
        self.calls.iter().map(Call::last_message).filter(|prompt| step(prompt) == of_step).collect()
    }

    /// The kind of the first failure, the levels that caught something, and the stage that repaired it.
    #[track_caller]
    pub fn story(&self, test: &str) -> Value {
        let repairs = self.class["llm"]["repairs"].as_array().unwrap();
        let repair = repairs.iter().find(|it| it["test"] == test).unwrap_or_else(|| panic!("{test}: {:#}", self.class));
        json!([repair["failure"], repair["caught"], repair["repairedBy"]])
    }

    #[track_caller]
    pub fn assert_staged(&self, parts: &[&str]) {
        for part in parts {
            assert!(self.source.contains(part), "no `{part}` in\n{}\n{:#}", self.source, self.class);
        }
    }
}
