//! Each prompt and its reply, as a Markdown file for the user to read.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::{Answer, LlmError, Prompt, Totals, lock};

pub(crate) struct Transcript {
    dir: PathBuf,
    calls: Mutex<BTreeMap<String, u32>>,
}

pub(crate) struct TranscriptFile {
    path: PathBuf,
    prompt: String,
}

impl Transcript {
    pub fn new(dir: &Path) -> Transcript {
        Transcript { dir: dir.to_owned(), calls: Mutex::default() }
    }

    pub fn page(&self, prompt: &Prompt) -> TranscriptFile {
        let subject = file_name(&prompt.subject);
        let number = *lock(&self.calls).entry(subject.clone()).and_modify(|count| *count += 1).or_insert(1);
        let mut text = format!("# {}: {}\n\nTemperature {}.\n", prompt.subject, prompt.step, prompt.temperature);
        if !prompt.system.is_empty() {
            text += &section("System", &prompt.system);
        }
        text += &section("User", &prompt.text);
        let path = self.dir.join(subject).join(format!("{number:03}-{}.md", file_name(&prompt.step)));
        TranscriptFile { path, prompt: text }
    }

    /// Writes the totals so far. The plugin reads them to charge the build's budgets, even if the run then fails.
    pub fn write_totals(&self, totals: &Totals) -> Result<(), String> {
        write_atomically(&self.dir.join("usage.json"), format!("{:#}", serde_json::json!(totals)).as_bytes())
    }
}

impl TranscriptFile {
    /// Writes the prompt alone. Call this before it is sent, so that it is on record even if the build is killed.
    pub fn write_prompt(&self) -> Result<(), String> {
        write_atomically(&self.path, self.prompt.as_bytes())
    }

    pub fn write_reply(&self, answer: &Answer, cached: bool) -> Result<(), String> {
        let usage = answer.usage;
        let remarks =
            [(usage.estimated, ", estimated"), (answer.cut_short, "; cut short"), (cached, "; from the cache")];
        let remarks: String = remarks.iter().filter(|it| it.0).map(|it| it.1).collect();
        let counts = format!("\n{} tokens in, {} out{remarks}.\n", usage.input, usage.output);
        self.write_with(&(section("Reply", &answer.text) + &counts))
    }

    pub fn write_error(&self, error: &LlmError) -> Result<(), String> {
        self.write_with(&section("No reply", &error.to_string().replace("{option:", "{")))
    }

    fn write_with(&self, ending: &str) -> Result<(), String> {
        write_atomically(&self.path, (self.prompt.clone() + ending).as_bytes())
    }
}

fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), String> {
    mockless_store::write_atomically(path, bytes).map_err(|error| {
        format!("Could not write {}: {error}. Check its permissions and the free disk space.", path.display())
    })
}

/// A Markdown section. Its fence is longer than any in the text, so a viewer shows a model's links and images as text.
fn section(title: &str, text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(3) + 1);
    format!("\n## {title}\n\n{fence}text\n{}\n{fence}\n", text.trim_end())
}

/// Makes a safe file name. A long one keeps its end, which is where a class's simple name is.
fn file_name(name: &str) -> String {
    let mut safe: String =
        name.chars().map(|c| if c.is_alphanumeric() || "._-".contains(c) { c } else { '_' }).collect();
    while safe.len() > 150 {
        safe.remove(0);
    }
    let safe = safe.trim_matches('.');
    if safe.is_empty() { "_".to_owned() } else { safe.to_owned() }
}
