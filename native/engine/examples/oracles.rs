//! Measures the oracles that a model writes for some methods: `oracles REQUEST.json java.util.List#add ...`.
//! If the request names no model, it puts the built-in catalogue on trial instead.

use std::error::Error;
use std::io::Write;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments.next().ok_or("usage: oracles REQUEST.json CLASS#METHOD...")?;
    let request: mockless_engine::request::Request = serde_json::from_slice(&std::fs::read(path)?)?;
    let figures = mockless_goal_contracts::survey(&request.settings(), &arguments.collect::<Vec<_>>(), &drop)?;
    Ok(writeln!(std::io::stdout(), "{figures:#}")?)
}
