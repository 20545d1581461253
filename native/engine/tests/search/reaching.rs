//! What the search can reach. A sample line that ends in `// reached` returns a text that a test must assert.

use std::sync::LazyLock;

use mockless_project::Feature;

use crate::generated::{Generated, project};

const SAMPLES: [(&str, &str); 5] = [
    ("reach/Values.java", include_str!("reach/Values.java")),
    ("reach/Arguments.java", include_str!("reach/Arguments.java")),
    ("reach/Session.java", include_str!("reach/Session.java")),
    ("reach/Template.java", include_str!("reach/Template.java")),
    ("reach/Checkout.java", include_str!("reach/Checkout.java")),
];

static GENERATED: LazyLock<Generated> = LazyLock::new(|| generate(&SAMPLES.map(|(path, _)| class_of(path)), 2));

#[test]
fn values_are_found_from_the_comparisons_that_they_meet() {
    check_reached("Values");
}

#[test]
fn a_map_is_given_the_key_and_the_value_that_the_code_asks_for() {
    assert_contains("Values", "assertEquals(\"map key and value\",");
}

#[test]
fn arguments_are_built_and_set_up() {
    check_reached("Arguments");
}

#[test]
fn a_receiver_is_led_through_its_states() {
    check_reached("Session");
}

#[test]
fn a_call_out_of_order_is_tested_as_an_exception() {
    assert_contains("Session", "assertThrows(IllegalStateException.class");
}

#[test]
fn an_abstract_class_is_tested_through_a_subclass_that_is_no_fake() {
    check_reached("Template");
    assert_eq!(GENERATED.classes["Template"]["staged"]["fakes"], 0);
}

#[test]
fn an_interface_that_nothing_implements_is_faked() {
    check_reached("Checkout");
    assert_eq!(GENERATED.classes["Checkout"]["staged"]["fakes"], 1);
}

#[test]
fn a_real_subtype_is_preferred_to_a_fake() {
    assert_eq!(GENERATED.classes["Arguments"]["staged"]["fakes"], 0, "{}", GENERATED.source("Arguments"));
}

#[test]
fn a_boundary_mutant_asks_for_the_boundary_value() {
    assert_contains("Values", "isHeavy(7350)");
}

#[test]
fn the_limits_of_a_constructor_are_pinned_though_the_class_has_no_getter() {
    let rate = "public final class Rate {
        private final int percent;
        public Rate(int percent) {
            if (percent < 17 || percent > 83) throw new IllegalArgumentException();
            this.percent = percent;
        }
        public long of(java.math.BigDecimal amount, int n) { return amount.longValue() + percent; } }";

    let generated = Generated::from(&project(&[("Rate.java", rate)]));

    let source = generated.source("Rate");
    assert!(source.contains("new Rate(17)") && source.contains("new Rate(83)"), "{source}");
    assert_eq!(generated.classes["Rate"]["mutation"]["survivors"], serde_json::json!([]));
}

#[test]
fn the_same_seed_gives_the_same_bytes_whatever_the_workers_and_the_other_classes() {
    let again = generate(&["Arguments", "Session", "Checkout"], 1);

    assert_eq!(again.sources.len(), 3);
    for (class, source) in &again.sources {
        assert_eq!(source, GENERATED.source(class));
    }
}

#[test]
fn an_object_that_was_hard_to_build_serves_a_later_class() {
    // The search of `Door` sees neither the constant nor a comparison that leads to it.
    let key = "package pool; public class Key {
        private Key() {}
        public static Key of(long code) {
            if (Long.rotateLeft(code * 31, 7) != 3_968L * 73_918_465_021L) throw new IllegalArgumentException();
            return new Key();
        }
    }";
    let smith = "package pool; public class Smith {
        public long code() { return 73_918_465_021L; }
        public int cut(Key key, int teeth) { return key == null ? 0 : teeth > 3 ? 1 : teeth > 2 ? 2 : 3; }
    }";
    let door =
        r#"package pool; public class Door { public String open(Key key) { return key == null ? "shut" : "open"; } }"#;
    let mut project = project(&[("pool/Key.java", key), ("pool/Smith.java", smith), ("pool/Door.java", door)]);
    let options = &mut project.request.options;
    options.classes = vec!["Smith".to_owned(), "Door".to_owned()];
    (options.executions_per_class, options.without) = (None, vec![Feature::Usages]);

    let generated = Generated::from(&project);

    let source = generated.source("Door");
    assert!(source.contains("Key.of(") && source.contains(r#"assertEquals("open", "#), "{source}");
}

#[test]
fn a_lazy_initialisation_may_take_far_more_steps_than_a_program() {
    let source = r#"package lazy; public class Table {
        private static String total;
        public static String total() {
            if (total == null) {
                long sum = 0;
                for (int i = 0; i < 6_000_000; i++) sum += i;
                total = "sum " + sum;
            }
            return total;
        }
    }"#;

    let generated = Generated::from(&project(&[("lazy/Table.java", source)]));

    assert!(generated.source("Table").contains("sum 17999997000000"), "{}", generated.source("Table"));
}

#[test]
#[ignore = "slow"]
fn a_program_that_runs_out_of_steps_on_a_new_way_gets_more() {
    let source = r#"package bulk; public final class Sums {
        private Sums() {}
        public static String of(int count) {
            if (count != 700_000) return "sampled";
            long sum = 0;
            for (int i = 0; i < count; i++) sum += i;
            return "sum " + sum;
        }
    }"#;

    let generated = Generated::from(&project(&[("bulk/Sums.java", source)]));

    assert!(generated.source("Sums").contains("sum 244999650000"), "{}", generated.source("Sums"));
}

#[test]
fn a_factory_of_readers_gets_what_their_writers_wrote() {
    // No comparison shows the header, and neither the factory nor the reader mentions the writer.
    let writer = "package pack; import java.io.*; public class PackOutputStream {
        private final OutputStream out;
        public PackOutputStream(OutputStream out) { this.out = out; }
        public void close() throws IOException { new DataOutputStream(out).writeLong(new java.util.Random(41).nextLong()); } }";
    let reader = "package pack; import java.io.*; public class PackInputStream {
        final boolean valid;
        public PackInputStream(InputStream in) throws IOException {
            byte[] header = java.nio.ByteBuffer.allocate(8).putLong(new java.util.Random(41).nextLong()).array();
            valid = java.nio.ByteBuffer.wrap(header).equals(java.nio.ByteBuffer.wrap(in.readNBytes(8)));
        } }";
    let formats = r#"package pack; import java.io.*; public class Formats {
        public static String of(InputStream in) throws IOException { return new PackInputStream(in).valid ? "pack" : "other"; } }"#;
    let mut project = project(&[
        ("pack/PackOutputStream.java", writer),
        ("pack/PackInputStream.java", reader),
        ("pack/Formats.java", formats),
    ]);
    project.request.options.classes = vec!["Formats".to_owned()];

    let generated = Generated::from(&project);

    let source = generated.source("Formats");
    assert!(source.contains("new PackOutputStream(") && source.contains("assertEquals(\"pack\","), "{source}");
}

fn generate(classes: &[&str], workers: usize) -> Generated {
    let mut project = project(&SAMPLES);
    let options = &mut project.request.options;
    options.classes = classes.iter().map(|class| class.to_string()).collect();
    options.executions_per_class = Some(12_000);
    options.workers = workers;
    Generated::from(&project)
}

fn class_of(path: &str) -> &str {
    path.trim_start_matches("reach/").trim_end_matches(".java")
}

#[track_caller]
fn check_reached(class: &str) {
    let (_, sample) = SAMPLES.iter().find(|(path, _)| class_of(path) == class).unwrap();
    let marked = sample.lines().filter(|line| line.ends_with("// reached"));
    let mut results: Vec<&str> = marked.map(|line| line.rsplit('"').nth(1).unwrap()).collect();
    assert!(!results.is_empty(), "{class} marks no line");

    let source = GENERATED.source(class);
    let unwrapped: String = source.lines().map(str::trim).collect();
    results.retain(|result| !unwrapped.contains(&format!("assertEquals(\"{result}\",")));
    assert!(results.is_empty(), "no test asserts {results:?} in\n{source}");
}

#[track_caller]
fn assert_contains(class: &str, code: &str) {
    let source = GENERATED.source(class);
    assert!(source.contains(code), "no `{code}` in\n{source}");
}
