//! Decides what to read next of a value, now that its class or its size is known.

use mockless_model::{Arg, ClassName, Expected, Literal, OpKind, Origin, Program, Snapshot, Type, Value};

use super::keys::{is_key, keys_in};
use super::{Change, Reading};
use crate::catalog::{Catalog, OpId, TypeId, is_copy, starts_with_word};
use crate::edit;
use crate::tuning::*;

const COLLECTION: &str = "java/util/Collection";
const LIST: &str = "java/util/List";
const MAP: &str = "java/util/Map";
/// A property whose name ends so tells a reader which entity it is of.
const NAMES: [&str; 5] = ["name", "title", "code", "number", "email"];

/// The reads to add, each an operation and its arguments.
struct Reads {
    var: usize,
    ty: Type,
    id: TypeId,
    found: Vec<(OpId, Vec<Arg>)>,
}

impl Reads {
    fn add(&mut self, op: Option<OpId>, key: Option<Arg>) {
        self.found.extend(op.map(|op| (op, [Arg::Var(self.var)].into_iter().chain(key).collect())));
    }
}

impl Catalog<'_> {
    /// The variables of the set-up that the call could change: its arguments, and then all that is tied to them.
    pub(super) fn roots(&self, program: &Program, focus: usize) -> Vec<usize> {
        let call = &program.statements[focus];
        let mut tied = edit::mask(call.vars());
        loop {
            let wider = edit::with_inputs(program, edit::with_users(program, tied) & edit::first(focus));
            if wider == tied {
                break;
            }
            tied = wider;
        }
        // A captured stream is no argument, and yet the call may print to it.
        let is_captured = |&var: &usize| {
            let statement = &program.statements[var];
            self.sets_state(statement) && statement.op.returns.is_class("java/io/ByteArrayOutputStream")
        };
        tied |= edit::mask((0..focus).filter(is_captured));
        // A write to an array shows in no footprint, so even a pure call may change an array that it is given.
        let is_query = call.op.returns != Type::Void && self.footprint(&call.op).is_pure;
        let others = (0..focus).rev().filter(|&var| edit::has(tied, var));
        let for_rows = self.row_statements(&edit::prefix(program, focus));
        let mut roots: Vec<usize> = Vec::new();
        for var in call.vars().chain(others) {
            let (kind, ty) = (&program.statements[var].op.kind, program.type_of(var));
            let is_constant = matches!(kind, OpKind::GetStatic(_) | OpKind::Lambda { .. });
            // The original is read too if the call gives a changed copy, in order to see how the two differ.
            let is_copied = call.receiver() == Some(var) && *ty == call.op.returns && call.args.len() > 1;
            let may_change =
                !is_query || is_copied || matches!(ty, Type::Array(_)) || self.origin_of_type(ty) == Origin::Test;
            let is_constant = is_constant || crate::singles::is_graph(&program.statements[var]);
            // What became of a row is read from the database, and not from the object that the test stored.
            let is_constant = is_constant
                || (edit::has(for_rows, var)
                    && !program.statements[var].op.is_single()
                    && call.vars().all(|it| it != var));
            if may_change && !is_constant && !self.is_plain(ty) && !roots.contains(&var) {
                roots.push(var);
            }
        }
        roots
    }

    /// Whether there is nothing to read of a value of this type, but the value itself.
    pub(super) fn is_plain(&self, ty: &Type) -> bool {
        !ty.is_reference() || ty.unboxed().is_some() || *ty == Type::string() || ty.is_class("java/lang/Class")
    }

    pub(super) fn next_reads(&mut self, reading: &Reading, position: usize) -> Vec<(OpId, Vec<Arg>)> {
        let (program, value) = (&reading.program, &reading.after[position]);
        let op = &program.statements[position].op;
        if matches!(op.kind, OpKind::Each(_)) {
            return Vec::new();
        }
        // What is learnt from a second look at a variable, or from `hasNext`, is about that variable.
        let is_about_parent = op.kind == OpKind::Value || reading.name(position) == "hasNext";
        let var = reading.parent(position).filter(|_| is_about_parent).unwrap_or(position);
        let (ty, id) = (program.type_of(var).clone(), self.type_of(program, var));
        let mut reads = Reads { var, ty, id, found: Vec::new() };
        match value {
            _ if position < reading.focus && can_be_refilled(value) => {
                let again = self.plain_op(OpKind::Value, vec![reads.ty.clone()], reads.ty.clone());
                reads.add(Some(again), None);
            }
            Snapshot::Literal(Literal::Boolean(true)) if var != position => self.read_step(reading, &mut reads),
            Snapshot::Value(container) if !reading.is_whole(position) => {
                self.read_elements(reading, container, &mut reads);
            }
            Snapshot::ArrayLength(length) => self.read_array(*length, &mut reads),
            Snapshot::Object { same_as, class } => {
                let is_known = same_as.is_some_and(|other| position >= reading.focus || reading.roots.contains(&other));
                if !is_known || matches!(op.kind, OpKind::Cast | OpKind::Value) {
                    self.read_object(reading, class.as_ref(), &mut reads);
                }
            }
            _ => {}
        }
        reads.found
    }

    /// Takes one more element from an iterator that the call made.
    fn read_step(&mut self, reading: &Reading, reads: &mut Reads) {
        let steps = reading.children(reads.var).filter(|&child| reading.name(child) == "next").count();
        let is_made_for_reading = reads.var >= reading.focus && reading.name(reads.var) == "iterator";
        if (reads.var == reading.focus || is_made_for_reading) && steps < MOST_ELEMENTS_READ {
            reads.add(self.method_on(reads.id, "next()"), None);
            reads.add(self.method_on(reads.id, "hasNext()"), None);
        }
    }

    fn read_elements(&mut self, reading: &Reading, container: &Value, reads: &mut Reads) {
        let (class, items) = match container {
            Value::Array(items) => {
                self.read_columns(items.len(), reads);
                return self.read_array(items.len(), reads);
            }
            Value::List(items) => (LIST, items),
            Value::Set(items) => ("java/util/Set", items),
            Value::Map(items) => (MAP, items),
            Value::Optional(items) => ("java/util/Optional", items),
            _ => return,
        };
        if !self.is_a(&reads.ty, class) {
            return match reads.ty == Type::object() {
                true => reads.add(self.cast_op(&reads.ty, &ClassName::new(class)), None),
                false => self.read_content(reading, reads),
            };
        }
        reads.add(self.method_on(reads.id, "size()"), None);
        match container {
            Value::List(_) => {
                self.read_columns(items.len(), reads);
                for index in some_indexes(items.len()) {
                    reads.add(self.method_on(reads.id, "get(I)"), Some(index));
                }
            }
            Value::Map(_) => {
                let keys = items.iter().step_by(2).filter_map(|key| match key {
                    Value::Literal(literal) => Some(Arg::Literal(literal.clone())),
                    Value::Var(var) if *var < reading.end => Some(Arg::Var(*var)),
                    _ => None,
                });
                for key in keys.take(MOST_ENTRIES_READ) {
                    reads.add(self.method_on(reads.id, "get(Ljava/lang/Object;)"), Some(key));
                }
            }
            // The order of a set may change from run to run, so only a lone element is read.
            Value::Set(_) if items.len() == 1 => reads.add(self.method_on(reads.id, "iterator()"), None),
            Value::Optional(_) => reads.add(self.method_on(reads.id, "get()"), None),
            _ => {}
        }
    }

    fn read_columns(&mut self, length: usize, reads: &mut Reads) {
        if length > 1 {
            self.columns(&reads.ty).into_iter().for_each(|column| reads.add(Some(column), None));
        }
    }

    fn read_array(&mut self, length: usize, reads: &mut Reads) {
        if let Some(start) = self.copy_of(&reads.ty) {
            return reads.add(Some(start), Some(Arg::Literal(Literal::Int(ASSERTED_START_OF_ARRAY))));
        }
        for index in some_indexes(length) {
            reads.add(self.element_op(&reads.ty), Some(index));
        }
    }

    fn read_object(&mut self, reading: &Reading, class: Option<&ClassName>, reads: &mut Reads) {
        let (var, origin) = (reads.var, self.origin_of_type(&reads.ty));
        let op = &reading.program.statements[var].op;
        let is_own = |class: &&ClassName| self.origin(class) < Origin::Dependency || reads.ty == Type::object();
        // An entity's subclass that is no entity only helps to load it.
        let is_helper = |class: &ClassName| {
            self.table_of_type(&reads.ty).is_some() && self.table_of_type(&Type::class(class.as_str())).is_none()
        };
        let narrower = class.filter(|class| Some(*class) != reads.ty.class_name() && !is_helper(class)).filter(is_own);
        let depth = reading.lineage(var).filter(|&at| at >= reading.start && reading.is_property(at)).count();
        let deepest = if origin == Origin::Dependency { DEEPEST_READ_OF_DEPENDENCY } else { DEEPEST_READ };
        // A conversion such as `toBuilder` gives the same facts once more.
        let converts = var >= reading.start && starts_with_word(reading.name(var), &["to", "as"]);
        if depth >= deepest || (converts && origin != Origin::Jdk) {
            return;
        }
        if var > reading.focus && is_copy(op) {
            return reads.add(self.method_on(reads.id, "size()"), None);
        }
        // The text of a JSON tree is all that there is to say of it.
        if origin == Origin::Dependency && self.is_json_tree(&reads.ty) {
            return reads.add(self.method_on(reads.id, "toString()"), None);
        }
        self.read_content(reading, reads);
        for (read, key) in self.database_reads(reads.id, &reading.program.statements[reading.focus].op) {
            reads.add(Some(read), Some(Arg::Literal(key)));
        }
        let mut getters = self.calls(reads.id).observers.clone();
        if self.table_of_type(&reads.ty).is_some() {
            getters.retain(|getter| self.is_worth_reading_of_row(reading, var, *getter));
        }
        if op.kind == OpKind::Cast
            && let Some(wider) = reading.parent(var)
        {
            let is_read = |name: &str| reading.children(wider).any(|sibling| reading.name(sibling) == name);
            getters.retain(|getter| self.op(*getter).op.member().is_none_or(|member| !is_read(&member.name)));
        }
        if let Some(cast) = narrower.and_then(|class| self.cast_op(&reads.ty, class)) {
            // `toString` needs no cast, though only the narrower class may define it.
            let id = self.op(cast).returns;
            let defines_text =
                self.method_on(id, "toString()").is_some_and(|it| self.calls(id).observers.contains(&it));
            getters.extend(self.method_on(reads.id, "toString()").filter(|it| defines_text && !getters.contains(it)));
            getters.insert(0, cast);
        }
        for getter in getters.into_iter().take(MOST_GETTERS_READ) {
            reads.add(Some(getter), None);
        }
        if depth == 0 && origin != Origin::Jdk {
            for &lookup in self.lookups(reads.id).iter() {
                for key in self.keys(reading, lookup, var) {
                    reads.add(Some(lookup), Some(key));
                }
            }
        }
    }

    /// An id differs from run to run, so only that of the result is read, which may equal one that the test has. Of an
    /// entity that another refers to, one plain property is enough to tell which it is.
    fn is_worth_reading_of_row(&mut self, reading: &Reading, var: usize, getter: OpId) -> bool {
        let op = self.op(getter).op.clone();
        let is_entity = |at: &usize| self.table_of_type(reading.program.type_of(*at)).is_some();
        let is_referred_to = reading.lineage(var).filter(is_entity).count() > 1;
        let name = op.member().map_or("", |member| &*member.name);
        if self.gives_generated_id(&op) {
            return reading.root_of(var) == reading.focus && !is_referred_to;
        }
        if name == "toString" || (name == "isNew" && var >= reading.focus) {
            return false;
        }
        let getters = self.calls(self.type_of(&reading.program, var)).observers.clone();
        let is_text = |other: &&OpId| {
            self.op(**other).op.returns == Type::string() && self.footprint(&self.op(**other).op).is_accessor
        };
        let is_element = !reading.is_property(var);
        let is_name = |other: &&OpId| {
            self.op(**other)
                .op
                .member()
                .is_some_and(|it| NAMES.iter().any(|name| it.name.to_lowercase().ends_with(name)))
        };
        let best = getters.iter().filter(is_text).min_by_key(|other| !is_name(other));
        let tells_which = best.is_none_or(|best| *best == getter);
        // Rows that refer to this one are read from their own table.
        let element = op.returns.arguments().first().and_then(|ty| self.table_of_type(ty));
        let own = self.table_of_type(reading.program.type_of(var));
        let refers_back =
            |table: usize| self.database().is_some_and(|it| it.tables[table].parents.iter().any(|it| Some(*it) == own));
        if element.is_some_and(refers_back)
            && reading
                .lineage(var)
                .any(|at| at > reading.focus && crate::rows::is_database_call(&reading.program.statements[at].op))
        {
            return false;
        }
        !is_referred_to || tells_which || (is_element && self.table_of_type(&op.returns).is_none())
    }

    /// Gets at the elements of a container that no snapshot shows, such as one of the project's own.
    fn read_content(&mut self, reading: &Reading, reads: &mut Reads) {
        let ty = reads.ty.clone();
        if self.is_a(&ty, MAP) {
            reads.add(self.copy_op(&ty, "java/util/HashMap", MAP), None);
        } else if self.is_a(&ty, COLLECTION) {
            if self.is_a(&ty, "java/util/Set") {
                reads.add(self.copy_op(&ty, "java/util/HashSet", COLLECTION), None);
            }
            reads.add(self.copy_op(&ty, "java/util/ArrayList", COLLECTION), None);
        } else if self.is_a(&ty, "java/lang/Iterable") && !self.is_a(&ty, "java/nio/file/Path") {
            reads.add(self.method_on(reads.id, "iterator()"), None);
        } else if self.is_a(&ty, "java/util/stream/BaseStream") && reads.var >= reading.focus {
            reads.add(self.method_on(reads.id, "toArray()"), None);
        }
    }

    fn cast_op(&mut self, from: &Type, class: &ClassName) -> Option<OpId> {
        let to = Type::Class(class.clone(), vec![Type::Wildcard; self.index.class(class)?.type_params.len()]);
        self.can_write(&to).then(|| self.plain_op(OpKind::Cast, vec![from.clone()], to))
    }

    /// What to look up: the values that the test passes, the latest first, and the texts in the method under test.
    fn keys(&mut self, reading: &Reading, lookup: OpId, receiver: usize) -> Vec<Arg> {
        let (program, wanted) = (&reading.program, self.op(lookup).params[1]);
        let mut keys: Vec<Arg> = Vec::new();
        let passed = program.statements[..=reading.focus].iter().rev().flat_map(|statement| &statement.args);
        for arg in passed.flat_map(keys_in) {
            let fits = match &arg {
                Arg::Var(var) => *var != receiver && self.fits(self.type_of(program, *var), wanted),
                Arg::Literal(literal) => literal.ty().is_some_and(|ty| self.index.is_assignable(&ty, self.ty(wanted))),
            };
            if fits && !keys.contains(&arg) && keys.len() < MOST_PASSED_KEYS {
                keys.push(arg);
            }
        }
        // A text in the class under test is a key for another object, such as a response. For itself it is an internal.
        let is_own = program.type_of(receiver).class_name().is_some_and(|class| self.subject.family.contains(class));
        if *self.ty(wanted) == Type::string() && !is_own {
            let texts = self.constants_of_call(reading).into_iter().filter(is_key).map(Arg::Literal);
            let texts: Vec<Arg> = texts.filter(|text| !keys.contains(text)).take(MOST_CONSTANT_KEYS).collect();
            keys.extend(texts);
        }
        keys
    }

    /// The constants in those methods of the class under test that the call can reach, the nearest first.
    pub(super) fn constants_of_call(&self, reading: &Reading) -> Vec<Literal> {
        let mut constants = Vec::new();
        for &(method, _) in &self.entry_at(&reading.program, reading.focus).reach.methods {
            let method = &self.layout.methods[method];
            let code = self.index.code(&method.owner);
            let body = code.as_ref().and_then(|code| code.method(&method.name, &method.descriptor));
            constants.extend(body.iter().flat_map(|body| body.constants.iter().cloned()));
        }
        constants
    }
}

impl Reading {
    /// Whether one assertion can state all of the value, or as much as is ever stated of a long text.
    pub(in crate::suite) fn is_whole(&self, position: usize) -> bool {
        match &self.expected[position] {
            None | Some(Expected::Length(_) | Expected::InstanceOf(_) | Expected::NotNull) => false,
            Some(Expected::Same(_)) if self.is_other_view(position) => false,
            // Only the test's own variables can be named, and not what another read gave.
            Some(expected) => expected.others().iter().all(|&var| var < self.end),
        }
    }

    /// Whether the read gives the very value that it reads: a cast, or a second look at a variable.
    pub(super) fn is_other_view(&self, position: usize) -> bool {
        matches!(self.program.statements[position].op.kind, OpKind::Cast | OpKind::Value)
    }

    /// Whether the read goes from an object to one of its properties, and not just into a container.
    pub(super) fn is_property(&self, position: usize) -> bool {
        let op = &self.program.statements[position].op;
        op.has_receiver() && op.member().is_some_and(|member| !member.owner.package().starts_with("java/"))
    }

    pub(super) fn is_news(&self, position: usize) -> bool {
        self.change(position) != Change::Unchanged
    }
}

/// Whether the value is an array, a container or a date, whose snapshot a later call can make out of date.
fn can_be_refilled(value: &Snapshot) -> bool {
    match value {
        Snapshot::Value(Value::Made(class, ..)) => class.is("java/util/Date"),
        Snapshot::Value(Value::Optional(_) | Value::Enum(..)) => false,
        Snapshot::Value(_) | Snapshot::Array(_) | Snapshot::ArrayLength(_) => true,
        Snapshot::Content(Expected::Elements(_)) | Snapshot::Literal(Literal::Bytes(_) | Literal::Chars(_)) => true,
        _ => false,
    }
}

/// The first few indexes, and the last one, where an added element usually is.
fn some_indexes(length: usize) -> impl Iterator<Item = Arg> {
    let is_read = move |index: &usize| index + 1 < MOST_ELEMENTS_READ || index + 1 == length;
    (0..length).filter(is_read).map(|index| Arg::Literal(Literal::Int(index as i32)))
}
