//! Tracks the members of a test class as it grows, so that a helper is written once and no two members share a name.

use std::collections::BTreeMap;

use mockless_java::{Member, MemberHash, finals, tokens};

use crate::names::words;

#[derive(Clone, Default)]
pub struct Members(BTreeMap<String, Vec<MemberHash>>);

impl Members {
    pub fn add(&mut self, members: &[Member]) {
        for member in members {
            self.0.entry(member.name.clone()).or_default().push(member.hash);
        }
    }

    /// Keeps a name from new members, because the class inherits it or its fixture will declare it.
    pub fn reserve(&mut self, name: &str) {
        self.0.entry(name.to_owned()).or_default();
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.0.keys()
    }

    /// The names of the members in a text that the class lacks. One that differs only by `final` counts as present.
    pub fn lacking(&self, text: &str) -> Vec<String> {
        let mut names: Vec<String> = mockless_java::members(text).into_iter().map(|member| member.name).collect();
        if names.iter().any(|name| self.has_name(name)) {
            for member in finals::spellings(text).flat_map(|it| mockless_java::members(&it)) {
                if self.0.get(&member.name).is_some_and(|hashes| hashes.contains(&member.hash)) {
                    names.retain(|name| *name != member.name);
                }
            }
        }
        names
    }

    /// Renames each of the helpers whose name means something else in the class or `is_taken`, also in the code of their
    /// `user`. Then it drops those that the class has already.
    pub fn fit_in(&self, helpers: &mut Vec<String>, user: &mut String, is_taken: impl Fn(&str) -> bool) {
        let clashes = |name: &String| !name.is_empty() && (self.has_name(name) || is_taken(name));
        let mut originals = BTreeMap::new();
        // A rename changes the helpers that mention the name, and those may then clash in their turn, or turn out to be
        // in the class already. So a helper waits for those that it uses.
        let first_clash = |helpers: &[String]| {
            let named = helpers.iter().flat_map(|text| self.lacking(text).into_iter().map(move |name| (name, text)));
            let all: Vec<(String, &String)> = named.filter(|(name, _)| clashes(name)).collect();
            let waits =
                |text: &String| all.iter().any(|(name, own)| *own != text && tokens::words(text).contains(&**name));
            all.iter().find(|(_, text)| !waits(text)).or(all.first()).map(|(name, _)| name.clone())
        };
        while let Some(clash) = first_clash(helpers) {
            let (original, tried) = originals.remove(&clash).unwrap_or((clash.clone(), 0));
            let other = words::alternatives(&original).nth(tried).unwrap_or_default();
            for text in helpers.iter_mut().chain([&mut *user]) {
                *text = tokens::renamed(text, &clash, &other);
            }
            originals.insert(other, (original, tried + 1));
        }
        helpers.retain(|text| !self.lacking(text).is_empty());
    }
}
