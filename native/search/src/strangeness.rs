//! Measures how far a program's values are from those that a person would write in a test. Its objects are judged by
//! `Catalog::unreality`.

use mockless_model::{Arg, BlockKind, Literal, OpKind, Primitive, Program, Statement, Type};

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
            if !is_counted && !self.is_given(program, place, literal) {
                flaws.join(self.literal_flaws(program, place, literal));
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
            if !self.reversed_ranges(statement).is_empty() {
                flaws.add_point(REVERSED_RANGE_FLAW);
            }
            if is_left_empty(statement) {
                flaws.add_point(EMPTY_COLLECTION_FLAW);
            }
            if self.is_blank_input(program, position) {
                flaws.add(BLANK_INPUT_FLAW);
            }
            if self.is_empty_constant(statement) {
                flaws.add_point(EMPTY_CONSTANT_FLAW);
            }
            let is_action = statement.op.has_receiver() || statement.op.returns == Type::Void;
            if is_action && program.statements[..position].contains(statement) {
                flaws.add_point(REPEATED_CALL_FLAW);
            }
        }
        flaws
    }

    /// A number of 0 or less counts more where it is not usual, as it is for an offset. It mostly makes a call idle.
    fn literal_flaws(&self, program: &Program, place: Place, literal: &Literal) -> Flaws {
        let own = self.dictionary.flaws(literal);
        let idle = match values::integer_of(literal).filter(|_| values::is_number(literal)) {
            Some(..0) => IDLE_NEGATIVE_FLAW,
            _ if is_zero(literal) => IDLE_ZERO_FLAW,
            _ => return own,
        };
        let is_usual = |shape| self.suited(self.slot(program, place), shape).values.contains(literal);
        if own.total >= idle || shape_of(literal).is_some_and(is_usual) { own } else { Flaws::point(idle) }
    }

    /// Whether the literal is the project's own choice: a resource's name, a value in a test class's set-up, or one
    /// that its code passes to this parameter.
    pub(crate) fn is_given(&self, program: &Program, (position, arg_index): Place, literal: &Literal) -> bool {
        match &program.statements[position].op.kind {
            OpKind::Block(block) if matches!(block.kind, BlockKind::Fixture { .. }) => {
                block.params.get(arg_index).is_some_and(|param| param.original.as_ref() == Some(literal))
            }
            OpKind::Block(block) if block.kind == BlockKind::Ambient => {
                self.catalog.entry_at(program, position).examples.get(arg_index).is_some_and(|it| it.contains(literal))
            }
            _ if matches!(literal, Literal::String(_)) && self.catalog.subject.file_names.contains(literal) => true,
            _ => {
                let is_something = values::length(literal).map_or(values::integer_of(literal) > Some(0), |it| it > 0);
                let passed = self.catalog.entry_at(program, position).passed.get(arg_index);
                is_something && passed.is_some_and(|passed| passed.contains(literal))
            }
        }
    }

    /// Whether the statement makes an array of zeros that no call is there to fill.
    pub(crate) fn is_blank_input(&self, program: &Program, var: usize) -> bool {
        let made = &program.statements[var].op;
        let is_buffer = |ty: &Type| [Primitive::Byte, Primitive::Char].map(Type::Primitive).contains(ty);
        let is_input = |user: &Statement| {
            user.op.member().is_some_and(|it| !it.name.starts_with("read") && !it.name.starts_with("fill"))
        };
        made.kind == OpKind::ArrayOfLength
            && matches!(&made.returns, Type::Array(element) if !element.is_reference() && !is_buffer(element))
            && program.statements.iter().filter(|user| user.vars().any(|it| it == var)).all(is_input)
    }

    /// Whether the statement reads a constant such as `Money.ZERO`, which is a zero by another name.
    pub(crate) fn is_empty_constant(&self, statement: &Statement) -> bool {
        let OpKind::GetStatic(field) = &statement.op.kind else { return false };
        let is_enum = || self.catalog.index.class(&field.owner).is_some_and(|class| class.flags.is_enum());
        is_blank_name(&field.name) && !is_enum()
    }

    /// Whether the call under test is given a negative number for a quantity, an amount or the like.
    pub(crate) fn passes_negative_quantity(&self, program: &Program, focus: usize) -> bool {
        let own = edit::literals(program).filter(|((position, _), _)| *position == focus);
        let mut negative = own.filter(|(_, literal)| values::integer_of(literal).is_some_and(|value| value < 0));
        negative.any(|(place, _)| self.is_quantity(self.slot(program, place)))
    }
}

/// Whether a constant of this name holds nothing, and so hides a mix-up.
pub(crate) fn is_blank_name(name: &str) -> bool {
    name.split('_').any(|word| ["ZERO", "EMPTY", "NONE", "NULL", "UNKNOWN"].contains(&word))
}

pub(crate) fn is_zero(literal: &Literal) -> bool {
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

/// Whether the statement makes an array or a list of no elements. A `new HashMap<>()` does not count, since it is
/// often there for the call to fill.
pub(crate) fn is_left_empty(Statement { op, args }: &Statement) -> bool {
    let is_of_nulls = matches!(&op.returns, Type::Array(element) if element.is_reference());
    (op.kind == OpKind::ArrayOfLength && is_of_nulls) || (op.takes_any_number() && args.is_empty())
}
