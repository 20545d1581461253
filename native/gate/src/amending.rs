//! Edits a staged file that the build has found fault with: takes out the tests at fault, or adds `final`.
//! Only what this run added to the file is touched. `Amendments.java` leaves `edit.json`, and reads `edited.json`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::Range;

use mockless_emit::revision::{self, Listing, Part};
use mockless_emit::with_finals;
use mockless_java::outline::Outline;
use mockless_java::seal;
use mockless_model::Finals;
use mockless_project::{EngineError, Settings, files};
use serde::{Deserialize, Serialize};

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Edit {
    class_name: String,
    text: String,
    /// The file as the source tree has it.
    earlier: Option<String>,
    causes: Vec<Cause>,
    final_locals: bool,
    final_parameters: bool,
}

/// At most one is set.
#[derive(Default, Deserialize)]
struct Cause {
    test: Option<String>,
    line: Option<usize>,
    /// The name of a fake.
    word: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Edited {
    text: String,
    /// The tests that were taken out for each cause. None if it lies outside the new tests and what they need.
    tests_by_cause: Vec<BTreeSet<String>>,
}

pub fn run(settings: &Settings) -> Result<(), EngineError> {
    let (input, output) = (settings.work_dir.join("verify/edit.json"), settings.work_dir.join("verify/edited.json"));
    let edit = fs::read(&input).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?));
    let edited = apply(&edit.map_err(EngineError::io("read", &input))?);
    let json = serde_json::to_vec(&edited).map_err(std::io::Error::from);
    files::write(&output, &json.map_err(EngineError::io("write", &output))?)
}

fn apply(edit: &Edit) -> Edited {
    let (class, finals) = (&edit.class_name, Finals { locals: edit.final_locals, parameters: edit.final_parameters });
    let Ok(listing) = revision::list(&edit.text, class) else {
        let tests_by_cause = vec![BTreeSet::new(); edit.causes.len()];
        return Edited { text: fake_with_finals(&edit.text, class, finals), tests_by_cause };
    };
    let file = File::new(edit, &listing);
    let tests_by_cause: Vec<_> = edit.causes.iter().map(|cause| file.tests_at_fault(cause)).collect();
    let unneeded = file.needed_only_by(&tests_by_cause.iter().flatten().map(String::as_str).collect());
    let mut text = edit.text.clone();
    for part in listing.parts.iter().rev().filter(|part| file.is_new(part)) {
        if unneeded.contains(part.name.as_str()) {
            text = revision::without(&text, part.extent.clone());
        } else {
            text.replace_range(part.range.clone(), &with_finals(&edit.text[part.range.clone()], finals));
        }
    }
    let text = file.without_unused_imports(text);
    Edited { text: revision::resealed(&text, class, &listing, &BTreeMap::new()), tests_by_cause }
}

fn fake_with_finals(text: &str, class: &str, finals: Finals) -> String {
    let Ok(outline) = Outline::read(text, class) else { return text.to_owned() };
    let body = outline.opening_brace + 1..outline.closing_brace;
    let changed = [&text[..body.start], &with_finals(&text[body.clone()], finals), &text[body.end..]].concat();
    seal::resealed(&changed, class)
}

struct File<'a> {
    edit: &'a Edit,
    listing: &'a Listing,
    /// The members and the imported names that were there before this run.
    old_names: BTreeSet<String>,
    /// For each member, the names in its code.
    mentions: BTreeMap<&'a str, BTreeSet<&'a str>>,
}

impl<'a> File<'a> {
    fn new(edit: &'a Edit, listing: &'a Listing) -> Self {
        let earlier = edit.earlier.as_ref().and_then(|text| Outline::read(text, &edit.class_name).ok());
        let Outline { members, imports, .. } = earlier.unwrap_or_default();
        let imported = imports.iter().map(|(import, _)| last_name(&import.path).to_owned());
        let old_names = members.into_iter().map(|member| member.name).chain(imported).collect();
        let mut mentions: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for part in &listing.parts {
            mentions.entry(&part.name).or_default().extend(revision::mentions(&edit.text[part.range.clone()]));
        }
        File { edit, listing, old_names, mentions }
    }

    fn is_new(&self, part: &Part) -> bool {
        !self.old_names.contains(&part.name)
    }

    fn tests_at_fault(&self, cause: &Cause) -> BTreeSet<String> {
        let mut names = BTreeSet::from_iter(cause.test.as_deref().or(cause.word.as_deref()));
        if let Some(line) = cause.line {
            let is_there = |range: &Range<usize>| (self.line_at(range.start)..=self.line_at(range.end)).contains(&line);
            names.extend(self.listing.parts.iter().filter(|part| is_there(&part.extent)).map(|it| it.name.as_str()));
            names.extend(self.listing.imports.iter().filter(|(_, range)| is_there(range)).map(|it| last_name(&it.0)));
            names.retain(|name| !self.old_names.contains(*name));
        }
        let tests = self.listing.parts.iter().filter(|part| part.is_test && self.is_new(part));
        tests.filter(|test| !self.needs_of(&test.name).is_disjoint(&names)).map(|test| test.name.clone()).collect()
    }

    /// These tests, and the new members that no other has a use for.
    fn needed_only_by(&self, tests: &BTreeSet<&'a str>) -> BTreeSet<&'a str> {
        let mut names: BTreeSet<&str> = tests.iter().flat_map(|test| self.needs_of(test)).collect();
        for part in &self.listing.parts {
            if !tests.contains(part.name.as_str()) && (part.is_test || !self.is_new(part)) {
                let needs = self.needs_of(&part.name);
                names.retain(|name| !needs.contains(name));
            }
        }
        names.extend(tests);
        names
    }

    /// The member's own name, the names in its code, and so on. To use a field is to need the fixtures that set it up.
    fn needs_of(&self, member: &'a str) -> BTreeSet<&'a str> {
        let (mut needs, mut pending) = (BTreeSet::new(), vec![member]);
        while let Some(name) = pending.pop() {
            if !needs.insert(name) {
                continue;
            }
            let Some(mentioned) = self.mentions.get(name) else { continue };
            // Another test's name can only be that of a variable here.
            pending.extend(mentioned.iter().filter(|other| !self.is_test(other)));
            if self.is_field(name) {
                let fixtures = self.listing.parts.iter().filter(|part| self.is_fixture(part));
                pending.extend(fixtures.map(|it| it.name.as_str()).filter(|it| self.mentions[it].contains(name)));
            }
        }
        needs
    }

    fn is_test(&self, name: &str) -> bool {
        self.listing.parts.iter().any(|part| part.is_test && part.name == name)
    }

    fn is_field(&self, name: &str) -> bool {
        self.listing.parts.iter().any(|part| part.name == name && self.edit.text[part.range.clone()].ends_with(';'))
    }

    fn is_fixture(&self, part: &Part) -> bool {
        let head = self.edit.text[part.range.clone()].split('{').next().unwrap_or_default();
        !part.is_test && (head.contains("@Before") || head.contains("@After"))
    }

    fn without_unused_imports(&self, mut text: String) -> String {
        let below = self.listing.imports.last().map_or(0, |(_, range)| range.end);
        let used: BTreeSet<String> = revision::mentions(&text[below..]).into_iter().map(str::to_owned).collect();
        for (import, range) in self.listing.imports.iter().rev() {
            let name = last_name(import);
            if name != "*" && !used.contains(name) && !self.old_names.contains(name) {
                text = revision::without(&text, range.clone());
            }
        }
        text
    }

    fn line_at(&self, offset: usize) -> usize {
        self.edit.text[..offset].matches('\n').count() + 1
    }
}

fn last_name(import: &str) -> &str {
    import.rsplit('.').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use mockless_emit::revision::Author;

    use super::*;

    const MEMBERS: &str = "
    private Tank tank;

    @BeforeEach
    void setUp() {
        tank = new Tank();
    }

    @Test
    void fills() {
        tank.fill(litres().get(0));
    }

    @Test
    void leaks() {
        FakePipe pipe = new FakePipe();
    }

    private static List<Integer> litres() {
        return List.of(5);
    }
";

    fn staged() -> Edit {
        let class = format!("class T {{{MEMBERS}}}\n");
        let hashes = revision::hashes(&class, "T").join(" ");
        let imports = "import java.util.List;\nimport org.junit.BeforeEach;\nimport org.junit.Test;\n";
        let text = format!("{imports}\n/* mocklesstester format 1. {hashes} */\n{class}");
        Edit { class_name: "T".to_owned(), text, ..Edit::default() }
    }

    fn at(code: &str) -> Cause {
        Cause { line: staged().text.lines().position(|line| line.contains(code)).map(|at| at + 1), ..Cause::default() }
    }

    #[track_caller]
    fn check_blames(cause: Cause, expected: &[&str]) {
        assert_eq!(Vec::from_iter(&apply(&Edit { causes: vec![cause], ..staged() }).tests_by_cause[0]), expected);
    }

    #[test]
    fn a_fault_is_that_of_the_tests_that_need_its_place() {
        check_blames(at("new FakePipe"), &["leaks"]);
        check_blames(at("List.of"), &["fills"]);
        check_blames(at("new Tank"), &["fills"]);
        check_blames(at("import java.util.List"), &["fills"]);
        check_blames(at("import org.junit.Test"), &["fills", "leaks"]);
        check_blames(Cause { word: Some("FakePipe".to_owned()), ..Cause::default() }, &["leaks"]);
        check_blames(at("class T"), &[]);
    }

    #[test]
    fn a_test_takes_along_its_fixture_helper_imports_and_hashes() {
        let edited = apply(&Edit { causes: vec![at("tank.fill")], ..staged() });

        let class = "class T {\n    @Test\n    void leaks() {\n        FakePipe pipe = new FakePipe();\n    }\n}\n";
        let hash = revision::hashes(class, "T").concat();
        assert_eq!(edited.text, format!("import org.junit.Test;\n\n/* mocklesstester format 1. {hash} */\n{class}"));
    }

    #[test]
    fn what_the_file_held_before_is_neither_blamed_nor_removed() {
        let earlier = Some("import java.util.List; class T { static List<Integer> litres() {} }".to_owned());

        let edited = apply(&Edit { earlier, causes: vec![at("tank.fill"), at("List.of")], ..staged() });

        assert!(edited.tests_by_cause[1].is_empty());
        assert!(edited.text.contains("import java.util.List;") && edited.text.contains("List.of(5)"));
        assert!(!edited.text.contains("fills"));
    }

    #[test]
    fn a_test_that_is_made_final_is_still_known_as_generated() {
        let edited = apply(&Edit { final_locals: true, ..staged() });

        assert!(edited.text.contains("final FakePipe pipe"));
        assert!(revision::list(&edited.text, "T").unwrap().parts.iter().all(|part| part.author == Author::Generator));
    }
}
