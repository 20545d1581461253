//! Code that reads files: the set-up that creates them, and the paths that must stay out of the results.

use std::fs;

use mockless_model::Framework;

use crate::support::{self, Project, ProjectBuilder};
use crate::{builder, list};

const SIZES: &str = "package shop; public class Sizes {
    public long twice(java.io.File file) {
        return 2 * file.length();
    }
}";

const PRICES: &str = r#"package shop; public class Prices {
    static final int SIZE = Integer.parseInt(System.getProperty("prices"));
    public int twice(int n) {
        return 2 * n;
    }
}"#;

#[test]
fn the_set_up_of_a_file_compiles_with_junit_4() {
    check_file_set_up("junit4", Framework::Junit4, "@Rule");
}

#[test]
fn the_set_up_of_a_file_compiles_with_junit_5() {
    check_file_set_up("junit5", Framework::Jupiter, "@TempDir");
}

#[test]
fn the_reason_why_a_class_cannot_be_loaded_does_not_show_the_modules_folder() {
    let mut project = builder(&[("Prices", PRICES)]).build();
    let prices = project.dir().join("prices").display().to_string();
    project.request.project.test_jvm.system_properties.insert("prices".to_owned(), prices);

    let listed = list(&mut project);

    let reason = &listed.gap("twice(int)").why.as_ref().unwrap().reason;
    assert!(reason.contains(&format!("\".{}prices\"", std::path::MAIN_SEPARATOR)), "{reason}");
    for file in ["gaps.json", "gaps.txt"] {
        let text = fs::read_to_string(project.request.work_dir.join(file)).unwrap();
        assert!(text.contains("NumberFormatException") && !text.contains("mockless project "), "{text}");
    }
}

fn check_file_set_up(junit: &str, framework: Framework, annotation: &str) {
    let mut project = sizes_with(junit).build();
    project.request.project.framework = framework;

    let listed = list(&mut project);

    let set_up = &listed.class("shop.Sizes").set_up;
    let java = &set_up.iter().find(|it| it.builds == "File").unwrap_or_else(|| panic!("{set_up:#?}")).java;
    assert!(java.contains(annotation), "{java}");
    let (imports, members): (Vec<&str>, Vec<&str>) = java.lines().partition(|line| line.starts_with("import "));
    let source = format!("package shop; {} class Uses {{ {} }}", imports.concat(), members.join("\n"));
    sizes_with(junit).test("shop/Uses.java", &source).build();
}

fn sizes_with(junit: &str) -> ProjectBuilder {
    let jars = fs::read_dir(support::tool_jar("fork").with_file_name(junit)).unwrap();
    Project::builder().main("shop/Sizes.java", SIZES).jars(jars.map(|jar| jar.unwrap().path()))
}
