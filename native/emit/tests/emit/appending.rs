//! Adding to a hand-written test class.

use mockless_emit::render;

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
    let append = |tests, to: &str| {
        render(&project.fixture.index, &project.style, &project.suite(tests), Some(to)).unwrap().source
    };

    let first = append(&tests[..3], HAND_WRITTEN);
    let second = append(&tests, &first);

    for (old, new) in [(HAND_WRITTEN, &first), (&first, &second)] {
        let mut lines = new.split_inclusive('\n');
        assert!(old.split_inclusive('\n').all(|old| lines.any(|new| new == old)), "{new}");
    }
    assert_eq!(project.run(&second), 1 + tests.len());
    assert_eq!(append(&tests, &second), second);
    insta::assert_snapshot!(second);
}
