//! Makes rows and arguments that differ from others in one thing, and by as little as they can.

use mockless_model::{Arg, Literal, OpKind, Primitive, Program};

use super::{Row, is_database_call, stores_row};
use crate::catalog::{OpId, Shape, Source};
use crate::compose::{Composer, Need};
use crate::suited::{Param, Place, Slot};
use crate::{edit, values};

/// What a copy of a row keeps and changes. All else that could be told apart gets a new value.
#[derive(Clone, Copy)]
pub(crate) struct Likeness<'p> {
    pub kept: &'p [Place],
    /// One value, and whether it becomes the next smaller (-1) or the next greater (1).
    pub changed: Option<(Place, i64)>,
}

impl Composer<'_> {
    /// A copy of the program in which one argument is the next smaller or greater value, or else another one.
    pub(crate) fn with_next_value(&mut self, program: &Program, place: Place, step: i64) -> Option<Program> {
        let mut other = program.clone();
        let value = edit::insert(&mut other, place.0, |head| self.next_value(head, program, place, step))?;
        let moved = place.0 + other.len() - program.len();
        other.statements[moved].args[place.1] = value;
        Some(other)
    }

    /// `head` starts as `program` does, at least up to the statement at `place`.
    fn next_value(&mut self, head: &mut Program, program: &Program, place: Place, step: i64) -> Option<Arg> {
        let taker: Param = (OpId::of(&program.statements[place.0].op), place.1);
        let var = match &program.statements[place.0].args[place.1] {
            Arg::Literal(literal) => return self.next_literal(head, literal, taker, step).map(Arg::Literal),
            Arg::Var(var) => *var,
        };
        let (maker, ty) = (&program.statements[var], self.catalog.param_at(program, place));
        if maker.op.is_single() {
            return None;
        }
        if let Some(row) = self.catalog.rows_in(program).into_iter().find(|row| row.var == var) {
            return self.saved_row(head, row.table).filter(|_| step > 0).map(Arg::Var);
        }
        if matches!(maker.op.kind, OpKind::GetStatic(_)) {
            let producers = self.catalog.producers(ty);
            let ops = producers.iter().filter_map(|it| if let Source::Op(op) = it.source { Some(op) } else { None });
            let mut others = ops.filter(|op| *op != OpId::of(&maker.op) && self.catalog.op(*op).params.is_empty());
            let other = others.nth(usize::from(step < 0))?;
            return self.push(head, other, Vec::new()).map(Arg::Var);
        }
        if maker.args.len() != 1 || maker.op.has_receiver() {
            return None;
        }
        let inner = self.next_value(head, program, (var, 0), step)?;
        self.push(head, OpId::of(&maker.op), vec![inner]).map(Arg::Var)
    }

    fn next_literal(&mut self, head: &Program, literal: &Literal, taker: Param, step: i64) -> Option<Literal> {
        Some(match literal {
            Literal::Boolean(flag) if step > 0 => Literal::Boolean(!flag),
            Literal::Double(number) => Literal::Double(number + step as f64),
            Literal::String(text)
                if self.catalog.is_of_jdk(&self.catalog.op(taker.0).op.returns)
                    && shifted(&text.to_string(), step).is_some() =>
            {
                Literal::string(&shifted(&text.to_string(), step)?)
            }
            Literal::String(_) if step > 0 => self.fresh_literal(
                head,
                Slot { own: taker, last: taker },
                Shape::String,
                &[Arg::Literal(literal.clone())],
            ),
            _ => match literal.bits()? {
                (kind @ (Primitive::Short | Primitive::Int | Primitive::Long), number) => {
                    values::number(kind, number + step)
                }
                _ => return None,
            },
        })
    }

    /// Appends to `head` a copy of a row of `program`. The copy of an entity is not stored yet.
    pub(crate) fn copy_row(
        &mut self,
        head: &mut Program,
        program: &Program,
        row: Row,
        likeness: Likeness,
    ) -> Option<usize> {
        let (maker, rows) = (&program.statements[row.made], self.catalog.rows_in(program));
        let op = OpId::of(&maker.op);
        self.catalog.table_made_by(op)?;
        let taken: Vec<Arg> = edit::literals(program).map(|(_, literal)| Arg::Literal(literal.clone())).collect();
        let mut args: Vec<Arg> = Vec::new();
        for (position, arg) in maker.args.iter().enumerate() {
            let (place, ty) = ((row.made, position), self.catalog.op(op).params[position]);
            let parent = rows.iter().find(|other| Some(other.var) == arg.var());
            let is_constant = match arg {
                Arg::Literal(literal) => matches!(literal, Literal::Null | Literal::Boolean(_)),
                Arg::Var(var) => {
                    program.statements[*var].args.is_empty() || is_database_call(&program.statements[*var].op)
                }
            };
            let value = match (likeness.changed, parent) {
                (Some((changed, step)), _) if changed == place => self.next_value(head, program, place, step)?,
                (Some((changed, _)), Some(parent))
                    if edit::has(edit::with_inputs(program, 1 << parent.var), changed.0) =>
                {
                    Arg::Var(self.stored_copy(head, program, *parent, likeness)?)
                }
                _ if parent.is_some() || is_constant || likeness.kept.contains(&place) => arg.clone(),
                _ => self.fresh_value(
                    head,
                    Need { ty, taker: Some((op, position)), depth: 1 },
                    &[&args[..], &taken].concat(),
                )?,
            };
            args.push(value);
        }
        self.push(head, op, args)
    }

    pub(crate) fn stored_copy(
        &mut self,
        head: &mut Program,
        program: &Program,
        row: Row,
        likeness: Likeness,
    ) -> Option<usize> {
        let copy = self.copy_row(head, program, row, likeness)?;
        if stores_row(&head.statements[copy].op) { Some(copy) } else { self.pass_to_database(head, "save", copy) }
    }
}

/// The next day for a text that starts with a date, or the next whole number for a decimal one.
fn shifted(text: &str, step: i64) -> Option<String> {
    let is_date = text.len() >= 10 && text.is_ascii() && &text[4..5] == "-" && &text[7..8] == "-";
    if is_date {
        let day = text[8..10].parse::<i64>().ok()? + step;
        return (1..=28).contains(&day).then(|| format!("{}{day:02}{}", &text[..8], &text[10..]));
    }
    let (whole, fraction) = text.split_once('.')?;
    fraction.bytes().all(|it| it.is_ascii_digit()).then_some(())?;
    Some(format!("{}.{fraction}", whole.parse::<i64>().ok()? + step))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_moves_by_a_day_and_an_amount_by_one() {
        assert_eq!(shifted("2020-01-15T10:30", -1).unwrap(), "2020-01-14T10:30");
        assert_eq!(shifted("19.90", 1).unwrap(), "20.90");
        assert_eq!(shifted("2021-12-31", 1), None);
        assert_eq!(shifted("Ada", 1), None);
    }
}
