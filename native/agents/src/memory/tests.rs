use std::fs;

use super::*;

fn test(body: &str) -> String {
    format!("class T {{\n@Test void t() {{\n{body}\n}}\n}}\n")
}

fn door() -> ClassName {
    ClassName::new("p/Door")
}

#[test]
fn a_failed_statement_is_known_under_other_names_until_a_passing_test_holds_it() {
    let memory = Memory::default();
    memory.record_failure(&door(), "locked", &test("Door a = new Door();\na.open();"), 4);

    let renamed = test("Door front = new Door();\nfront.unlock();\nfront.open( );");
    let [finding] = &memory.repetitions(&door(), &renamed)[..] else { panic!() };
    assert_eq!((finding.line, finding.level), (5, Level::Iteration));
    assert_eq!(memory.anti_patterns(&door(), 5), ["`a.open();` gave: locked"]);
    assert!(memory.repetitions(&ClassName::new("p/Gate"), &renamed).is_empty());

    memory.record_gold(&door(), &renamed);
    assert!(memory.anti_patterns(&door(), 5).is_empty());
    assert_eq!(memory.repetitions(&door(), &test("Door b = new Door(); b.open();")).len(), 1);
}

#[test]
fn the_recipe_for_the_likest_error_is_found_in_a_later_run_and_for_another_class() {
    let folder = tempfile::tempdir().unwrap();
    let (first, second) = (Memory::open(folder.path()), Memory::open(folder.path()));
    first.record_fix(&door(), "cannot find symbol: method create()", "Use new.", "Door.create();\n", "new Door();\n");
    second.record_fix(&door(), "Lock is abstract; cannot be instantiated", "Use Bolt.", "a\n", "b\n");
    first.save();
    second.save();

    let (later, gate) = (Memory::open(folder.path()), ClassName::new("p/Gate"));
    let recipe = later.nearest_recipe(&gate, "cannot find symbol: method build()").unwrap();
    assert!(recipe.diff.contains("-Door.create();\n+new Door();"), "{}", recipe.diff);
    assert_eq!(
        later.nearest_recipe(&gate, "Hinge is abstract; cannot be instantiated").unwrap().correction,
        "Use Bolt."
    );
    assert_eq!(later.nearest_recipe(&gate, "timed out"), None);
}

#[test]
fn the_oldest_entries_make_room() {
    let memory = Memory::default();
    (0..100).for_each(|number| memory.record_unfixable(&door(), &format!("goal {number}"), "x"));
    let kept = memory.unfixable(&door(), usize::MAX);
    assert_eq!((kept.len(), &*kept[0]), (MOST_OF_A_CLASS, "goal 99 (it failed: x)"));

    (0..MOST).for_each(|number| memory.record_unfixable(&ClassName::new(&format!("C{number}")), "goal", "x"));
    assert!(memory.unfixable(&door(), 1).is_empty());
}

#[test]
fn a_damaged_file_is_set_aside_and_a_newer_one_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join(Memory::FILE);
    let notes_after_a_run = |content: &str| {
        fs::write(&file, content).unwrap();
        let memory = Memory::open(folder.path());
        memory.record_unfixable(&door(), "goal", "x");
        memory.save();
        memory.notes().concat()
    };

    assert!(notes_after_a_run("mocklesstester memory 1\n?").contains("is damaged"));
    assert_eq!(fs::read_to_string(file.with_extension("memory.damaged")).unwrap(), "mocklesstester memory 1\n?");
    assert_eq!(Memory::open(folder.path()).unfixable(&door(), 1).len(), 1);

    assert!(notes_after_a_run("mocklesstester memory 2\n").contains("newer"));
    assert_eq!(fs::read_to_string(&file).unwrap(), "mocklesstester memory 2\n");
}
