use mockless_index::fixtures::Fixture;

use super::*;

static FIXTURE: LazyLock<Fixture> = LazyLock::new(|| Fixture::builder().release(11).build());

#[test]
fn every_line_of_the_table_is_a_row() {
    for line in include_str!("../jdk.txt").lines().filter(|line| !line.starts_with('#')) {
        let row = row(line).unwrap_or_else(|| panic!("not a row: {line}"));
        assert!(row.weight > 0.0, "{line}");
        assert_eq!(row.params.is_some(), line.contains('('), "{line}");
        assert_eq!(line.split(' ').nth(3), (!row.examples.is_empty()).then_some("|"), "{line}");
    }
}

#[test]
fn every_row_names_one_public_member_that_gives_an_object() {
    let resolves = |row: &Row| {
        let Some(class) = FIXTURE.index.class(&row.class) else { return false };
        let methods = class.methods.iter().filter(|method| row.is(method)).map(|method| method.flags);
        let fields = class.fields.iter().filter(|field| &*field.name == row.name).map(|field| field.flags);
        matches!(methods.chain(fields).collect::<Vec<_>>()[..], [flags] if flags.is_public())
            && row.result(&FIXTURE.index).is_some_and(|result| result.is_reference())
    };

    let unresolved = ROWS.iter().filter(|row| !resolves(row)).map(|row| (&row.class, row.name, row.params));

    assert_eq!(unresolved.collect::<Vec<_>>(), []);
}

#[test]
fn every_printable_class_exists() {
    for name in PRINTABLE {
        assert!(FIXTURE.index.class(&ClassName::new(name)).is_some(), "{name}");
    }
}

#[test]
fn a_row_supplies_its_supertypes_and_none_supplies_a_thread_or_a_socket() {
    let is_supplied = |name| supplies(&FIXTURE.index, &ClassName::new(name));

    assert!(is_supplied("java/io/Reader") && is_supplied("java/util/Map") && is_supplied("java/nio/file/Path"));
    assert!(!is_supplied("java/lang/Thread") && !is_supplied("java/net/Socket"));
}
