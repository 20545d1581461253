//! Chooses where new tests go among the generated ones of a file, so that two branches' additions merge.
//!
//! git reports a conflict when two branches insert at the same line. Two methods that merge in the class under test were
//! added at different places of it, so each place of that class is mapped to another gap between the tests.

use mockless_index::ClassIndex;
use mockless_java::{Author, TestFile};
use mockless_model::ClassName;

use crate::insertion::Place;

pub struct TestPlaces<'a> {
    /// The position of each generated test among the file's members, with the method that it tests if that is recorded.
    tests: Vec<(usize, Option<&'a str>)>,
    /// The gap after the file's last test, generated or not.
    after_all: Place,
    /// The methods of the class under test, in the order of its source.
    methods: Vec<String>,
    /// The methods that get their first tests in this run.
    newly_tested: Vec<&'a str>,
}

impl<'a> TestPlaces<'a> {
    /// `tested` names the method under test of each new test.
    pub fn new(file: &'a TestFile, index: &ClassIndex, target: &ClassName, tested: Vec<&'a str>) -> Self {
        let mut tests = Vec::new();
        for (at, member) in file.members.iter().enumerate() {
            if member.is_test() && member.author != Author::Person {
                let lines = file.record.members.iter().filter(|line| line.hash.name == member.hash.name);
                tests.push((at, lines.flat_map(|line| &line.tests).map(|id| id.method.as_str()).next()));
            }
        }
        let last = file.members.iter().rposition(|member| member.is_test());
        let mut methods = Vec::new();
        if let Some(class) = index.class(target) {
            let declared = class.methods.iter().filter(|it| !it.flags.is_synthetic() && &*it.name != "<clinit>");
            methods.extend(declared.map(|method| method.name.to_string()));
        }
        let newly_tested =
            tested.into_iter().filter(|method| tests.iter().all(|(_, it)| *it != Some(method))).collect();
        let after_all = Place::Before(last.map_or(file.members.len(), |at| at + 1));
        TestPlaces { tests, after_all, methods, newly_tested }
    }

    /// Whether a file that has generated tests gets the first ones for some method, as it does on a feature branch.
    pub fn has_new_method(&self) -> bool {
        !self.tests.is_empty() && !self.newly_tested.is_empty()
    }

    pub fn of(&self, method: &str) -> Place {
        if let Some((last, _)) = self.tests.iter().rfind(|(_, tested)| *tested == Some(method)) {
            return Place::Before(last + 1);
        }
        let gaps = self.gaps();
        if gaps.is_empty() {
            return self.after_all;
        }
        // Find the method's place in its class without counting newly tested methods, which another branch may lack.
        let is_common = |name: &&String| !self.newly_tested.contains(&name.as_str());
        let later = self.methods.iter().skip_while(|name| *name != method).filter(is_common).count();
        let all = self.methods.iter().filter(is_common).count();
        // With more methods than gaps, neighbouring places of the class have to share a gap.
        let choice = if all < gaps.len() { later } else { (later * (gaps.len() - 1)).div_ceil(all) };
        Place::Before(gaps[choice])
    }

    /// Where new tests can go, the best first: between two methods' tests, at both ends, and among one method's tests.
    /// The ends come second because fields and helpers are inserted there too.
    fn gaps(&self) -> Vec<usize> {
        let (mut between, mut among) = (Vec::new(), Vec::new());
        for pair in self.tests.windows(2).rev() {
            let (at, is_same_method) = (pair[1].0, pair[0].1.is_some() && pair[0].1 == pair[1].1);
            if is_same_method { among.push(at) } else { between.push(at) }
        }
        let ends = self.tests.last().map(|(at, _)| at + 1).into_iter().chain(self.tests.first().map(|(at, _)| *at));
        between.into_iter().chain(ends).chain(among).collect()
    }
}
