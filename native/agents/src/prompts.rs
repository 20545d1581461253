//! The templates in `prompts/`, any of which a user's folder can replace.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use minijinja::{AutoEscape, Environment};
use serde_json::Value;

macro_rules! templates {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../prompts/", $name)))),*] };
}

const BUILT_IN: [(&str, &str); 18] = templates![
    "class.md",
    "failure.md",
    "fixer-1.md",
    "fixer-2.md",
    "generator.md",
    "knowledge.md",
    "method.md",
    "names.md",
    "oracle-fixer.md",
    "oracles.md",
    "planner.md",
    "retry.md",
    "review.md",
    "slice-fixer.md",
    "slice-tests.md",
    "slicer.md",
    "system.md",
    "values.md"
];

pub struct Prompts(Environment<'static>);

#[derive(Debug, thiserror::Error)]
#[error("{} {problem}.", path.display())]
pub struct PromptError {
    path: PathBuf,
    problem: String,
}

impl Prompts {
    /// Loads the templates. A mistake in the user's folder is reported now, before any call is paid for.
    pub fn load(folder: Option<&Path>) -> Result<Prompts, PromptError> {
        let mut templates = Environment::new();
        templates.set_trim_blocks(true);
        templates.set_keep_trailing_newline(true);
        templates.set_auto_escape_callback(|_| AutoEscape::None);
        for (name, text) in BUILT_IN {
            templates.add_template(name, text).expect("a built-in template parses");
        }
        let mut prompts = Prompts(templates);
        let Some(folder) = folder else { return Ok(prompts) };

        let known: BTreeSet<String> = BUILT_IN.iter().flat_map(|(name, _)| prompts.variables(name)).collect();
        let refuse = |path: &Path, problem: String| PromptError { path: path.to_owned(), problem };
        let entries = fs::read_dir(folder).map_err(|error| refuse(folder, format!("cannot be read: {error}")))?;
        let mut files: Vec<PathBuf> = entries.filter_map(|entry| Some(entry.ok()?.path())).collect();
        files.retain(|path| path.extension().is_some_and(|it| it == "md") && !path.ends_with("README.md"));
        files.sort();
        let names = BUILT_IN.map(|(name, _)| name).join(", ");
        if files.is_empty() {
            return Err(refuse(folder, format!("holds none of the templates, which are {names}")));
        }
        for path in files {
            prompts.replace(&path, &known, &names).map_err(|problem| refuse(&path, problem))?;
        }
        Ok(prompts)
    }

    /// Fills in the template `STEP.md`. The values are inserted as they are, so braces in Java code are safe.
    pub fn render(&self, step: &str, values: &Value) -> Result<String, String> {
        let template = self.0.get_template(&format!("{step}.md"));
        template.and_then(|template| template.render(values)).map_err(|error| error.to_string())
    }

    fn replace(&mut self, path: &Path, known: &BTreeSet<String>, names: &str) -> Result<(), String> {
        let built_in = BUILT_IN.iter().find(|(name, _)| path.ends_with(name));
        let (name, _) = built_in.ok_or_else(|| format!("is not named as a template; those are {names}"))?;
        let text = fs::read_to_string(path).map_err(|error| format!("cannot be read as UTF-8: {error}"))?;
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        self.0.add_template_owned(*name, text).map_err(|error| format!("is not a valid template: {error}"))?;
        match self.variables(name).difference(known).next() {
            Some(unknown) => {
                let known: Vec<&str> = known.iter().map(String::as_str).collect();
                Err(format!("uses `{unknown}`, which is none of the values {}", known.join(", ")))
            }
            None => Ok(()),
        }
    }

    fn variables(&self, name: &str) -> BTreeSet<String> {
        let used = self.0.get_template(name).map(|template| template.undeclared_variables(false)).unwrap_or_default();
        used.into_iter().filter(|used| self.0.globals().all(|(global, _)| global != used)).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn load(name: &str, text: &str) -> Result<Prompts, String> {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(name), text).unwrap();
        Prompts::load(Some(folder.path())).map_err(|error| error.to_string())
    }

    #[test]
    fn a_replaced_part_shows_in_the_prompts_that_include_it_and_code_stays_text() {
        let prompts = load("class.md", "\u{feff}Ours:\r\n{{ listing }}\r\n").unwrap();
        let text = prompts.render("fixer-1", &json!({ "listing": "int[][] a = {{ class }}; // <&>" })).unwrap();
        assert!(text.starts_with("Ours:\nint[][] a = {{ class }}; // <&>\n"), "{text}");
    }

    #[test]
    fn a_mistake_in_the_folder_is_named() {
        let problem = |name, text| load(name, text).err().unwrap();
        assert!(problem("planer.md", "").contains("planer.md is not named as a template"));
        assert!(problem("planner.md", "{% if paths %}").contains("is not a valid template"));
        assert!(problem("planner.md", "{{ lsting }}").contains("uses `lsting`"));
        assert!(problem("planner.txt", "").contains("holds none of the templates"));
        assert!(Prompts::load(Some(Path::new("no such folder"))).is_err());
    }
}
