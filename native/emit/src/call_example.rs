//! Writes a program as an example for a reader: its set-up, and the expression whose outcome is of interest.

use std::collections::BTreeMap;

use mockless_index::ClassIndex;
use mockless_model::{Program, TestCase};

use crate::body::{BodyOptions, Statements};
use crate::helpers::{self, Helpers};
use crate::layout::BODY_INDENT;
use crate::members::Members;
use crate::names::variables::Variables;
use crate::scope::{HelperCall, Scope};
use crate::{Framework, Refactoring, Style};

pub struct CallExample {
    /// The statements, one below the other. A helper method is named and not shown.
    pub set_up: String,
    pub expression: String,
}

/// The last statement is the expression, and `call` is the one that the example is about. `package` is in slash form.
pub fn render_call(index: &ClassIndex, package: &str, program: &Program, call: usize) -> CallExample {
    let style = Style::new(Framework::Jupiter, 11);
    let scope = &mut Scope::new(index, &style, package, "");
    let case = TestCase::new(program.clone(), call, BTreeMap::new());
    for (block, _) in helpers::calls(&case) {
        if let Some(folder) = helpers::files::own_folder(scope, block) {
            scope.declare_helper(&folder, HelperCall { name: folder.name.clone(), parameters: Vec::new() });
        }
    }
    Helpers::write(scope, &[], &[(&case, "")], Members::default());
    let options =
        BodyOptions { result: Some(program.len() - 1), ..BodyOptions::new(Refactoring::Plain, Variables::default()) };
    let mut lines = Vec::new();
    Statements::write(scope, &case, &options).print(&mut lines);
    let mut lines: Vec<&str> = lines.iter().filter_map(|line| line.get(BODY_INDENT..)).collect();
    let last = lines.split_off(lines.iter().rposition(|line| line.starts_with("return ")).unwrap_or(0)).join("\n");
    let expression = last.strip_prefix("return ").unwrap_or(&last).trim_end_matches(';').to_owned();
    CallExample { set_up: lines.join("\n"), expression }
}
