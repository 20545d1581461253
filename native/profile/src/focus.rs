//! What a test is about: its focal classes and methods, and the scope that follows from them.

use std::collections::BTreeSet;

use mockless_java::frameworks::Category;
use serde::Serialize;

use crate::names::{Party, starts_with_word};
use crate::trace::{Call, Form, Heap, ObjectId, ObjectKind, Trace};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Scope {
    Unit,
    Integration,
    Api,
    Ui,
    Library,
    Unknown,
}

pub(crate) struct Focus {
    pub classes: BTreeSet<String>,
    /// The methods under test, such as `com.acme.Cart#add`.
    pub methods: BTreeSet<String>,
    pub scope: Scope,
}

impl Focus {
    pub fn of(trace: &Trace, heap: &Heap) -> Focus {
        let focal = focal_calls(trace, heap);
        let classes: BTreeSet<String> = focal.iter().filter_map(|call| Some(call.class.as_ref()?.binary())).collect();
        let operations = focal.iter().filter(|call| call.form != Form::Constructor && !is_accessor(call));
        let methods = operations.filter_map(|call| Some(format!("{}#{}", call.class.as_ref()?, call.name))).collect();
        let calls = |party| trace.calls().any(|call| call.party == party);
        let scope = match classes.len() {
            _ if calls(Party::Framework(Category::Ui)) => Scope::Ui,
            _ if calls(Party::Framework(Category::Api)) => Scope::Api,
            0 if calls(Party::Library) => Scope::Library,
            0 => Scope::Unknown,
            1 => Scope::Unit,
            _ => Scope::Integration,
        };
        Focus { classes, methods, scope }
    }
}

/// The calls that a test is about. These are the calls on its own objects that are more than inputs; if there are none,
/// its constructor calls; and failing those, all its calls into the application.
fn focal_calls<'t, 'a>(trace: &'t Trace<'a>, heap: &Heap) -> Vec<&'t Call<'a>> {
    let is_real = |call: &&Call| !matches!(call.form, Form::On(id) if heap.objects[id].kind == ObjectKind::Mock);
    let calls: Vec<&Call> = trace.calls().filter(|call| call.party == Party::Application).filter(is_real).collect();
    let receiver = |call: &&Call| if let Form::On(id) = call.form { Some(id) } else { None };
    let operated: BTreeSet<ObjectId> = calls.iter().filter(|call| !is_accessor(call)).filter_map(receiver).collect();
    let statics = calls.iter().filter(|call| call.form == Form::Static);
    let only_read: BTreeSet<ObjectId> = statics.map(|call| call.result).filter(|id| !operated.contains(id)).collect();
    let is_mere_input = |id: ObjectId| heap.objects[id].is_input && !heap.objects[id].is_checked;

    let exercises = |call: &Call| match call.form {
        Form::On(id) => heap.objects[id].kind == ObjectKind::Own && !is_mere_input(id) && !only_read.contains(&id),
        // A static call counts only if its result is just read. Otherwise it is a factory, and part of the set-up.
        Form::Static => !is_mere_input(call.result) && only_read.contains(&call.result),
        Form::Constructor => false,
    };
    let constructs = |call: &Call| call.form == Form::Constructor && !is_mere_input(call.result);
    let rules: [&dyn Fn(&Call) -> bool; 3] = [&exercises, &constructs, &|_| true];
    let mut found = rules.iter().map(|rule| calls.iter().copied().filter(|call| rule(call)).collect::<Vec<_>>());
    found.find(|focal| !focal.is_empty()).unwrap_or_default()
}

fn is_accessor(call: &Call) -> bool {
    let words = match call.arguments {
        0 => "get is",
        1 => "set",
        _ => return false,
    };
    matches!(call.form, Form::On(_))
        && starts_with_word(call.name, words)
        && !words.split(' ').any(|it| it == call.name)
}
