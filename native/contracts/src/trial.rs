//! Runs `Trial.java`, which tests an oracle on the JDK's own classes and on broken ones before it is trusted.

use mockless_analysis::graph::Unit;
use mockless_analysis::with_deep_stack;
use mockless_index::ClassIndex;
use mockless_java::syntax::Tree;
use mockless_model::contract::{Oracle, Role};
use mockless_model::{Block, BlockKind, BlockParam, ClassName, Code, Literal, Type};
use serde::{Deserialize, Serialize};

use crate::snippet;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    /// The oracle holds on the JDK's implementations, and fails on one that was broken on purpose.
    Sharp,
    /// The oracle holds on the JDK's implementations, and no broken one could be made to try it on.
    Sound,
    /// The oracle holds on the JDK's implementations, but on those that were broken on purpose too.
    Blunt,
    /// The oracle fails on the named class of the JDK, so it is taken to be wrong.
    Refuted(String),
    /// The oracle gave no answer on any class of the JDK.
    Untried,
}

impl Verdict {
    pub fn read(answer: &str) -> Verdict {
        match answer.split_once(' ').unwrap_or((answer, "")) {
            ("sharp", _) => Verdict::Sharp,
            ("sound", _) => Verdict::Sound,
            ("blunt", _) => Verdict::Blunt,
            ("refuted", class) => Verdict::Refuted(class.to_owned()),
            _ => Verdict::Untried,
        }
    }

    /// Whether to use the oracle. One that misses the broken classes raises no false alarm, and may catch other faults.
    pub fn is_trusted(&self) -> bool {
        matches!(self, Verdict::Sharp | Verdict::Sound | Verdict::Blunt)
    }
}

/// Returns `Trial.java` as code for a worker to call. It takes [`arguments`], and returns the text of a [`Verdict`].
pub fn block(index: &ClassIndex) -> Block {
    let declarations = with_deep_stack(|| {
        let unit =
            Unit::draft(Tree::parse(include_str!("../Trial.java").to_owned()).expect("Trial.java parses"), index);
        snippet::declarations(&unit, snippet::members(&unit)[0], "")
    });
    let param = |name: &str| BlockParam { name: name.to_owned(), ty: Type::string(), original: None };
    Block {
        name: "trial".to_owned(),
        kind: BlockKind::Oracle,
        params: ["probe", "roles", "method"].map(param).into(),
        returns: Type::string(),
        body: Code::template("return trial(probe, roles, method);"),
        throws: true,
        declarations,
        clean_up: None,
    }
}

/// Returns the arguments of [`block`] for one oracle. `probe` is the class that [`Oracle::probe`] was compiled to.
pub fn arguments(oracle: &Oracle, probe: &ClassName) -> [Literal; 3] {
    let letter = |(_, role): &(Type, Role)| match role {
        Role::Subject => 'S',
        Role::Peer => 'P',
        Role::Twin => 'T',
        Role::Clone => 'C',
        Role::Sink => 'K',
        Role::Value => 'V',
    };
    let roles: String = oracle.params.iter().map(letter).collect();
    let method = oracle.methods.first().map_or("", |method| &method.name);
    [probe.binary().as_str(), &roles, method].map(Literal::string)
}
