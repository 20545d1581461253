//! Users' files hold hashes that version 0.1.0 wrote. Should one of these change, a generated test would count as edited.

use mockless_java::{FileKind, Record, TestFile};

const SOURCE: &str = include_str!("Released.java");
const RECORDED: &str = "6d2b99dff138 16367f944a80 e3b0cc68ce76 b82a5d3b73b9 cbcb6d3c0a7b cbcb612fe55a 86e7c1231b53 \
    3af997e8f628 d62a7f5f8167 a0af5b8117b6";

fn hashes(source: &str) -> String {
    let members = TestFile::parse(source, "Released").unwrap().members;
    members.iter().flat_map(|member| &member.hashes).map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

#[test]
fn members_hash_as_they_did_in_the_release_whatever_a_formatter_does() {
    assert_eq!(hashes(SOURCE), RECORDED);
    assert_eq!(hashes(&SOURCE.replace('\n', "\r\n").replace("    ", "\t")), RECORDED);
    assert_eq!(hashes(&SOURCE.replace("one, \" + \"two", "one, two")), RECORDED);
}

#[test]
fn a_syntax_error_changes_only_the_hash_of_its_member() {
    let broken = hashes(&SOURCE.replace("return Arrays.asList(items);", "return = ? \"}\" int;"));

    let changed: Vec<&str> = RECORDED.split(' ').filter(|hash| !broken.contains(hash)).collect();
    assert_eq!((changed, broken.len()), (vec!["d62a7f5f8167"], RECORDED.len()));
}

#[test]
fn a_fake_has_the_seal_that_it_had_in_the_release() {
    let fake = format!("/* mocklesstester fake f33defad313b. Edit it freely. */ {SOURCE}");

    assert_eq!(Record::read(None, &fake).unwrap().kind, FileKind::Fake);
}
