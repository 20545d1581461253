//! Finds what a person has added around the members of a generated file. The file's record has hashes of members
//! only, so the rest is compared with what the generator writes there.

use std::ops::Range;

use crate::syntax::{Kind, Node, Role};
use crate::tokens::{self, Token, TokenKind};
use crate::{TestFile, fake};

/// The warnings that we name in `@SuppressWarnings` on a class.
const WARNINGS: [&str; 6] = ["auxiliaryclass", "deprecation", "rawtypes", "removal", "serial", "unchecked"];
/// The annotations by which Jupiter, JUnit 4 and TestNG tag a class.
const TAG_ANNOTATIONS: [&str; 3] = ["Tag", "Category", "Test"];

/// What a person has put outside the class's members: comments, annotations, supertypes and other classes.
/// `tag` is the tag that generated classes get. The [`header`] does not count, since it may be the project's licence.
pub fn of(file: &TestFile, tag: Option<&str>) -> Vec<Range<usize>> {
    let (source, class) = (file.text(), file.class());
    let mut added = file.others.clone();
    if !is_plain_head(class, fake::interface(source), tag) {
        added.push(class.range().start..file.body().start - 1);
    }

    let mut accounted: Vec<Range<usize>> = file.members.iter().map(|member| member.extent.clone()).collect();
    accounted.extend(added.iter().cloned().chain([header(source)]));
    accounted.extend(file.marker.iter().filter(|marker| marker.is_stock(source)).map(|marker| marker.range.clone()));
    for comment in tokens::all(source).into_iter().filter(|token| token.kind == TokenKind::Comment) {
        if !accounted.iter().any(|range| range.contains(&comment.start)) && !fake::is_stock_javadoc(comment.text) {
            added.push(comment.range());
        }
    }
    added.sort_by_key(|range| range.start);
    added
}

/// The comments that a file starts with, such as a licence, up to our [`crate::marker`] comment.
pub fn header(source: &str) -> Range<usize> {
    let is_header = |token: &Token| token.kind == TokenKind::Comment && !token.text.contains("mocklesstester");
    0..tokens::all(source).into_iter().take_while(is_header).last().map_or(0, |last| last.range().end)
}

/// Whether the class is declared as a generated one is. For a fake, `interface` is the simple name of its interface.
fn is_plain_head(class: Node, interface: Option<&str>, tag: Option<&str>) -> bool {
    let supertypes: Vec<&str> = class.supertypes().map(Node::simple_name).collect();
    let is_abstract = class.has_modifier("abstract");
    let has_our_shape = match (&supertypes[..], interface) {
        ([], None) => !is_abstract,
        ([only], Some(interface)) => *only == interface && (is_abstract || class.has_modifier("final")),
        ([base, last], Some(interface)) => {
            base.starts_with("InMemory") && *last == interface && class.has_modifier("final")
        }
        _ => false,
    };
    has_our_shape && class.keyword() == "class" && class.annotations().all(|(name, it)| is_ours(name, it, tag))
}

fn is_ours(name: &str, annotation: Node, tag: Option<&str>) -> bool {
    let mut values = Vec::new();
    for argument in annotation.arguments() {
        let is_groups = argument.child(Role::Key).is_some_and(|key| key.text() == "groups");
        let value = if is_groups { argument.child(Role::Value).unwrap_or(argument) } else { argument };
        values.extend(if value.text().starts_with('{') { value.children().collect() } else { vec![value] });
    }
    if name == "SuppressWarnings" {
        return values.iter().all(|value| WARNINGS.contains(&value.text().trim_matches('"')));
    }
    if !TAG_ANNOTATIONS.contains(&name) {
        return false;
    }
    let (Some(tag), [value]) = (tag, &values[..]) else { return false };
    match value.kind() {
        Kind::ClassLiteral => value.first().map(Node::simple_name) == tag.rsplit(['.', '$']).next(),
        _ => value.text().trim_matches('"') == tag,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::marker::COMMENT;

    fn check(source: &str, expected: &[&str]) {
        let source = source.replace("MARKER", &format!("{COMMENT}\n"));
        let added = of(&TestFile::parse(&source, "T").unwrap(), Some("a.Slow"));
        assert_eq!(added.into_iter().map(|range| source[range].trim()).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn what_we_write_around_the_members_is_no_addition() {
        check("// (c) Acme\npackage a; import b.C; MARKER @Tag(\"a.Slow\") public class T { /** Its. */ int n; }", &[]);
        check("MARKER @org.junit.Category(a.Slow.class) @SuppressWarnings({\"removal\", \"serial\"}) class T {}", &[]);
        check(
            "// mocklesstester format 1. Edit or delete any test:\n// later runs leave it that way.\nclass T {}",
            &[],
        );
    }

    #[test]
    fn comments_annotations_supertypes_and_classes_are() {
        check(
            "MARKER /** Why. */ class T { int n;\n// void odd() {}\n} class U {}",
            &["/** Why. */", "// void odd() {}", "class U {}"],
        );
        check("package a; import b.C; // Needed.\nMARKER class T {}", &["// Needed."]);
        check("MARKER @Tag(\"mine\") class T {}", &["@Tag(\"mine\") class T"]);
        check("MARKER class T extends Base {}", &["class T extends Base"]);
        check("/* mocklesstester format 1. Ask Ada. */ class T {}", &["/* mocklesstester format 1. Ask Ada. */"]);
    }

    #[test]
    fn a_fake_has_one_interface_and_its_stock_comments() {
        let comments = format!("{}\n{}", COMMENT, fake::javadoc("a.Bank", fake::ANSWERS));

        check(
            &format!("{comments} public final class T<K> extends InMemoryBase<K, Long> implements a.Bank<K> {{}}"),
            &[],
        );
        check(
            &format!("{comments} final class T implements Bank, Vault {{}}"),
            &["final class T implements Bank, Vault"],
        );
        check(
            &format!("{comments} @Primary final class T implements Bank {{}}"),
            &["@Primary final class T implements Bank"],
        );
        let noted = fake::javadoc("Bank", fake::ANSWERS).replace("*/", "See ticket 12. */");
        check(&format!("{COMMENT}\n{noted} final class T implements Bank {{}}"), &[&noted]);
    }
}
