use std::sync::Arc;

use mockless_analysis::{Failure, Fork, Key, Protocol};

use crate::project::{class, compile, knowledge};

const DOOR: &str = "class W {
    private String name; private boolean closed; private int written;
    void name(String n) { name = n; }
    void write() { if (closed || name == null) throw new IllegalStateException(); written++; }
    void flush() { written = 0; }
    void close() { closed = true; }
    int written() { return written; }
}";

fn protocol(main: &[&str], test: &[&str]) -> Protocol {
    knowledge(&compile(main, test)).protocol(&class("W"))
}

fn forks(source: &str) -> Vec<Fork> {
    knowledge(&compile(&[source], &[])).forks(&class("W"))
}

fn names(list: &[&str]) -> Vec<Arc<str>> {
    list.iter().map(|&name| name.into()).collect()
}

/// The position of the first forbidden call, and the likeliest calls to insert before it.
fn violation(protocol: &Protocol, calls: &[&str]) -> Option<(usize, Vec<Arc<str>>)> {
    let found = protocol.check(calls)?;
    Some((found.position, found.repairs.first().map(|repair| repair.calls.clone()).unwrap_or_default()))
}

fn check_requires(members: &str, expected: &[&str]) {
    let protocol = protocol(&[&format!("class W {{ {members} }}")], &[]);
    assert_eq!(protocol.required_before("open"), names(expected));
    assert_eq!(protocol.is_blocked(None, "open"), !expected.is_empty());
}

#[test]
fn guard_on_a_null_field_requires_its_setter_first() {
    check_requires(
        "String n; void name(String s) { n = s; } void open() { if (n == null) throw new Error(); }",
        &["name"],
    );
}

#[test]
fn guard_in_a_helper_counts_when_the_way_to_it_is_open() {
    let base = "class Base { Object printer; void printer(Object p) { printer = p; } }";
    let writer = "class W extends Base { String next;
        void name(String n) { next = n; }
        void open() { if (printer != null) { printer.hashCode(); } else { start(); } }
        private void start() { if (next == null) { missing(); } }
        private void missing() { throw new IllegalStateException(); } }";
    let protocol = protocol(&[base, writer], &[]);
    assert_eq!(protocol.required_before("open"), names(&["name"]));
    assert_eq!(violation(&protocol, &["open"]), Some((0, names(&["name"]))));
    assert_eq!(protocol.check(&["printer", "open"]), None);
}

#[test]
fn precondition_helpers_are_guards() {
    check_requires("String n; void name(String s) { n = s; } void open() { Objects.requireNonNull(n); }", &["name"]);
    let own = "boolean on; void start() { on = true; } boolean isOn() { return on; } void open() { need(isOn()); }
               static void need(boolean ok) { if (!ok) throw new Error(); }";
    check_requires(own, &["start"]);
    let guava =
        "int n; void add() { n++; } void open() { checkState(n > 0); } static native void checkState(boolean ok);";
    check_requires(guava, &["add"]);
}

#[test]
fn guards_see_empty_collections_and_early_returns() {
    let stack = "final List<String> all = new ArrayList<>(); void push() { all.add(null); } void drain() { while (!all.isEmpty()) all.remove(0); }
                 void open() { if (!all.isEmpty()) return; throw new Error(); }";
    check_requires(stack, &["push"]);
}

#[test]
fn field_that_the_constructor_sets_requires_nothing() {
    check_requires(
        "String n; W(String s) { n = s; } void name(String s) { n = s; } void open() { if (n == null) throw new Error(); }",
        &[],
    );
}

#[test]
fn check_on_an_argument_is_no_guard() {
    check_requires(
        "int max; void max(int m) { max = m; } void open(int n) { if (max == 0 && n > 0) throw new Error(); }",
        &[],
    );
}

#[test]
fn repair_is_the_shortest_chain_through_the_states() {
    let session = "class W { enum S { NEW, CONNECTED, READY } S s = S.NEW;
        void connect() { s = S.CONNECTED; }
        void login() { if (s != S.CONNECTED) throw new Error(); s = S.READY; }
        void send() { switch (s) { case READY: break; default: throw new Error(); } } }";
    let violation = violation(&protocol(&[session], &[]), &["send"]);
    assert_eq!(violation, Some((0, names(&["connect", "login"]))));
}

#[test]
fn closed_flag_blocks_for_good() {
    let protocol = protocol(&[DOOR], &[]);
    assert!(protocol.is_blocked(Some("close"), "write"));
    assert_eq!(violation(&protocol, &["name", "close", "flush", "write"]), Some((3, Vec::new())));
    assert_eq!(protocol.check(&["name", "close"]), None);
    assert!(protocol.to_dot().contains(r#""close" -> "write" [label="blocked", style=dashed, color=red];"#));
}

#[test]
fn equal_counts_give_equal_shares_and_passing_calls_shift_them() {
    let mut protocol = protocol(&[DOOR], &[]);
    let shares = ["close", "flush", "name", "written"].map(|name| (Arc::from(name), 0.25));
    assert_eq!(protocol.successors(None), shares);
    assert_eq!(protocol.check(&["flush", "name", "flush", "write"]), None, "an unseen edge is no violation");

    protocol.reinforce(&["name", "written", "write"]);
    assert_eq!(protocol.successors(None)[0], ("name".into(), 0.4));
    assert!(protocol.is_read_only("written") && !protocol.is_read_only("flush"));
    assert_eq!(protocol.count(Some("name"), "write"), 1, "a getter does not reset the order");
}

#[test]
fn only_an_unexplained_state_failure_blocks() {
    let mut protocol = protocol(&[DOOR], &[]);
    protocol.record_failure(&["name", "flush"], Failure::Argument);
    assert!(!protocol.is_blocked(Some("name"), "flush"));
    protocol.record_failure(&["flush", "write"], Failure::State);
    assert!(!protocol.is_blocked(Some("flush"), "write"), "the missing name was the cause");

    protocol.record_failure(&["name", "written", "flush"], Failure::State);
    assert_eq!(protocol.check(&["name", "written", "flush"]).map(|violation| violation.position), Some(2));
    protocol.reinforce(&["name", "flush"]);
    assert!(!protocol.is_blocked(Some("name"), "flush"));
}

#[test]
fn existing_tests_give_edges_for_each_receiver() {
    let test = r#"class WTest {
        @Test void two() { W a = new W(), b = new W(); a.name("a"); b.flush(); a.written(); a.write(); }
        @Test void expected() { W w = new W(); w.close(); assertThrows(IllegalStateException.class, () -> w.flush()); }
    }"#;
    let protocol = protocol(&[DOOR], &[test]);
    assert_eq!([protocol.count(Some("name"), "write"), protocol.count(None, "flush")], [1, 1]);
    assert_eq!([protocol.count(Some("name"), "flush"), protocol.count(Some("close"), "flush")], [0, 0]);
    assert!(protocol.is_blocked(Some("close"), "flush"));
}

#[test]
fn calls_on_a_supertype_add_to_the_counts_but_lift_no_guard() {
    let pen = "interface Pen { void write(); void flush(); void close(); }";
    let door = DOOR.replace("class W", "class W implements Pen").replace("    void ", "    public void ");
    let test = "class PenTest { Pen pen; @Test void any() { pen.write(); pen.flush(); pen.close(); pen.write(); } }";

    let protocol = protocol(&[pen, &door], &[test]);

    assert_eq!(protocol.seen_after(Some("write")), [("flush".into(), protocol.probability(Some("write"), "flush"))]);
    assert!(protocol.is_blocked(Some("close"), "write") && protocol.seen_after(Some("close")).is_empty());
}

#[test]
fn a_condition_on_a_field_names_the_methods_that_change_it_through_variables_and_helpers_too() {
    let source = "class W { boolean raw; int depth; final int limit = hashCode(); static int shared;
        void raw(boolean on) { raw = on; }
        void reset() { depth = 0; depth = 1; raw = false; }
        private boolean isDeep() { int now = depth; return now > 3; }
        int direct() { return raw ? 1 : 0; }
        int indirect() { boolean deep = isDeep(); return deep ? 1 : 0; }
        int settled(int size) { return size > limit ? 1 : 0; }
        int stateless(int size) { return size > shared ? 1 : 0; } }";

    let forks = forks(source);

    let first = *forks[0].lines.start();
    let forks = forks.iter();
    let forks: Vec<_> =
        forks.map(|it| (it.lines.start() - first, Vec::from_iter(it.fields.clone()), it.changers.clone())).collect();
    let expected = [
        (0, names(&["raw"]), names(&["raw", "reset"])),
        (1, names(&["depth"]), names(&["reset"])),
        (2, names(&["limit"]), names(&[])),
    ];
    assert_eq!(forks, expected);
}

#[test]
fn a_constant_that_a_condition_asks_an_object_about_is_a_key() {
    let source = r#"class W { enum Mode { STRICT } static final String ACCEPT = "Accept";
        int flag(java.util.Set<Mode> modes) { return modes.contains(Mode.STRICT) ? 1 : 0; }
        int header(java.util.Map<String, String> headers) { String type = headers.get(ACCEPT); return type == null ? 0 : 1; }
        int text(String name) { return name.startsWith("x") || Boolean.getBoolean("y") ? 1 : 0; } }"#;

    let forks = forks(source);

    let keys: Vec<_> = forks.iter().map(|fork| &fork.keys[..]).collect();
    let [[Key::Enum(constant)], [Key::Text(text)]] = keys[..] else { panic!("{keys:?}") };
    assert_eq!((&*constant.name, &*text.to_string()), ("STRICT", "Accept"));
}
