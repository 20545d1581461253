//! Calls setters on a new object or builder that its constructor leaves empty.

use mockless_model::{Arg, ClassInfo, OpKind, Origin, Program};

use crate::catalog::{OpId, Setter};
use crate::compose::Composer;
use crate::tuning::*;

impl Composer<'_> {
    /// Sets the properties that the target reads, configures a fake or builder from the project's tests, or sets most
    /// properties of a bean at once. Returns the object's variable, which for a builder is the end of the chain.
    pub fn call_setters(&mut self, program: &mut Program, mut var: usize, depth: u32) -> usize {
        let op = program.statements[var].op.clone();
        let Some(class) = op.returns.class_name().and_then(|name| self.catalog.index.class(name)) else { return var };
        let is_new = matches!(op.kind, OpKind::Construct(_) | OpKind::CallStatic(_));
        if !is_new || class.origin == Origin::Jdk || self.catalog.subject.family.contains(&class.name) {
            return var;
        }
        if self.set_read_properties(program, var, depth).is_some() {
            return var;
        }
        let ty = self.catalog.type_of(program, var);
        let is_builder = class.simple_name().ends_with("Builder");
        let mut setters: Vec<(Setter, f32)> = Vec::new();
        if self.chance.odds(SET_NEEDED_PROPERTIES_ODDS) {
            setters.extend(self.catalog.needed_setters(ty).iter().map(|setter| (setter.clone(), NEEDED_SETTER_ODDS)));
        }
        let (others, odds) = self.usual_setters(program, var, &class);
        for op in others {
            if setters.iter().all(|(setter, _)| setter.op != op) {
                setters.push((Setter { op, keys: Vec::new(), share: 1.0 }, odds));
            }
        }
        for (Setter { op, keys, share }, odds) in setters {
            let trust = self.catalog.op(op).stats.reliability() * self.catalog.realism(op);
            if program.len() + ROOM_AFTER_SETTERS >= self.catalog.longest_program()
                || !self.chance.odds(odds * share * trust)
            {
                continue;
            }
            for key in keys.iter().take(MOST_KEYS_SET).map(Some).chain(keys.is_empty().then_some(None)) {
                let Some(call) = self.try_call(program, op, Some(var), depth) else { break };
                if let Some(key) = key {
                    program.statements[call].args[1] = Arg::Literal(key.clone());
                }
                if is_builder && self.catalog.type_of(program, call) == ty {
                    var = call;
                }
            }
        }
        var
    }

    /// The setters to call whatever the target reads, and the odds of each.
    fn usual_setters(&mut self, program: &Program, var: usize, class: &ClassInfo) -> (Vec<OpId>, f32) {
        let calls = self.catalog.calls(self.catalog.type_of(program, var));
        if class.origin == Origin::Test {
            return (calls.fluent.clone(), TEST_HELPER_SETTER_ODDS);
        }
        let is_builder = class.simple_name().ends_with("Builder");
        let is_blank = program.statements[var].args.is_empty() && (class.origin == Origin::Project || is_builder);
        if !is_blank || !self.chance.odds(FILL_BEAN_ODDS) {
            return (Vec::new(), 0.0);
        }
        let sets_property = |op: &OpId| {
            let op = &self.catalog.op(*op).op;
            let is_option = is_builder && op.returns == op.params[0];
            op.params.len() == 2 && (is_option || op.member().is_some_and(|it| it.name.starts_with("set")))
        };
        let setters: Vec<OpId> = calls.actions.iter().map(|(op, _)| *op).filter(sets_property).collect();
        if setters.len() > MOST_BEAN_PROPERTIES { (Vec::new(), 0.0) } else { (setters, BEAN_SETTER_ODDS) }
    }
}
