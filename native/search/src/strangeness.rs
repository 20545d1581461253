//! Measures how far a program's values are from those that a person would write in a test. Its objects are judged by
//! `Catalog::unreality`.

use mockless_model::{Arg, Literal, OpKind, Program, Statement, Type};

use crate::compose::{Composer, shape_of};
use crate::edit;
use crate::suited::Place;
use crate::tuning::*;
use crate::values::{self, Flaws};

impl Composer<'_> {
    /// 0 for what a person would write. Under 10 is fine, and over 30 is debris. One odd value counts little, because
    /// it may be the point of the test: the null, the empty text or the one thing that is wrong.
    pub fn strangeness(&self, program: &Program) -> u32 {
        self.flaws(program).excused()
    }

    /// The program's size, unreality and strangeness in one. Of two programs, the lower makes the better test.
    /// No value is excused here, since one that is the point of a test stands in all of its rivals too.
    pub fn burden(&self, program: &Program) -> u32 {
        self.catalog.clumsiness(program) + SIZE_PER_FLAW * self.flaws(program).total
    }

    pub(crate) fn flaws(&self, program: &Program) -> Flaws {
        let mut flaws = Flaws::default();
        // Count a literal once, since a key that is put and then got is one value.
        let mut seen: Vec<&Literal> = Vec::new();
        for (place, literal) in edit::literals(program) {
            let is_counted = seen.contains(&literal) && *literal != Literal::Null;
            if !is_counted && !self.catalog.subject.file_names.contains(literal) {
                let is_idle_zero = is_zero(literal) && !self.takes_zero(program, place, literal);
                flaws.join(if is_idle_zero { Flaws::point(IDLE_ZERO_FLAW) } else { self.dictionary.flaws(literal) });
            }
            seen.push(literal);
        }
        seen.retain(|literal| values::is_number(literal));
        if seen.len() > 1 && seen.iter().all(|literal| is_zero(literal)) {
            flaws.add(ALL_ZEROS_FLAW);
        }
        for (position, statement) in program.statements.iter().enumerate() {
            for arg_index in 0..statement.args.len() {
                flaws.add_point(twin_flaw(statement, arg_index));
            }
            if is_left_empty(program, position) {
                flaws.add_point(EMPTY_COLLECTION_FLAW);
            }
            let is_action = statement.op.has_receiver() || statement.op.returns == Type::Void;
            if is_action && program.statements[..position].contains(statement) {
                flaws.add_point(REPEATED_CALL_FLAW);
            }
        }
        flaws
    }

    /// Whether 0 is a usual value for the parameter, as for an offset. A quantity of 0 mostly makes a call do nothing.
    fn takes_zero(&self, program: &Program, place: Place, zero: &Literal) -> bool {
        shape_of(zero).is_some_and(|shape| self.suited(self.slot(program, place), shape).values.contains(zero))
    }
}

fn is_zero(literal: &Literal) -> bool {
    values::is_number(literal) && literal.bits().is_some_and(|(_, bits)| bits == 0)
}

/// What it costs that a literal is the same as an earlier one of its call. A mix-up of the two would go unseen.
fn twin_flaw(statement: &Statement, arg_index: usize) -> u32 {
    let arg = &statement.args[arg_index];
    match arg {
        _ if !statement.args[..arg_index].contains(arg) => 0,
        Arg::Literal(Literal::Null | Literal::Boolean(_) | Literal::Class(_)) => 0,
        Arg::Var(_) => 0,
        _ if statement.op.takes_any_number() => EQUAL_ELEMENTS_FLAW,
        Arg::Literal(_) => EQUAL_ARGUMENTS_FLAW,
    }
}

/// Whether the statement makes an array or a collection that is passed on with nothing in it.
pub(crate) fn is_left_empty(program: &Program, var: usize) -> bool {
    let Statement { op, args } = &program.statements[var];
    let is_container = |name: &str| ["List", "Set", "Map", "Deque", "Queue"].iter().any(|it| name.ends_with(it));
    match &op.kind {
        OpKind::ArrayOfLength => matches!(&op.returns, Type::Array(element) if element.is_reference()),
        OpKind::Construct(new) if new.owner.package().starts_with("java/util") && is_container(new.owner.local()) => {
            args.is_empty() && program.statements.iter().all(|statement| statement.receiver() != Some(var))
        }
        _ => op.takes_any_number() && args.is_empty(),
    }
}
