//! What `generate` does about contracts.

use crate::generated::Generated;
use crate::seeded::faulty;

#[test]
fn a_breach_is_reported_and_not_pinned_and_a_contract_that_holds_gets_a_test() {
    let project = faulty(&["Header", "Countdown"]);

    let generated = Generated::from(&project);

    assert_eq!(generated.classes["Countdown"]["findings"][0]["id"], "faults.Countdown#next()");
    assert!(project.request.work_dir.join("findings/faults/CountdownNextFindingTest.java").is_file());
    let (countdown, header) = (generated.source("Countdown"), generated.source("Header"));
    assert!(countdown.contains(".hasNext()") && !countdown.contains(".next())"), "{countdown}");
    assert!(header.contains("ByContract()") && header.contains("private static boolean equals"), "{header}");
}
