//! Works out what a parameter stands for from its name, or else from the name of its method, field or class.

use mockless_model::{Member, OpKind};

use super::{Param, Slot};
use crate::catalog::OpId;
use crate::compose::Composer;
use crate::tuning::*;
use crate::values::kinds::{self, Kind};
use crate::values::words_of;

/// The names of parameters that say nothing of what they take.
const VAGUE_WORDS: [&str; 26] = [
    "value", "val", "string", "str", "text", "input", "in", "source", "src", "content", "data", "arg", "obj", "object",
    "other", "that", "raw", "new", "reader", "stream", "bytes", "chars", "seq", "sequence", "param", "cs",
];

/// The names of the JDK's parameters that need more than any number. Its class files often lack them.
const JDK_NAMES: [(&str, &str, &[&str]); 10] = [
    ("java/util/Date", "<init>", &["timestamp"]),
    ("java/sql/Timestamp", "<init>", &["timestamp"]),
    ("java/sql/Date", "<init>", &["timestamp"]),
    ("java/util/GregorianCalendar", "<init>", &["year", "month", "day", "hour", "minute", "second"]),
    ("java/time/Instant", "ofEpochSecond", &["epochSecond"]),
    ("java/time/Instant", "ofEpochMilli", &["timestamp"]),
    ("java/time/Year", "of", &["year"]),
    ("java/time/LocalDate", "of", &["year", "month", "day"]),
    ("java/time/Duration", "ofSeconds", &["seconds"]),
    ("java/nio/ByteBuffer", "allocate", &["bufferSize"]),
];

impl Composer<'_> {
    /// The kinds of value that the slot's names call for in the table that `lookup` reads, the likeliest first.
    pub(super) fn kinds_of(&self, slot: Slot, lookup: fn(&[String]) -> Option<&'static Kind>) -> Vec<&'static Kind> {
        let is_wrapper = slot.own != slot.last && self.jdk_name(slot.own).is_none();
        let is_exception = |member: &Member| member.owner.local().ends_with("Exception");
        let is_own = !is_wrapper || self.catalog.op(slot.own.0).op.member().is_some_and(is_exception);
        self.phrases(if is_own { slot.own } else { slot.last }).iter().filter_map(|phrase| lookup(phrase)).collect()
    }

    /// Word lists whose endings may tell what the parameter takes, the most telling first.
    fn phrases(&self, param: Param) -> Vec<Vec<String>> {
        let op = &self.catalog.op(param.0).op;
        let class = match &op.kind {
            OpKind::Block(block) => block.returns.class_name(),
            _ => op.member().map(|member| &member.owner),
        };
        let mut class = class.map(|class| words_of(class.local())).unwrap_or_default();
        class.retain(|word| !["builder", "impl", "dto", "entity"].contains(&word.as_str()));
        // A `FormatException` takes a message, and no format.
        if class.last().is_some_and(|word| word == "exception") {
            class.drain(..class.len() - 1);
        }
        let method = op.member().map(|member| words_of(&member.name)).unwrap_or_default();
        let whole = words_of(&self.param_name(param).unwrap_or_default());
        let own = without_vague_end(&whole);
        let is_only = op.params.len() == 1 + usize::from(op.has_receiver());
        let is_maker = !op.has_receiver() && op.returns.class_name() == op.member().map(|member| &member.owner);
        let mut phrases = Vec::new();
        if !own.is_empty() {
            // `Product(String name)` takes a product's name, and so does `findProduct(String name)`.
            let context = if method.len() > 1 && !method.ends_with(own) { &method } else { &class };
            phrases.push([context, own].concat());
        }
        if is_only {
            phrases.push([&class, without_vague_end(&method)].concat());
        }
        if is_only && is_maker {
            // The class says more than `id` or `code` does, if it is known: `Currency(String code)`.
            phrases
                .insert(if matches!(own, [word] if word == "code" || word == "id") { 0 } else { phrases.len() }, class);
        }
        // `sourceUrlPrefix` has no known ending, but a known start.
        phrases.extend((1..own.len()).rev().map(|end| own[..end].to_vec()));
        phrases.push(whole);
        phrases
    }

    /// Whether the slot's name leaves open what it takes, as `input` does.
    pub(super) fn is_vague(&self, slot: Slot) -> bool {
        without_vague_end(&words_of(&self.param_name(slot.last).unwrap_or_default())).is_empty()
    }

    /// The format that the operation, its class or its package is named for, if it looks as if it parses one.
    pub(super) fn format_of_class(&self, op: OpId) -> Option<&'static Kind> {
        let member = self.catalog.op(op).op.member()?;
        let (method, class) = (words_of(&member.name), words_of(member.owner.local()));
        let reads = ["parse", "read", "of", "from", "init", "compile", "load", "decode", "valid", "validate", "check"];
        if !method.iter().any(|word| reads.contains(&word.as_str())) {
            return None;
        }
        let package = words_of(member.owner.package());
        [method, class, package].iter().find_map(|words| kinds::formats_in(words).next())
    }

    /// Whether an array is there for the call to write into.
    pub(super) fn is_filled_by_call(&self, param: Param) -> bool {
        let name = self.param_name(param).unwrap_or_default();
        let reads = |member: &Member| ["read", "readFully"].contains(&&*member.name);
        let op = &self.catalog.op(param.0).op;
        ["dest", "dst", "destination", "out", "output"].contains(&name.as_str())
            || (op.has_receiver() && op.member().is_some_and(reads) && op.returns.class_name().is_none())
    }

    pub(crate) fn param_name(&self, (op, arg_index): Param) -> Option<String> {
        let known = self.jdk_name((op, arg_index)).map(str::to_owned);
        let own = || self.name_of(op, arg_index).map(|name| name.to_string());
        known.or_else(own).or_else(|| self.name_in_subtype((op, arg_index)))
    }

    fn jdk_name(&self, (op, arg_index): Param) -> Option<&'static str> {
        let member = self.catalog.op(op).op.member()?;
        if member.owner.package().starts_with("java/util")
            && ["put", "singletonMap", "setProperty"].contains(&&*member.name)
        {
            return Some(if arg_index + 1 == self.catalog.op(op).params.len() { "value" } else { "key" });
        }
        let row = JDK_NAMES.iter().find(|(class, method, _)| member.owner.is(class) && **method == *member.name)?;
        row.2.get(arg_index).copied()
    }

    /// The parameter's name in an implementation, since the class file of an interface has none.
    fn name_in_subtype(&self, (op, arg_index): Param) -> Option<String> {
        let OpKind::Call(member) = &self.catalog.op(op).op.kind else { return None };
        if self.is_jdk(&member.owner) {
            return None;
        }
        let index = self.catalog.index;
        index.subtypes(&member.owner).iter().take(MOST_SUBTYPES).find_map(|subtype| {
            let class = index.class(subtype)?;
            let param = class.method(&member.name, &member.descriptor)?.params.get(arg_index.checked_sub(1)?)?;
            param.name.as_deref().map(str::to_owned)
        })
    }
}

fn without_vague_end(words: &[String]) -> &[String] {
    let is_telling = |word: &String| word.len() > 1 && !VAGUE_WORDS.contains(&word.as_str());
    &words[..words.iter().rposition(is_telling).map_or(0, |last| last + 1)]
}
