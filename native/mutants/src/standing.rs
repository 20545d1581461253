//! How each of a target's mutants stands before any test is generated.

use mockless_model::Member;
use mockless_search::executor::Mutant;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Standing {
    /// Empty if the existing tests have not met them.
    #[serde(with = "stored")]
    pub mutants: Vec<Mutant>,
    /// By mutant.
    pub fates: Vec<Fate>,
    /// More time could settle more.
    pub was_cut_short: bool,
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fate {
    Killed,
    Alive,
    /// Alive, but for tests that count for coverage only.
    Unproven,
    /// Tests that may kill it have not met it. It earns no test, which could repeat their kill.
    Untried,
}

impl Fate {
    pub fn is_in_doubt(self) -> bool {
        matches!(self, Fate::Unproven | Fate::Untried)
    }
}

impl Standing {
    /// For mutants that no existing test has met.
    pub fn untried(mutants: Vec<Mutant>, is_reached: bool) -> Self {
        let fates = vec![if is_reached { Fate::Untried } else { Fate::Alive }; mutants.len()];
        Standing { mutants, fates, ..Standing::default() }
    }

    /// The mutants that earn a test, with their numbers.
    pub fn survivors(&self) -> Option<Vec<(usize, Mutant)>> {
        let earns = |(id, _): &(usize, Mutant)| matches!(self.fates[*id], Fate::Alive | Fate::Unproven);
        (!self.mutants.is_empty()).then(|| self.mutants.iter().cloned().enumerate().filter(earns).collect())
    }
}

mod stored {
    use serde::{Deserializer, Serializer};

    use super::{Deserialize, Member, Mutant};

    pub fn serialize<S: Serializer>(mutants: &[Mutant], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(mutants.iter().map(|mutant| (&mutant.method, mutant.line, &mutant.description)))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Mutant>, D::Error> {
        let rows = Vec::<(Member, u32, String)>::deserialize(from)?;
        Ok(rows.into_iter().map(|(method, line, description)| Mutant { method, line, description }).collect())
    }
}
