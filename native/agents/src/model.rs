//! The interface through which the agents ask a language model.

/// A language model. It is asked from several threads at once.
pub trait Model: Sync {
    fn ask(&self, question: &Question) -> Result<Answer, Silence>;
}

pub struct Question<'a> {
    /// The name of the prompt's template, such as `planner`.
    pub step: &'a str,
    pub system: &'a str,
    pub text: &'a str,
    /// The key for the reply cache: the text without the hints from memory, which change from run to run.
    pub gist: &'a str,
    pub temperature: f64,
}

#[derive(Default)]
pub struct Answer {
    pub text: String,
    /// Whether the answer was cut off at the limit of output tokens.
    pub is_cut_short: bool,
    pub is_cached: bool,
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub is_estimate: bool,
}

/// Why there is no answer.
pub enum Silence {
    /// The question does not fit the model's window.
    TooLong,
    /// This call failed. Other questions may still get an answer.
    Failed(String),
    /// No more questions will be answered: the budget or the time is used up, or the server is gone.
    Ended,
}
