//! The JVMs that a run forks: how they are started under the guard, and what can be asked of them.

pub mod check;
pub mod launch;
pub mod source;
pub mod worker;

use mockless_model::ClassName;

/// The classes that one Java source compiles to. For a `Block`, `class` has one method, `public static T build(...)`.
#[derive(Clone, Debug)]
pub struct CompiledBlock {
    pub class: ClassName,
    /// The class files of that class, and of those that are nested in it.
    pub files: Vec<(ClassName, Vec<u8>)>,
}
