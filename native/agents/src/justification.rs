//! Checks the JSON in which a model justifies its second repair of a test (Fixer II): it must answer each finding.

use serde_json::Value;

use crate::check::Finding;
use crate::reply;

/// Returns the cause of the failure as the model names it, or an objection to send back to the model. `findings` are
/// those that the prompt listed by number, and `remaining` those that the repaired `test` still has.
pub(crate) fn check(answer: &str, test: &str, findings: &[Finding], remaining: &[Finding]) -> Result<String, String> {
    let cause = check_claims(answer, test, findings.len())?;
    match findings.iter().position(|finding| remaining.iter().any(|left| left.problem == finding.problem)) {
        Some(at) => Err(format!("it claims to meet constraint {}, and its code still violates it.", at + 1)),
        None => Ok(cause),
    }
}

fn check_claims(answer: &str, test: &str, constraints: usize) -> Result<String, String> {
    let justification = reply::json(answer).find(|value| value["constraints"].is_array());
    let justification = justification.ok_or("it held no valid JSON with a list \"constraints\".")?;
    let text = |value: &Value| value.as_str().map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned);
    let cause = text(&justification["cause"]).ok_or("its justification names no cause.")?;
    let squeezed = |code: &str| code.split_whitespace().collect::<String>();
    // Look for the quoted evidence in the answer's own code too, because `test` has been reformatted.
    let code = squeezed(test) + &squeezed(&reply::java_blocks(answer).concat());
    for number in 1..=constraints {
        let mut entries = justification["constraints"].as_array().into_iter().flatten();
        let entry = entries.find(|entry| entry["number"].to_string().trim_matches('"') == number.to_string());
        let entry = entry.filter(|entry| text(&entry["change"]).is_some());
        let entry = entry.ok_or(format!("its justification does not say how constraint {number} is met."))?;
        if !text(&entry["evidence"]).is_some_and(|evidence| code.contains(&squeezed(&evidence))) {
            return Err(format!("the evidence for constraint {number} is not a line of its test."));
        }
    }
    Ok(cause)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn claims(constraints: &str) -> Result<String, String> {
        let answer = format!("```json\n{{\"cause\": \"closed\", \"constraints\": [{constraints}]}}\n```");
        check_claims(&answer, "class T { @Test void t() { door.open( ); } }", 1)
    }

    #[test]
    fn each_constraint_needs_a_change_and_evidence_from_the_test() {
        assert_eq!(claims(r#"{"number": 1, "change": "opened", "evidence": "door.open();"}"#).unwrap(), "closed");
        assert!(
            claims(r#"{"number": 1, "change": "x", "evidence": "door.unlock();"}"#).unwrap_err().contains("evidence")
        );
        assert!(claims(r#"{"number": 1, "change": "x", "evidence": " "}"#).is_err());
        assert!(claims(r#"{"number": 2, "change": "x", "evidence": "door.open();"}"#).is_err());
        assert!(check_claims("Trust me.", "", 1).is_err());
    }
}
