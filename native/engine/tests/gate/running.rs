use std::time::{SystemTime, UNIX_EPOCH};

use mockless_model::SkipCode;

use crate::bench::{Bench, assert_noted, int, kept, suite, text, throws};

fn check_junit(junit: &str) {
    let bench = Bench::with_junit(
        junit,
        "public int one() { return 1; }
         public int two() { return 2; }
         public void refuse() { throw new IllegalStateException(\"closed\"); }
         public int ours() {
             try { return getClass().getClassLoader().loadClass(\"dev.mocklesstester.fork.gate.Gate\").hashCode(); }
             catch (ClassNotFoundException e) { return 1; }
         }",
    );
    let mut tests = bench.each_gives_one(&["one", "two", "ours"]);
    tests.push(bench.test(&[("refuse", throws("java/lang/IllegalStateException", "closed"))]));

    let verdict = bench.judge(tests);

    assert_eq!(kept(&verdict), ["one", "ours", "refuse"]);
    assert_noted(&verdict, &["Dropped the test", "two()", "<1> but was:"]);
    let (staged, _) = bench.stage(&verdict);
    assert_eq!(staged.tests.len(), 3);
    let exec = std::fs::read(staged.exec.unwrap()).unwrap();
    assert!(exec.starts_with(b"\x01\xc0\xc0\x10\x07") && String::from_utf8_lossy(&exec).contains("shop/Subject"));
}

#[test]
fn passing_tests_are_staged_with_their_coverage_under_junit_4() {
    check_junit("junit4");
}

#[test]
fn passing_tests_are_staged_with_their_coverage_under_junit_5() {
    check_junit("junit5");
}

#[test]
fn passing_tests_are_staged_with_their_coverage_under_junit_6() {
    check_junit("junit6");
}

#[test]
fn an_assertion_that_moves_with_the_surroundings_is_dropped_and_its_test_stays() {
    let bench = Bench::new(
        "public int one() { return 1; }
         public String upper() { return \"title\".toUpperCase(); }
         public int weeks() { return (int) (System.currentTimeMillis() / 1000 / 604800); }
         public int zone() { return TimeZone.getDefault().getID().equals(\"Pacific/Chatham\") ? 0 : 1; }
         public int charset() { return \"\\u00e9\".getBytes().length; }
         public int hashes() { return Math.min(1, Math.abs(new Object().hashCode() - new Object().hashCode()) / 100); }
         public int chance() { return new Random().nextInt(2); }
         public String order() { return Set.of(\"a\", \"b\").toString(); }
         public int path() { return System.getProperty(\"java.io.tmpdir\").contains(\"-vv\") ? 0 : 1; }
         public int parent() { return System.getProperty(\"java.io.tmpdir\").contains(\"scratch/gate\") ? 1 : 0; }
         public String folder() throws Exception { return new java.io.File(\"\").getCanonicalPath(); }
         public int user() { return Math.min(1, Math.abs(System.getProperty(\"user.name\").compareTo(\"someone-else\"))); }
         public void refuse() { throw new IllegalStateException(String.format(\"%.1f\", 0.5)); }",
    );
    let weeks = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs() / 604_800;
    let observed = [
        ("upper", text("TITLE")),
        ("weeks", int(weeks as i32)),
        ("zone", int(1)),
        ("one", int(1)),
        ("charset", int(2)),
        ("hashes", int(1)),
        ("chance", int(1)),
        ("order", text("[a, b]")),
        ("path", int(1)),
        ("parent", int(1)),
        ("folder", text(bench.project.dir().to_str().unwrap())),
        ("user", int(1)),
    ];
    let refusing = bench.test(&[("refuse", throws("java/lang/IllegalStateException", "0.5"))]);

    let verdict = bench.judge(vec![bench.test(&observed), refusing]);

    assert_eq!(kept(&verdict), ["(upper) one", "refuse"]);
    assert_noted(&verdict, &["Dropped an assertion", "TITLE", "another order, locale"]);
    assert!(!String::from_utf8(bench.stage(&verdict).1).unwrap().contains("0.5"));
}

#[test]
fn a_test_that_needs_another_to_run_before_it_is_dropped() {
    let bench = Bench::new(
        "static final List<String> PLUGINS = new ArrayList<>();
         static class A { static { PLUGINS.add(\"a\"); } static int one() { return 1; } }
         public int first() { return A.one(); }
         public int middle() { return PLUGINS.size(); }
         public int one() { return 1; }
         public int last() { return A.one(); }",
    );

    let kept = kept(&bench.judge(bench.each_gives_one(&["first", "middle", "one", "last"])));

    assert!(kept.contains(&"one".to_owned()) && !kept.contains(&"middle".to_owned()), "{kept:?}");
}

#[test]
fn a_test_that_harms_or_disturbs_is_dropped_though_its_assertions_hold() {
    let bench = Bench::new(
        "static int calls;
         public int one() { return 1; }
         public int writes() {
             try { new java.io.FileOutputStream(\"written.txt\").close(); } catch (Throwable swallowed) { }
             return 1;
         }
         public int exits() { System.exit(3); return 1; }
         public int counts() { calls++; return 1; }
         public int calls() { return calls + 1; }
         public int sets() { System.setProperty(\"shop.open\", \"no\"); return 1; }
         public int interrupts() { Thread.currentThread().interrupt(); return 1; }
         public int schedules() {
             new Timer().schedule(new TimerTask() { public void run() { } }, 60_000);
             return 1;
         }
         public int hangs() { while (true) { Thread.onSpinWait(); } }
         public int recurses() { return recurses() + 1; }
         public int last() { return 1; }",
    );
    let methods =
        ["one", "writes", "exits", "counts", "calls", "sets", "interrupts", "schedules", "hangs", "recurses", "last"];

    let verdict = bench.judge(bench.each_gives_one(&methods));

    assert_eq!(kept(&verdict), ["calls", "last", "one"]);
    assert!(!bench.project.dir().join("written.txt").exists());
    assert_noted(&verdict, &["writes", "the guard stopped it", "written.txt"]);
    assert_noted(&verdict, &["counts", "could disturb other tests"]);
    assert_noted(&verdict, &["schedules", "leaves the thread"]);
    assert_noted(&verdict, &["hangs", "did not finish in time"]);
}

#[test]
fn a_test_that_reads_or_closes_the_streams_that_a_build_talks_over_is_dropped() {
    let bench = Bench::new(
        "public int reads() { return new Scanner(System.in).hasNext() ? 0 : 1; }
         public int closes() { System.out.close(); return 1; }
         public int severs() {
             try { new java.io.FileOutputStream(java.io.FileDescriptor.out).close(); } catch (Exception e) { }
             return 1;
         }
         public int prints() { System.out.println(\"hello\"); return 1; }",
    );

    let verdict = bench.judge(bench.each_gives_one(&["reads", "closes", "severs", "prints"]));

    assert_eq!(kept(&verdict), ["prints"]);
    assert_noted(&verdict, &["reads", "standard input"]);
}

#[test]
fn a_suite_with_nothing_left_is_skipped_with_the_reason() {
    let bench = Bench::new("public int two() { return 2; }");

    let skip = bench.judge(bench.each_gives_one(&["two"])).outcome.unwrap_err();

    assert_eq!(skip.code, SkipCode::NoStableTest);
    assert!(skip.reason.contains("expected: <1> but was: <2>"), "{}", skip.reason);
}

#[test]
fn more_suites_than_one_trial_holds_get_their_verdicts_in_order() {
    let bench = Bench::new("public int one() { return 1; } public int two() { return 2; }");
    let suites = (0..40).map(|n| {
        suite(&format!("shop/Subject{n}Test"), bench.each_gives_one(&[if n % 7 == 0 { "two" } else { "one" }]))
    });

    let verdicts = bench.judge_all(suites.collect());

    let skipped: Vec<_> = (0..).zip(&verdicts).filter(|(_, it)| it.outcome.is_err()).map(|(n, _)| n).collect();
    assert_eq!(skipped, [0, 7, 14, 21, 28, 35]);
    assert_eq!(bench.stage(&verdicts[39]).0.test_class, "shop.Subject39Test");
}

#[test]
fn a_test_that_allocates_hundreds_of_megabytes_is_dropped() {
    let bench = Bench::new(
        "public int one() { return 1; }
         public int hoards() { int sum = 0; for (int i = 0; i < 40; i++) sum += (new byte[8 << 20])[i]; return sum + 1; }",
    );

    let verdict = bench.judge(bench.each_gives_one(&["one", "hoards"]));

    assert_eq!(kept(&verdict), ["one"]);
    assert_noted(&verdict, &["hoards", "allocates more than 256 MB"]);
}
