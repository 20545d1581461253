//! What `generate` does about contracts.

use crate::generated::{Generated, project};
use crate::seeded::faulty;

#[test]
fn a_breach_is_reported_and_not_pinned_and_the_other_methods_get_tests() {
    let project = faulty(&["Header", "Countdown"]);

    let generated = Generated::from(&project);

    assert_eq!(generated.classes["Countdown"]["findings"][0]["id"], "faults.Countdown#next()");
    assert!(project.request.work_dir.join("findings/faults/CountdownNextFindingTest.java").is_file());
    let (countdown, header) = (generated.source("Countdown"), generated.source("Header"));
    assert!(countdown.contains(".hasNext()") && !countdown.contains(".next())"), "{countdown}");
    assert!(header.contains(".equals(") && !header.contains(".hashCode()"), "{header}");
}

#[test]
#[ignore = "slow"]
fn a_stream_that_only_crashes_after_close_keeps_the_tests_of_its_other_writes() {
    let forgetful = "public final class Tally extends java.io.OutputStream {
        private int[] sum = {0};
        @Override public void write(int value) { sum[0] += (value & 255) > 9 ? 4711 : 1; }
        @Override public void close() { sum = null; }
        public int sum() { return sum == null ? 0 : sum[0]; } }";

    let generated = Generated::from(&project(&[("Tally.java", forgetful)]));

    let findings = generated.classes["Tally"]["findings"].as_array().unwrap();
    assert!(findings.iter().any(|it| it["rule"] == "OutputStream.writeAfterCloseDoesNotCrash"), "{findings:#?}");
    assert!(generated.source("Tally").contains("4711"), "{}", generated.source("Tally"));
}

#[test]
#[ignore = "slow"]
fn a_stream_that_only_lets_a_negative_length_pass_keeps_the_tests_of_its_other_reads() {
    let lenient = "public final class Sevens extends java.io.InputStream {
        @Override public int read() { return 7; }
        @Override public int read(byte[] buffer, int offset, int length) {
            if (length < 0) return -4711;
            java.util.Arrays.fill(buffer, offset, offset + length, (byte) 7);
            return length;
        } }";

    let generated = Generated::from(&project(&[("Sevens.java", lenient)]));

    assert_eq!(generated.classes["Sevens"]["findings"][0]["rule"], "InputStream.readRejectsANegativeLength");
    let source = generated.source("Sevens");
    assert!(source.contains("7, 7") && !source.contains("4711"), "{source}");
}
