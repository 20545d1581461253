//! Findings in SARIF 2.1.0, for code-scanning services and editors.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::finding::Finding;
use crate::request::Request;

pub(super) fn log(request: &Request, findings: &[&Finding]) -> Value {
    let rules: BTreeMap<&str, &str> = findings.iter().map(|it| (it.rule.as_str(), description(it))).collect();
    let rules: Vec<Value> =
        rules.iter().map(|(id, text)| json!({ "id": id, "shortDescription": { "text": text } })).collect();
    let results: Vec<Value> = findings.iter().map(|finding| result(request, finding)).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "MocklessTester", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "results": results,
        }],
    })
}

fn description(finding: &Finding) -> &str {
    if finding.source == "javadoc" { "A method does what its Javadoc says." } else { &finding.clause }
}

fn result(request: &Request, finding: &Finding) -> Value {
    let mut location = json!({ "logicalLocations": [{ "fullyQualifiedName": finding.id, "kind": "member" }] });
    if let Some(file) = &finding.file {
        let region = json!({ "startLine": finding.line.unwrap_or(1) });
        location["physicalLocation"] = json!({ "artifactLocation": { "uri": uri(request, file) }, "region": region });
    }
    // In a message, brackets make links and braces are placeholders.
    let escapes = [("\\", "\\\\"), ("[", "\\["), ("]", "\\]"), ("{", "{{"), ("}", "}}")];
    let text = escapes.iter().fold(finding.message.clone(), |text, (plain, escaped)| text.replace(plain, escaped));
    json!({
        "ruleId": finding.rule,
        "level": "warning",
        "message": { "text": text },
        "locations": [location],
        "partialFingerprints": { "method/v1": finding.id },
        "suppressions": if finding.suppressed { json!([{ "kind": "external" }]) } else { json!([]) },
        "properties": { "test": finding.test },
    })
}

/// Relative to the root of the build.
fn uri(request: &Request, file: &str) -> String {
    let base = &request.project.base_dir;
    let module = request.options.build_root.as_ref().and_then(|root| base.strip_prefix(root).ok());
    let path = module.unwrap_or("".as_ref()).join(file).to_string_lossy().replace('\\', "/");
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte);
    path.bytes()
        .map(|byte| if is_plain(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") })
        .collect()
}
