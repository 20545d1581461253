use std::fs;

use mockless_model::SkipCode;

use crate::bench::{Bench, kept, suite, text};

#[test]
fn a_second_run_adds_to_the_users_edits_in_their_encoding_and_runs_only_its_own_tests() {
    let mut bench = Bench::new(
        "public String price() { return \"\u{a3}1 \u{20ac}2\"; }\r\n public int level; public int level() { return 1; }",
    );
    bench.project.request.project.encoding = "ISO-8859-1".to_owned();
    let price = bench.test(&[("price", text("\u{a3}1 \u{20ac}2"))]);
    let (first, bytes) = bench.stage(&bench.judge(vec![price.clone()]));
    let latin1 = |bytes: &[u8]| bytes.iter().map(|&byte| char::from(byte)).collect::<String>();
    assert!(latin1(&bytes).contains("\u{a3}1 \\u20"), "{}", latin1(&bytes));
    assert_eq!(first.edit.replaces, None);

    let theirs = "    // caf\u{e9}\n    @org.junit.jupiter.api.BeforeEach void prepare() {}\n    \
                  @Test void theirs() { throw new IllegalStateException(); }\n";
    let edited = format!("{}{theirs}}}\n", latin1(&bytes).trim_end().strip_suffix('}').unwrap()).replace('\n', "\r\n");
    let file = bench.project.request.options.output_dir.join(&first.edit.path);
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(&file, edited.chars().map(|c| c as u8).collect::<Vec<_>>()).unwrap();
    let mut tests = bench.each_gives_one(&["level"]);
    tests.push(price.clone());

    let verdict = bench.judge(tests);

    assert_eq!(kept(&verdict), ["level"]);
    let (second, bytes) = bench.stage(&verdict);
    assert!(latin1(&bytes).contains(&theirs.replace('\n', "\r\n")));
    assert!(!latin1(&bytes).replace("\r\n", "").contains('\n'));
    assert_eq!(second.edit.replaces.map(|hash| hash.len()), Some(64));
    assert_eq!(bench.judge(vec![price]).outcome.unwrap_err().code, SkipCode::NothingNew);
}

#[test]
fn a_file_that_is_not_ours_or_not_readable_is_left_alone_and_costs_only_its_suite() {
    let bench = Bench::new("public int one() { return 1; }");
    let folder = bench.project.request.options.output_dir.join("shop");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("ByHandTest.java"), "package shop; class ByHandTest {}").unwrap();
    fs::write(folder.join("GarbledTest.java"), b"// \xff\xfe").unwrap();
    let names = ["shop/ByHandTest", "shop/GarbledTest", "shop/NewTest"];

    let verdicts = bench.judge_all(names.map(|name| suite(name, bench.each_gives_one(&["one"]))).to_vec());

    let skips: Vec<_> = verdicts.iter().map(|verdict| verdict.outcome.as_ref().err().map(|skip| skip.code)).collect();
    assert_eq!(skips, [Some(SkipCode::ExistingFile), Some(SkipCode::ExistingFile), None]);
    assert!(verdicts[1].outcome.as_ref().unwrap_err().reason.contains("not valid UTF-8"));
}

#[test]
fn a_test_class_that_is_switched_off_is_named_as_the_reason() {
    let bench = Bench::new("public int one() { return 1; } public int other() { return 1; }");
    let (staged, bytes) = bench.stage(&bench.judge(bench.each_gives_one(&["one"])));
    let file = bench.project.request.options.output_dir.join(&staged.edit.path);
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    let disabled = "@org.junit.jupiter.api.Disabled(\"for now\")\nclass SubjectMocklessTest";
    fs::write(&file, String::from_utf8(bytes).unwrap().replace("class SubjectMocklessTest", disabled)).unwrap();

    let skip = bench.judge(bench.each_gives_one(&["one", "other"])).outcome.unwrap_err();

    assert_eq!(skip.code, SkipCode::Disabled);
    assert!(skip.reason.contains("shop.SubjectMocklessTest is marked @Disabled"), "{}", skip.reason);
}

#[test]
fn a_driver_that_cannot_start_is_not_blamed_on_the_class() {
    let mut bench = Bench::new("public int one() { return 1; }");
    let classpath = &mut bench.project.request.project.test_runtime_classpath;
    classpath.retain(|jar| !jar.to_string_lossy().contains("junit-platform-launcher"));

    let skip = bench.judge(bench.each_gives_one(&["one"])).outcome.unwrap_err();

    assert_eq!(skip.code, SkipCode::InternalError);
    assert!(skip.reason.contains("NoClassDefFoundError: org/junit/platform/launcher"), "{}", skip.reason);
}
