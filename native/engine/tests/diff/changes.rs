//! What `diff` takes for a change.

use std::fs;

use mockless_goal_diff::record::{Kind, Status};

use crate::generated::junit_jars;
use crate::support::Project;
use crate::{classes_of, compare, run, version};

#[test]
fn comments_layout_and_the_names_of_variables_are_no_changes_but_a_removed_method_is_listed() {
    let sum = "public class Sum {
        «|/** Adds them up. */
        »public static int of(int[] «xs|values») {
            int «s|total» = 0;
            for (int «x : xs|value : values») «s += x;|{
                total += value;
            }»
            return «s|total»;
        }
        «public static int twice(int n) { return 2 * n; }|»
    }";

    let compared = compare(&[("Sum.java", sum)]);

    assert_eq!(compared.statuses(), []);
    assert_eq!(compared.record.api_changes, ["Sum#twice(int) was removed, or has other types"]);
}

#[test]
#[ignore = "slow"]
fn a_changed_table_in_a_class_of_constants_shows_at_its_reader() {
    let rates = "final class Rates { static final int[] BY_ZONE = {100, «250|260», 400}; }";
    let post = "public class Post { public static int cost(int zone) { return Rates.BY_ZONE[zone]; } }";

    let compared = compare(&[("Rates.java", rates), ("Post.java", post)]);

    let difference = compared.caused_by("<clinit>");
    assert_eq!((&*difference.expression, &*difference.was, &*difference.now), ("Post.cost(1)", "250", "260"));
}

#[test]
#[ignore = "slow"]
fn a_changed_resource_shows_at_the_class_that_names_it() {
    let motto = r#"public class Motto { public static String text() throws Exception {
        return new String(Motto.class.getResourceAsStream("/motto.txt").readAllBytes(), "UTF-8"); } }"#;
    let (old, new) = (version(&[("Motto.java", motto)], 0), version(&[("Motto.java", motto)], 1));
    fs::write(classes_of(&old).join("motto.txt"), "slow").unwrap();
    fs::write(classes_of(&new).join("motto.txt"), "steady").unwrap();
    let replaced = [(classes_of(&new), classes_of(&old))];

    let compared = run(new, &replaced);

    let difference = compared.caused_by("<reads motto.txt>");
    assert_eq!((&*difference.was, &*difference.now), ("\"slow\"", "\"steady\""));
}

#[test]
#[ignore = "slow"]
fn an_upgraded_dependency_shows_at_the_methods_that_lead_into_its_changes() {
    let library = [
        (
            "lib/Text.java",
            "package lib; public class Text { public static String slug(String s) { return Gaps.fill(s); } }",
        ),
        (
            "lib/Gaps.java",
            "package lib; class Gaps { static String fill(String s) { return s.replace(' ', '«-|_»'); } }",
        ),
        ("lib/Same.java", "package lib; public class Same { public static int size(String s) { return s.length(); } }"),
    ];
    let page = r#"public class Page {
        public static String link(String title) { return "/" + lib.Text.slug(title); }
        public static int width(String title) { return lib.Same.size(title) + 2; }
    }"#;
    let (old, new) = (version(&library, 0), version(&library, 1));
    let project = Project::builder().jars(junit_jars()).jars([classes_of(&new)]).main("Page.java", page).build();

    let compared = run(project, &[(classes_of(&new), classes_of(&old))]);

    assert_eq!(compared.statuses(), [("link", Status::Differs)]);
    let difference = compared.caused_by("link");
    assert_eq!(difference.was.replace('-', "_"), difference.now);
}

#[test]
#[ignore = "slow"]
fn a_class_that_no_longer_loads_is_a_new_crash() {
    let limits = r#"public class Limits {
        private static final int MOST = Integer.parseInt("«10|ten»");
        public static boolean allows(int count) { return count <= MOST; }
    }"#;

    let compared = compare(&[("Limits.java", limits)]);

    assert_eq!(compared.caused_by("<clinit>").kind, Kind::NewCrash);
}
