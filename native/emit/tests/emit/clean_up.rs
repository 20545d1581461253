//! Blocks with a clean-up, registrations that are taken back, and the team's base class.

use std::sync::Arc;

use mockless_emit::render_blocks;
use mockless_model::{Block, BlockKind, ClassName, CleanUp, Code, Member, Removal, TestCase, Type};

use crate::args;
use crate::support::{Junit, Project, equals};

const SOURCES: [&str; 3] = [
    "package p; public class Store { static int open;
        public static Store begin() { if (open++ > 0) throw new IllegalStateException(); return new Store(); }
        public void close() { open--; } }",
    "package p; import java.util.*; public class Shop { static String user; static final Set<String> CODES = new HashSet<>();
        public Shop(Store store) {}
        public static void signIn(String name) { if (user != null) throw new IllegalStateException(); user = name; }
        public static void signOut() { user = null; }
        public static boolean register(String code) { return CODES.add(code); }
        public static void unregister(String code) { CODES.remove(code); }
        public String greet() { return \"Hello \" + user; }
        public int size() { return 3; } }",
    "package p; public abstract class ShopTestBase { protected Shop shop = new Shop(null);
        protected void tearDown() {} protected String nameOf(int id) { return \"user\" + id; } }",
];

fn project(junit: Junit) -> Project {
    Project::new(junit, 8, "p.Shop", &SOURCES)
}

fn block(name: &str, returns: Type, body: &str, (method, field, undo): (&str, Option<&str>, &str)) -> Block {
    let (field, undo) = (field.map(str::to_owned), Code::template(undo));
    Block {
        name: name.to_owned(),
        kind: BlockKind::Ambient,
        params: Vec::new(),
        returns,
        body: Code::template(body),
        throws: false,
        declarations: Vec::new(),
        clean_up: Some(CleanUp { name: method.to_owned(), field, body: undo, throws: false }),
    }
}

fn store() -> Block {
    block(
        "newStore",
        Type::class("p/Store"),
        "return #p/Store#.begin();",
        ("closeStore", Some("store"), "store.close();"),
    )
}

fn sign_in() -> Block {
    block("signIn", Type::Void, "#p/Shop#.signIn(\"ada\");", ("signOut", None, "#p/Shop#.signOut();"))
}

fn shop_test(project: &Project, is_signed_in: bool) -> TestCase {
    let mut case = project.case();
    let store = case.block(&store(), args![]);
    let shop = case.construct("p.Shop", "(", args![store]);
    if !is_signed_in {
        case.call(shop, "size", args![]);
        return case.gives(equals(3));
    }
    case.block(&sign_in(), args![]);
    case.call(shop, "greet", args![]);
    case.gives(equals("Hello ada"))
}

fn on_one_line(source: &str) -> String {
    source.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_new_class_cleans_up_in_its_one_tear_down() {
    let project = project(Junit::Four);

    let source = on_one_line(&project.check(&[shop_test(&project, true), shop_test(&project, false)]));

    assert!(source.contains("void setUp() { store = Store.begin(); shop = new Shop(store); }"), "{source}");
    assert!(source.contains("void tearDown() { Shop.signOut(); store.close(); }"), "{source}");
    project.compile("Built", &render_blocks(&project.fixture.index, "p", "Built", &store()));
}

#[test]
fn an_existing_class_gets_only_the_clean_up_that_it_lacks() {
    let project = project(Junit::Four);
    let first = project.first_run(&[shop_test(&project, false)]);

    let second = project.rerun(&[shop_test(&project, true)], &first.source, &first).unwrap().source;

    assert_eq!(project.run(&second), 2, "{second}");
    assert_eq!(second.matches("Store.begin()").count(), 1, "{second}");
    assert!(on_one_line(&second).contains("@After public void signOut() { Shop.signOut(); }"), "{second}");
}

#[test]
fn a_subclass_of_the_teams_class_uses_its_members_and_takes_its_registrations_back() {
    let mut project = project(Junit::Four);
    project.style.base_class = Some(ClassName::new("p/ShopTestBase"));
    let member = |owner: &str, name: &str, descriptor: &str| Member {
        owner: ClassName::new(owner),
        name: name.into(),
        descriptor: descriptor.into(),
    };
    let kind = BlockKind::Inherited { member: member("p/ShopTestBase", "shop", "Lp/Shop;") };
    let mut case = project.case();
    let shop = case.block(&Block { kind, returns: Type::class("p/Shop"), clean_up: None, ..store() }, args![]);
    case.call_static("p.Shop", "register", args!["SALE"]);
    case.call(shop, "size", args![]);
    let mut test = case.gives(equals(3));
    let adds = member("p/Shop", "register", "(Ljava/lang/String;)Z");
    let removes = member("p/Shop", "unregister", "(Ljava/lang/String;)V");
    test.restoration.removals.push(Removal { adds, removes, argument: 0 });
    test.restoration.blocks.push(Arc::new(sign_in()));

    let source = on_one_line(&project.check(&[test]));

    for expected in [
        "class ShopMocklessTest extends ShopTestBase",
        "cleanUps.push(() -> Shop.unregister(\"SALE\")); Shop.register(\"SALE\"); assertEquals(3, shop.size());",
        "void tearDownFixture() { Shop.signOut(); cleanUps.forEach(Runnable::run); }",
    ] {
        assert!(source.contains(expected), "{source}");
    }
}
