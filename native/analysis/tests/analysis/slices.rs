use mockless_analysis::{Knowledge, Sources};
use mockless_index::fixtures::Fixture;
use mockless_model::{Block, BlockKind, Code, Literal, Piece, Type};

use crate::project::{class, compile, knowledge, sources};

const SHOP: [&str; 3] = [
    "public class Vault { public static Vault open(String secret) { return new Vault(); } public void allow(String user) {} }",
    "public interface Clock { long now(); }",
    "public class Shop { public Shop(Vault vault) {} public Shop(Clock clock) {} public Shop(InputStream in) {}
         public void stock(String item, int count) {} public int size() { return 0; } public void close() {} }",
];

/// The blocks for `target` as methods with their declarations. All of them must compile in its package.
fn usages(main: &[&str], test: &[&str], target: &str) -> Vec<String> {
    let fixture = compile(main, test);
    let blocks = knowledge(&fixture).usages(&class(target));
    let render = |qualified: bool| {
        let ty = |ty: &Type| match ty.class_name() {
            Some(class) if !qualified => class.local().replace('$', "."),
            _ => ty.to_string().replace('$', "."),
        };
        blocks.iter().map(|block| method(block, &ty)).collect::<Vec<_>>()
    };
    let holders = render(true)
        .iter()
        .enumerate()
        .map(|(n, code)| format!("package p; class B{n} {{ static {code} }}"))
        .collect::<Vec<_>>();
    Fixture::builder()
        .dependency(&fixture.class_dir)
        .release(17)
        .main(&Vec::from_iter(holders.iter().map(String::as_str)))
        .build();
    render(false)
}

fn method(block: &Block, ty: &dyn Fn(&Type) -> String) -> String {
    let code = |code: &Code| -> String {
        let piece = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Type(named) => ty(named),
        };
        code.0.iter().map(piece).collect()
    };
    let params: Vec<_> = block.params.iter().map(|param| format!("{} {}", ty(&param.ty), param.name)).collect();
    let throws = if block.throws { " throws Exception" } else { "" };
    let declarations: String =
        block.declarations.iter().map(|declaration| format!("\n{}", code(declaration))).collect();
    format!(
        "{} {}({}){throws} {{\n{}\n}}{declarations}",
        ty(&block.returns),
        block.name,
        params.join(", "),
        code(&block.body)
    )
}

/// Compares without regard to layout.
fn check_offers(main: &[&str], test: &[&str], target: &str, expected: &str) {
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let offered = usages(main, test, target);
    assert!(offered.iter().any(|block| words(block) == words(expected)), "offered:\n{}", offered.join("\n\n"));
}

#[test]
fn an_array_of_bytes_becomes_a_parameter() {
    let named = "class ShopTest { static final byte[] STOCK = {1, 'a', (byte) 200};
        @Test void reads() { new Shop(new ByteArrayInputStream(STOCK)).size(); } }";
    let inline = "class ShopTest { @Test void reads() { new Shop(new ByteArrayInputStream(new byte[] {1, 'a', -56})).size(); } }";
    for test in [named, inline] {
        let blocks = knowledge(&compile(&SHOP, &[test])).usages(&class("Shop"));

        let originals: Vec<_> = blocks[0].params.iter().map(|param| param.original.clone()).collect();
        assert_eq!(originals, [Some(Literal::Bytes([1, 97, 200].into()))], "{test}");
    }
}

#[test]
fn fixture_is_copied_with_its_inherited_set_up_and_constants() {
    let base = r#"package q; import p.*; public abstract class BaseTest {
        private static final String SECRET = "k9-unguessable";
        protected Vault vault;
        @org.junit.BeforeEach void open() { vault = Vault.open(SECRET); admit("ada"); }
        private void admit(String who) { vault.allow(who); }
    }"#;
    let test = r#"class ShopTest extends q.BaseTest {
        Shop shop; List<String> unrelated = new ArrayList<>();
        @BeforeEach void create() { shop = new Shop(vault); unrelated.add("x"); }
        @Test void sells() { shop.stock("tea", 3); assertEquals(3, shop.size()); shop.close(); }
    }"#;
    let expected = "Shop newShop(String secret, String who, String item, int count) {
        Vault vault = Vault.open(secret);
        vault.allow(who);
        Shop shop = new Shop(vault);
        shop.stock(item, count);
        return shop;
    }";
    check_offers(&SHOP, &[base, test], "Shop", expected);
}

#[test]
fn literal_becomes_a_parameter_that_remembers_it() {
    let test = "class ShopTest { @Test void t() {\n new Shop(Vault.open(\"a\\tb\" + \"\\u00e9\")).size(); } }";
    let block = knowledge(&compile(&SHOP, &[test])).usages(&class("Shop")).remove(0);
    assert_eq!(block.params[0].original, Some(Literal::string("a\tbé")));
    assert_eq!(block.kind, BlockKind::Usage { place: "src/test/java/p/ShopTest.java:2".to_owned() });
}

#[test]
fn private_helpers_and_nested_classes_become_declarations() {
    let test = "class ShopTest {
        private static final long[] START = {5}; long offset = 2;
        private static class Fixed implements Clock {
          private final long at; // when
          Fixed(long at) { this.at = at; }
          @Override public long now() { if (at > 0) { return at + START[0]; } return 0; }
        }
        private Clock clock(int hour) { assertEquals(1, 1); return new Fixed(hour + offset); }
        @Test void t() { Shop shop = new Shop(clock(9)); shop.size(); }
    }";
    let expected = "Shop newShop(int hour) {
long offset = 2;
return new Shop(clock(offset, hour));
}
private static final long[] START = {5};
private static class Fixed implements Clock {
    private final long at;

    Fixed(long at) {
        this.at = at;
    }

    @Override public long now() {
        if (at > 0) {
            return at + START[0];
        }
        return 0;
    }
}
private static Clock clock(long offset, int hour) {
    return new Fixed(hour + offset);
}";
    assert_eq!(usages(&SHOP, &[test], "Shop")[0], expected);
}

#[test]
fn writes_through_a_wrapper_are_part_of_the_slice() {
    let test = "class ShopTest { @Test void t() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) { out.writeInt(Integer.SIZE); assertEquals(4, out.size()); }
        new Shop(new ByteArrayInputStream(bytes.toByteArray()));
    } }";
    let expected = "Shop newShop() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) { out.writeInt(Integer.SIZE); }
        return new Shop(new ByteArrayInputStream(bytes.toByteArray()));
    }";
    check_offers(&SHOP, &[test], "Shop", expected);
}

#[test]
fn open_input_is_a_parameter_and_a_caller_fills_it() {
    let app = r#"class App { void run() { start("s3"); } private void start(String key) { new Shop(Vault.open(key)).size(); }
                             void other(Vault given) { Shop shop = new Shop(given); shop.stock(name(), 1); shop.size(); }
                             private String name() { return null; } }"#;
    let main = [&SHOP[..], &[app]].concat();
    let block = knowledge(&compile(&main, &[])).usages(&class("Shop")).remove(0);
    assert_eq!(block.params[0].original, Some(Literal::string("s3")));
    let expected = "Shop newShop(Vault given, String item, int count) { Shop shop = new Shop(given); shop.stock(item, count); return shop; }";
    check_offers(&main, &[], "Shop", expected);
}

#[test]
fn object_hidden_behind_a_supertype_is_cast() {
    let main = [
        "public abstract class Parser {}",
        "public class XmlParser extends Parser { XmlParser(Object context) {} }",
        "package base; public abstract class Factory {
             public p.Parser parse(String text) throws java.io.IOException { return make(text); }
             protected abstract p.Parser make(Object context); }",
        "public class XmlFactory extends base.Factory { protected XmlParser make(Object context) { return new XmlParser(context); } }",
    ];
    let expected =
        "XmlParser newXmlParser(String text) throws Exception { return (XmlParser) new XmlFactory().parse(text); }";
    check_offers(&main, &[], "XmlParser", expected);

    let test = r#"class FactoryTest { @Test void t() throws Exception { Parser parser = new XmlFactory().parse("<a/>"); parser.toString(); } }"#;
    let block = knowledge(&compile(&main, &[test])).usages(&class("XmlParser")).remove(0);
    assert_eq!(
        (block.returns, &block.params[0].original),
        (Type::class("p/XmlParser"), &Some(Literal::string("<a/>")))
    );
}

#[test]
fn mocks_expected_failures_and_our_own_tests_give_no_slice() {
    let mocked = r#"class ShopTest { @org.mockito.Mock Clock clock;
        @Test void field() { Shop shop = new Shop(clock); shop.stock("a", 1); shop.size(); }
        @Test void call() { Shop shop = new Shop(org.mockito.Mockito.mock(Vault.class)); shop.stock("a", 1); shop.size(); }
        @Test void fails() { assertThrows(Error.class, () -> new Shop(Vault.open("wrong"))); } }"#;
    assert_eq!(usages(&SHOP, &[mocked, &generated_file("")], "Shop"), Vec::<String>::new());
}

#[test]
fn a_test_that_a_person_adds_to_a_generated_file_gives_a_slice() {
    let file = generated_file(r#"@Test void mine() { new Shop(Vault.open("mine")).size(); }"#);

    let slices = usages(&SHOP, &[&file], "Shop").concat();

    assert!(slices.contains("new Shop(Vault.open(secret))"), "{slices}");
}

fn generated_file(added: &str) -> String {
    let ours = r#"@Test void t() { new Shop(Vault.open("ours")).size(); }"#;
    let hashes = mockless_java::members(ours)[0].hash;
    format!("/* mocklesstester format 1. {hashes} */ class ShopMocklessTest {{ {ours} {added} }}")
}

#[test]
fn passing_tests_rank_first_and_equal_structures_count_once() {
    let app = r#"class App { Shop make() { return new Shop(new ByteArrayInputStream("production".getBytes())); } }"#;
    let test = r#"class ShopTest {
        @Test void broken() { Shop shop = new Shop(new StringBufferInputStream("failing") {}); }
        @Test void one() { Vault a = Vault.open("passing"); a.allow("u"); Shop shop = new Shop(a); }
        @Test void two() { Vault b = Vault.open("repeat"); b.allow("v"); Shop other = new Shop(b); } }"#;
    let fixture = compile(&[&SHOP[..], &[app]].concat(), &[test]);
    let failing = Sources { failing_tests: vec!["p.ShopTest#broken".to_owned()], ..sources(&fixture) };
    let blocks = Knowledge::new(fixture.index.clone(), failing).usages(&class("Shop"));
    let shops = blocks.iter().filter(|block| block.returns.is_class("p/Shop"));
    let firsts: Vec<_> = shops.map(|block| block.params[0].original.clone().unwrap()).collect();
    assert_eq!(firsts, ["passing", "production", "failing"].map(Literal::string));
    let (_, values) = knowledge(&fixture)
        .usages_with_values(&class("Shop"))
        .into_iter()
        .find(|(block, _)| *block == blocks[0])
        .unwrap();
    assert_eq!(values[0], ["passing", "repeat"].map(Literal::string));
}
