//! Sound classes, each of which would break a clause if it were used unfairly.

use crate::generated::project;
use crate::{check, ids};

const SOUND: &str = r#"package sound;

abstract class Place {
    abstract String zone();
}

final class Home extends Place {
    public Home() {}

    String zone() {
        return "home";
    }
}

final class Visit {
    private final Place place;

    public Visit(Place place) {
        this.place = place;
    }

    /** @return the zone, never null */
    public String zone() {
        return place.zone();
    }

    /**
     * @param zone the zone, null means that of the place
     * @throws NullPointerException if place is null
     */
    public static String zoneOf(Place place, String zone) {
        return zone != null ? zone : place.zone();
    }
}

final class Planner {
    private Planner() {}

    private static int hashOfNowhere() {
        Place nowhere = new Place() {
            String zone() {
                return null;
            }
        };
        return new Visit(nowhere).hashCode();
    }
}

final class Blank implements java.io.Serializable {
    public static final Blank ONLY = new Blank();

    private Blank() {}
}

final class Form implements java.io.Serializable {
    private final Blank blank;

    public Form(Blank blank) {
        this.blank = blank;
    }

    public boolean equals(Object other) {
        return other instanceof Form && ((Form) other).blank == blank;
    }

    public int hashCode() {
        return 1;
    }
}

/** Gives a default value if a key is missing. */
final class Defaults extends java.util.AbstractMap<String, String> {
    public Defaults() {}

    public String get(Object key) {
        return "";
    }

    public java.util.Set<Entry<String, String>> entrySet() {
        return java.util.Collections.emptySet();
    }
}

final class Unranked implements Comparable<Unranked> {
    public Unranked() {}

    /** Always returns zero, since order does not matter. */
    public int compareTo(Unranked other) {
        return 0;
    }
}

final class Echo extends java.io.Reader {
    private final java.io.Reader text;

    public Echo(Object value) {
        text = new java.io.StringReader(value instanceof int[] ? value.toString() : "none");
    }

    public int read(char[] into, int offset, int length) throws java.io.IOException {
        return text.read(into, offset, length);
    }

    public void close() throws java.io.IOException {
        text.close();
    }
}
"#;

#[test]
fn stand_ins_identities_unreached_uses_and_made_up_values_are_held_against_no_class() {
    let mut project = project(&[("sound/Place.java", SOUND)]);
    project.request.options.classes = ["Visit", "Echo", "Form", "Defaults", "Unranked"].map(String::from).into();
    project.request.options.executions_per_class = Some(3_000);

    let report = check(&mut project);

    assert_eq!(ids(&report), [""; 0], "{:#}", report["findings"]);
    let tried: Vec<bool> = report["classes"].as_array().unwrap().iter().map(|it| it["clausesTried"] != 0).collect();
    assert_eq!(tried, [true; 5], "{report:#}");
}

#[test]
#[ignore = "attacks eleven classes to the end of their budgets"]
fn bounded_queues_unmodifiable_views_and_streams_that_transform_or_buffer_have_no_finding() {
    let mut project = project(&[("fair/Fair.java", include_str!("Fair.java"))]);
    (project.request.options.executions_per_class, project.request.options.workers) = (Some(3_000), 2);

    let report = check(&mut project);

    assert_eq!(ids(&report), [""; 0], "{:#}", report["findings"]);
    let tried = report["classes"].as_array().unwrap().iter().filter(|class| class["clausesTried"] != 0);
    assert_eq!(tried.count(), 11, "{report:#}");
}

#[test]
fn a_wrapper_is_not_blamed_for_its_part() {
    let source = r#"package parts;
        import java.util.Iterator;
        final class Endless implements Iterator<String> {
            public Endless() {}
            public boolean hasNext() { return false; }
            public String next() { return "more"; }
        }
        final class Wrapper implements Iterator<String> {
            private Iterator<String> part = java.util.Collections.emptyIterator();
            public Wrapper() {}
            public void wrap(Endless part) { this.part = part; }
            public boolean hasNext() { return part.hasNext(); }
            public String next() { return part.next(); }
        }"#;
    let mut project = project(&[("parts/Endless.java", source)]);
    project.request.options.classes = vec!["Wrapper".into()];
    project.request.options.executions_per_class = Some(1_000);

    assert_eq!(ids(&check(&mut project)), ["parts.Endless#next()"]);
}
