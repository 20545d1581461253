use mockless_index::fixtures::Fixture;

use crate::forge::index;
use crate::{name, ty};

#[test]
fn assignability_follows_subtyping_and_boxing() {
    let index = index(&[], 11);
    for (from, to, expected) in [
        ("int", "int", true),
        ("int", "long", false),
        ("int", "Comparable<Integer>", true),
        ("int", "Long", false),
        ("Integer", "int", true),
        ("int[]", "Object[]", false),
        ("int[]", "Integer[]", false),
        ("int[][]", "Cloneable[]", true),
        ("String[]", "CharSequence[]", true),
        ("java.util.ArrayList<String>", "Iterable<String>", true),
        ("java.util.ArrayList<String>", "Iterable<Object>", false),
        ("java.util.ArrayList<String>", "Iterable<? extends CharSequence>", true),
        ("java.util.ArrayList<Object>", "java.util.List<? super String>", true),
        ("java.util.List<? super Number>", "java.util.List<? super Integer>", true),
        ("java.util.List<? extends Number>", "java.util.List<? super Integer>", false),
        ("java.util.List<? extends Integer>", "java.util.List<? extends Number>", true),
        ("java.util.List<?>", "java.util.List<String>", false),
        ("java.util.List<?>", "java.util.List<? extends Object>", true),
        ("java.util.ArrayList", "java.util.List<String>", false),
        ("java.util.ArrayList", "java.util.List<?>", true),
        ("java.util.ArrayList<String>", "java.util.List", true),
        ("java.util.concurrent.TimeUnit", "Comparable<? super java.util.concurrent.TimeUnit>", true),
        ("String", "? super String", true),
        ("String", "? extends String", false),
        ("T", "T", true),
        ("T", "String", false),
    ] {
        assert_eq!(index.is_assignable(&ty(from), &ty(to)), expected, "{from} to {to}");
    }
}

#[test]
fn supertypes_carry_type_arguments() {
    let fixture =
        Fixture::compile(&["package p; import java.util.*; abstract class Rows<T> implements Collection<List<T>> {}"]);
    let as_iterable = |text| fixture.index.as_super(&ty(text), &name("java/lang/Iterable"));

    assert_eq!(as_iterable("p.Rows<String>"), Some(ty("Iterable<java.util.List<String>>")));
    assert_eq!(as_iterable("p.Rows<?>"), Some(ty("Iterable<? extends java.util.List<?>>")));
    assert_eq!(as_iterable("p.Rows"), Some(ty("Iterable")));
    assert_eq!(as_iterable("String"), None);
}
