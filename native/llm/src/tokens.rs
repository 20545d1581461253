//! Token counts without a tokenizer, which differs from model to model.

use crate::{Prompt, Usage};

/// The bytes in a token, for estimates. Java and English take three to five.
const USUAL_BYTES: u64 = 4;
const FEWEST_BYTES: u64 = 2;
/// An allowance for a chat template's role markers, and for the system text that some templates add.
const TEMPLATE_TOKENS: u64 = 64;

/// Returns a call's usage from the server's token counts, with an estimate for each count that is missing.
pub(crate) fn usage(input: Option<u64>, output: Option<u64>, prompt: &Prompt, reply: &str) -> Usage {
    // Treat zero as missing, because some gateways fill in zeros.
    let input = input.filter(|&count| count > 0);
    let output = output.filter(|&count| count > 0 || reply.is_empty());
    Usage {
        input: input.unwrap_or_else(|| bytes(prompt).div_ceil(USUAL_BYTES)),
        output: output.unwrap_or_else(|| (reply.len() as u64).div_ceil(USUAL_BYTES)),
        cache_writes: 0,
        estimated: input.is_none() || output.is_none(),
    }
}

/// The most that a call can use, which the budget must cover before the call starts.
pub(crate) fn at_most(prompt: &Prompt, output_tokens: u32) -> Usage {
    let input = bytes(prompt).div_ceil(FEWEST_BYTES) + TEMPLATE_TOKENS;
    Usage { input, output: output_tokens.into(), cache_writes: input, estimated: true }
}

/// Whether the server `counted` so few input tokens that it must have dropped part of the prompt.
pub(crate) fn looks_truncated(prompt: &Prompt, counted: u64) -> bool {
    let texts = [&prompt.system, &prompt.text];
    let words = texts.iter().flat_map(|text| text.split(|c: char| !c.is_alphanumeric())).filter(|it| !it.is_empty());
    let fewer_than_words = counted < words.count() as u64 * 9 / 10;
    let is_a_window = counted >= 2048 && counted.is_power_of_two();
    fewer_than_words || (is_a_window && counted < bytes(prompt) / USUAL_BYTES)
}

fn bytes(prompt: &Prompt) -> u64 {
    (prompt.system.len() + prompt.text.len()) as u64
}
