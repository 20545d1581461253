//! Finds the objects that a test leaves hollow, and fills them: an empty collection, and a bean that lacks a property
//! which the call under test reads. With those, wrong code often gives the right answer.

use mockless_model::{Arg, Literal, Member, MethodInfo, OpKind, Origin, Program, Statement, Type};

use crate::catalog::{Answer, OpId};
use crate::compose::Composer;
use crate::edit;
use crate::tuning::*;

/// The names of the calls that put something into a collection.
const FILLERS: [&str; 5] = ["add", "put", "push", "offer", "addProperty"];

/// The descriptors of the getters whose properties a literal can fill.
const PLAIN_GETTERS: [&str; 6] =
    ["()Ljava/lang/String;", "()Ljava/lang/Integer;", "()Ljava/lang/Long;", "()I", "()J", "()D"];

pub(in crate::suite) enum Gap {
    Elements,
    /// A property, with its setter.
    Property(Member),
    /// The properties that only another constructor sets.
    Arguments,
    /// What a fake returns to the call under test.
    Answer(Answer),
}

impl Composer<'_> {
    /// What the program's objects lack, each with its variable.
    pub(in crate::suite) fn gaps(&self, program: &Program) -> Vec<(usize, Gap)> {
        let mut gaps = Vec::new();
        for (var, statement) in program.statements.iter().enumerate() {
            if !matches!(statement.op.kind, OpKind::Construct(_)) || !statement.args.is_empty() {
                continue;
            }
            let focus = self.catalog.focus(program, program.len());
            if var >= focus {
                break;
            }
            // A controller's model is there to be filled.
            if self.catalog.index.is_assignable(program.type_of(var), &Type::class("org/springframework/ui/Model")) {
                continue;
            }
            if self.is_bare_value(program, var, focus) {
                gaps.push((var, Gap::Arguments));
            } else if !self.is_collection(program.type_of(var)) {
                gaps.extend(self.unset_properties(program, var, focus).into_iter().map(|gap| (var, gap)));
            } else if self.is_read_while_empty(program, var, focus) && self.can_fill(program.type_of(var)) {
                gaps.push((var, Gap::Elements));
            }
        }
        gaps.extend(self.missing_answers(program).into_iter().map(|(focus, answer)| (focus, Gap::Answer(answer))));
        gaps
    }

    /// Copies in which one gap is filled, and which test the same call.
    pub(in crate::suite) fn with_gap_filled(&mut self, program: &Program) -> Vec<Program> {
        let mut found = Vec::new();
        for (var, gap) in self.gaps(program) {
            let ty = self.catalog.type_of(program, var);
            let ops = match &gap {
                Gap::Elements => FILLERS.iter().flat_map(|name| self.catalog.calls_named(ty, name)).collect(),
                Gap::Property(setter) => self.catalog.calls_named(ty, &setter.name),
                Gap::Answer(answer) => {
                    found.extend(self.with_answer(program, var, *answer));
                    Vec::new()
                }
                Gap::Arguments => {
                    found.extend(self.made_anew(program, var));
                    found.extend(self.twins_made_anew(program, var));
                    Vec::new()
                }
            };
            for op in ops {
                found.extend(self.with_call(program, var, op));
            }
        }
        let tested = |it: &Program| OpId::of(&it.statements[self.catalog.focus(it, it.len())].op);
        found.retain(|other| other.len() <= self.catalog.longest_program() && tested(other) == tested(program));
        found
    }

    /// Copies in which the operation is called on the new object.
    fn with_call(&mut self, program: &Program, var: usize, op: OpId) -> Vec<Program> {
        let called = self.catalog.op(op).op.clone();
        let name = called.member().map_or("", |member| &*member.name);
        let arity = if ["put", "addProperty"].contains(&name) { 2 } else { 1 };
        if called.params.len() != 1 + arity || program.len() >= LONGEST_PROGRAM {
            return Vec::new();
        }
        let with = |values: &[Arg]| {
            let mut other = program.clone();
            edit::insert(&mut other, var + 1, |head| head.push(&called, [&[Arg::Var(var)], values].concat()));
            other
        };
        // Offer what another collection holds too, since two may have to be equal.
        let alike = program.statements.iter().filter(|it| it.op == called && it.vars().count() == 1);
        let mut found: Vec<Program> = alike.map(|it| with(&it.args[1..])).collect();

        let blank = with(&vec![Arg::Literal(Literal::Null); arity]);
        let mut values = Vec::new();
        for arg_index in 1..=arity {
            let mut suited = self.literals_for(&blank, (var + 1, arg_index));
            suited.retain(|value| !matches!(value, Literal::Boolean(_) | Literal::Char(_)));
            let is_new = |value: &&Literal| edit::literals(program).all(|(_, used)| used != *value);
            values.extend(suited.iter().find(is_new).or(suited.first()).cloned().map(Arg::Literal));
        }
        if values.len() == arity {
            found.push(with(&values));
        } else if self.catalog.shape(self.catalog.op(op).params[arity]).is_none() {
            let mut other = program.clone();
            if edit::insert(&mut other, var + 1, |head| self.try_call(head, op, Some(var), DEEP_ARGUMENT)).is_some() {
                found.extend([self.with_suited_values(&other).swap_remove(0), other]);
            }
        }
        found
    }

    /// Whether the test passes on, or compares, a value object of the project that holds nothing, although a short
    /// constructor could fill it. Such an object is equal to any other that has lost its content.
    fn is_bare_value(&self, program: &Program, var: usize, focus: usize) -> bool {
        let index = self.catalog.index;
        let Some(class) = program.type_of(var).class_name().and_then(|name| index.class(name)) else { return false };
        let fills = |it: &MethodInfo| {
            it.is_constructor() && it.flags.is_public() && (1..=MOST_FILLED_PROPERTIES).contains(&it.params.len())
        };
        if class.origin != Origin::Project || !class.methods.iter().any(fills) {
            return false;
        }
        let call = &program.statements[focus];
        let is_passed = |user: &Statement| user.receiver() != Some(var) && user.vars().any(|used| used == var);
        let is_compared = call.receiver() == Some(var)
            && call.op.member().is_some_and(|it| ["equals", "hashCode"].contains(&&*it.name));
        let equals =
            Member { owner: class.name.clone(), name: "equals".into(), descriptor: "(Ljava/lang/Object;)Z".into() };
        (is_compared || program.statements[..=focus].iter().any(is_passed))
            && !program.statements[..focus].iter().any(|it| it.receiver() == Some(var) && may_fill(it))
            && index.resolve_method(&equals).is_some_and(|it| it.declarer.package() != "java/lang")
    }

    fn is_collection(&self, ty: &Type) -> bool {
        let is_a = |class: &&str| self.catalog.index.is_assignable(&ty.erased(), &Type::class(class));
        let class = ty.class_name().and_then(|name| self.catalog.index.class(name));
        class.is_some_and(|class| class.method("size", "()I").is_some())
            || ["java/lang/Iterable", "java/util/Map"].iter().any(is_a)
    }

    fn can_fill(&self, ty: &Type) -> bool {
        self.catalog.index.methods(ty).iter().any(|method| FILLERS.contains(&&*method.info.name))
    }

    /// Whether nothing fills the collection, and it is wrapped in another or the call under test asks about it.
    /// A call that returns nothing may be there to fill it.
    fn is_read_while_empty(&self, program: &Program, var: usize, focus: usize) -> bool {
        let users = || (var + 1..=focus).filter(|&at| program.statements[at].vars().any(|used| used == var));
        let reads = |at: usize| {
            let user = &program.statements[at];
            if at < focus && user.receiver() == Some(var) {
                return !may_fill(user);
            }
            if at < focus {
                return !user.op.has_receiver() && self.is_collection(&user.op.returns);
            }
            let name = user.op.member().map_or("", |member| &*member.name);
            let changes = is_filler(name)
                || (user.receiver() == Some(var) && !self.catalog.entry_at(program, at).reach.writes.is_empty());
            user.op.returns != Type::Void && !changes
        };
        users().next().is_some() && users().all(reads)
    }

    /// The properties of a bean that the call under test reads, and that the test does not set. There are none if it
    /// reads many, since their setters would bury the test.
    fn unset_properties(&self, program: &Program, var: usize, focus: usize) -> Vec<Gap> {
        let index = self.catalog.index;
        let Some(class) = program.type_of(var).class_name().and_then(|name| index.class(name)) else { return vec![] };
        let needs = self.catalog.known_needs(&program.statements[focus].op);
        let is_own = class.origin == Origin::Project
            || (needs.is_some()
                && class.origin == Origin::Dependency
                && crate::is_own_code(&class, &self.catalog.subject.target));
        if !is_own || self.catalog.subject.family.contains(&class.name) {
            return Vec::new();
        }
        let mut setters: Vec<Member> = Vec::new();
        let reached = self.catalog.entry_at(program, focus).reach.methods.iter();
        let own_calls = || reached.flat_map(|(method, _)| index.calls(&self.catalog.layout.methods[*method])).collect();
        for getter in needs.map_or_else(own_calls, |needs| needs.reached.calls.clone()) {
            let Some(property) = getter.name.strip_prefix("get") else { continue };
            if PLAIN_GETTERS.contains(&&*getter.descriptor) && index.is_subclass(&class.name, &getter.owner) {
                let mut setter = getter.clone();
                setter.name = format!("set{property}").into();
                setter.descriptor = format!("({})V", &getter.descriptor[2..]).into();
                if !setters.contains(&setter) {
                    setters.push(setter);
                }
            }
        }
        if setters.len() > MOST_FILLED_PROPERTIES {
            return Vec::new();
        }
        let calls = || program.statements[..focus].iter().filter(|it| it.receiver() == Some(var));
        let (mut settable, others): (Vec<_>, Vec<_>) =
            setters.into_iter().partition(|setter| index.resolve_method(setter).is_some());
        let is_field = |setter: &Member| class.fields.iter().any(|it| it.name.eq_ignore_ascii_case(&setter.name[3..]));
        let has_constructor = class.methods.iter().any(|it| it.is_constructor() && !it.params.is_empty());
        if has_constructor && !calls().any(may_fill) && others.iter().any(is_field) {
            return vec![Gap::Arguments];
        }
        settable.retain(|setter| !calls().any(|call| call.op.member().is_some_and(|it| it.name == setter.name)));
        settable.into_iter().map(Gap::Property).collect()
    }
}

/// Whether a method of this name puts something into a collection, as `addLine` does.
pub(super) fn is_filler(method: &str) -> bool {
    FILLERS.iter().any(|filler| method.starts_with(filler))
}

/// Whether the call may put something into its receiver, which `clear()` and `remove(key)` do not.
pub(in crate::suite) fn may_fill(call: &Statement) -> bool {
    let name = call.op.member().map_or("", |member| &*member.name);
    let is_idle = ["get", "remove", "retain", "contains", "indexOf", "equals"].iter().any(|it| name.starts_with(it));
    call.op.has_receiver() && call.args.len() > 1 && !is_idle
}
