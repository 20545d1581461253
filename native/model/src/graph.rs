use serde::{Deserialize, Serialize};

use crate::{Member, Program};

/// The objects that a container would make for the class under test, each of them once.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Graph {
    /// Makes the beans and injects them into each other. It reads its block's parameters by their names.
    pub program: Program,
    pub beans: Vec<Bean>,
    /// For each method of the class under test, the statements that a call of it needs.
    pub needs: Vec<(Member, Vec<usize>)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Bean {
    pub name: String,
    /// The statement that makes it.
    pub statement: usize,
}
