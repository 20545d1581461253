//! The objects that a test handles, and where their values flow.

use mockless_java::syntax::NodeId;
use mockless_model::ClassName;
use rustc_hash::FxHashMap;

use crate::catalog::ClassId;

pub(crate) type ObjectId = usize;

#[derive(Clone, PartialEq)]
pub(super) enum Value {
    Unknown,
    Text,
    This,
    Super,
    /// A class, named to call a static member.
    Class(ClassName),
    Object(ObjectId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ObjectKind {
    /// An object that the test made or was given.
    Own,
    /// A value that a call on another object returned, or that was computed from other values.
    Result,
    Mock,
    /// A fluent assertion such as `assertThat(x)`. Its `class` is that of `x`.
    Chain,
    Verification,
}

#[derive(Clone)]
pub(crate) struct Object {
    pub class: Option<ClassName>,
    /// The class whose method returned this object. Calls on the object are counted for it if `class` is unknown.
    pub maker: Option<ClassName>,
    pub kind: ObjectKind,
    /// The objects that this one was computed from.
    pub sources: Vec<ObjectId>,
    /// Whether this object, or a value computed from it, was passed to the application or expected by an assertion.
    pub is_input: bool,
    /// Whether an assertion checked this object, or a value computed from it.
    pub is_checked: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Heap {
    pub objects: Vec<Object>,
    pub(super) fields: FxHashMap<(ClassId, NodeId), Value>,
}

impl Value {
    pub fn object(&self) -> Option<ObjectId> {
        if let Value::Object(id) = self { Some(*id) } else { None }
    }
}

impl Object {
    /// Treats a result that was obtained before the test as an object that the test made itself.
    pub(super) fn adopt(&mut self) {
        if self.kind == ObjectKind::Result {
            (self.kind, self.sources) = (ObjectKind::Own, Vec::new());
        }
    }
}

impl Heap {
    /// The heap that each test starts with. What the set-up obtained counts as the test's own, and as not yet checked.
    pub fn after_set_up(mut self) -> Heap {
        for object in &mut self.objects {
            object.is_checked = false;
            object.adopt();
        }
        self
    }

    pub(super) fn add(&mut self, kind: ObjectKind, class: Option<ClassName>, sources: &[Value]) -> ObjectId {
        let sources = sources.iter().filter_map(Value::object).collect();
        self.objects.push(Object { class, maker: None, kind, sources, is_input: false, is_checked: false });
        self.objects.len() - 1
    }

    pub(super) fn derive(&mut self, class: Option<ClassName>, sources: &[Value]) -> Value {
        Value::Object(self.add(ObjectKind::Result, class, sources))
    }

    /// Gives a value the class of its declaration or cast, unless a more exact one is already known.
    pub(super) fn typed(&mut self, value: Value, class: Option<ClassName>) -> Value {
        match value {
            Value::Object(id) => {
                let object = &mut self.objects[id];
                object.class = object.class.take().or(class);
                value
            }
            Value::Unknown => self.derive(class, &[]),
            _ => value,
        }
    }

    pub(super) fn class_of(&self, value: &Value) -> Option<ClassName> {
        match value {
            Value::Text => Some(ClassName::new("java/lang/String")),
            Value::Class(class) => Some(class.clone()),
            Value::Object(id) => self.objects[*id].class.clone(),
            _ => None,
        }
    }

    pub(super) fn mark_input(&mut self, values: &[Value]) {
        self.mark(values, |object| &mut object.is_input);
    }

    pub(super) fn mark_checked(&mut self, values: &[Value]) {
        self.mark(values, |object| &mut object.is_checked);
    }

    fn mark(&mut self, values: &[Value], flag: fn(&mut Object) -> &mut bool) {
        let mut open: Vec<ObjectId> = values.iter().filter_map(Value::object).collect();
        while let Some(id) = open.pop() {
            if !std::mem::replace(flag(&mut self.objects[id]), true) {
                open.extend(&self.objects[id].sources);
            }
        }
    }
}
