//! The summary for people: existing and generated tests side by side, and what to act on.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Debug, Display, Formatter};

use crate::measures::percentage;
use crate::summary::{FEATURES, FIXTURE_MEASURES, MEASURES};
use crate::{ApplicationType, FixtureSummary, Percentiles, Profile, Summary, Way};

/// The most items of a list that the text shows. The JSON has them all.
const LISTED: usize = 10;
const PERCENTILES: &str = "P25  P50  P75  P90";

impl Display for Profile {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "Test sources: {}, {}", counted(self.files, "file"), counted(self.lines, "line"))?;
        if !self.application_types.is_empty() {
            writeln!(f, "Application: {}", joined(self.application_types.iter().map(application)))?;
        }
        for (category, names) in &self.frameworks {
            writeln!(f, "Frameworks, {}: {}", label(category), joined(names))?;
        }
        if self.classes.is_empty() {
            writeln!(f, "There is no test to measure.")?;
        } else {
            Table { f, sides: [&self.summary.existing, &self.summary.generated] }.write()?;
        }
        let silent = self.assert_nothing.iter().map(|silent| format!("{} ({})", silent.test, silent.place));
        list(f, "Tests that assert nothing", silent)?;
        let mocks = self.replaceable_mocks.iter().map(|mock| {
            let verb = if mock.way == Way::Usage { "build it as in" } else { "use" };
            let others =
                if mock.places.len() > 1 { format!(" and {} more", mock.places.len() - 1) } else { String::new() };
            format!("{}: {verb} {} (mocked at {}{others})", mock.class, mock.how, joined(mock.places.first()))
        });
        list(f, "Mocks of classes that can be built for real", mocks)?;
        list(f, "Left out, wholly or in part", self.problems.iter().map(|it| format!("{}: {}", it.path, it.reason)))
    }
}

struct Table<'a, 'f> {
    f: &'a mut Formatter<'f>,
    sides: [&'a Summary; 2],
}

impl Table<'_, '_> {
    fn write(&mut self) -> fmt::Result {
        self.heading("", ["Existing", "Generated"])?;
        self.row("test classes", |side| Some(side.classes.to_string()))?;
        self.row("tests", |side| Some(side.tests.to_string()))?;
        self.shares("Tests by framework", |side| (&side.runners, side.tests))?;
        self.shares("Tests by scope", |side| (&side.scopes, side.tests))?;
        self.heading("Tests with", ["", ""])?;
        for (key, name, _) in FEATURES {
            self.row(name, |side| share(side.features[key], side.tests))?;
        }
        self.shares("Tests by structured input", |side| (&side.inputs, side.tests))?;
        self.shares("Assertions by kind", |side| (&side.assertion_kinds, side.assertion_kinds.values().sum()))?;
        self.heading("A test with its helpers", [PERCENTILES; 2])?;
        for (key, name, _) in MEASURES {
            self.row(name, |side| side.measures.get(key).map(Percentiles::to_string))?;
        }
        self.fixtures("Set-up", |side| &side.set_up)?;
        self.fixtures("Teardown", |side| &side.tear_down)?;
        self.shares("Clean-up calls", |side| (&side.tear_down.clean_ups, side.tear_down.clean_ups.values().sum()))
    }

    fn fixtures(&mut self, title: &str, of: fn(&Summary) -> &FixtureSummary) -> fmt::Result {
        if self.sides.iter().all(|side| of(side).methods == 0) {
            return Ok(());
        }
        self.shares(&format!("{title} methods by timing"), |side| (&of(side).timing, of(side).methods))?;
        self.row("of all these, inherited", |side| share(of(side).inherited, of(side).methods))?;
        self.heading(&format!("A {} method with its helpers", title.to_lowercase()), [PERCENTILES; 2])?;
        for (key, name, _) in FIXTURE_MEASURES {
            if self.sides.iter().any(|side| of(side).measures.get(key).is_some_and(|it| it.p90 > 0)) {
                self.row(name, |side| of(side).measures.get(key).map(Percentiles::to_string))?;
            }
        }
        Ok(())
    }

    /// Writes a heading, and a row of counts and percentages for each key. `of` gives the counts of one column, and the
    /// total that they are parts of.
    fn shares<K: Ord + Debug>(
        &mut self,
        title: &str,
        of: impl Fn(&Summary) -> (&BTreeMap<K, usize>, usize),
    ) -> fmt::Result {
        let keys: BTreeSet<&K> = self.sides.into_iter().flat_map(|side| of(side).0.keys()).collect();
        if !keys.is_empty() {
            self.heading(title, ["", ""])?;
        }
        keys.into_iter().try_for_each(|key| {
            self.row(&label(key), |side| share(of(side).0.get(key).copied().unwrap_or(0), of(side).1))
        })
    }

    fn heading(&mut self, title: &str, columns: [&str; 2]) -> fmt::Result {
        writeln!(self.f)?;
        self.line(title, columns)
    }

    fn row(&mut self, name: &str, cell: impl Fn(&Summary) -> Option<String>) -> fmt::Result {
        let [existing, generated] = self.sides.map(|side| cell(side).unwrap_or_else(|| "-".to_owned()));
        self.line(&format!("  {name}"), [&existing, &generated])
    }

    fn line(&mut self, name: &str, [existing, generated]: [&str; 2]) -> fmt::Result {
        writeln!(self.f, "{}", format!("{name:<36}{existing:>20}{generated:>24}").trim_end())
    }
}

impl Display for Percentiles {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{} {:>4} {:>4} {:>4}", self.p25, self.p50, self.p75, self.p90)
    }
}

fn list(f: &mut Formatter, title: &str, items: impl ExactSizeIterator<Item = String>) -> fmt::Result {
    let count = items.len();
    if count > 0 {
        writeln!(f, "\n{title}: {count}")?;
    }
    items.take(LISTED).try_for_each(|item| writeln!(f, "  {item}"))?;
    if count > LISTED { writeln!(f, "  and {} more", count - LISTED) } else { Ok(()) }
}

fn share(part: usize, whole: usize) -> Option<String> {
    (whole > 0).then(|| format!("{part} {:>3}%", percentage(part, whole)))
}

fn label(variant: &impl Debug) -> String {
    let name = format!("{variant:?}");
    match name.as_str() {
        "JUnit3" => "JUnit 3".to_owned(),
        "JUnit4" => "JUnit 4".to_owned(),
        "Jupiter" => "JUnit 5 or 6".to_owned(),
        "TestNg" => "TestNG".to_owned(),
        "EachTest" => "each test".to_owned(),
        "Android" => name,
        "Api" | "Ui" | "Bdd" | "Json" | "Xml" | "Html" | "Yaml" | "Csv" | "Sql" => name.to_uppercase(),
        _ => name.to_lowercase(),
    }
}

fn application(kind: &ApplicationType) -> &'static str {
    match kind {
        ApplicationType::WebApplication => "web application",
        ApplicationType::WebApi => "web API",
        ApplicationType::Android => "Android",
        ApplicationType::JavaEe => "Java EE",
        ApplicationType::JavaSe => "Java SE",
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn joined(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
