//! No class file or jar, however broken, may panic, loop or overflow the stack.

use std::fs;

use mockless_index::fixtures::Fixture;
use mockless_index::{ClassIndex, MAX_TYPE_PARTS, Site, Use, parse_class};
use mockless_model::{Origin, Type};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use tempfile::tempdir;

use crate::forge::{Class, index, index_of, jar};
use crate::{name, ty};

fn check<S: Strategy>(cases: u32, strategy: S, property: impl Fn(S::Value)) {
    let config = Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&strategy, |value| {
        property(value);
        Ok(())
    });
    outcome.unwrap();
}

fn damaged(original: Vec<u8>) -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![any::<u8>(), Just(0), Just(0xFF)];
    (vec((any::<Index>(), byte), 1..5), proptest::option::weighted(0.1, any::<Index>())).prop_map(
        move |(edits, cut)| {
            let mut bytes = original.clone();
            for (position, byte) in edits {
                *position.get_mut(&mut bytes) = byte;
            }
            bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(original.len())));
            bytes
        },
    )
}

/// Asks every question about every forged class.
fn interrogate(index: &ClassIndex) {
    let names = index.names(Origin::Dependency);
    for class in &names {
        let Some(info) = index.class(class) else {
            assert!(index.problem(class).is_some());
            continue;
        };
        assert!(!index.supertypes(class).contains(class));
        assert!(index.source_name(class).starts_with("p."));
        assert!(
            index.rank("Inner", &Site { uses: &[Use::Construct(vec![None])], ..Site::default() }).len() <= names.len()
        );
        for ty in [info.generic_type(), Type::Class(class.clone(), vec![Type::Wildcard]), info.generic_type().erased()]
        {
            assert!(!index.nameable(&ty, "p").has_variables());
            assert!(index.methods(&ty).len() >= index.abstract_methods(&ty).len());
            assert!(index.fields(&ty).is_empty() && index.functional_method(&ty).is_none());
            for other in &names {
                let wanted = Type::Class(other.clone(), vec![Type::Super(Box::new(ty.clone()))]);
                assert!(!index.is_assignable(&ty, &wanted) || index.is_subclass(class, other));
            }
        }
    }
}

#[test]
fn a_damaged_class_file_is_read_or_refused() {
    let fixture = Fixture::compile(&[r#"class A<T extends Comparable<T>> { static final long L = 1; class B {}
        @Deprecated(since = "1") <E extends Error> Runnable m(T t, int i) throws E {
            switch (i) { case 1: case 2: case 3: i++; } switch (i) { case 1: case 900: i++; } return () -> m(t, ("a" + t).length()); } }"#]);
    let original = fs::read(fixture.class_dir.join("A.class")).unwrap();
    assert!(parse_class(&original, Origin::Project).is_ok());

    check(5000, damaged(original), |bytes| match parse_class(&bytes, Origin::Project) {
        Ok((info, code)) => assert!(code.methods.len() <= info.methods.len()),
        Err(reason) => assert!(reason.to_string().starts_with("it")),
    });
}

#[test]
fn a_broken_signature_gives_way_to_the_descriptor() {
    let token =
        select(&["<", ">", "(", ")", "T:", ":", "TT;", "Lp/A", ";", ".B", "[", "*", "+", "-", "^", "V", "I", "é"][..]);

    check(5000, vec(token, 0..14).prop_map(|tokens| tokens.concat()), |signature| {
        let class =
            Class { signature: Some(signature.clone()), ..Class::new("p/A") }.with_method("m", "(Lp/A;)V", &signature);
        let (info, _) = parse_class(&class.bytes(), Origin::Project).unwrap();
        assert_eq!((info.superclass, info.methods[0].params.len()), (Some(Type::object()), 1));
    });
}

#[test]
fn deep_nesting_costs_only_the_generics() {
    let nested = |depth: usize| format!("(){}Lp/A;{}", "Lp/A<+".repeat(depth), ">;".repeat(depth));
    let read = |class: Class| parse_class(&class.bytes(), Origin::Project).map(|(info, _)| info);
    let returns =
        |depth| read(Class::new("p/A").with_method("m", "()Lp/A;", &nested(depth))).unwrap().methods[0].returns.clone();

    assert_eq!(returns(MAX_TYPE_PARTS - 1).arguments().len(), 1);
    assert_eq!(returns(8000), ty("p.A"));
    assert!(read(Class::new("p/A").with_method("m", &format!("(){}I", "[".repeat(60_000)), "")).is_err());
    let deep = read(Class { annotation_depth: 500_000, ..Class::new("p/A") }).unwrap();
    assert_eq!(deep.annotations[0].name, name("p/Deep"));
}

#[test]
fn cyclic_and_expansive_hierarchies_are_answered() {
    const GROUP: usize = 4;
    let argument = select(&["TT;", "*", "-TT;", "Lp/G0<TT;>;", "Lp/G1<-Lp/G2<-TT;>;>;", "[TT;", "Lp/G3<TT;TT;>;"][..]);
    let class = (0..GROUP, 0..GROUP, proptest::option::weighted(0.3, 0..GROUP), argument.clone(), argument);
    let folder = tempdir().unwrap();

    // Many small worlds share one index, since building it costs more than asking it.
    check(3, vec(class, GROUP * 15), |rows| {
        let forge = |(at, (superclass, interface, outer, first, second)): (
            usize,
            &(usize, usize, Option<usize>, &str, &str),
        )| {
            let world = format!("p/W{}G", at / GROUP);
            let signature =
                format!("<T:TT;>Lp/G{superclass}<{first}>;Lp/G{interface}<{second}>;").replace("p/G", &world);
            let class = Class {
                superclass: format!("{world}{superclass}"),
                interfaces: vec![format!("{world}{interface}")],
                outer: outer.map(|outer| format!("{world}{outer}")),
                signature: Some(signature),
                ..Class::new(&format!("{world}{}", at % GROUP))
            };
            class.with_method("m", "(Lp/A;)Lp/A;", "<U:TV;V:TU;>(TU;)TT;")
        };
        let index = index_of(folder.path(), &rows.iter().enumerate().map(forge).collect::<Vec<_>>());
        interrogate(&index);
        assert!(!index.subtypes(&name("p/W0G0")).contains(&name("p/W0G0")));
    });
}

#[test]
fn a_type_that_doubles_at_each_supertype_is_erased() {
    let link = |at: usize| Class {
        superclass: format!("p/C{}", at + 1),
        signature: Some(format!("<T:Ljava/lang/Object;>Lp/C{}<Ljava/util/Map<TT;TT;>;>;", at + 1)),
        ..Class::new(&format!("p/C{at}"))
    };
    let folder = tempdir().unwrap();
    let index = index_of(folder.path(), &(0..5000).map(link).collect::<Vec<_>>());

    assert_eq!(index.as_super(&ty("p.C4900<String>"), &name("p/C4999")), Some(ty("p.C4999")));
    assert_eq!(index.subtypes(&name("p/C4999")).len(), 4999);
}

#[test]
fn a_damaged_jar_costs_only_itself() {
    let folder = tempdir().unwrap();
    let sound = jar(folder.path().join("sound.jar"), &[("p/Sound.class", Class::new("p/Sound").bytes())]);
    let original = |at: usize| {
        let class = format!("p/C{at}");
        fs::read(jar(folder.path().join("next.jar"), &[(&format!("{class}.class"), Class::new(&class).bytes())]))
            .unwrap()
    };

    check(5, (0..100).map(|at| damaged(original(at))).collect::<Vec<_>>(), |jars| {
        let mut paths: Vec<_> = (0..jars.len()).map(|at| folder.path().join(format!("{at}.jar"))).collect();
        paths.iter().zip(jars).for_each(|(path, bytes)| fs::write(path, bytes).unwrap());
        paths.push(sound.clone());
        let index = index(&paths, 99);
        for class in index.names(Origin::Dependency) {
            assert!(index.class(&class).is_some() || index.problem(&class).is_some());
        }
        assert!(index.class(&name("p/Sound")).is_some());
    });
}
