use mockless_index::fixtures::Fixture;
use mockless_model::Piece;

use super::*;

/// Checks the clean-up of each state that `p.Shop` uses, and the methods of `Shop` that read it.
fn check(sources: &[&str], expected: &[&str]) {
    let sources: Vec<String> = sources.iter().map(|it| format!("package p; import java.util.*; {it}")).collect();
    let project = Fixture::compile(&sources.iter().map(String::as_str).collect::<Vec<_>>());
    let subject = Subject::new(&project.index, &ClassName::new("p/Shop"));

    let states = holders::find(&subject, &CallGraph::of_classes(&project.index, &subject.target_classes));

    let described = states.iter().map(|state| {
        let way = match &state.ways_back[0] {
            WayBack::Block(block) => block.clean_up.iter().flat_map(|it| &it.body.0).map(text).collect(),
            WayBack::Removal(_, removes, _) => removes.member().unwrap().name.to_string(),
        };
        format!("{way} {}", state.readers.iter().map(|it| &*it.name).collect::<Vec<_>>().join(" "))
    });
    assert_eq!(described.collect::<Vec<_>>(), expected);
}

fn text(piece: &Piece) -> String {
    match piece {
        Piece::Text(text) => text.clone(),
        Piece::Type(ty) => ty.class_name().unwrap().local().to_owned(),
    }
}

#[test]
fn state_is_found_behind_an_interface_with_the_best_way_back() {
    check(
        &[
            "public class Shop { Tenants tenants;
                String greet() { return tenants.current(); }
                int fee() { return Config.getRate() + (Settings.INSTANCE.isStrict() ? 1 : 0); }
                boolean knows(String code) { return Codes.has(code); } }",
            "public interface Tenants { String current(); }",
            "public class ThreadTenants implements Tenants { public String current() { return Tenant.get(); } }",
            "public class Tenant { private static final ThreadLocal<String> NAME = new ThreadLocal<>();
                public static String get() { return NAME.get(); }
                public static void set(String name) { NAME.set(name); }
                public static void clear() { NAME.remove(); } }",
            "public class Config { private static int rate = 3;
                public static int getRate() { return rate; }
                public static void setRate(int value) { rate = value; } }",
            "public enum Settings { INSTANCE; private boolean strict;
                public boolean isStrict() { return strict; }
                public void setStrict(boolean value) { strict = value; } }",
            "public class Codes { private static final Set<String> ALL = new HashSet<>();
                public static boolean has(String code) { return ALL.contains(code); }
                public static void register(String code) { ALL.add(code); }
                public static void unregister(String code) { ALL.remove(code); } }",
        ],
        &[
            "Settings.INSTANCE.setStrict(originalStrict); fee",
            "Config.setRate(originalRate); fee",
            "unregister knows",
            "Tenant.clear(); greet",
        ],
    );
}

#[test]
fn what_could_not_be_put_back_is_left_alone() {
    check(
        &[
            "public class Shop { int size() { return Plugins.count() + Ids.next() + Names.of(1).length(); } }",
            "public class Ids { private static int last; public static int next() { return ++last; } }",
            "public class Names { private static final Map<Integer, String> KNOWN = new HashMap<>();
                public static String of(int id) { return get(id); }
                private static String get(int id) { return KNOWN.getOrDefault(id, \"\"); }
                public static void clear() { KNOWN.clear(); } }",
            "public class Plugins { private static final List<String> ALL = new ArrayList<>();
                public static int count() { return ALL.size(); }
                public static void register(String name) { ALL.add(name); }
                public static void clear() { ALL.clear(); } }",
            "public class Csv { static { Plugins.register(\"csv\"); } }",
        ],
        &[],
    );
}
