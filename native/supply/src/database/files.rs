//! The SQL and XML files on the test classpath, less those that git ignores.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use mockless_module::Module;
use walkdir::WalkDir;

const EXTENSIONS: [&str; 6] = ["sql", "xml", "yaml", "yml", "json", "properties"];
const LARGEST_FILE: u64 = 1 << 20;
/// A web application keeps its Spring files here, which is not on the classpath.
const WEB_FOLDER: &str = "src/main/webapp/WEB-INF";

#[derive(Default)]
pub(super) struct Files {
    /// Each file by its name as a resource.
    resources: BTreeMap<String, PathBuf>,
    web_files: Vec<PathBuf>,
}

impl Files {
    pub fn read(module: &Module) -> Files {
        let (project, checkout) = (&module.settings.project, module.settings.checkout());
        let folders: Vec<PathBuf> = project.test_runtime_classpath.iter().filter(|it| it.is_dir()).cloned().collect();
        let is_open =
            |file: &PathBuf| !project.withheld_resources.contains_key(file) && !checkout.may_be_private(file, project);
        let (mut files, web) = (Files::below(&folders), Files::below(&[project.base_dir.join(WEB_FOLDER)]));
        files.resources.retain(|_, file| is_open(file));
        files.web_files = web.resources.into_values().filter(is_open).collect();
        files
    }

    pub fn below(folders: &[PathBuf]) -> Files {
        let mut files = Files::default();
        for folder in folders {
            for entry in WalkDir::new(folder).into_iter().flatten().filter(|it| it.file_type().is_file()) {
                let name = entry.path().strip_prefix(folder).ok().and_then(|it| it.to_str()).unwrap_or_default();
                if name.rsplit_once('.').is_some_and(|(_, extension)| EXTENSIONS.contains(&extension)) {
                    files.resources.entry(name.replace('\\', "/")).or_insert_with(|| entry.path().to_owned());
                }
            }
        }
        files
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.resources.keys().map(String::as_str)
    }

    pub fn has(&self, name: &str) -> bool {
        self.resources.contains_key(name)
    }

    pub fn text(&self, name: &str) -> String {
        self.resources.get(name).map(text_of).unwrap_or_default()
    }

    /// The text of each XML file that may configure Spring.
    pub fn xml_texts(&self) -> impl Iterator<Item = String> {
        let all = self.resources.values().chain(&self.web_files);
        all.filter(|file| file.extension().is_some_and(|it| it == "xml")).map(text_of)
    }

    /// The resources that one of Spring's locations stands for, such as `classpath*:db/*.sql`. A file has none.
    pub fn matching(&self, location: &str) -> Vec<String> {
        let Some(pattern) = resource_name(location) else { return Vec::new() };
        let glob = globset::GlobBuilder::new(pattern).literal_separator(true).build();
        let Ok(matcher) = glob.map(|glob| glob.compile_matcher()) else { return Vec::new() };
        self.names().filter(|name| matcher.is_match(name)).map(str::to_owned).collect()
    }
}

/// A location without its prefix. `None` if it is not on the classpath.
pub(super) fn resource_name(location: &str) -> Option<&str> {
    let rest = location.trim().trim_start_matches("optional:");
    let name = rest.trim_start_matches("classpath*:").trim_start_matches("classpath:").trim_start_matches('/');
    (!name.contains(':') && !name.contains("..")).then_some(name)
}

fn text_of(file: &PathBuf) -> String {
    if fs::metadata(file).is_ok_and(|it| it.len() > LARGEST_FILE) {
        return String::new();
    }
    String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned()
}

/// An XML text without its comments.
pub(super) fn without_comments(xml: &str) -> String {
    let mut parts = xml.split("<!--");
    let first = parts.next().unwrap_or_default();
    std::iter::once(first).chain(parts.filter_map(|part| Some(part.split_once("-->")?.1))).collect()
}

/// The value of an attribute in each start tag whose name, without its prefix, is one of `tags`. With no tags, in all.
pub(super) fn attributes<'x>(xml: &'x str, tags: &[&str], name: &str) -> Vec<&'x str> {
    let starts = xml.split('<').filter_map(|rest| rest.split('>').next());
    let is_wanted = |start: &&str| {
        let tag = start.split_whitespace().next().and_then(|it| it.rsplit(':').next());
        tags.is_empty() || tag.is_some_and(|tag| tags.contains(&tag))
    };
    starts.filter(is_wanted).filter_map(|start| attribute(start, name)).collect()
}

pub(super) fn attribute<'x>(start_tag: &'x str, name: &str) -> Option<&'x str> {
    start_tag.match_indices(name).find_map(|(at, _)| {
        let value = start_tag[at + name.len()..].trim_start().strip_prefix('=')?.trim_start();
        let quote = value.chars().next().filter(|first| ['"', '\''].contains(first))?;
        start_tag[..at].ends_with(char::is_whitespace).then(|| value[1..].split(quote).next())?
    })
}
