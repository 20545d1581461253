//! Edits a staged file that the build has rejected: takes out the tests at fault, or adds `final`.
//! Only what this run added to the file is touched. `Amendments.java` writes `edit.json`, and reads `edited.json`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::Range;

use mockless_java::finals::with_finals;
use mockless_java::{Member, MemberKind, Record, TestFile, authorship, edit};
use mockless_model::Finals;
use mockless_project::{EngineError, Settings, files};
use serde::{Deserialize, Serialize};

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct EditRequest {
    class_name: String,
    text: String,
    /// The text of the `.mockless` record that is staged with the file.
    record: Option<String>,
    /// The file's text before this run, or `None` if the file is new.
    earlier: Option<String>,
    causes: Vec<Cause>,
    final_locals: bool,
    final_parameters: bool,
}

/// What the build has rejected. At most one field is set, and none means the whole file.
#[derive(Default, Deserialize)]
struct Cause {
    test: Option<String>,
    line: Option<u32>,
    /// The name of a fake.
    word: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Edited {
    text: String,
    record: Option<String>,
    /// The tests that were taken out for each cause. A cause outside the new tests and their helpers has none.
    tests_by_cause: Vec<BTreeSet<String>>,
}

pub fn run(settings: &Settings) -> Result<(), EngineError> {
    let (input, output) = (settings.work_dir.join("verify/edit.json"), settings.work_dir.join("verify/edited.json"));
    let edit = fs::read(&input).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?));
    files::write_json(&output, &apply(&edit.map_err(EngineError::io("read", &input))?))
}

fn apply(edit: &EditRequest) -> Edited {
    let (class, finals) = (&edit.class_name, Finals { locals: edit.final_locals, parameters: edit.final_parameters });
    let record = Record::read(edit.record.as_deref(), &edit.text);
    let Ok(staged) = record.and_then(|record| authorship::read(&edit.text, class, &record)) else {
        let tests_by_cause = vec![BTreeSet::new(); edit.causes.len()];
        return Edited { text: edit.text.clone(), record: edit.record.clone(), tests_by_cause };
    };
    let file = File::new(edit, &staged);
    let tests_by_cause: Vec<_> = edit.causes.iter().map(|cause| file.tests_at_fault(cause)).collect();
    let unneeded = file.needed_only_by(&tests_by_cause.iter().flatten().map(String::as_str).collect());
    let change = |member: &Member| match unneeded.contains(member.name.as_str()) {
        true => edit::removal(&member.extent),
        false => (member.range.clone(), with_finals(staged.code(member), finals)),
    };
    let text = edit::apply(&edit.text, staged.members.iter().filter(|member| file.is_new(member)).map(change));
    let read = |text: &str| TestFile::parse(text, class).expect("edits of whole members keep the class");
    let now = read(&file.without_unused_imports(&read(&text)));
    let record = Record::after_edits(&staged, &now, &BTreeMap::new()).print(now.text());
    Edited { text: now.text().to_owned(), record: Some(record), tests_by_cause }
}

struct File<'a> {
    staged: &'a TestFile,
    /// The members and the imported names that were there before this run.
    old_names: BTreeSet<String>,
    /// For each member, the names in its code.
    mentions: BTreeMap<&'a str, BTreeSet<&'a str>>,
}

impl<'a> File<'a> {
    fn new(edit: &EditRequest, staged: &'a TestFile) -> Self {
        let earlier = edit.earlier.as_ref().and_then(|text| TestFile::parse(text, &edit.class_name).ok());
        let imported = earlier.iter().flat_map(|it| &it.imports).map(|(import, _)| import.name().to_owned());
        let old_names = earlier.iter().flat_map(|it| &it.members).map(|it| it.name.clone()).chain(imported).collect();
        let mut mentions: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for member in &staged.members {
            mentions.entry(&member.name).or_default().extend(member.used_names.iter().map(String::as_str));
        }
        File { staged, old_names, mentions }
    }

    fn is_new(&self, member: &Member) -> bool {
        !self.old_names.contains(&member.name)
    }

    fn tests_at_fault(&self, cause: &Cause) -> BTreeSet<String> {
        let mut names = BTreeSet::from_iter(cause.test.as_deref().or(cause.word.as_deref()));
        if let Some(line) = cause.line {
            let is_there = |range: &Range<usize>| edit::lines_of(self.staged.text(), range).contains(&line);
            let members = self.staged.members.iter().filter(|member| is_there(&member.extent));
            names.extend(members.map(|member| member.name.as_str()));
            names.extend(self.staged.imports.iter().filter(|(_, range)| is_there(range)).map(|it| it.0.name()));
            names.retain(|name| !self.old_names.contains(*name));
        }
        let tests = self.staged.members.iter().filter(|member| member.is_test() && self.is_new(member));
        tests.filter(|test| !self.needs_of(&test.name).is_disjoint(&names)).map(|test| test.name.clone()).collect()
    }

    /// Returns these tests, and the members that only they need.
    fn needed_only_by(&self, tests: &BTreeSet<&'a str>) -> BTreeSet<&'a str> {
        let mut names: BTreeSet<&str> = tests.iter().flat_map(|test| self.needs_of(test)).collect();
        for member in &self.staged.members {
            if !tests.contains(member.name.as_str()) && (member.is_test() || !self.is_new(member)) {
                let needs = self.needs_of(&member.name);
                names.retain(|name| !needs.contains(name));
            }
        }
        names.extend(tests);
        names
    }

    /// Returns the names that a member uses, directly or through others. A field needs the fixtures that set it up.
    fn needs_of(&self, member: &'a str) -> BTreeSet<&'a str> {
        let (mut needs, mut pending) = (BTreeSet::new(), vec![member]);
        while let Some(name) = pending.pop() {
            if !needs.insert(name) {
                continue;
            }
            let Some(mentioned) = self.mentions.get(name) else { continue };
            // Skip a name that another test has. Generated tests never call each other, so it must name a variable.
            pending.extend(mentioned.iter().filter(|other| !self.is_test(other)));
            if self.is_field(name) {
                let fixtures = self.staged.members.iter().filter(|member| member.is_fixture());
                pending.extend(fixtures.map(|it| it.name.as_str()).filter(|it| self.mentions[it].contains(name)));
            }
        }
        needs
    }

    fn is_test(&self, name: &str) -> bool {
        self.staged.members.iter().any(|member| member.is_test() && member.name == name)
    }

    fn is_field(&self, name: &str) -> bool {
        self.staged.members.iter().any(|member| member.name == name && member.kind == MemberKind::Field)
    }

    fn without_unused_imports(&self, now: &TestFile) -> String {
        let used = now.used_names();
        let is_unused = |name: &str| name != "*" && !used.contains(name) && !self.old_names.contains(name);
        let unused = now.imports.iter().filter(|(import, _)| is_unused(import.name()));
        edit::apply(now.text(), unused.map(|(_, range)| edit::removal(range)))
    }
}

#[cfg(test)]
mod tests {
    use mockless_java::FileKind;
    use mockless_java::marker::COMMENT;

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

    fn record_of(class: &str) -> Option<String> {
        Some(Record::of_all(FileKind::Tests, class, "T").print(class))
    }

    fn staged() -> EditRequest {
        let class = format!("class T {{{MEMBERS}}}\n");
        let imports = "import java.util.List;\nimport org.junit.BeforeEach;\nimport org.junit.Test;\n";
        let text = format!("{imports}\n{COMMENT}\n{class}");
        EditRequest { class_name: "T".to_owned(), text, record: record_of(&class), ..EditRequest::default() }
    }

    fn at(code: &str) -> Cause {
        Cause {
            line: staged().text.lines().position(|line| line.contains(code)).map(|at| at as u32 + 1),
            ..Cause::default()
        }
    }

    #[track_caller]
    fn check_blames(cause: Cause, expected: &[&str]) {
        assert_eq!(
            Vec::from_iter(&apply(&EditRequest { causes: vec![cause], ..staged() }).tests_by_cause[0]),
            expected
        );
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
        let edited = apply(&EditRequest { causes: vec![at("tank.fill")], ..staged() });

        let class = "class T {\n    @Test\n    void leaks() {\n        FakePipe pipe = new FakePipe();\n    }\n}\n";
        assert_eq!(edited.record, record_of(class));
        assert_eq!(edited.text, format!("import org.junit.Test;\n\n{COMMENT}\n{class}"));
    }

    #[test]
    fn what_the_file_held_before_is_neither_blamed_nor_removed() {
        let earlier = Some("import java.util.List; class T { static List<Integer> litres() {} }".to_owned());

        let edited = apply(&EditRequest { earlier, causes: vec![at("tank.fill"), at("List.of")], ..staged() });

        assert!(edited.tests_by_cause[1].is_empty());
        assert!(edited.text.contains("import java.util.List;") && edited.text.contains("List.of(5)"));
        assert!(!edited.text.contains("fills"));
    }

    #[test]
    fn a_test_that_is_made_final_is_still_known_as_generated() {
        let edited = apply(&EditRequest { final_locals: true, ..staged() });

        assert!(edited.text.contains("final FakePipe pipe"));
        assert_eq!(edited.record, record_of(&edited.text));
    }
}
