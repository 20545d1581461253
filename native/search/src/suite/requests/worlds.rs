//! The set-up of a request: the controller with its collaborators, and the rows that are stored.

use std::rc::Rc;

use mockless_model::{Arg, ClassName, Datum, Literal, Member, OpKind, Origin, Program, Type};
use tracing::debug;

use super::ordinary::spelling;
use super::rows::{self, RowMaker};
use super::scenario::{Key, text_of};
use super::{Stage, links};
use crate::catalog::{Catalog, OpId};
use crate::chance::Chance;
use crate::compose::Need;
use crate::edit;
use crate::endpoints::{Controller, Endpoint};
use crate::executor::{Ending, LoaderScope, MOST_STATEMENTS, Observed, Stopped};
use crate::tuning::*;

/// What a set-up is to have. It may get more, since a row needs those that it refers to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recipe {
    /// A class is listed once for each of its rows.
    pub rows: Vec<ClassName>,
    /// Whether a user is signed in, and other ambient state is set.
    pub has_state: bool,
    /// The methods for which the fakes get answers, and the seed by which those are chosen.
    pub answers: Option<(Vec<Member>, u64)>,
}

pub struct World {
    pub recipe: Recipe,
    pub program: Program,
    /// The variables for the parameters of the controller's helper.
    pub beans: Vec<usize>,
    pub rows: Vec<(ClassName, usize)>,
    pub offers: Vec<Offer>,
}

/// A property of a row that a request may name.
pub struct Offer {
    pub key: Key,
    /// Its name in lower case, such as `lastname`.
    pub property: String,
    pub is_id: bool,
    pub is_number: bool,
    /// Its value in one run.
    pub sample: String,
    /// Its value, if the set-up spells that out. Any other is read with its getters.
    pub shown: Option<Datum>,
}

impl Recipe {
    /// The recipes that have one thing less, the last thing first.
    pub fn smaller(&self) -> Vec<Recipe> {
        let without = |at: usize| Recipe { rows: [&self.rows[..at], &self.rows[at + 1..]].concat(), ..self.clone() };
        let signed_out = self.has_state.then(|| Recipe { has_state: false, ..self.clone() });
        let unanswered = self.answers.as_ref().map(|_| Recipe { answers: None, ..self.clone() });
        signed_out.into_iter().chain(unanswered).chain((0..self.rows.len()).rev().map(without)).collect()
    }
}

impl World {
    pub fn row(&self, key: &Key) -> Option<usize> {
        self.rows.iter().filter(|(class, _)| *class == key.class).nth(key.nth).map(|(_, var)| *var)
    }

    pub fn offer(&self, key: &Key) -> Option<&Offer> {
        self.offers.iter().find(|offer| offer.key == *key)
    }

    /// Appends the getters of a key to a program that starts with this set-up.
    pub fn read(&self, catalog: &Catalog, program: &mut Program, key: &Key) -> Option<usize> {
        let read = |var: usize, getter: &OpId| program.push(&catalog.op(*getter).op, vec![Arg::Var(var)]);
        Some(key.getters.iter().fold(self.row(key)?, read))
    }

    /// The values of the keys as an array. It is null if there are none.
    pub fn array_of(&self, catalog: &mut Catalog, program: &mut Program, keys: &[Key]) -> Option<Arg> {
        let values =
            keys.iter().map(|key| self.read(catalog, program, key).map(Arg::Var)).collect::<Option<Vec<_>>>()?;
        let array = catalog.plain_op(OpKind::ArrayOf, vec![Type::object()], Type::array(Type::object()));
        Some(if values.is_empty() {
            Arg::Literal(Literal::Null)
        } else {
            Arg::Var(program.push(&catalog.op(array).op, values))
        })
    }

    /// Its recipe with the rows that it really has, of which each comes after those that it refers to.
    pub fn full_recipe(&self) -> Recipe {
        Recipe { rows: self.rows.iter().map(|(class, _)| class.clone()).collect(), ..self.recipe.clone() }
    }

    /// Leaves out the rows of a class, and the later ones, which may refer to those.
    pub fn without(&self, class: &ClassName) -> Recipe {
        let mut recipe = self.full_recipe();
        recipe.rows.truncate(recipe.rows.iter().position(|it| it == class).unwrap_or(0));
        recipe
    }

    pub fn with_second(&self, class: &ClassName) -> Recipe {
        let mut recipe = self.full_recipe();
        while recipe.rows.iter().filter(|it| *it == class).count() < 2 {
            recipe.rows.push(class.clone());
        }
        recipe
    }
}

impl Stage<'_, '_, '_> {
    /// The set-ups to try for an endpoint: with one row of each class that it may need, with two, and with none.
    pub(super) fn recipes(&mut self, controller: &Controller, endpoint: &Endpoint) -> Result<Vec<Recipe>, Stopped> {
        let Some(bare) = self.world(controller, &Recipe::default())? else { return Ok(Vec::new()) };
        let rows = rows::needed(self.builder.composer, &bare.program, endpoint);
        let has_state = !self.builder.composer.catalog.states_before_request(Some(&endpoint.handler)).is_empty();
        let of = |rows: Vec<ClassName>| Recipe { rows, has_state, answers: None };
        let mut recipes = vec![of(rows.clone()), of([rows.clone(), rows.clone()].concat()), of(Vec::new())];
        let mut methods: Vec<Member> = endpoint.model_methods.iter().chain([&endpoint.handler]).cloned().collect();
        methods.retain(|it| self.builder.composer.catalog.needs(it).is_some_and(|needs| !needs.answers.is_empty()));
        if !methods.is_empty() {
            let answered = |seed: u64| Recipe { answers: Some((methods.clone(), seed)), ..of(rows.clone()) };
            recipes.splice(0..0, (0..TRIES_FOR_ANSWERS).map(answered));
        }
        recipes.dedup();
        Ok(recipes)
    }

    /// `None` if no such set-up can be made to run.
    pub(super) fn world(&mut self, controller: &Controller, recipe: &Recipe) -> Result<Option<Rc<World>>, Stopped> {
        let mut known = self.state.worlds.iter();
        if let Some((.., world)) = known.find(|(class, known, _)| *class == controller.class && known == recipe) {
            return Ok(world.clone());
        }
        let mut world = None;
        if *recipe == Recipe::default() {
            world = self.bare_world(controller)?;
        } else if let Some(bare) = self.world(controller, &Recipe::default())? {
            for attempt in 0..TRIES_FOR_ROWS {
                let mut maker = RowMaker::new(self.builder.composer, bare.program.clone(), attempt);
                maker.add_all(&recipe.rows);
                let (mut program, rows) = (maker.program, maker.rows);
                if recipe.has_state {
                    self.builder.composer.append_request_state(&mut program);
                }
                if let Some((methods, seed)) = &recipe.answers {
                    // The same seed gives the same answers, so that two set-ups differ only in what their recipes do.
                    let composer = &mut *self.builder.composer;
                    let before = composer.strangeness(&program);
                    let chance =
                        std::mem::replace(&mut composer.chance, Chance::new(seed + TRIES_FOR_ANSWERS * attempt as u64));
                    methods.iter().for_each(|method| composer.arrange(&mut program, method));
                    composer.chance = chance;
                    if composer.strangeness(&program) > before + MOST_STRANGENESS_OF_ANSWERS {
                        continue;
                    }
                }
                world = self.examined(World {
                    recipe: recipe.clone(),
                    program,
                    beans: bare.beans.clone(),
                    rows,
                    offers: Vec::new(),
                })?;
                if world.is_some() {
                    break;
                }
            }
        }
        let world = world.map(Rc::new);
        self.state.worlds.push((controller.class.clone(), recipe.clone(), world.clone()));
        Ok(world)
    }

    /// The controller and the other beans, built in the plainest way that works.
    fn bare_world(&mut self, controller: &Controller) -> Result<Option<World>, Stopped> {
        let mut all: Vec<(Program, Vec<usize>)> = Vec::new();
        for _ in 0..TRIES_FOR_CONTROLLER {
            let mut program = Program::default();
            let Some(beans) = self.beans(controller, &mut program, None) else { continue };
            // Rows that a fake is made with would be there in every test, whatever its recipe.
            for at in 0..program.len() {
                let is_of_fake = |user: &mockless_model::Statement| {
                    user.args == [Arg::Var(at)]
                        && self.builder.composer.catalog.origin_of_type(&user.op.returns) == Origin::Test
                };
                if program.statements[at].op.kind == OpKind::ArrayOf && program.statements.iter().any(is_of_fake) {
                    program.statements[at].args.clear();
                }
            }
            let needed = edit::with_inputs(&program, edit::mask(beans.iter().copied()));
            let made = (edit::keep(&program, needed), beans.iter().map(|&var| edit::rank(needed, var)).collect());
            all.extend((!all.contains(&made)).then_some(made));
        }
        let catalog = &self.builder.composer.catalog;
        let nulls = |program: &Program| edit::literals(program).filter(|(_, it)| **it == Literal::Null).count();
        all.sort_by_cached_key(|(program, _)| (nulls(program), catalog.unreality(program), edit::size(program)));
        for (program, beans) in all {
            let world = World { recipe: Recipe::default(), program, beans, rows: Vec::new(), offers: Vec::new() };
            if let Some(world) = self.examined(world)? {
                return Ok(Some(world));
            }
        }
        Ok(None)
    }

    /// Appends what the parameters of the controller's helper need. The program may have the controller already.
    pub(super) fn beans(
        &mut self,
        controller: &Controller,
        program: &mut Program,
        own: Option<usize>,
    ) -> Option<Vec<usize>> {
        let (composer, mut beans) = (&mut *self.builder.composer, Vec::from_iter(own));
        for param in &controller.helper.params[beans.len()..] {
            let need = Need { ty: composer.catalog.type_id(&param.ty), taker: None, depth: 0 };
            beans.push(composer.make(program, need)?.var()?);
        }
        Some(beans)
    }

    /// Runs the set-up, and reads what its rows have to offer. `None` if it fails.
    pub(super) fn examined(&mut self, mut world: World) -> Result<Option<World>, Stopped> {
        if world.program.len() > LONGEST_SET_UP_OF_REQUEST {
            return Ok(None);
        }
        let catalog = &mut self.builder.composer.catalog;
        let mut keys: Vec<Key> = Vec::new();
        for (at, (class, var)) in world.rows.iter().enumerate() {
            let nth = world.rows[..at].iter().filter(|(other, _)| other == class).count();
            // A table without an entity gives the key of its row.
            if catalog.is_of_jdk(world.program.type_of(*var)) {
                keys.push(Key { class: class.clone(), nth, getters: Vec::new() });
            }
            let all = plain_properties(catalog, &world, *var).into_iter().take(MOST_OFFERS_OF_ROW);
            keys.extend(all.map(|getters| Key { class: class.clone(), nth, getters }));
        }
        let literals: Vec<String> = edit::literals(&world.program).filter_map(|(_, it)| spelling(it)).collect();
        let room = (MOST_STATEMENTS - world.program.len()) / 2;
        for keys in keys.chunks(room).chain(keys.is_empty().then_some(&[][..])) {
            let (catalog, mut program) = (&self.builder.composer.catalog, world.program.clone());
            let reads: Vec<usize> = keys.iter().filter_map(|key| world.read(catalog, &mut program, key)).collect();
            let observed = Observed { program: program.clone(), first_observer: world.program.len() };
            let run = self.builder.meter.values_of(observed, LoaderScope::Confirm, CONFIRM_STEPS)?;
            if run.ending != Ending::Returned {
                debug!(ending = ?run.ending, run.at, program = edit::brief(&world.program), "refused a set-up for requests");
                return Ok(None);
            }
            for (key, read) in keys.iter().zip(reads) {
                let Some(sample) = run
                    .values
                    .get(read)
                    .and_then(text_of)
                    .filter(|it| !it.is_empty() && !it.contains(char::is_control))
                else {
                    continue;
                };
                let (catalog, ty) = (&self.builder.composer.catalog, program.type_of(read));
                let getter =
                    key.getters.first().and_then(|it| catalog.op(*it).op.member()).map_or("id", |member| &member.name);
                let property = links::noun(getter.strip_prefix("get").unwrap_or(getter)).concat();
                let (is_id, is_number) = (["id", "uuid"].contains(&property.as_str()), ty.unboxed().is_some());
                let is_enum =
                    ty.class_name().and_then(|it| catalog.index.class(it)).is_some_and(|it| it.flags.is_enum());
                let is_shown = is_enum || (literals.contains(&sample) && !(is_id && sample.parse::<i64>().is_ok()));
                let shown =
                    is_shown.then(|| if is_number { Datum::Number(sample.clone()) } else { Datum::text(&sample) });
                world.offers.push(Offer { key: key.clone(), property, is_id, is_number, sample, shown });
            }
        }
        Ok(Some(world))
    }
}

/// The getters that lead from a row to a text, a number or a constant, directly or through a wrapper. Ids come first.
fn plain_properties(catalog: &mut Catalog, world: &World, row: usize) -> Vec<Vec<OpId>> {
    let is_plain = |catalog: &Catalog, getter: OpId| {
        let op = &catalog.op(getter).op;
        let class = op.returns.boxed().class_name().and_then(|name| catalog.index.class(name));
        let is_simple = |name: &str| ["String", "Integer", "Long", "UUID"].contains(&name);
        class.is_some_and(|it| it.flags.is_enum() || (it.origin == Origin::Jdk && is_simple(it.name.local())))
            && matches!(&op.kind, OpKind::Call(member) if &*member.name != "toString")
    };
    let mut found = Vec::new();
    for &getter in &catalog.calls(catalog.type_of(&world.program, row)).observers {
        let returns = catalog.op(getter).returns;
        let is_row = world.rows.iter().any(|(class, _)| catalog.ty(returns).class_name() == Some(class));
        if is_plain(catalog, getter) {
            found.push(vec![getter]);
        } else if !is_row && catalog.origin_of_type(catalog.ty(returns)) == Origin::Project {
            let inner = catalog.calls(returns);
            let plain: Vec<OpId> = inner.observers.iter().copied().filter(|it| is_plain(catalog, *it)).collect();
            found.extend(
                (plain.len() == 1 && matches!(catalog.op(getter).op.kind, OpKind::Call(_)))
                    .then(|| vec![getter, plain[0]]),
            );
        }
    }
    found.sort_by_key(|getters| {
        !catalog.op(getters[0]).op.member().is_some_and(|it| it.name.to_lowercase().ends_with("id"))
    });
    found
}
