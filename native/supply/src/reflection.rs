//! Finds reflection into private members in a block that was taken from the project's tests.

use std::collections::BTreeSet;

use crate::wiring;
use mockless_index::ClassIndex;
use mockless_java::reflection::{UNLOCKING_CALLS, UNLOCKING_CLASSES};
use mockless_java::tokens;
use mockless_model::{Block, ClassName, Member, Origin, Piece};

/// Whether a block reflects into private members: directly, through a library, or through a helper among the project's
/// tests. `may_inject` allows Spring's `ReflectionTestUtils`.
pub(super) fn opens_private_members(index: &ClassIndex, block: &Block, may_inject: bool) -> bool {
    let (mut words, mut classes) = (BTreeSet::new(), Vec::new());
    for piece in block.declarations.iter().chain([&block.body]).flat_map(|code| &code.0) {
        match piece {
            Piece::Text(text) => words.extend(tokens::words(text)),
            Piece::Type(ty) => classes.extend(ty.class_name()),
        }
    }
    let origin = |class: &ClassName| index.class(class).map(|info| info.origin);
    let is_unlocking = |class: &ClassName| {
        let is_allowed = may_inject && class.is(wiring::SPRING_TEST);
        // Allow such a class if it is the project's own, as when Commons Lang itself is under test.
        UNLOCKING_CLASSES.contains(&class.local()) && !is_allowed && origin(class) != Some(Origin::Project)
    };
    if UNLOCKING_CALLS.iter().any(|call| words.contains(call)) || classes.iter().any(|class| is_unlocking(class)) {
        return true;
    }

    let helpers = classes.into_iter().filter(|class| origin(class) == Some(Origin::Test));
    let methods = helpers.filter_map(|class| index.code(class)).flat_map(|code| code.methods.clone());
    let is_called = |method: &Member| method.name.starts_with('<') || words.contains(&*method.name);
    let mut pending: Vec<Member> = methods.map(|it| it.member).filter(is_called).collect();
    let mut seen = BTreeSet::new();
    while let Some(call) = pending.pop() {
        if is_unlocking(&call.owner)
            || (origin(&call.owner) == Some(Origin::Jdk) && UNLOCKING_CALLS.contains(&&*call.name))
        {
            return true;
        }
        let declarer = index.resolve_method(&call).map_or(call.owner.clone(), |method| method.declarer);
        if origin(&declarer) == Some(Origin::Test) && seen.insert(call.clone()) {
            let code = index.code(&declarer).unwrap_or_default();
            pending.extend(code.method(&call.name, &call.descriptor).into_iter().flat_map(|it| it.calls.clone()));
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use mockless_index::fixtures::Fixture;
    use mockless_model::{BlockKind, Code, Type};

    use super::*;

    #[test]
    fn the_jdk_a_library_and_a_helper_of_the_tests_all_count() {
        let helper = "package a; public class Objects {
            public static void poke(java.lang.reflect.Field field) { open(field); }
            private static void open(java.lang.reflect.Field field) { field.setAccessible(true); }
            public static Object plain() { return new Object(); } }";
        let fixture = Fixture::builder().main(&["package a; public class MethodUtils {}"]).test(&[helper]).build();
        let opens = |class: &str, call: &str| {
            let body = Code(vec![Piece::Type(Type::class(class)), Piece::Text(format!(".{call}(field);"))]);
            let (name, params, declarations) = Default::default();
            let block = Block {
                name,
                kind: BlockKind::Fake,
                params,
                returns: Type::object(),
                body,
                throws: false,
                declarations,
                clean_up: None,
            };
            opens_private_members(&fixture.index, &block, true)
        };

        assert!(opens("java/lang/reflect/Field", "trySetAccessible"));
        assert!(opens("org/apache/commons/lang3/reflect/FieldUtils", "writeField"));
        assert!(opens("org/springframework/util/ReflectionUtils", "setField"));
        assert!(opens("a/Objects", "poke"));
        assert!(!opens("a/Objects", "plain"));
        assert!(!opens("a/MethodUtils", "invoke"));
        assert!(!opens(wiring::SPRING_TEST, "setField"));
    }
}
