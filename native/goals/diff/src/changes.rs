//! Lists what has changed between the two versions, and the marks by which a run shows that it has met each change.

use std::collections::BTreeMap;
use std::sync::Arc;

use mockless_index::ClassIndex;
use mockless_jvm::worker::{ClassOutline, Failure, Mark, MarkPlace, Marks, MethodOutline, Worker, first_line};
use mockless_model::{ClassName, Literal, Member};
use mockless_module::Module;
use mockless_module::targets::Target;
use mockless_project::EngineError;
use mockless_search::{Subject, diff, is_api};

use crate::classpaths::{Differing, Versions};
use crate::{lines, users};

/// Stands for the method's name in a change to a class's supertypes or annotations.
const DECLARATION: &str = "<declaration>";

#[derive(Default)]
pub(crate) struct Changes {
    pub list: Vec<Change>,
    new_marks: Marks,
    old_marks: Marks,
    /// What callers can no longer use. No program can show that, since it must run in both versions.
    pub api_changes: Vec<String>,
    pub notes: Vec<String>,
    /// For each class of the selected targets, the outermost one.
    outermost: BTreeMap<ClassName, ClassName>,
    added_classes: Vec<ClassName>,
}

pub(crate) struct Change {
    pub class: ClassName,
    pub method: String,
    pub lines: Option<(u32, u32)>,
    /// Whether it is a whole method that the old version lacks, and that other classes can call.
    pub is_new_entry: bool,
    pub constants: Vec<Literal>,
    pub for_search: diff::Change,
}

impl Changes {
    pub fn find(
        module: &Module,
        selected: &[Target],
        differing: Differing,
        worker: &mut Worker,
    ) -> Result<Changes, EngineError> {
        let (index, mut changes) = (&*module.index, Changes::default());
        changes.old_marks.traces_every_run = true;
        let mut target_of = BTreeMap::new();
        for target in selected {
            for class in Subject::with_nested(index, &target.class) {
                changes.outermost.insert(class.clone(), target.class.clone());
                target_of.insert(class, target);
            }
        }
        for (class, Versions { old, new }) in differing.classes {
            if new.is_some() && !target_of.contains_key(&class) {
                continue;
            }
            let old_outline = changes.outline(worker, &class, old.as_deref())?;
            match (changes.outline(worker, &class, new.as_deref())?, target_of.get(&class)) {
                (Some(outline), Some(target)) => changes.compare(index, target, &class, old_outline.as_ref(), &outline),
                _ if new.is_none() => changes.note_removal(&class, old.as_deref()),
                _ => {}
            }
            match old {
                Some(bytes) => _ = changes.new_marks.earlier_classes.insert(class, bytes),
                None => changes.added_classes.push(class),
            }
        }
        let classes = || target_of.keys().cloned();
        for resource in &differing.resources {
            let readers = users::of_resource(index, classes(), resource);
            if readers.is_empty() {
                changes.notes.push(format!("The resource {resource} has changed, but no class names it."));
            }
            for class in readers {
                changes.add_indirect(&class, format!("<reads {resource}>"), None, users::of_class(index, &class));
            }
        }
        for method in users::of_libraries(index, classes(), &differing.libraries) {
            if target_of[&method.member.owner].selects(written_name(&method.member)) {
                let name = written_name(&method.member).to_owned();
                changes.add_indirect(&method.member.owner, name, method.lines, vec![method.member.clone()]);
            }
        }
        Ok(changes)
    }

    fn outline(
        &mut self,
        worker: &mut Worker,
        class: &ClassName,
        bytes: Option<&[u8]>,
    ) -> Result<Option<ClassOutline>, EngineError> {
        match bytes.map(|bytes| worker.outline(bytes)).transpose() {
            Ok(outline) => Ok(outline),
            Err(Failure::Fatal(error)) => Err(error),
            Err(Failure::Lost(problem) | Failure::Refused(problem)) => {
                let problem = first_line(&problem);
                self.notes.push(format!("A version of {class} could not be read ({problem}). Compile it again."));
                Ok(None)
            }
        }
    }

    fn compare(
        &mut self,
        index: &ClassIndex,
        target: &Target,
        class: &ClassName,
        old: Option<&ClassOutline>,
        new: &ClassOutline,
    ) {
        let is_twin = |one: &MethodOutline, other: &MethodOutline| {
            one.steady_name == other.steady_name && one.member.descriptor == other.member.descriptor
        };
        let old_methods = old.map_or(&[][..], |old| &old.methods);
        for method in new.methods.iter().filter(|it| is_written(it) && target.selects(written_name(&it.member))) {
            self.compare_method(index, old_methods.iter().find(|other| is_twin(method, other)), method);
        }
        if target.is_partial() {
            return;
        }
        let mut is_redeclared = old.is_some_and(|old| old.declarations != new.declarations);
        for gone in
            old_methods.iter().filter(|it| is_written(it) && !new.methods.iter().any(|other| is_twin(it, other)))
        {
            let is_inherited = !gone.member.name.starts_with('<') && index.resolve_method(&gone.member).is_some();
            let is_offered = (gone.flags.is_public() || gone.flags.is_protected()) && is_api(index, class);
            is_redeclared |= is_inherited;
            if is_offered && !is_inherited {
                self.api_changes.push(format!("{} was removed, or has other types", signature(&gone.member)));
            }
        }
        if is_redeclared {
            self.add_indirect(class, DECLARATION.to_owned(), None, users::of_class(index, class));
        }
    }

    fn compare_method(&mut self, index: &ClassIndex, old: Option<&MethodOutline>, new: &MethodOutline) {
        let (member, hunks) = (&new.member, lines::changed(old.map_or(&[], |old| &old.pieces), &new.pieces));
        let revertible = old.filter(|old| !hunks.is_empty() && !old.pieces.is_empty());
        if let Some(old) = revertible {
            self.new_marks.earlier_names.insert(member.clone(), old.member.name.to_string());
            self.new_marks.list.push(Mark { method: member.clone(), place: MarkPlace::Returns });
            self.old_marks.list.push(Mark { method: old.member.clone(), place: MarkPlace::Returns });
        }
        // A class is initialised before any program runs, so what is changed there counts as met by its users.
        let users =
            if users::only_initializes(index, member) { users::of_class(index, &member.owner) } else { Vec::new() };
        for hunk in hunks {
            let change = self.list.len();
            let places = hunk.lines.iter().map(|&line| MarkPlace::Line { line, change });
            let places = places.chain(revertible.map(|_| MarkPlace::Entry { change }));
            self.new_marks.list.extend(places.map(|place| Mark { method: member.clone(), place }));
            self.mark_starts(&users);
            self.list.push(Change {
                class: member.owner.clone(),
                method: written_name(member).to_owned(),
                lines: hunk.lines.first().copied().zip(hunk.lines.last().copied()).filter(|(first, _)| *first > 0),
                is_new_entry: old.is_none() && !new.flags.is_private(),
                constants: hunk.constants,
                for_search: diff::Change {
                    marked: [member.clone()].into_iter().chain(users.iter().cloned()).collect(),
                    revertible: revertible.map(|_| member.clone()),
                },
            });
        }
    }

    /// Adds a change that lies outside any method's own code, and that counts as met when one of `users` is called.
    fn add_indirect(&mut self, class: &ClassName, method: String, lines: Option<(u32, u32)>, users: Vec<Member>) {
        self.mark_starts(&users);
        let for_search = diff::Change { marked: users, revertible: None };
        self.list.push(Change {
            class: class.clone(),
            method,
            lines,
            is_new_entry: false,
            constants: Vec::new(),
            for_search,
        });
    }

    fn mark_starts(&mut self, methods: &[Member]) {
        let place = MarkPlace::Start { change: self.list.len() };
        self.new_marks.list.extend(methods.iter().map(|method| Mark { method: method.clone(), place }));
    }

    fn note_removal(&mut self, class: &ClassName, class_file: Option<&[u8]>) {
        let info =
            class_file.and_then(|bytes| mockless_index::parse_class(bytes, mockless_model::Origin::Project).ok());
        if info.is_some_and(|(info, _)| info.flags.is_public() && !class.local().contains('$')) {
            self.api_changes.push(format!("{class} was removed"));
        }
    }

    /// Hands over the marks for the old version and for the new one.
    pub fn take_marks(&mut self) -> [Arc<Marks>; 2] {
        [&mut self.old_marks, &mut self.new_marks].map(|marks| Arc::new(std::mem::take(marks)))
    }

    /// The classes to search, those with the most changes first. A new class is reached through its changed callers.
    pub fn targets(&self, index: &ClassIndex, selected: &[Target]) -> Vec<Target> {
        let mut targets: Vec<(usize, Target)> = Vec::new();
        for target in selected.iter().filter(|target| !self.added_classes.contains(&target.class)) {
            let own: Vec<&Change> = self.searched_in(index, &target.class).collect();
            let lines = own.iter().filter(|it| self.is_in(&it.class, &target.class)).filter_map(|it| it.lines);
            let changed_lines = lines.map(|(first, last)| first..=last).collect();
            if !own.is_empty() {
                targets.push((own.len(), Target { changed_lines, ..target.clone() }));
            }
        }
        targets.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
        targets.into_iter().map(|(_, target)| target).collect()
    }

    /// The changes that a class's search aims at. One in a class of bare constants is left to the classes that read them.
    pub fn searched_in<'s>(&'s self, index: &'s ClassIndex, target: &'s ClassName) -> impl Iterator<Item = &'s Change> {
        self.list.iter().filter(move |change| {
            let is_callable = |method: &&Member| users::is_callable(index, method);
            let mut marked = change.for_search.marked.iter().filter(is_callable);
            let home = self.outermost.get(&change.class);
            if marked.clone().any(|method| self.outermost.get(&method.owner) == home) {
                return home == Some(target);
            }
            marked.any(|method| self.is_in(&method.owner, target))
        })
    }

    fn is_in(&self, class: &ClassName, target: &ClassName) -> bool {
        self.outermost.get(class) == Some(target)
    }

    pub fn in_words(&self, label: &str, targets: usize) -> String {
        match (self.list.len(), targets) {
            (0, _) => format!("No compiled code has changed since {label}"),
            (changes, targets) => format!("Changes since {label}: {changes}. Classes to search: {targets}"),
        }
    }
}

impl Change {
    /// Such as "Cart.total (lines 40-42)".
    pub fn place(&self) -> String {
        let name = format!("{}.{}", self.class.local().replace('$', "."), self.method);
        match self.lines {
            Some((first, last)) if first < last => format!("{name} (lines {first}-{last})"),
            Some((line, _)) => format!("{name} (line {line})"),
            None => name,
        }
    }
}

/// Whether a person wrote the method, as they do a lambda's body.
fn is_written(method: &MethodOutline) -> bool {
    !method.flags.is_synthetic() || method.member.name.starts_with("lambda$")
}

/// A lambda such as `lambda$total$3` counts as the method that it is written in.
fn written_name(method: &Member) -> &str {
    method.name.strip_prefix("lambda$").and_then(|rest| rest.split('$').next()).unwrap_or(&method.name)
}

/// Such as `shop.Cart#add(String,int)`.
pub(crate) fn signature(method: &Member) -> String {
    let name = if &*method.name == "<init>" { method.owner.local() } else { &method.name };
    format!("{}#{name}({})", method.owner, mockless_contracts::simple_params(method))
}
