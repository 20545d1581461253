use std::fs;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use mockless_jvm::source::Compiler;
use mockless_model::OpKind;
use mockless_project::EngineError;

use crate::bench::{Bench, assert_noted, block, int, kept, suite};

#[test]
fn a_block_that_does_not_compile_costs_only_itself() {
    let bench = Bench::new("");
    let blocks = [
        block("unparsed", "return new Subject(;"),
        block("nested", "return new Subject() {};"),
        block("unresolved", "return Subject.missing();"),
        block("unhandled", "throw new Throwable();"),
    ];
    let compiler = Compiler::new(&bench.project.request.settings());
    let compile = || compiler.compile_blocks(&bench.index, "shop", &blocks, &AtomicBool::new(false)).unwrap();

    let (first, second) = (compile(), compile());

    assert_eq!(first.iter().map(Option::is_some).collect::<Vec<_>>(), [false, true, false, false]);
    let nested = first[1].as_ref().unwrap();
    assert_eq!(nested.files.len(), 2);
    assert!(nested.files.iter().any(|(name, bytes)| *name == nested.class && bytes.starts_with(b"\xca\xfe\xba\xbe")));
    assert_ne!(nested.class, second[1].as_ref().unwrap().class);
}

#[test]
fn a_test_or_helper_that_does_not_compile_costs_only_itself() {
    let mut bench =
        Bench::new("public int one() { return 1; } public int two() { return 2; } private int hidden() { return 1; }");
    bench.project.request.project.compiler_args.extend(["-Xlint:all", "-Werror"].map(String::from));
    let from_block = |name, body| bench.test_from(OpKind::Block(Arc::new(block(name, body))), &[("two", int(2))]);
    let tests = vec![
        bench.test(&[("hidden", int(1))]),
        bench.test(&[("one", int(1)), ("hidden", int(1))]),
        from_block("sound", "return new Subject() {};"),
        from_block("broken", "return Subject.missing();"),
        from_block("warned", "return (Subject) new Subject();"),
    ];

    let verdict = bench.judge(tests);

    assert_eq!(kept(&verdict), ["one", "two"]);
    assert_eq!(verdict.count_fakes(), 1);
    assert_noted(&verdict, &["Dropped the test", "hidden() has private access"]);
    assert_noted(&verdict, &["Dropped the test", "redundant cast"]);
    let log = fs::read_to_string(bench.project.request.work_dir.join("logs/gate-shop.SubjectMocklessTest.log"));
    assert!(log.unwrap().contains("cannot find symbol"));
}

#[test]
fn an_argument_that_javac_refuses_stops_the_run_and_is_named() {
    let mut bench = Bench::new("public int one() { return 1; }");
    bench.project.request.project.compiler_args.push("--no-such-flag".to_owned());
    let suites = vec![suite("shop/SubjectTest", bench.each_gives_one(&["one"]))];

    let result = bench.try_judge(suites, false);

    assert!(matches!(&result, Err(EngineError::Input(message)) if message.contains("--no-such-flag")), "{result:?}");
}

#[test]
fn a_cancelled_run_gives_no_verdicts() {
    let bench = Bench::new("public int one() { return 1; }");
    let suites = vec![suite("shop/SubjectTest", bench.each_gives_one(&["one"]))];

    let result = bench.try_judge(suites, true);

    assert!(matches!(result, Err(EngineError::Cancelled)), "{result:?}");
}
