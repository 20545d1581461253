//! Passes the path of a temporary file or folder where code takes that as a `String`.

use std::sync::Arc;

use mockless_model::{Arg, Block, BlockKind, Literal, Op, OpKind, Program, Type};

use crate::catalog::Catalog;
use crate::compose::{Composer, Need};
use crate::tuning::*;
use crate::values::words_of;
use crate::{Subject, edit};

const PATH: &str = "java/nio/file/Path";
const FOLDER_WORDS: [&str; 4] = ["dir", "directory", "folder", "dirname"];
const FILE_WORDS: [&str; 6] = ["file", "filename", "filepath", "path", "pathname", "location"];

/// Whether a parameter or property of this name may hold the path of a file or a folder.
pub fn names_a_file(name: &str) -> bool {
    names_a_folder(name) || last_words(name).iter().any(|word| FILE_WORDS.contains(&word.as_str()))
}

pub fn names_a_folder(name: &str) -> bool {
    last_words(name).iter().any(|word| FOLDER_WORDS.contains(&word.as_str()))
}

/// The last word, and the one before it in a name such as `fileName` or `folderPath`.
fn last_words(name: &str) -> Vec<String> {
    let mut words = words_of(name);
    let count = if words.last().is_some_and(|last| last == "name" || last == "path") { 2 } else { 1 };
    words.split_off(words.len().saturating_sub(count))
}

impl Composer<'_> {
    /// Sometimes appends the statements that make a file and spell its path, if the parameter may be meant for one.
    pub(crate) fn path_as_text(&mut self, program: &mut Program, need: Need) -> Option<Arg> {
        let subject = self.catalog.subject;
        if subject.file_openers.is_empty() || *self.catalog.ty(need.ty) != Type::string() {
            return None;
        }
        let (taker, position) = need.taker?;
        let (op, name) = (self.catalog.op(taker).op.clone(), self.name_of(taker, position).unwrap_or_default());
        let odds = match op.member() {
            None if is_temporary(&op) => return None,
            Some(member) if self.catalog.is_of_jdk(&Type::Class(member.owner.clone(), Vec::new())) => return None,
            _ if names_a_file(&name) => NAMED_PATH_ODDS,
            Some(member) if subject.file_openers.contains(member) => UNNAMED_PATH_ODDS,
            _ => return None,
        };
        let fitting = blocks_for(&name).iter().filter_map(|wanted| path_block(subject, wanted));
        let block = self.chance.among(fitting).filter(|_| self.chance.odds(odds))?;
        self.spelt(program, block, need.depth)
    }

    /// Appends a temporary path for a setting of the beans, if it is named for one. All tests share it, so it is mostly
    /// the emptiest.
    pub(crate) fn path_for_setting(&mut self, program: &mut Program, need: Need) -> Option<Arg> {
        let (subject, (taker, position)) = (self.catalog.subject, need.taker?);
        let name = self.name_of(taker, position).filter(|name| names_a_file(name))?;
        if subject.file_openers.is_empty() || *self.catalog.ty(need.ty) != Type::string() {
            return None;
        }
        let choices = blocks_for(&name);
        let has_failed = self.catalog.op(taker).stats.failures > 0.0;
        let wanted = if has_failed { self.chance.pick(choices)? } else { choices.first()? };
        self.spelt(program, path_block(subject, wanted)?, need.depth)
    }

    fn spelt(&mut self, program: &mut Program, block: &Arc<Block>, depth: u32) -> Option<Arg> {
        let spell = self.catalog.jdk_method(PATH, "toString", "()Ljava/lang/String;")?;
        let make = self.catalog.block_op(block);
        // A second call would empty what the first has made, so its path is used again.
        let made = program.statements.iter().position(|statement| statement.op == self.catalog.op(make).op);
        let path = made.or_else(|| self.try_call(program, make, None, depth + 1))?;
        Some(Arg::Var(program.push(&self.catalog.op(spell).op, vec![Arg::Var(path)])))
    }
}

impl Catalog<'_> {
    /// Copies of the program that pass a path in the temporary folder in place of a name that was made up. Such a name
    /// stands for no file only as long as the working directory has none.
    pub(crate) fn with_missing_file(&mut self, program: &Program) -> Vec<Program> {
        let subject = self.subject;
        if subject.file_openers.is_empty() {
            return Vec::new();
        }
        let Some(block) = path_block(subject, "missingFile") else { return Vec::new() };
        let is_made_up = |&((position, arg_index), literal): &((usize, usize), &Literal)| {
            let entry = self.entry_at(program, position);
            entry.op.member().is_some_and(|member| subject.file_openers.contains(member))
                && entry.names.get(arg_index).cloned().flatten().is_some_and(|name| names_a_file(&name))
                && literal.text().is_some_and(|text| !text.to_string().trim().is_empty())
                && !subject.file_names.contains(literal)
        };
        let places: Vec<(usize, usize)> = edit::literals(program).filter(is_made_up).map(|(place, _)| place).collect();
        // Beside a folder, a name is meant to be relative.
        let has_path = program.statements.iter().any(|it| is_temporary(&it.op));
        let spell = self.jdk_method(PATH, "toString", "()Ljava/lang/String;").filter(|_| !has_path);
        let (Some(spell), make) = (spell, self.block_op(block)) else { return Vec::new() };
        let with = |(position, arg_index): (usize, usize)| {
            let mut other = program.clone();
            let text = edit::insert(&mut other, position, |head| {
                let path = head.push(&self.op(make).op, Vec::new());
                head.push(&self.op(spell).op, vec![Arg::Var(path)])
            });
            other.statements[text + 1].args[arg_index] = Arg::Var(text);
            other
        };
        places.into_iter().map(with).collect()
    }
}

/// The names of the blocks that suit a parameter of this name, the emptiest first.
fn blocks_for(name: &str) -> &'static [&'static str] {
    if names_a_folder(name) {
        &["emptyFolder", "folderWith"]
    } else if words_of(name).iter().any(|word| word.starts_with("file")) {
        &["missingFile", "textFile"]
    } else {
        &["emptyFolder", "folderWith", "missingFile", "textFile"]
    }
}

fn path_block<'s>(subject: &'s Subject, name: &str) -> Option<&'s Arc<Block>> {
    subject.blocks.iter().find(|block| block.name == name && block.returns.is_class(PATH))
}

fn is_temporary(op: &Op) -> bool {
    matches!(&op.kind, OpKind::Block(block) if matches!(block.kind, BlockKind::TempFile { .. }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_end_of_a_name_tells_whether_it_is_for_a_file() {
        assert!(["file", "fileName", "reportPath", "uploadDir", "upload-dir"].into_iter().all(names_a_file));
        assert!(["uploadDir", "folderPath", "directoryName"].into_iter().all(names_a_folder));
        assert!(!["name", "profile", "fileType", "direction"].into_iter().any(names_a_file));
    }
}
