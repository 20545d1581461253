//! Ambient state is set and restored, a file's name gets a temporary folder, and the team's own set-up is used.

// Only the fetching of jars is needed here.
#[allow(dead_code)]
#[path = "../../../emit/tests/emit/support/junit.rs"]
mod libraries;

use std::sync::LazyLock;
use std::sync::atomic::AtomicBool;

use libraries::Junit;

use crate::generated::{Generated, junit_jars};
use crate::support::{Project, ProjectBuilder};

const SPRING: [&str; 4] = [
    "org.springframework.security:spring-security-core:5.7.4",
    "org.springframework:spring-context:5.3.23",
    "org.springframework:spring-core:5.3.23",
    "org.springframework:spring-jcl:5.3.23",
];

const TENANT: &str = r#"public class Tenant { private static final ThreadLocal<String> NAME = new ThreadLocal<>();
    public static String get() { return NAME.get(); }
    public static void set(String name) { NAME.set(name); }
    public static void clear() { NAME.remove(); } }"#;
const BILLING: &str = r#"public class Billing {
    public String schema() { return Tenant.get() == null ? "public" : "t_" + Tenant.get(); } }"#;
const REPORTS: &str = r##"public class Reports {
    public void export(String title, String fileName) throws java.io.IOException {
        try (java.io.Writer out = new java.io.FileWriter(fileName)) { out.write("# " + title); } } }"##;
const PRINTER: &str =
    r#"public class Printer { public void greet(String name) { System.out.println("Hello " + name); } }"#;
const LICENCE: &str = "public final class Licence { private final int seats;
    private Licence(int seats) { this.seats = seats; } public int seats() { return seats; } }";
const TILLS: &str = "public class Tills { public int spare(Licence licence) { return licence.seats() - 1; } }";

/// Adds each class to the package `shop`.
fn with_classes(builder: ProjectBuilder, sources: &[&str]) -> ProjectBuilder {
    sources.iter().fold(builder, |builder, source| {
        let name = source.split_once("class ").or(source.split_once("interface ")).unwrap().1.split(' ').next();
        let imports = "import org.springframework.security.core.*; import org.springframework.security.core.context.*;";
        let imports = if source.contains("SecurityContextHolder") { imports } else { "" };
        builder.main(&format!("shop/{}.java", name.unwrap()), &format!("package shop; {imports} {source}"))
    })
}

fn generated(mut project: Project, classes: &[&str]) -> Generated {
    project.request.options.classes = classes.iter().map(|class| (*class).to_owned()).collect();
    project.request.options.executions_per_class = Some(600);
    Generated::from(&project)
}

#[track_caller]
fn check_has(generated: &Generated, class: &str, texts: &[&str]) {
    let source = generated.source(class);
    let line = source.split_whitespace().collect::<Vec<_>>().join(" ");
    texts.iter().for_each(|text| assert!(line.contains(text), "{text}\n{source}"));
}

static SHOP: LazyLock<Generated> = LazyLock::new(|| {
    let sources = [
        TENANT,
        BILLING,
        LICENCE,
        TILLS,
        "public class Member { private final int points;
            public Member(int points) { this.points = points; } public int points() { return points; } }",
        "public interface Members { Member current(); }",
        "public class SignedInMembers implements Members { public Member current() {
            Authentication user = SecurityContextHolder.getContext().getAuthentication();
            return user == null ? null : (Member) user.getPrincipal(); } }",
        r#"public class Rewards { private final Members members = new SignedInMembers();
            public String balance() { Member it = members.current(); return it == null ? "guest" : it.points() + " points"; } }"#,
        r#"public class Greeter { public String thanks() {
            java.util.Locale locale = org.springframework.context.i18n.LocaleContextHolder.getLocale();
            return locale.equals(java.util.Locale.GERMANY) ? "Danke" : "Thanks"; } }"#,
        "public class Vat { private static int rate = 20;
            public static int getRate() { return rate; } public static void setRate(int value) { rate = value; } }",
        "public class Sales { private static int count;
            public void cut(int points) { Vat.setRate(Vat.getRate() - points); }
            public int enter(String name) { Tenant.set(name); return ++count; }
            public static int count() { return count; } }",
        "public class Coupons { private static final java.util.Map<String, Integer> ALL = new java.util.HashMap<>();
            public static void register(String code, int percent) { ALL.put(code, Math.min(50, percent)); }
            public static void unregister(String code) { ALL.remove(code); }
            public static int percentOf(String code) { return ALL.getOrDefault(code, 0); } }",
    ];
    let project =
        with_classes(Project::builder().jars(junit_jars()).jars(SPRING.map(libraries::jar)), &sources).build();
    generated(project, &["Billing", "Coupons", "Greeter", "Rewards", "Sales", "Tills"])
});

#[test]
#[ignore = "slow"]
fn a_user_of_the_expected_type_is_signed_in_for_a_collaborator_and_signed_out_afterwards() {
    let tear_down = "@AfterEach void tearDown() { SecurityContextHolder.clearContext(); }";
    check_has(
        &SHOP,
        "Rewards",
        &["signIn(new Member(", " points\", rewards.balance());", "WhenNobodyIsSignedIn", tear_down],
    );
}

#[test]
#[ignore = "slow"]
fn holders_and_static_state_are_set_read_and_restored() {
    check_has(&SHOP, "Billing", &["Tenant.set(\"", "tearDown() { Tenant.clear(); }"]);
    check_has(&SHOP, "Greeter", &["LocaleContextHolder.setLocale(Locale.GERMANY);", "resetLocaleContext(); }"]);
    check_has(&SHOP, "Sales", &["originalRate = Vat.getRate();", ", Vat.getRate());", "Vat.setRate(originalRate); }"]);
    check_has(&SHOP, "Coupons", &["cleanUps.push(() -> Coupons.unregister(\"", "cleanUps.forEach(Runnable::run);"]);
}

#[test]
#[ignore = "slow"]
fn a_call_that_also_changes_state_with_no_way_back_gets_no_test() {
    assert!(!SHOP.source("Sales").contains(".enter("), "{}", SHOP.source("Sales"));
    assert!(SHOP.notes("Sales").any(|note| note.contains("Sales#enter changes static state")));
}

#[test]
#[ignore = "slow"]
fn a_class_that_lacks_an_object_is_shown_the_start_of_a_factory() {
    let class = &SHOP.classes["Tills"];
    let step =
        [&class["skipped"], &class["limited"]].map(|skip| skip["nextStep"].as_str().unwrap_or_default()).concat();

    assert!(step.contains("public class TestObjects {\n    public static Licence newLicence() {"), "{class:#}");
}

#[test]
#[ignore = "slow"]
fn files_output_and_holders_are_cleaned_up_under_each_framework() {
    let frameworks =
        [(Junit::Four, "new TemporaryFolder()"), (Junit::TestNg, "tempDir = Files.createTempDirectory(\"test\");")];
    for (junit, folder) in frameworks {
        let mut project =
            with_classes(Project::builder().release(8).jars(junit.jars()), &[REPORTS, PRINTER, TENANT, BILLING])
                .build();
        project.request.project.framework = junit.framework();

        let generated = generated(project, &["Reports", "Printer", "Billing"]);

        check_has(&generated, "Reports", &[folder, "file.toString());", "contentOf(file)"]);
        check_has(&generated, "Printer", &["= captureOutput();", "\"Hello ", "System.setOut(originalOut);"]);
        check_has(&generated, "Billing", &["Tenant.set(\"", "Tenant.clear();"]);
    }
}

fn with_own_set_up(base: &str) -> Project {
    let factory =
        "package support; public class Things { public static shop.Licence licence(int seats) throws Exception {
        java.lang.reflect.Constructor<shop.Licence> it = shop.Licence.class.getDeclaredConstructor(int.class);
        it.setAccessible(true); return it.newInstance(seats); } }";
    let base = format!(
        "package support; import org.junit.jupiter.api.*; import shop.*; public abstract class Base {{ {base} }}"
    );
    let builder = with_classes(Project::builder().jars(junit_jars()), &[TENANT, BILLING, LICENCE, TILLS]);
    let mut project = builder.test("support/Base.java", &base).test("support/Things.java", factory).build();
    project.request.options.base_class = Some("Base".to_owned());
    project.request.options.factory_classes = vec!["support.Things".to_owned()];
    project
}

#[test]
#[ignore = "slow"]
fn tests_extend_the_teams_class_and_use_its_factory() {
    let base = r#"static String first; protected Billing ready;
        @BeforeAll static void start() { first = "head_office"; }
        @BeforeEach void setUp() { ready = new Billing(); Tenant.set(first); }
        @AfterEach void tearDown() { Tenant.clear(); }"#;

    let generated = generated(with_own_set_up(base), &["Billing", "Tills"]);

    check_has(&generated, "Billing", &["extends Base", "assertEquals(\"t_head_office\", ready.schema());"]);
    check_has(&generated, "Tills", &["Things.licence("]);
}

#[test]
#[ignore = "slow"]
fn a_base_class_that_leaves_state_behind_is_named() {
    let generated = generated(with_own_set_up("@BeforeEach void setUp() { Tenant.set(\"acme\"); }"), &["Tills"]);

    let reason = generated.classes["Tills"]["skipped"]["reason"].as_str().unwrap();
    assert!(reason.contains("set-up of Base") && reason.contains("shop.Tenant.NAME"), "{reason}");
}

#[test]
fn a_wrong_name_in_an_option_is_refused_with_the_next_step() {
    let mut project = with_own_set_up("@Test void adds() {}");
    for (base, factory, message) in [
        (
            Some("support.Bose"),
            "Things",
            "names support.Bose, but this module's test classpath has no such class. Did you mean support.Base?",
        ),
        (Some("Base"), "Things", "whose test adds every generated class would run again"),
        (Some("Licence"), "Things", "name it in {option:factoryClasses} instead"),
        (None, "Base", "{option:factoryClasses} names Base, which has no method that a test could call"),
    ] {
        project.request.options.base_class = base.map(str::to_owned);
        project.request.options.factory_classes = vec![factory.to_owned()];

        let error = mockless_engine::run(&project.request, &drop, &AtomicBool::new(false)).unwrap_err().to_string();

        assert!(error.contains(message), "{error}");
    }
}
