use mockless_index::fixtures::Fixture;
use mockless_index::{ClassIndex, Inherited};
use mockless_model::{Member, MethodInfo};

use crate::forge::index;
use crate::{name, strings, ty};

fn describe(method: &Inherited<MethodInfo>) -> String {
    let params = strings(method.info.params.iter().map(|param| &param.ty)).join(", ");
    let text = format!("{} {}.{}({params})", method.info.returns, method.declarer.local(), method.info.name);
    text.replace("java.lang.", "").replace("java.util.", "")
}

fn overloads(index: &ClassIndex, owner: &str, method: &str) -> Vec<String> {
    index.methods(&ty(owner)).iter().filter(|found| &*found.info.name == method).map(describe).collect()
}

#[test]
fn methods_are_seen_through_type_arguments() {
    let index = index(&[], 11);
    let check = |owner, method, expected: &[&str]| assert_eq!(overloads(&index, owner, method), expected);

    check("java.util.Stack<String>", "get", &["String Vector.get(int)"]);
    check("java.util.Stack", "get", &["Object Vector.get(int)"]);
    check("java.util.List<? extends Number>", "get", &["? extends Number List.get(int)"]);
    check("java.util.Map<?, String>", "entrySet", &["Set<? extends Map$Entry<?, String>> Map.entrySet()"]);
    check("java.util.Optional<U>", "map", &["Optional<U2> Optional.map(function.Function<? super U, ? extends U2>)"]);
    check("java.util.Optional<String>", "of", &["Optional<T> Optional.of(T)"]);
    check("java.util.Optional", "of", &["Optional<T> Optional.of(T)"]);
    check("String", "compareTo", &["int String.compareTo(String)"]);
    check("java.util.ArrayList<String>", "of", &[]);
    check("Runnable", "clone", &[]);
    check("int[]", "hashCode", &["int Object.hashCode()"]);
}

#[test]
fn overridden_and_hidden_members_are_left_out() {
    let fixture = Fixture::compile(&["package p; import java.util.*;
        class Base<T> { public T value; int size; private int own; public void put(T item) {} public void add(int n) {}
                        <T> T pick(T other) { return other; } private void secret() {} void all(List<T> items) {} }
        class Numbers<N extends Number> extends Base<N> { long size; public void put(N item) {} void all(List items) {} }
        public class Raw extends Numbers { public void add(String text) {} }
        interface Wide { Object get(); Object clone(); void done(); }
        interface Narrow { String get(); }
        interface Done extends Wide { default void done() {} }
        abstract class Both implements Wide, Narrow, Done { public abstract int hashCode(); public abstract Object clone(); }"]);
    let index = &fixture.index;

    assert_eq!(overloads(index, "p.Numbers<Long>", "put"), ["void Numbers.put(Long)"]);
    assert_eq!(overloads(index, "p.Numbers<Long>", "all"), ["void Numbers.all(List)"]);
    assert_eq!(overloads(index, "p.Numbers<Long>", "pick"), ["T Base.pick(T)"]);
    assert_eq!(overloads(index, "p.Numbers<Long>", "secret"), [""; 0]);
    assert_eq!(overloads(index, "p.Raw", "put"), ["void Numbers.put(Number)"]);
    assert_eq!(overloads(index, "p.Raw", "add"), ["void Raw.add(String)", "void Base.add(int)"]);
    let fields = index.fields(&ty("p.Numbers<Long>"));
    assert_eq!(strings(fields.iter().map(|field| &field.info.ty)), ["long", "java.lang.Long"]);
    let missing = index.abstract_methods(&ty("p.Both"));
    assert_eq!(
        strings(missing.iter().map(describe)),
        ["int Both.hashCode()", "Object Both.clone()", "String Narrow.get()"]
    );
}

#[test]
fn only_an_interface_with_one_abstract_method_takes_a_lambda() {
    let index = index(&[], 11);
    let method = |text| index.functional_method(&ty(text)).as_ref().map(describe);

    assert_eq!(method("java.util.Comparator<String>").unwrap(), "int Comparator.compare(String, String)");
    assert_eq!(method("java.util.function.UnaryOperator<Long>").unwrap(), "Long Function.apply(Long)");
    assert_eq!(method("java.io.Closeable").unwrap(), "void Closeable.close()");
    assert_eq!(["java.util.Iterator<String>", "java.io.OutputStream", "Override"].map(method), [None, None, None]);
}

#[test]
fn a_reference_links_to_the_nearest_declaration() {
    let index = index(&[], 11);
    let resolve = |owner, method: &str, descriptor: &str| {
        let reference = Member { owner: name(owner), name: method.into(), descriptor: descriptor.into() };
        index.resolve_method(&reference).as_ref().map(describe)
    };

    assert_eq!(resolve("java/util/Stack", "get", "(I)Ljava/lang/Object;").unwrap(), "E Vector.get(int)");
    assert_eq!(
        resolve("java/util/Stack", "stream", "()Ljava/util/stream/Stream;").unwrap(),
        "stream.Stream<E> Collection.stream()"
    );
    assert_eq!(resolve("java/util/Stack", "<init>", "(I)V"), None);
}
