//! What a test's name can say: the method, what the call does, and in which circumstance.

use mockless_index::ClassIndex;
use mockless_model::{BlockKind, ClassName, OpKind, TestCase};

use super::view::TestView;
use super::{causes, differences, english, former, outcome, words};

/// A name says less before it gets longer than this.
pub const LONGEST: usize = 72;

#[derive(Clone)]
pub struct Title {
    pub method: String,
    pub outcome: Outcome,
    /// The most telling one comes first.
    pub circumstances: Vec<Circumstance>,
    /// How its name may have gone on after the method, in an earlier release.
    former: Vec<String>,
}

/// What the call does, as far as the test asserts it.
#[derive(Clone, Default)]
pub struct Outcome {
    /// A verb and its object, such as `ReturnsZero`.
    pub text: String,
    /// Better words for a name with no circumstance, such as those of the Javadoc.
    pub alone: Option<String>,
    /// Words that are true of any result of the method, such as `ReturnsTotal`, and those of its Javadoc.
    pub plain: String,
    pub summary: Option<String>,
    /// Other true wordings, which may tell the test from another.
    pub others: Vec<String>,
    /// Whether `text` means little without a circumstance, as `ReturnsTrue` does.
    pub is_a_case: bool,
    /// Whether `text` would fit most tests of the method. `Handles` and a feature of the input then say more.
    pub is_general: bool,
}

/// Something that holds in a test, with the word that introduces it: `WhenNameIsNull`, `AfterClose`.
#[derive(Clone, Debug, PartialEq)]
pub struct Circumstance {
    pub text: String,
    pub weight: Weight,
    /// What is special in the input, such as `LeadingZero`.
    pub feature: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// It is the proved cause of the outcome, and the name states it.
    Cause,
    /// It is proved to matter, and the name states it unless the method's ordinary test has it too.
    Special,
    /// It is proved to matter, but is stated only where a name needs it.
    Matters,
    /// It names an overload, and is stated where the method has tests of another.
    Overload,
    /// It only describes the input, in words that claim no cause.
    Describes,
    /// It describes a detail, and is stated only if nothing else tells two tests apart.
    Incidental,
}

impl Circumstance {
    pub fn new(text: String, weight: Weight) -> Circumstance {
        Circumstance { text, weight, feature: None }
    }

    pub fn featuring(self, feature: &str) -> Circumstance {
        Circumstance { feature: Some(feature.to_owned()), ..self }
    }
}

impl Title {
    pub fn of(index: &ClassIndex, package: &str, target: &ClassName, test: &TestCase) -> Title {
        let op = &test.program.statements[test.focus].op;
        if let Some(request) = op.request() {
            let (outcome, circumstances) = super::requests::of(request, test);
            return Title { method: request.handler.name.to_string(), outcome, circumstances, former: Vec::new() };
        }
        let method = match &op.kind {
            OpKind::Construct(member) if index.is_subclass(&member.owner, target) => "constructor".to_owned(),
            OpKind::Construct(_) => words::lower_camel(&words::of_type(&op.returns)) + "Constructor",
            OpKind::Call(member) | OpKind::CallStatic(member) if member.name.starts_with(char::is_lowercase) => {
                member.name.to_string()
            }
            OpKind::Block(block) if block.kind == BlockKind::Oracle => {
                let method = format!("{}ByContract", block.name);
                return Title { method, outcome: Outcome::default(), circumstances: Vec::new(), former: Vec::new() };
            }
            OpKind::Block(block) => block.name.clone(),
            _ => words::lower_camel(&op.member().map_or_else(|| words::of_type(&op.returns), |m| m.name.to_string())),
        };
        let method = if method.starts_with(char::is_alphabetic) { method } else { format!("call{method}") };
        let view = TestView::of(index, package, test);
        let mut circumstances: Vec<Circumstance> = Vec::new();
        for found in causes::of(&view).into_iter().chain(differences::of(&view)) {
            if circumstances.iter().all(|known| known.text != found.text) {
                circumstances.push(found);
            }
        }
        // After `Throws`, any circumstance would be read as the cause.
        for unproved in circumstances.iter_mut().filter(|it| view.throws() && it.weight > Weight::Special) {
            unproved.weight = Weight::Incidental;
        }
        for recital in circumstances.iter_mut().filter(|it| !view.throws() && recites_a_value(&it.text)) {
            recital.weight = Weight::Incidental;
        }
        circumstances.sort_by_key(|it| it.weight);
        let outcome = outcome::of(&view, LONGEST.saturating_sub(method.len()));
        Title { method, outcome, circumstances, former: former::endings(&view) }
    }

    /// The title of a table, which is true of every row. `columns` names the inputs in which the rows differ.
    pub fn of_table(rows: &[&Title], columns: &[String]) -> Title {
        let first = rows[0];
        let says = |row: &Title, text: &String| row.outcome.text == *text || row.outcome.others.contains(text);
        let mut wordings = [&first.outcome.text].into_iter().chain(&first.outcome.others);
        let common = wordings.find(|text| *text != "ReturnsText" && rows.iter().all(|row| says(row, text)));
        let has = |row: &Title, it: &Circumstance| row.circumstances.iter().any(|other| other.text == it.text);
        let mut circumstances = first.circumstances.clone();
        circumstances.retain(|it| rows.iter().all(|row| has(row, it)));
        let room = LONGEST.saturating_sub(first.method.len() + "VariesWith".len());
        let inputs = english::list(columns, room);

        // Where each row has a feature of its own, the list of those is the best name.
        let own_feature = |row: &&Title| {
            let mut own = row.circumstances.iter().filter(|it| it.weight <= Weight::Special);
            own.find_map(|it| it.feature.clone().filter(|_| !circumstances.contains(it)))
        };
        let mut features: Vec<String> = rows.iter().filter_map(own_feature).collect();
        let has_all = features.len() == rows.len();
        let has_all =
            has_all && features.len() <= 3 && (1..features.len()).all(|at| !features[..at].contains(&features[at]));
        features.truncate(3);
        let listed = english::list(&features, usize::MAX);
        let listed = (has_all && listed.len() <= room).then_some(listed);

        let mut outcome =
            Outcome { text: common.cloned().unwrap_or(format!("VariesWith{inputs}")), ..Outcome::default() };
        let each = english::plural(columns.first().filter(|_| columns.len() == 1).map_or("Input", String::as_str));
        let throws = outcome.text.starts_with("Throws");
        if throws || (common == Some(&first.outcome.text) && first.outcome.is_a_case && !first.outcome.is_general) {
            let is_explained = circumstances.iter().any(|it| it.weight == Weight::Cause);
            let kind = listed.unwrap_or(format!("{}{each}", if throws { "Invalid" } else { "Given" }));
            circumstances.push(Circumstance::new(
                format!("For{kind}"),
                if is_explained { Weight::Matters } else { Weight::Cause },
            ));
        } else {
            outcome.alone = listed.map(|listed| format!("Handles{listed}"));
            circumstances.push(Circumstance::new(format!("ForSeveral{each}"), Weight::Describes));
        }
        circumstances.sort_by_key(|it| it.weight);
        Title { method: first.method.clone(), outcome, circumstances, former: Vec::new() }
    }

    /// What the test is proved to be about. Tests of a method that agree in this show the same thing.
    pub fn point(&self) -> Option<String> {
        self.circumstances.iter().find(|it| it.weight <= Weight::Special).map(|it| it.text.clone())
    }

    /// The title of a test that lists several examples of one [point](Title::point).
    pub fn of_examples(examples: &[&Title]) -> Title {
        let mut title = Title { former: Vec::new(), ..examples[0].clone() };
        title.circumstances.retain(|it| examples.iter().all(|other| other.circumstances.contains(it)));
        let says =
            |example: &Title, text: &String| example.outcome.text == *text || example.outcome.others.contains(text);
        let mut wordings = [&examples[0].outcome.text].into_iter().chain(&examples[0].outcome.others);
        let common = wordings.find(|text| examples.iter().all(|example| says(example, text))).cloned();
        if common.as_ref() != Some(&title.outcome.text) {
            let text = common.unwrap_or_else(|| title.outcome.plain.clone());
            title.outcome = Outcome { alone: title.outcome.summary.clone(), ..outcome::general(text) };
        }
        title
    }

    /// The name that the test gets if it is its method's only one.
    pub fn name(&self) -> String {
        self.name_with(self.circumstances.iter().find(|it| it.weight == Weight::Cause))
    }

    pub fn name_with(&self, circumstance: Option<&Circumstance>) -> String {
        let Outcome { text, alone, is_general, .. } = &self.outcome;
        match circumstance {
            None => format!("{}{}", self.method, alone.as_ref().unwrap_or(text)),
            Some(Circumstance { feature: Some(feature), .. }) if *is_general => {
                format!("{}Handles{feature}", self.method)
            }
            // Each overload has its ordinary case.
            Some(Circumstance { text: overload, weight: Weight::Overload, .. })
                if alone.as_ref().is_some_and(|it| self.method.len() + it.len() + overload.len() <= LONGEST) =>
            {
                format!("{}{overload}", self.name_with(None))
            }
            Some(circumstance) => format!("{}{text}{}", self.method, circumstance.text),
        }
    }

    /// The names that an earlier run may have given this test, when it had to be told apart from other tests.
    pub fn possible_names(&self) -> impl Iterator<Item = String> + '_ {
        let former = self.former.iter().map(|ending| format!("{}{ending}", self.method));
        // The name with no circumstance belongs to the ordinary case, and deleting that must not rule out the others.
        let is_ordinary = self.circumstances.iter().all(|it| it.weight > Weight::Special);
        let plain = is_ordinary.then(|| self.name_with(None));
        self.circumstances.iter().map(|it| self.name_with(Some(it))).chain(plain).chain(former)
    }
}

/// Whether the words only give the value of a parameter that has no name, as `WhenThirdNumberIs720` does.
fn recites_a_value(circumstance: &str) -> bool {
    let all = words::split(circumstance);
    let is_ordinal = |word: &String| (1..=8).any(|position| words::ordinal(position) == *word);
    let is_nameless = |two: &[String]| is_ordinal(&two[0]) && ["Number", "Text", "Value"].contains(&two[1].as_str());
    let is_edge = |word: &String| ["Null", "Empty", "Blank", "Zero", "Negative", "Infinite"].contains(&word.as_str());
    all.windows(2).any(is_nameless) && !all.iter().any(is_edge)
}
