//! What the search takes from a project's own sources. These use values that no search would guess.

use std::fs;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;

use mockless_engine::request::Goal;
use mockless_project::{Event, Feature};

use crate::generated::{Generated, junit_jars};
use crate::support::Project;

const PARCEL: &str = r#"import java.io.*;
    public final class Parcel {
        private Parcel() {}
        public static String describe(InputStream in) throws IOException {
            byte[] bytes = in.readAllBytes();
            if (bytes.length < 16) return "too short";
            int seal = 0;
            for (int i = 8; i < 16; i++) seal = seal * 8191 + bytes[i];
            if (!Integer.toHexString(seal * seal).equals(SEAL)) return "foreign";
            if (bytes.length < 3000) return "cut off";
            if (flags(bytes).get(11)) return "urgent";
            if (flags(bytes).get(8 * 100)) return "insured";
            return bytes[2999] == 1 ? "sibling" : "whole";
        }
        private static java.util.BitSet flags(byte[] bytes) { return java.util.BitSet.valueOf(java.util.Arrays.copyOf(bytes, 512)); }
    }"#;

const PARCEL_TEST: &str = r#"class ParcelTest {
    @org.junit.jupiter.api.Test void reads() throws Exception {
        Parcel.describe(getClass().getResourceAsStream("/samples/first one.parcel"));
    } }"#;

#[test]
#[ignore = "slow"]
fn a_file_that_the_tests_read_is_used_whole_cut_off_and_patched_and_so_are_others_of_its_kind() {
    let mut content = vec![0u8; 3000];
    content[8..16].copy_from_slice(b"k9#uQ+z4");
    let seal = content[8..16].iter().fold(0i32, |seal, byte| seal.wrapping_mul(8191).wrapping_add((*byte).into()));
    let parcel = PARCEL.replace("SEAL", &format!("\"{:x}\"", seal.wrapping_mul(seal)));
    let mut project = learning_from(("Parcel.java", &parcel), ("ParcelTest.java", PARCEL_TEST));
    let samples = project.request.project.test_resource_dirs[0].join("samples");
    fs::create_dir(&samples).unwrap();
    fs::write(samples.join("first one.parcel"), &content).unwrap();
    content[2999] = 1;
    fs::write(samples.join("second.parcel"), &content).unwrap();

    let generated = Generated::from(&project);

    let source = generated.source("Parcel");
    for expected in
        ["\"whole\"", "\"sibling\"", "\"cut off\"", "\"urgent\"", "\"insured\"", "Arrays.copyOf(", "overwrite("]
    {
        assert!(source.contains(expected), "{expected} is not in\n{source}");
    }
    assert!(source.contains("samples/second.parcel") && !source.contains("k9#u"), "{source}");

    project.request.goal = Goal::Inspect;
    let lines = Mutex::new(Vec::new());
    let note = |event| {
        if let Event::Info { message } = event {
            lines.lock().unwrap().push(message);
        }
    };
    mockless_engine::run(&project.request, &note, &AtomicBool::new(false)).unwrap();
    let text = lines.into_inner().unwrap().join("\n");
    let files = "Sample files\n  samples/first one.parcel, 3000 bytes\n  samples/second.parcel, 3000 bytes";
    assert!(text.ends_with(files), "{text}");
}

#[test]
#[ignore = "slow"]
fn an_option_of_the_targets_constructor_is_tried_on_input_that_the_tests_give_to_a_subclass() {
    let ticket = format!(
        r#"public class Ticket {{
            private final int seal;
            private final boolean strict;
            public Ticket(Code code, boolean strict) {{ this.seal = code.text.hashCode(); this.strict = strict; }}
            public static final class Code {{ final String text; public Code(String a, String b) {{ text = a + b; }} }}
            public static final class Lax extends Ticket {{ public Lax(Code code) {{ super(code, false); }} }}
            public String check() {{
                if (!Integer.toHexString(seal * seal).equals("{:x}")) return "forged";
                return strict ? "inspected" : "waved through";
            }} }}"#,
        b"k9#uQ+z4".iter().fold(0i32, |hash, byte| hash.wrapping_mul(31).wrapping_add((*byte).into())).wrapping_pow(2)
    );
    let test = r#"class TicketTest {
        @org.junit.jupiter.api.Test void checks() { new Ticket.Lax(new Ticket.Code("k9#u", "Q+z4")).check(); } }"#;

    let generated = Generated::from(&learning_from(("Ticket.java", &ticket), ("TicketTest.java", test)));

    let source = generated.source("Ticket");
    assert!(source.contains("\"inspected\"") && source.contains("\"waved through\""), "{source}");
}

#[test]
#[ignore = "slow"]
fn bytes_that_a_test_puts_into_an_object_are_searched_and_a_long_work_area_is_checked_by_its_start() {
    let sorter = "public final class Sorter {
        static final class Area { final byte[] input = new byte[5000]; final int[] ranks = new int[5000]; }
        private Sorter() {}
        static void rank(Area area) { area.ranks[0] = area.input[1] == 77 ? 4711 : 815; } }";
    let test = "class SorterTest {
        @org.junit.jupiter.api.Test void ranks() {
            byte[] text = {1, 2, 3};
            Sorter.Area area = new Sorter.Area();
            System.arraycopy(text, 0, area.input, 0, text.length);
            Sorter.rank(area);
        } }";

    let generated = Generated::from(&learning_from(("Sorter.java", sorter), ("SorterTest.java", test)));

    let source = generated.source("Sorter");
    assert!(source.contains("{4711, 0,") && source.contains("Arrays.copyOf(area.ranks, 12)"), "{source}");
    assert!(source.contains("Ranks") && !source.contains("CopyOf"), "{source}");
}

#[test]
#[ignore = "slow"]
fn a_flag_deep_in_a_sample_file_is_found_by_where_the_reading_stops() {
    let mut content = vec![7u8; 60_000];
    content[..8].copy_from_slice(b"k9#uQ+z4");
    content[41_234] = 0;
    let log = format!(
        r#"import java.io.*;
        public final class Log {{
            private Log() {{}}
            public static String status(InputStream in) throws IOException {{
                int seal = new String(in.readNBytes(8), "ISO-8859-1").hashCode();
                if (!Integer.toHexString(seal * seal).equals("{:x}")) return "foreign";
                if (in.skip(41_226) < 41_226) return "cut off";
                return java.util.BitSet.valueOf(in.readNBytes(1)).isEmpty() ? "closed" : "continued";
            }} }}"#,
        b"k9#uQ+z4".iter().fold(0i32, |hash, byte| hash.wrapping_mul(31).wrapping_add((*byte).into())).wrapping_pow(2)
    );
    let test = r#"class LogTest {
        @org.junit.jupiter.api.Test void reads() throws Exception { Log.status(getClass().getResourceAsStream("/day.log")); } }"#;
    let project = learning_from(("Log.java", &log), ("LogTest.java", test));
    fs::write(project.request.project.test_resource_dirs[0].join("day.log"), &content).unwrap();

    let generated = Generated::from(&project);

    let source = generated.source("Log");
    assert!(source.contains("\"continued\"") && source.contains("41234"), "{source}");
}

#[test]
#[ignore = "slow"]
fn the_call_order_supplies_the_settings_that_a_branch_asks_for() {
    let options: Vec<_> = (0..200).map(|number| format!("O{number}")).collect();
    let setters: String =
        (0..60).map(|at| format!("private int f{at}; public void f{at}() {{ f{at} = 1; }}\n")).collect();
    let printer = format!(
        r#"public class Printer {{
            public enum Option {{ {} }}
            private final java.util.Set<Option> options = java.util.EnumSet.noneOf(Option.class);
            {setters}
            public void enable(Option option) {{ options.add(option); }}
            public String print() {{
                if (!options.contains(Option.O17)) return "plain";
                if (!options.contains(Option.O101)) return "bold";
                if (!options.contains(Option.O188)) return "framed";
                return f41 == 0 ? "gilded" : "illuminated";
            }} }}"#,
        options.join(", ")
    );
    let generated = |without: &[Feature]| {
        let mut project = crate::generated::project(&[("Printer.java", &printer)]);
        project.request.options.executions_per_class = Some(6_000);
        project.request.options.without = without.to_vec();
        Generated::from(&project).source("Printer").to_owned()
    };

    let (with, without) = (generated(&[]), generated(&[Feature::Protocols]));

    assert!(with.contains("\"illuminated\""), "{with}");
    assert!(!without.contains("\"illuminated\""), "{without}");
}

#[test]
#[ignore = "slow"]
fn a_constant_that_production_code_passes_is_tried_for_that_parameter() {
    let vault = r#"public final class Vault {
        private Vault() {}
        public static String open(String word, long pin, Class<?> bearer) {
            if (!draw(word.hashCode()).equals(WORD)) return "deaf";
            if (!draw(pin).equals(PIN)) return "locked";
            return bearer.isAnnotationPresent(FunctionalInterface.class) ? "opened" : "stranger";
        }
        private static final Object WORD = draw(HASH), PIN = draw(Long.parseLong("zzzzz", 36));
        private static Object draw(long seed) { return java.util.List.of(new java.util.Random(seed).nextLong()); } }"#;
    let hash = b"k9#uQ+z4".iter().fold(0i32, |hash, byte| hash.wrapping_mul(31).wrapping_add((*byte).into()));
    let vault = vault.replace("HASH", &hash.to_string());
    let teller =
        r#"class Teller { private String work() { return Vault.open("k9#uQ+z4", 60466175, Runnable.class); } }"#;
    let generated = |without: &[Feature]| {
        let mut project = crate::generated::project(&[("Vault.java", &vault), ("Teller.java", teller)]);
        let options = &mut project.request.options;
        (options.classes, options.executions_per_class) = (vec!["Vault".to_owned()], Some(2_000));
        options.without = without.to_vec();
        Generated::from(&project).source("Vault").to_owned()
    };

    let (with, without) = (generated(&[]), generated(&[Feature::Usages]));

    assert!(with.contains("\"opened\"") && with.contains("60_466_175L"), "{with}");
    assert!(!without.contains("\"locked\""), "{without}");
}

fn learning_from((path, source): (&str, &str), (test_path, test): (&str, &str)) -> Project {
    let mut project = Project::builder().jars(junit_jars()).main(path, source).test(test_path, test).build();
    (project.request.options.ignore_existing_tests, project.request.options.executions_per_class) = (true, Some(6_000));
    project
}
