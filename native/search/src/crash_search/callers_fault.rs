//! Recognises the crashes for which the caller is to blame. It is given shrunk programs, whose odd values are needed.

use mockless_model::{Arg, ClassName, Literal, Member, OpKind, Origin, Program, Statement, Type};

use super::numbers::{self, Place};
use super::{Crash, CrashKind, Judge, is_half_built, machinery};
use crate::catalog::{Catalog, Shape, starts_with_word};
use crate::compose::shape_of;
use crate::executor::Stopped;
use crate::tuning::*;
use crate::{edit, standing, values};

/// A parameter with one of these in its name is a position or an amount, and so has a range that goes without saying.
const POSITIONS: &str = "index idx pos offset off start end from to begin row col line pointer cursor";
const AMOUNTS: &str = "count size len num capacity width height depth limit max min step times precision scale radix";
/// The methods that take an element, and that a caller may call only when there is one.
const TAKERS: [&str; 15] = [
    "next", "previous", "pop", "peek", "top", "remove", "take", "element", "first", "last", "getFirst", "getLast",
    "head", "tail", "current",
];
const READERS: [&str; 2] = ["get", "read"];
/// The methods by which a caller says of what type it takes a value to be.
const CONVERTERS: [&str; 3] = ["get", "as", "to"];

impl Judge<'_, '_> {
    /// Says why the crash is no fault of the project's, if it is not.
    pub(super) fn callers_fault(&mut self, program: &Program, crash: &Crash) -> Result<Option<&'static str>, Stopped> {
        let catalog = &self.composer.catalog;
        let is_of_a_test = crash.frames.iter().any(|it| it.origin(catalog.index).is_none_or(|it| it == Origin::Test));
        Ok(if is_of_a_test {
            Some("a test's own code took part")
        } else if is_documented(catalog, program, crash) {
            Some("it is documented")
        } else if crash.wrapper.is_some() && has_input(program) {
            // Parsers catch whatever goes wrong, and throw their own exception. That is their way to refuse an input.
            Some("the code refuses the input")
        } else if is_half_built(catalog.index, program, crash) {
            Some("the object is half built")
        } else if machinery::takes_a_part_of_a_text(program) {
            Some("the text is not of the getter's format")
        } else if machinery::turns_a_check_off(catalog, program) {
            Some("the caller turned a check off")
        } else if crash.kind == CrashKind::Null && passes_unfinished_object(catalog, program, crash) {
            Some("a dependency's object is not set up")
        } else if has_unfair_number(catalog, program, crash) {
            Some("a number is out of range")
        } else if matches!(crash.kind, CrashKind::Null | CrashKind::Index) && takes_an_element(program) {
            Some("there is no element to take")
        } else if crash.kind == CrashKind::Index && may_be_mismatched(catalog, program) {
            Some("a list may not fit the other input")
        } else if crash.kind == CrashKind::Cast && has_wrong_type(catalog, program, crash) {
            Some("the caller chose the type")
        } else if crash.kind == CrashKind::Arithmetic && is_asked_for(program, crash) {
            Some("the caller asked for that arithmetic")
        } else if crash.kind == CrashKind::Index && self.has_wrong_index(program, crash)? {
            Some("the caller's index or length is wrong")
        } else {
            None
        })
    }

    /// Whether a number of the last call decides the bad index, or an array that the caller gave is just too short.
    fn has_wrong_index(&mut self, program: &Program, crash: &Crash) -> Result<bool, Stopped> {
        let last = program.len() - 1;
        let call = &program.statements[last];
        let is_argument = |var: usize| call.receiver() != Some(var) && call.args.contains(&Arg::Var(var));
        for (place, number) in numbers::whole_arguments(program) {
            let is_position = is_named(&self.composer.catalog, program, place, POSITIONS);
            // Without a message, nothing shows whether the bad index follows the number.
            if is_position && (place.0 == last || crash.message.is_empty()) {
                return Ok(true);
            }
            // An earlier call such as `skip(length)` moves a position that the object keeps.
            let moves_on = program.statements[place.0].receiver().is_some_and(|it| call.receiver() == Some(it))
                && is_named(&self.composer.catalog, program, place, AMOUNTS);
            let may_be_index = is_position || moves_on || place.0 == last || is_argument(place.0);
            let is_length = program.statements[place.0].op.kind == OpKind::ArrayOfLength;
            for other in [0, 1, number as i64 + 1].into_iter().filter(|_| may_be_index && !is_length) {
                let again = self.observe(&numbers::with_number(program, place, other))?;
                if again.is_none_or(|again| again.message != crash.message) {
                    return Ok(true);
                }
            }
        }
        let longer = with_ample_arrays(program);
        Ok(longer != *program && self.observe(&longer)?.is_none_or(|again| again.frames[0] != crash.frames[0]))
    }
}

fn is_documented(catalog: &Catalog, program: &Program, crash: &Crash) -> bool {
    let Some(excuses) = catalog.subject.crash_excuses else { return false };
    let called = program.statements.iter().filter_map(|statement| statement.op.member().cloned());
    // The call may run an override, or hand on to an overload. What inner methods demand is the project's to meet.
    let name = program.statements.last().and_then(|call| call.op.member()).map(|method| &*method.name);
    let namesakes = crash.frames.iter().filter(|frame| Some(frame.method.as_str()) == name);
    let is_public = |method: &Member| standing::is_api(catalog.index, &method.owner);
    let on_the_stack = namesakes.filter_map(|frame| frame.member(catalog.index)).filter(is_public);
    called.chain(on_the_stack).any(|method| excuses(&method, crash.thrown()))
}

fn has_input(program: &Program) -> bool {
    program.statements.iter().any(|it| it.args.len() > usize::from(it.op.has_receiver()))
}

/// Whether the last call is given an object of a dependency that has a null field, such as a parser with no input yet.
/// Nothing here knows what state such an object has to be in.
fn passes_unfinished_object(catalog: &Catalog, program: &Program, crash: &Crash) -> bool {
    let index = catalog.index;
    let call = &program.statements[program.len() - 1];
    let given: Vec<&ClassName> = call.vars().filter_map(|var| program.type_of(var).class_name()).collect();
    crash.blank_fields.iter().any(|(owner, name)| {
        let Some(class) = index.class(owner).filter(|class| class.origin == Origin::Dependency) else { return false };
        class.fields.iter().any(|field| *field.name == **name && field.ty.is_reference())
            && given.iter().any(|ty| index.is_subclass(ty, owner) || index.is_subclass(owner, ty))
    })
}

fn has_unfair_number(catalog: &Catalog, program: &Program, crash: &Crash) -> bool {
    let is_runaway = matches!(crash.kind, CrashKind::EndlessLoop | CrashKind::StackOverflow);
    let is_unfair = |(place, number): (Place, f64)| match crash.kind {
        _ if number > 0.0 => false,
        // A loop should end whatever the sign of its data, but an amount has to be positive.
        _ if is_runaway => is_named(catalog, program, place, AMOUNTS) || is_named(catalog, program, place, POSITIONS),
        _ => number < 0.0 || is_named(catalog, program, place, AMOUNTS),
    };
    let is_too_large = |number: f64| match crash.kind {
        CrashKind::StackOverflow if number.abs() > LARGEST_FAIR_DEPTH => true,
        _ => numbers::is_extreme(number),
    };
    // A number that a call gave has escaped the checks on literals.
    let is_computed =
        |var: usize| program.type_of(var).unboxed().is_some() && program.statements[var].op.member().is_some();
    numbers::all(program).into_iter().any(|(_, number)| is_too_large(number))
        || numbers::whole_arguments(program).into_iter().any(is_unfair)
        || program.statements.iter().flat_map(Statement::vars).any(is_computed)
        || uses_constant(program, &["MAX", "MIN", "INFINITY", "NaN"])
        || (is_runaway && numbers::has_large_number_in_text(program))
}

fn is_named(catalog: &Catalog, program: &Program, (at, arg_index): Place, words: &str) -> bool {
    let Some(Some(name)) = catalog.entry_at(program, at).names.get(arg_index) else { return false };
    let starts = name.char_indices().filter(|(at, letter)| *at == 0 || letter.is_uppercase());
    let mut parts = starts.map(|(at, _)| name[at..].to_lowercase());
    parts.any(|part| words.split(' ').any(|word| part.starts_with(word)))
}

fn uses_constant(program: &Program, words: &[&str]) -> bool {
    program.statements.iter().any(|statement| match &statement.op.kind {
        OpKind::GetStatic(field) => field.name.split('_').any(|word| words.contains(&word)),
        _ => false,
    })
}

fn takes_an_element(program: &Program) -> bool {
    let call = &program.statements[program.len() - 1];
    // A shrunk program repeats a read only if the first one used something up.
    let is_repeat = program.statements[..program.len() - 1].iter().any(|it| it.op == call.op && it.args == call.args);
    let takes = call.op.member().is_some_and(|method| {
        starts_with_word(&method.name, &TAKERS) || (is_repeat && starts_with_word(&method.name, &READERS))
    });
    takes && call.op.has_receiver() && call.args.len() == 1
}

/// Whether the call is given a list or an array along with another object that has content, such as a patch to apply
/// to it or a second array. Only the caller can know that the two belong together.
fn may_be_mismatched(catalog: &Catalog, program: &Program) -> bool {
    let call = &program.statements[program.len() - 1];
    let is_sequence = |var: usize| match program.type_of(var) {
        Type::Class(class, _) => catalog.index.is_subclass(class, &ClassName::new("java/util/List")),
        ty => matches!(ty, Type::Array(_)),
    };
    let has_content = |var: usize| {
        let is_object = catalog.shape(catalog.type_of(program, var)).is_none();
        is_object && has_input(&edit::keep(program, edit::recipe(program, var, program.len() - 1)))
    };
    let mut given = call.vars().skip(usize::from(call.op.has_receiver()));
    given.any(|list| is_sequence(list) && call.vars().any(|other| other != list && has_content(other)))
}

/// A copy of the program whose arrays are long enough for most purposes.
fn with_ample_arrays(program: &Program) -> Program {
    let mut longer = program.clone();
    // An empty array is fair data by itself. Beside other arguments it is mostly a buffer.
    let is_alone = program.statements.last().is_some_and(|it| it.args.len() == 1 + usize::from(it.op.has_receiver()));
    for statement in &mut longer.statements {
        let zero = match statement.op.params.first() {
            Some(Type::Primitive(kind)) if !is_alone => Some(Arg::Literal(values::number(*kind, 0))),
            _ => None,
        };
        match (&statement.op.kind, statement.args.last().cloned().or(zero)) {
            (OpKind::ArrayOf, Some(last)) => {
                statement.args.resize(AMPLE_LENGTH.max(statement.args.len()), last);
            }
            (OpKind::ArrayOfLength, _) => statement.args = vec![Arg::Literal(Literal::Int(AMPLE_LENGTH as i32))],
            _ => {}
        }
        for arg in &mut statement.args {
            if let Arg::Literal(literal @ (Literal::Bytes(_) | Literal::Chars(_))) = arg {
                let mut units = values::units(literal).unwrap_or_default();
                units.resize(units.len() + AMPLE_LENGTH, units.last().copied().unwrap_or_default());
                *literal = values::text(shape_of(literal).unwrap_or(Shape::Bytes), &units);
            }
        }
    }
    longer
}

/// Whether the value that could not be cast may be one that the caller passed, or the caller named the type to cast to.
fn has_wrong_type(catalog: &Catalog, program: &Program, crash: &Crash) -> bool {
    // The message starts with `class a.B cannot be cast` or with `Cannot cast a.B`.
    let name = crash.message.split(' ').find(|word| !["class", "Cannot", "cast"].contains(word));
    let Some(actual) = name.filter(|name| !name.is_empty()).map(ClassName::new) else { return true };
    let may_be_it = |ty: &Type| match ty.boxed().class_name() {
        Some(class) => catalog.index.is_subclass(&actual, class),
        None => actual.as_str().starts_with('['),
    };
    let passes_it = |statement: &Statement| {
        let fills_container = statement.op.member().is_none_or(|it| it.owner.package() == "java/util");
        (usize::from(statement.op.has_receiver())..statement.args.len()).any(|at| match &statement.args[at] {
            Arg::Literal(Literal::Class(_)) => true,
            Arg::Literal(literal) => literal
                .ty()
                .is_some_and(|ty| may_be_it(&ty) && (fills_container || ty.boxed() != statement.op.param(at).boxed())),
            Arg::Var(var) => may_be_it(program.type_of(*var)),
        })
    };
    let call = &program.statements[program.len() - 1].op;
    let is_conversion = call.member().is_some_and(|method| {
        starts_with_word(&method.name, &CONVERTERS) && crash.frames.iter().all(|frame| frame.class == method.owner)
    });
    is_conversion || crash.message.contains("java.lang.Comparable") || program.statements.iter().any(passes_it)
}

/// Whether the caller gave the zero to divide by, or the exception is how `Math.addExact` or the like refuses a value.
fn is_asked_for(program: &Program, crash: &Crash) -> bool {
    let message = crash.message.to_lowercase();
    if message.starts_with("non-terminating") {
        return false;
    }
    let is_zero = |literal: &Literal| match literal.text() {
        Some(text) => text.to_string().split(|it: char| !it.is_ascii_digit()).any(|run| run.parse() == Ok(0u64)),
        None => values::amount_of(literal) == Some(0.0),
    };
    let is_length = |at: usize| program.statements[at].op.kind == OpKind::ArrayOfLength;
    !(message.contains("by zero") || message.contains("undefined"))
        || edit::literals(program).any(|((at, _), literal)| is_zero(literal) && !is_length(at))
        || uses_constant(program, &["ZERO"])
}
