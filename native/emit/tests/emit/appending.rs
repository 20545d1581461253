//! Adding to a hand-written test class.

use crate::style::{account_tests, bank};
use crate::support::Junit;

const HAND_WRITTEN: &str = r#"// Ours.
package bank;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

import static org.junit.jupiter.api.Assertions.assertFalse;

class AccountMocklessTest {
    private Account ada;

    @BeforeEach
    void open() {
        ada = new Account("Ada",   Money.of(10L, Currency.EUR));
    }

    @Test
    void startsOpen() { assertFalse(isClosed()); }

    private boolean isClosed() {
        return ada.isClosed();
    }
}"#;

#[test]
fn only_lines_are_added_the_fixture_is_used_and_a_second_run_adds_nothing() {
    let mut project = bank(Junit::Jupiter, 11);
    project.style.appends = true;
    let tests = account_tests(&project);

    let first = project.add_to(&tests[..3], HAND_WRITTEN);
    let second = project.rerun(&tests, &first.source, &first).unwrap();

    for (old, new) in [(HAND_WRITTEN, &first.source), (&first.source, &second.source)] {
        let mut lines = new.split_inclusive('\n');
        assert!(old.split_inclusive('\n').all(|old| lines.any(|new| new == old)), "{new}");
    }
    assert_eq!(project.run(&second.source), 1 + tests.len());
    assert_eq!(project.rerun(&tests, &second.source, &second).unwrap().source, second.source);
    insta::assert_snapshot!(second.source);
}
