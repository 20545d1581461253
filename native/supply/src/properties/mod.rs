//! The settings that the project has committed, as Spring Boot would read them. No secret leaves this module.

mod formats;
mod secrets;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use mockless_model::{AnnotationValue, Origin};
use mockless_module::Module;

use formats::Document;

/// The files that hold settings, without their extension. Each overrides those before it.
const BASE_NAMES: [&str; 4] = ["META-INF/microprofile-config", "bootstrap", "application", "config/application"];
const EXTENSIONS: [&str; 3] = ["yaml", "yml", "properties"];
const PROFILE_CONDITIONS: [&str; 2] = ["spring.config.activate.on-profile", "spring.profiles"];
/// Placeholders may refer to each other in a circle.
const DEEPEST_PLACEHOLDER: usize = 8;
const LONGEST_VALUE: usize = 4096;

#[derive(Default)]
pub(crate) struct Properties {
    /// Each key as it is written and its value, by the key's relaxed form.
    values: BTreeMap<String, (String, String)>,
    profiles: Vec<String>,
}

impl Properties {
    /// Reads the files on the test classpath, but none that git ignores or that the build has filled in from outside.
    pub fn read(module: &Module) -> Properties {
        let (project, checkout) = (&module.settings.project, module.settings.checkout());
        let folders: Vec<&PathBuf> = project.test_runtime_classpath.iter().filter(|it| it.is_dir()).rev().collect();
        let texts_of = |name: &str| {
            let files = folders.iter().map(|folder| folder.join(name)).filter(|file| {
                file.is_file()
                    && !project.withheld_resources.contains_key(file)
                    && !checkout.may_be_private(file, project)
            });
            files.filter_map(|file| fs::read(file).ok()).map(|it| String::from_utf8_lossy(&it).into_owned()).collect()
        };
        Properties::of(&named_files(module), &texts_of)
    }

    /// `texts_of` gives the text of each file with a name, the one that overrides the others last.
    pub fn of(named_files: &[String], texts_of: &dyn Fn(&str) -> Vec<String>) -> Properties {
        let documents_of = |name: &str| -> Vec<Document> {
            texts_of(name).iter().flat_map(|text| formats::documents(name, text)).collect()
        };
        let with_suffix = |suffix: &str| -> Vec<Document> {
            let names = BASE_NAMES.iter().flat_map(|base| EXTENSIONS.map(|it| format!("{base}{suffix}.{it}")));
            names.flat_map(|name| documents_of(&name)).collect()
        };
        let mut documents: Vec<Document> = named_files.iter().flat_map(|name| documents_of(name)).collect();
        documents.extend(with_suffix(""));

        let mut properties = Properties::default();
        documents.iter().filter(|it| condition(it).is_none()).for_each(|it| properties.add(it));
        let mut profiles = properties.list("spring.profiles.active");
        if profiles.is_empty() {
            profiles.push(properties.get("spring.profiles.default").unwrap_or_else(|| "default".to_owned()));
        }
        let members = profiles.iter().flat_map(|it| properties.list(&format!("spring.profiles.group.{it}")));
        profiles.extend(members.chain(properties.list("spring.profiles.include")).collect::<Vec<_>>());
        if !with_suffix("-test").is_empty() || documents.iter().any(|it| condition(it).as_deref() == Some("test")) {
            profiles.push("test".to_owned());
        }
        profiles.retain(|profile| !profile.contains(['/', '\\']));
        documents.extend(profiles.iter().flat_map(|profile| with_suffix(&format!("-{profile}"))));
        properties.profiles = profiles;
        for document in &documents {
            if condition(document).is_none_or(|it| it.split(',').any(|it| properties.is_active(it))) {
                properties.add(document);
            }
        }
        properties
    }

    /// The value of a key in any of its spellings, with its placeholders filled in. A secret is made up.
    pub fn get(&self, key: &str) -> Option<String> {
        self.get_within(key, DEEPEST_PLACEHOLDER)
    }

    /// Whether the key is written, even if its value can only come from the environment.
    pub fn has(&self, key: &str) -> bool {
        self.values.contains_key(&relaxed(key))
    }

    /// The elements of a list, whether it is written with commas or as `key[0]`, `key[1]` and so on.
    pub fn list(&self, key: &str) -> Vec<String> {
        match self.get(key) {
            Some(text) => text.split(',').map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned).collect(),
            None => (0..).map_while(|position| self.get(&format!("{key}[{position}]"))).collect(),
        }
    }

    /// What follows `prefix` and its dot in each key that starts with it, as it is written.
    pub fn keys_below(&self, prefix: &str) -> Vec<&str> {
        let (start, parts) = (relaxed(prefix) + ".", prefix.split('.').count());
        let below = self.values.iter().filter(|(key, _)| key.starts_with(&start));
        below.filter_map(|(_, (written, _))| written.splitn(parts + 1, '.').last()).collect()
    }

    /// Fills in each `${key}` and `${key:default}`. `None` if one has no value.
    pub fn resolve(&self, text: &str) -> Option<String> {
        self.resolve_within(text, DEEPEST_PLACEHOLDER)
    }

    /// Whether an expression of `@Profile` holds, such as `dev`, `!prod` or `cloud & !eu`.
    pub fn is_active(&self, expression: &str) -> bool {
        let holds = |term: &str| {
            let term = term.trim_matches([' ', '(', ')']);
            let name = term.trim_start_matches(['!', ' ', '(']);
            self.profiles.iter().any(|profile| profile == name) != term.starts_with('!')
        };
        expression.split('|').any(|alternative| alternative.split('&').all(holds))
    }

    fn add(&mut self, document: &Document) {
        // A list is replaced as a whole.
        for list in document.iter().filter_map(|(key, _)| key.strip_suffix("[0]")).map(relaxed) {
            self.values
                .retain(|key, _| key.strip_prefix(&list).is_none_or(|it| !it.is_empty() && !it.starts_with('[')));
        }
        self.values.extend(document.iter().map(|(key, value)| (relaxed(key), (key.clone(), value.clone()))));
    }

    fn get_within(&self, key: &str, depth: usize) -> Option<String> {
        let (_, value) = self.values.get(&relaxed(key))?;
        Some(secrets::harmless(key, self.resolve_within(value, depth.checked_sub(1)?)?))
    }

    fn resolve_within(&self, text: &str, depth: usize) -> Option<String> {
        let (mut resolved, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once("${") {
            let end = closing_brace(after)?;
            let (key, default) = after[..end].split_once(':').map_or((&after[..end], None), |it| (it.0, Some(it.1)));
            let by_default = || Some(secrets::harmless(key, self.resolve_within(default?, depth.checked_sub(1)?)?));
            resolved = resolved + before + &self.get_within(key.trim(), depth).or_else(by_default)?;
            rest = &after[end + 1..];
            if resolved.len() > LONGEST_VALUE {
                return None;
            }
        }
        Some(resolved + rest)
    }
}

pub(crate) use secrets::{is_secret, without_server};

/// The files that the project's `@PropertySource` annotations name.
fn named_files(module: &Module) -> Vec<String> {
    let classes = module.index.names(Origin::Project).into_iter().filter_map(|name| module.index.class(&name));
    let mut names = Vec::new();
    for class in classes {
        let sources = class.annotations.iter().filter(|it| it.local() == "PropertySource");
        for location in sources.flat_map(|it| it.all("value")).filter_map(AnnotationValue::text) {
            let name = location.trim_start_matches("classpath:").trim_start_matches('/');
            if !name.contains([':', '\\']) && !name.contains("..") {
                names.push(name.to_owned());
            }
        }
    }
    names
}

/// The profiles under which a document applies, with commas between them. YAML may have them as a list.
fn condition(document: &Document) -> Option<String> {
    let is_condition = |key: &str| PROFILE_CONDITIONS.contains(&key.split('[').next().unwrap_or(key));
    let profiles: Vec<&str> = document.iter().filter(|it| is_condition(&it.0)).map(|it| it.1.as_str()).collect();
    (!profiles.is_empty()).then(|| profiles.join(","))
}

/// Spring takes `maxSize`, `max-size` and `MAX_SIZE` for one name.
fn relaxed(key: &str) -> String {
    key.replace(['-', '_'], "").to_lowercase()
}

fn closing_brace(text: &str) -> Option<usize> {
    let mut depth = 1;
    text.find(|next| {
        depth += i32::from(next == '{') - i32::from(next == '}');
        depth == 0
    })
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub fn read(files: &[(&str, &str)]) -> Properties {
        let texts_of = |name: &str| files.iter().filter(|it| it.0 == name).map(|it| it.1.to_owned()).collect();
        Properties::of(&[], &texts_of)
    }

    #[test]
    fn a_profile_and_the_test_resources_override_the_main_file() {
        let main = "spring.profiles.active: dev\nshop:\n  maxSize: 5\n  name: Main\n  tags: [a, b]\n---\n\
                    spring.config.activate.on-profile: prod\nshop.name: Prod";
        let properties = read(&[
            ("application.yml", main),
            ("application.yml", "shop.tags: [c]"),
            ("application-dev.properties", "# Larger.\nshop.max-size = 1\\\n  0\nshop.sign:\\u20ac"),
        ]);

        assert_eq!(properties.get("shop.MAX_SIZE").unwrap(), "10");
        assert_eq!(properties.get("shop.name").unwrap(), "Main");
        assert_eq!(properties.get("shop.sign").unwrap(), "€");
        assert_eq!(properties.list("shop.tags"), ["c"]);
        assert_eq!(properties.keys_below("shop"), ["max-size", "name", "sign", "tags[0]"]);
        assert!(properties.is_active("dev & !prod") && !properties.is_active("prod | test"));
    }

    #[test]
    fn a_document_for_a_list_of_profiles_applies_only_under_them() {
        let text = "size: 1\n---\nspring.config.activate.on-profile: [prod, staging]\nsize: 2";

        assert_eq!(read(&[("application.yml", text)]).get("size").unwrap(), "1");
        let staging = format!("spring.profiles.active: staging\n{text}");
        assert_eq!(read(&[("application.yml", &staging)]).get("size").unwrap(), "2");
    }

    #[test]
    fn placeholders_have_defaults_and_never_come_from_the_environment() {
        let properties = read(&[("application.properties", "db=h2\nschema=db/${db}/s.sql\nloop=${loop}")]);

        assert_eq!(properties.resolve("${schema}!").unwrap(), "db/h2/s.sql!");
        assert_eq!(properties.resolve("${PATH:${db}}").unwrap(), "h2");
        assert_eq!(properties.resolve("${PATH}"), None);
        assert_eq!(properties.get("loop"), None);
    }

    #[test]
    fn a_secret_is_made_up_wherever_it_is_used() {
        let text = "jwt.secret=hunter2\nheader=Bearer ${jwt.secret}\nurl=amqp://ada:hunter2@broker/shop\n\
                    stripe=hunter2A1b2C3d4E5f6G7h8I9j0\ncache.key.member=ums:member\n\
                    api-keys.acme=hunter2\nstore=password=hunter2;url=https://store\npassword.min-length=8";
        let properties = read(&[("application.properties", text), ("application.yml", "broken: [")]);

        for text in
            ["${jwt.secret}", "${header}", "${url}", "${stripe}", "${api-key:hunter2}", "${api-keys.acme}", "${store}"]
        {
            assert!(!properties.resolve(text).unwrap().contains("hunter"), "{text}");
        }
        assert_eq!(properties.get("password.min-length").unwrap(), "8");
        assert_eq!(properties.get("cache.key.member").unwrap(), "ums:member");
        assert_eq!(without_server("pay.url", "https://pay.example.com:8443/v1"), "https://server.invalid/v1");
    }
}
