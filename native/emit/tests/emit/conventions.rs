//! The same tests in the styles of different projects.

use mockless_emit::{Suite, render};
use mockless_model::{AssertionLibrary, ClassName, Conventions, Expected, Extent, ImportHabits, JavaImports, Naming};

use crate::args;
use crate::java::{OVERLOADS, overload_tests};
use crate::style::{BANK, account_tests, with_account};
use crate::support::{Junit, Project};

pub const ASSERTJ: [&str; 1] = ["org.assertj:assertj-core:3.27.7"];
pub const HAMCREST: [&str; 1] = ["org.hamcrest:hamcrest:2.2"];
pub const TRUTH: [&str; 4] = [
    "com.google.truth:truth:1.1.5",
    "com.google.guava:guava:32.0.1-android",
    "com.google.errorprone:error_prone_annotations:2.19.1",
    "org.checkerframework:checker-qual:3.35.0",
];

fn assertj_bank() -> Project {
    let mut project = Project::with_libraries(Junit::Jupiter, &ASSERTJ, 17, "bank.Account", &BANK);
    project.style.conventions = Conventions {
        assertions: AssertionLibrary::AssertJ,
        naming: Naming::Should,
        display_names: true,
        uses_var: true,
        indent: "  ".to_owned(),
        line_length: 100,
        chains_assertions: true,
        ..Conventions::default()
    };
    project
}

#[test]
fn assertj_with_display_names_var_and_chains() {
    let project = assertj_bank();
    insta::assert_snapshot!(project.check(&account_tests(&project)));
}

#[test]
fn hamcrest_on_junit_4_with_tabs_prefixes_and_wildcards_last() {
    let mut project = Project::with_libraries(Junit::Four, &HAMCREST, 8, "bank.Account", &BANK);
    let imports = ImportHabits {
        static_first: false,
        static_wildcards: true,
        qualifies_assertions: false,
        java_packages: JavaImports::Last,
    };
    let (assertions, naming, indent) = (AssertionLibrary::Hamcrest, Naming::TestPrefix, "\t".to_owned());
    project.style.conventions = Conventions { assertions, naming, indent, imports, ..Conventions::default() };
    insta::assert_snapshot!(project.check(&account_tests(&project)));
}

#[test]
fn grouped_and_qualified_assertions_in_public_tests() {
    let mut project = Project::new(Junit::Jupiter, 11, "bank.Account", &BANK);
    let conventions = &mut project.style.conventions;
    (conventions.groups_assertions, conventions.is_public, conventions.imports.qualifies_assertions) =
        (true, true, true);

    let source = project.check(&account_tests(&project));

    for part in [
        "public class AccountMocklessTest",
        "public void constructorStoresOwner()",
        "Assertions.assertAll(",
        "() -> Assertions.assertEquals(",
    ] {
        assert!(source.contains(part), "{part} in {source}");
    }
}

#[test]
#[ignore = "fetches and runs each assertion library"]
fn every_library_can_assert_the_start_or_a_part_of_a_text() {
    for (library, jars, [start, part]) in [
        (AssertionLibrary::Framework, &[][..], [".startsWith(", ".contains("]),
        (AssertionLibrary::AssertJ, &ASSERTJ[..], [".hasMessageStartingWith(", ".hasMessageContaining("]),
        (AssertionLibrary::Hamcrest, &HAMCREST[..], [", startsWith(", ", containsString("]),
        (AssertionLibrary::Truth, &TRUTH[..], [").startsWith(", ").contains("]),
    ] {
        let mut project = Project::with_libraries(Junit::Jupiter, jars, 11, "bank.Account", &BANK);
        project.style.conventions.assertions = library;
        let refusal = |amount: i64, extent: Extent, text: &str| {
            with_account(&project, |case, account| {
                let focus = case.call(account, "withdraw", args![amount]);
                let class = ClassName::new("java.lang.IllegalArgumentException");
                case.expect(Expected::Throws { class, message: Some(text.into()), extent });
                focus
            })
        };
        let owner = with_account(&project, |case, account| {
            let focus = case.call(account, "getOwner", args![]);
            case.expect(Expected::Contains("da".into()));
            focus
        });

        let source = project.check(&[refusal(-1, Extent::Start, "amount"), refusal(-2, Extent::Part, "not be"), owner]);

        assert!(source.contains(&format!("{start}\"amount\")")), "{source}");
        assert!(source.contains(&format!("{part}\"not be\")")), "{source}");
    }
}

#[test]
#[ignore = "fetches and runs each assertion library"]
fn every_library_can_assert_every_kind_of_value() {
    let libraries = [
        (AssertionLibrary::AssertJ, &ASSERTJ[..]),
        (AssertionLibrary::Hamcrest, &HAMCREST),
        (AssertionLibrary::Truth, &TRUTH),
    ];
    // Hamcrest has no words for floats or arrays that are nearly equal, nor Truth for such an array with a NaN.
    for ((library, jars), expected) in libraries.into_iter().zip([0, 2, 1]) {
        let mut project = Project::with_libraries(Junit::Four, jars, 11, "p.Pick", &[OVERLOADS]);
        project.style.conventions.assertions = library;

        let source = project.check(&overload_tests(&project));

        let junits = source.matches("assertEquals(").count() + source.matches("assertArrayEquals(").count();
        assert_eq!(junits, expected, "{source}");
    }
}

#[test]
fn a_models_test_takes_on_the_style_too() {
    let project = assertj_bank();
    let source = r#"package bank;
import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.Test;
class AccountMocklessTest {
    @Test
    void withdrawThrowsWhenClosed() {
        Account account = new Account("Ada", Money.of(10, Currency.EUR));
        account.close();
        assertEquals(new java.util.HashMap<String, String>().size(), account.notes().size());
        assertTrue(account.isClosed(), "a message stays with JUnit");
        assertThrows(IllegalStateException.class, () -> account.withdraw(1));
    }
}"#;
    let written = crate::support::source_test("withdrawThrowsWhenClosed", source);
    let suite = Suite { tests: vec![written], ..project.suite(&[]) };

    let mockless_emit::Rendered { source, record, .. } =
        render(&project.fixture.index, &project.style, &suite, None).unwrap();

    assert_eq!(project.run(&source), 1);
    assert_eq!(
        render(&project.fixture.index, &project.style, &suite, Some((&source, &record))).unwrap().source,
        source
    );
    insta::assert_snapshot!(source);
}
