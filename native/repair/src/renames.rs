//! Finds the new name of a class or member that is gone, by comparing the old members with the present ones. The old
//! ones are known from what the tests use, and from the project's history where there is one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

use mockless_java::assertion::{self, Check};
use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{ClassName, Framework, Origin, Primitive, Type};

use crate::ResolvedFile;
use crate::adapting::Trust;
use crate::members::Callable;

const MOST_NAMES_TRIED: usize = 4;
const LEAST_LIKENESS: f64 = 0.5;
/// A class counts as renamed only if the new one has at least this share of its members.
const LEAST_SHARE_KEPT: f64 = 0.5;
/// A class is only a likely successor if it shares this many members, since one, such as `size`, could be chance.
const LEAST_MEMBERS_SHARED: usize = 2;

/// What is known of the code before it changed.
pub trait OldCode: Sync {
    /// The names of all the members of `class`, in the last version of it that still had `member`.
    fn members_beside(&self, class: &ClassName, member: &str) -> Option<BTreeSet<String>>;

    fn gone_class(&self, simple_name: &str) -> GoneClass;
}

#[derive(Default)]
pub struct GoneClass {
    /// The names of the removed class's members. There are none if its old source cannot be found.
    pub members: BTreeSet<String>,
    /// The simple names of classes that existed alongside the removed one, so that none of them can be its new name.
    pub others: BTreeSet<String>,
}

/// Finds and remembers the possible new names for what one test file uses.
pub struct Renames<'a> {
    old: &'a dyn OldCode,
    /// The identifiers in the test file before any repair. A name that was already there is not a new name.
    words: BTreeSet<String>,
    /// The candidates for each missing name. A list is made only once, because callers choose from it by position, and
    /// other repairs to the file would change its order.
    lists: Mutex<BTreeMap<String, Vec<Candidate>>>,
}

#[derive(Clone)]
pub(crate) struct Candidate {
    /// A member's name, or a class's in slash form.
    pub name: String,
    pub trust: Trust,
}

/// A use of a member that is gone.
#[derive(Clone, Copy)]
pub(crate) struct Use<'t> {
    pub node: Node<'t>,
    pub name: Node<'t>,
}

impl<'a> Renames<'a> {
    pub fn new(old: &'a dyn OldCode, words: BTreeSet<String>) -> Self {
        Renames { old, words, lists: Mutex::default() }
    }

    /// The possible new names of a member: those that fit every use of it, and that the class did not have before.
    pub(crate) fn of_member(&self, file: &ResolvedFile, owner: &ClassName, uses: &[Use]) -> Vec<Candidate> {
        let old = uses[0].name.text();
        self.once(format!("{}#{old}", owner.binary()), || {
            let before = self.old.members_beside(owner, old).unwrap_or_else(|| self.used_on(file, owner));
            let mut names = fitting(file, owner, uses[0]);
            for other in &uses[1..] {
                names = &names & &fitting(file, owner, *other);
            }
            let new: Vec<(String, f64)> =
                (&names - &before).into_iter().map(|it| (it.clone(), likeness(old, &it))).collect();
            let is_alone = new.len() == 1;
            ranked(new, is_alone)
        })
    }

    /// The possible new names of a class: the project's new classes that have most of its members.
    pub(crate) fn of_class(&self, file: &ResolvedFile, old: &str) -> Vec<Candidate> {
        self.once(old.to_owned(), || {
            let GoneClass { mut members, others } = self.old.gone_class(old);
            members.extend(members_used(file, old));
            let mut found = Vec::new();
            for class in file.index.names(Origin::Project) {
                let simple = class.local().rsplit('$').next().unwrap_or_default();
                if self.words.contains(simple)
                    || others.contains(simple)
                    || !file.index.is_accessible(&class, &file.package)
                {
                    continue;
                }
                let likeness = likeness(old, simple);
                let fits =
                    if members.is_empty() { likeness >= LEAST_LIKENESS } else { keeps_most(file, &class, &members) };
                if fits {
                    found.push((class.as_str().to_owned(), likeness));
                }
            }
            let is_alone = found.len() == 1 && members.len() >= LEAST_MEMBERS_SHARED;
            ranked(found, is_alone)
        })
    }

    /// The members of this class that the file used before any repair.
    fn used_on(&self, file: &ResolvedFile, owner: &ClassName) -> BTreeSet<String> {
        let is_related =
            |class: &ClassName| file.index.is_subclass(class, owner) || file.index.is_subclass(owner, class);
        let may_be_its =
            |object: Node| file.receiver(object).is_none_or(|(ty, _)| ty.class_name().is_none_or(is_related));
        let names = file.code().filter_map(selection).filter(|(object, _)| may_be_its(*object)).map(|(_, name)| name);
        names.filter(|name| self.words.contains(*name)).map(str::to_owned).collect()
    }

    fn once(&self, key: String, make: impl FnOnce() -> Vec<Candidate>) -> Vec<Candidate> {
        self.lists.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert_with(make).clone()
    }
}

/// Puts similar names first. Dissimilar ones are kept only if there are few enough to try them all.
fn ranked(mut names: Vec<(String, f64)>, is_alone: bool) -> Vec<Candidate> {
    names.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    if names.len() > MOST_NAMES_TRIED {
        names.retain(|(_, likeness)| *likeness >= LEAST_LIKENESS);
        names.truncate(MOST_NAMES_TRIED);
    }
    let trust = |likeness: f64| if is_alone || likeness >= LEAST_LIKENESS { Trust::Likely } else { Trust::Blind };
    names.into_iter().map(|(name, likeness)| Candidate { name, trust: trust(likeness) }).collect()
}

fn likeness(old: &str, new: &str) -> f64 {
    strsim::sorensen_dice(&old.to_lowercase(), &new.to_lowercase())
}

pub(crate) fn keeps_most(file: &ResolvedFile, class: &ClassName, old_members: &BTreeSet<String>) -> bool {
    let mut names: BTreeSet<String> = file.methods_of(class).iter().map(|it| it.info.name.to_string()).collect();
    names.extend(file.index.fields(&Type::Class(class.clone(), Vec::new())).iter().map(|it| it.info.name.to_string()));
    let kept = old_members.iter().filter(|it| names.contains(*it) || file.member_class(class, it).is_some());
    kept.count() as f64 >= LEAST_SHARE_KEPT * old_members.len() as f64
}

/// The members that the file uses on a class that is gone. They are found by name, as the class no longer resolves.
pub(crate) fn members_used(file: &ResolvedFile, class: &str) -> BTreeSet<String> {
    let has_its_type =
        |node: &Node| node.child(Role::Type).is_some_and(|ty| ty.text().split('<').next() == Some(class));
    let mut holders = BTreeSet::from([class]);
    for declaration in file.code().filter(has_its_type) {
        holders.insert(declaration.name());
        holders.extend(declaration.children_of(Kind::Declarator).map(Node::name));
    }
    let is_made =
        |declarator: &Node| declarator.child(Role::Value).is_some_and(|it| it.is(Kind::New) && has_its_type(&it));
    holders.extend(file.code().filter(|node| node.is(Kind::Declarator)).filter(is_made).map(Node::name));
    let is_one = |object: Node| match object.kind() {
        Kind::New => has_its_type(&object),
        Kind::Call => object.child(Role::Object).is_none() && holders.contains(object.name()),
        _ => holders.contains(object.text().trim_start_matches("this.")),
    };
    let names = file.code().filter_map(selection).filter(|(object, _)| is_one(*object)).map(|(_, name)| name);
    names.filter(|name| !is_of_object(file, name)).map(str::to_owned).collect()
}

/// The object and the name in `a.b()`, `a.b` and `a::b`.
fn selection(node: Node<'_>) -> Option<(Node<'_>, &str)> {
    match node.kind() {
        Kind::Call => Some((node.child(Role::Object)?, node.name())),
        Kind::FieldAccess | Kind::MethodRef | Kind::ScopedType => {
            Some((node.first()?, node.children().skip(1).last()?.text()))
        }
        _ => None,
    }
}

pub(crate) fn is_of_object(file: &ResolvedFile, method: &str) -> bool {
    !file.methods_named(&ClassName::new("java/lang/Object"), method).is_empty()
}

/// The names of the owner's members that could replace the missing one. Those inherited from a library do not count.
fn fitting(file: &ResolvedFile, owner: &ClassName, Use { node, name }: Use) -> BTreeSet<String> {
    let origin = |class: &ClassName| file.index.class(class).map(|info| info.origin);
    let is_on_class = node.child(Role::Object).and_then(|it| file.receiver(it)).is_some_and(|(_, is_class)| is_class);
    if matches!(node.kind(), Kind::Call | Kind::MethodRef) {
        let arguments = file.arguments_of(node);
        let fits = |method: &Callable| {
            node.is(Kind::MethodRef)
                || (method.info.flags.is_static() == is_on_class
                    && file.accepts(method, &arguments)
                    && serves(file, node, &method.info.returns))
        };
        let methods = file.methods_of(owner);
        let own =
            methods.iter().filter(|it| origin(&it.declarer) == origin(owner) && !is_of_object(file, &it.info.name));
        return own.filter(|it| file.sees(it) && fits(it)).map(|it| it.info.name.to_string()).collect();
    }
    if name.text().starts_with(char::is_uppercase) && name.text().contains(char::is_lowercase) {
        return file.visible_nested(owner).iter().map(|class| class.simple_name().to_owned()).collect();
    }
    let fields = file.visible_fields(owner).into_iter().filter(|it| it.flags.is_static() == is_on_class);
    fields.filter(|it| serves(file, node, &it.ty)).map(|it| it.name.to_string()).collect()
}

/// Whether a value of type `ty` could replace `expression`, given what the test does with its result.
fn serves(file: &ResolvedFile, expression: Node, ty: &Type) -> bool {
    let Some(parent) = expression.parent() else { return true };
    if matches!(parent.kind(), Kind::ExprStmt | Kind::Lambda) {
        return true;
    }
    if ty.descriptor() == "V" {
        return false;
    }
    if parent.is(Kind::Call) && expression.role() == Role::Object {
        let has_it = |class: &ClassName| !file.methods_named(class, parent.name()).is_empty();
        return ty.has_variables() || ty.class_name().is_some_and(has_it);
    }
    match (expected_type(file, expression).as_ref().and_then(TypeFamily::of), TypeFamily::of(ty)) {
        (Some(expected), Some(given)) => expected == given,
        _ => true,
    }
}

/// The type of the variable that takes the value, or of what an assertion compares it with.
fn expected_type(file: &ResolvedFile, expression: Node) -> Option<Type> {
    let (parent, outer) = (expression.parent()?, expression.parent()?.parent()?);
    if parent.is(Kind::Declarator) {
        let written = outer.child(Role::Type).filter(|ty| ty.text() != "var")?;
        return file.unit.facts.ty(written).cloned();
    }
    // Read any assertion as Jupiter's. Only the operand beside `expression` is wanted, so their order is irrelevant.
    let found = assertion::read(outer, Framework::Jupiter)?;
    match (found.check, found.actual?, found.expected) {
        (Check::True | Check::False, actual, _) if actual == expression => Some(Type::BOOLEAN),
        (Check::Equals, actual, Some(expected)) => file.type_of(if actual == expression { expected } else { actual }),
        _ => None,
    }
}

/// A group of types that can stand in for each other, since a renamed member may also return `long` in place of `int`.
#[derive(PartialEq)]
enum TypeFamily {
    Truth,
    Number,
    Text,
    Object,
}

impl TypeFamily {
    /// Returns `None` for a type that could hold a value of any family, such as `Object`.
    fn of(ty: &Type) -> Option<TypeFamily> {
        match (ty.unboxed(), ty) {
            (Some(Primitive::Boolean), _) => Some(TypeFamily::Truth),
            (Some(_), _) => Some(TypeFamily::Number),
            (_, Type::Variable(_)) => None,
            _ if ty.is_class("java/lang/String") => Some(TypeFamily::Text),
            _ if ty.class_name().is_some_and(|class| class.package() == "java/lang") => None,
            _ => Some(TypeFamily::Object),
        }
    }
}
