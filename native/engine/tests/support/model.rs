//! Points a request at a scripted server.

use mockless_engine::request::Request;
use mockless_project::Engine;
use serde_json::json;

/// With the options' defaults, but for retries.
pub fn use_model(request: &mut Request, engine: Engine, url: &str) {
    let llm = json!({
        "provider": "openai", "url": url, "model": "scripted", "commandDir": request.project.base_dir, "headers": [],
        "timeoutSeconds": 600, "retries": 0, "concurrency": 4, "cache": true, "tokensSpent": 0, "costSpent": 0,
        "temperature": 0.2, "contextTokens": 16384, "outputTokens": 4096, "targetCoverage": 100,
        "iterations": 30, "repairs": 5, "patience": 4, "paths": 4, "minPlans": 2, "maxPlans": 6, "usages": 3,
        "testSeconds": 10, "sliceComplexity": 10, "tokensPerClass": 150_000,
    });
    request.options.engine = engine;
    request.options.llm = Some(serde_json::from_value(llm).unwrap());
}
