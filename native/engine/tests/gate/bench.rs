//! A small project, tests for it built by hand, and the gate's verdict on them.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use mockless_emit::Suite;
use mockless_gate::{Change, ChangeSet, Gate, StagedChange, TestJvms, Verdict};
use mockless_index::{ClassIndex, Classpath};
use mockless_jvm::source::Compiler;
use mockless_model::{
    Arg, Block, BlockKind, ClassName, Code, Expected, Framework, Literal, Op, OpKind, Test, TestBody, TestCase, TestId,
    TestOrigin, Type,
};
use mockless_module::style::ProjectStyle;
use mockless_project::EngineError;

use crate::support::{self, Project};

pub const SUBJECT: &str = "shop/Subject";

pub struct Bench {
    pub project: Project,
    pub index: ClassIndex,
}

impl Bench {
    /// `members` are those of `shop.Subject`.
    pub fn new(members: &str) -> Bench {
        Bench::with_junit("junit5", members)
    }

    /// `junit` is one of the folders of jars that the gate's POM fills.
    pub fn with_junit(junit: &str, members: &str) -> Bench {
        let jars = fs::read_dir(support::tool_jar("fork").with_file_name(junit)).unwrap();
        let source = format!("package shop;\nimport java.util.*;\npublic class Subject {{\n{members}\n}}");
        let builder = Project::builder().main("shop/Subject.java", &source).jars(jars.map(|jar| jar.unwrap().path()));
        let mut project = builder.build();
        project.request.options.workers = 2;
        let model = &mut project.request.project;
        model.framework = if junit == "junit4" { Framework::Junit4 } else { Framework::Jupiter };
        let classpath = Classpath {
            class_dirs: model.class_dirs.clone(),
            test_class_dirs: model.test_class_dirs.clone(),
            entries: model.test_compile_classpath.clone(),
            java_home: model.java_home.clone(),
            release: model.release,
        };
        Bench { index: ClassIndex::build(&classpath).unwrap(), project }
    }

    /// Makes a subject and calls these methods of it, which take no arguments. The first call is the focus.
    pub fn test(&self, calls: &[(&str, Option<Expected>)]) -> TestCase {
        let constructor = self.index.class(&ClassName::new(SUBJECT)).unwrap().method("<init>", "()V").unwrap().clone();
        self.test_from(OpKind::Construct(constructor.member_of(&ClassName::new(SUBJECT))), calls)
    }

    pub fn test_from(&self, making: OpKind, calls: &[(&str, Option<Expected>)]) -> TestCase {
        let class = self.index.class(&ClassName::new(SUBJECT)).unwrap();
        let op = |id, kind, params, returns| Arc::new(Op { id, kind, params, returns, type_args: Vec::new() });
        let mut test = TestCase { focus: 1, ..TestCase::default() };
        let subject = test.program.push(&op(0, making, Vec::new(), Type::class(SUBJECT)), Vec::new());
        for (name, expected) in calls {
            let (id, method) = (1..).zip(&class.methods).find(|(_, method)| &*method.name == *name).unwrap();
            let kind = OpKind::Call(method.member_of(&class.name));
            let call = op(id, kind, vec![Type::class(SUBJECT)], method.returns.clone());
            let at = test.program.push(&call, vec![Arg::Var(subject)]);
            test.expected.extend(expected.clone().map(|expected| (at, expected)));
        }
        test
    }

    /// A test for each method, which expects 1 of it.
    pub fn each_gives_one(&self, methods: &[&str]) -> Vec<TestCase> {
        methods.iter().map(|method| self.test(&[(method, int(1))])).collect()
    }

    pub fn judge(&self, tests: Vec<TestCase>) -> Verdict {
        self.judge_all(vec![suite("shop/SubjectMocklessTest", tests)]).remove(0)
    }

    pub fn judge_all(&self, suites: Vec<Suite>) -> Vec<Verdict> {
        self.try_judge(suites, false).unwrap()
    }

    pub fn try_judge(&self, suites: Vec<Suite>, is_cancelled: bool) -> Result<Vec<Verdict>, EngineError> {
        let changes = suites.into_iter().map(Change::Add).collect();
        self.try_check(&Compiler::new(&self.project.request.settings()), changes, is_cancelled)
    }

    pub fn check_on(&self, jvms: &dyn TestJvms, changes: Vec<Change>) -> Vec<Verdict> {
        self.try_check(jvms, changes, false).unwrap()
    }

    fn try_check(
        &self,
        jvms: &dyn TestJvms,
        changes: Vec<Change>,
        is_cancelled: bool,
    ) -> Result<Vec<Verdict>, EngineError> {
        let (settings, cancel) = (&self.project.request.settings(), &AtomicBool::new(is_cancelled));
        let gate = Gate { settings, index: &self.index, project_style: &ProjectStyle::new(settings), jvms, cancel };
        gate.check(&ChangeSet { changes, fakes: &[] })
    }

    /// The staged file, and its bytes.
    pub fn stage(&self, verdict: &Verdict) -> (StagedChange, Vec<u8>) {
        let accepted = verdict.outcome.as_ref().unwrap_or_else(|skip| panic!("{skip:?} {:#?}", verdict.notes));
        let settings = self.project.request.settings();
        let staged = mockless_gate::stage(&settings, &settings.work_dir, &[accepted]).unwrap().changes.remove(0);
        let bytes = fs::read(staged.edit.staged.as_ref().unwrap()).unwrap();
        (staged, bytes)
    }
}

fn identified((position, case): (usize, TestCase)) -> Test {
    let id = TestId::of_program(&case, &[], &[position.to_string()]);
    Test { id, origin: TestOrigin::Search, body: TestBody::Program(case) }
}

pub fn suite(test_class: &str, tests: Vec<TestCase>) -> Suite {
    Suite::new(
        &ClassName::new(SUBJECT),
        &ClassName::new(test_class),
        tests.into_iter().enumerate().map(identified).collect(),
    )
}

/// For each accepted test, the methods that it calls; one that has lost its assertion is in brackets.
pub fn kept(verdict: &Verdict) -> Vec<String> {
    assert!(verdict.outcome.is_ok(), "{verdict:#?}");
    let calls = |test: &TestCase| {
        let names = test.program.statements.iter().enumerate().skip(1).map(|(at, statement)| {
            let name = &statement.op.member().unwrap().name;
            if test.expected.contains_key(&at) { name.to_string() } else { format!("({name})") }
        });
        names.collect::<Vec<_>>().join(" ")
    };
    let mut tests: Vec<String> =
        verdict.added.iter().flat_map(|method| &method.tests).filter_map(Test::case).map(calls).collect();
    tests.sort();
    tests
}

#[track_caller]
pub fn assert_noted(verdict: &Verdict, parts: &[&str]) {
    let found = verdict.notes.iter().any(|note| parts.iter().all(|part| note.contains(part)));
    assert!(found, "no note with {parts:?} in {:#?}", verdict.notes);
}

pub fn block(name: &str, body: &str) -> Block {
    let mut code = Code::default();
    code.text(body);
    Block {
        name: name.to_owned(),
        kind: BlockKind::Fake,
        params: Vec::new(),
        returns: Type::class(SUBJECT),
        body: code,
        throws: false,
        declarations: Vec::new(),
        clean_up: None,
    }
}

pub fn int(value: i32) -> Option<Expected> {
    Some(Expected::Equals(Literal::Int(value)))
}

pub fn text(value: &str) -> Option<Expected> {
    Some(Expected::Equals(Literal::string(value)))
}

pub fn throws(class: &str, message: &str) -> Option<Expected> {
    Some(Expected::throws(ClassName::new(class), Some(message.into())))
}
