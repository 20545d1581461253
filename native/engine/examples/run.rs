//! Runs the engine on a request file with no build tool around it, for profiling: `run REQUEST.json`.

use std::error::Error;
use std::io::Write;
use std::sync::atomic::AtomicBool;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("usage: run REQUEST.json")?;
    let request = serde_json::from_slice(&std::fs::read(path)?)?;
    let print = |event| drop(writeln!(std::io::stdout(), "{}", serde_json::json!(event)));
    Ok(mockless_engine::run(&request, &print, &AtomicBool::new(false))?)
}
