//! Closes the brackets that a model left open, and drops those that it closed twice.

use crate::tokens::{self, Token};

/// Returns `None` if the brackets match as they are.
pub fn balance_brackets(code: &str) -> Option<String> {
    let (mut balanced, mut copied) = (String::new(), 0);
    // The closer that each open bracket awaits, and whether semicolons may stand inside it.
    let mut open: Vec<(&str, bool)> = Vec::new();
    let mut previous = "";
    for Token { start: at, text: token, .. } in tokens::code(code) {
        balanced += &code[copied..at];
        copied = at + token.len();
        match token {
            "(" => open.push((")", matches!(previous, "for" | "try"))),
            "[" => open.push(("]", false)),
            "{" => open.push(("}", true)),
            ";" => {
                while let Some((closer, _)) = open.pop_if(|(_, takes_semicolons)| !*takes_semicolons) {
                    balanced += closer;
                }
            }
            ")" | "]" | "}" => {
                let block = open.iter().rposition(|(closer, _)| *closer == "}").unwrap_or(0);
                let Some(depth) = open[block..].iter().rposition(|(closer, _)| *closer == token) else { continue };
                balanced.extend(open.drain(block + depth..).skip(1).rev().map(|(closer, _)| closer));
            }
            _ => {}
        }
        balanced += token;
        previous = token;
    }
    balanced += &code[copied..];
    open.iter().rev().for_each(|(closer, _)| balanced += &format!("\n{closer}"));
    (balanced != code).then_some(balanced)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_are_closed_where_the_statement_ends_and_text_is_left_alone() {
        assert_eq!(balance_brackets("{ f(g(\")\"); }").unwrap(), "{ f(g(\")\")); }");
        assert_eq!(balance_brackets("{ f(a[1)); } }").unwrap(), "{ f(a[1]); } ");
        assert_eq!(balance_brackets("{ { f(); // }").unwrap(), "{ { f(); // }\n}\n}");
        assert_eq!(balance_brackets("{ for (;;) { f(() -> { g('('); }); } }"), None);
    }
}
