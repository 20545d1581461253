//! The ways to get a value of a type.

use std::rc::Rc;
use std::sync::Arc;

use mockless_model::{
    Block, BlockKind, ClassInfo, ClassName, FieldInfo, LambdaBody, Member, MethodInfo, OpKind, Origin, Type,
};

use super::{Catalog, OpId, TypeId, is_offered, jdk};

const MOST_SUPPLIERS: usize = 40;

/// What `Object`, `Comparable` and their like are given, with weights.
const PLAIN_VALUES: [(&str, f32); 9] = [
    ("java/lang/String", 6.0),
    ("java/lang/Integer", 4.0),
    ("java/lang/Long", 0.7),
    ("java/lang/Double", 0.7),
    ("java/lang/Boolean", 0.5),
    ("java/lang/Character", 0.4),
    ("java/lang/Float", 0.2),
    ("java/lang/Short", 0.1),
    ("java/lang/Byte", 0.1),
];

#[derive(Clone, Copy)]
pub(crate) struct Producer {
    pub source: Source,
    pub weight: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Source {
    Op(OpId),
    /// An operation that is declared to return a supertype, and the cast that follows it.
    Downcast(OpId, OpId),
    /// Any value of a narrower type.
    Narrower(TypeId),
}

impl Catalog<'_> {
    pub fn producers(&mut self, wanted: TypeId) -> Rc<[Producer]> {
        if let Some(known) = &self.types[wanted.0].producers {
            return known.clone();
        }
        let mut found = Vec::new();
        match self.ty(wanted).clone() {
            Type::Array(element) => self.arrays(&element, &mut found),
            ty if self.shape(wanted).is_none() => self.objects(&ty, &mut found),
            _ => {}
        }
        let found: Rc<[Producer]> = found.into();
        self.types[wanted.0].producers = Some(found.clone());
        found
    }

    fn arrays(&mut self, element: &Type, found: &mut Vec<Producer>) {
        let array = Type::array(element.clone());
        let filled = self.plain_op(OpKind::ArrayOf, vec![element.clone()], array.clone());
        let blank = self.plain_op(OpKind::ArrayOfLength, vec![Type::INT], array);
        found.push(Producer { source: Source::Op(filled), weight: 8.0 });
        found.push(Producer { source: Source::Op(blank), weight: if element.is_reference() { 0.3 } else { 1.0 } });
    }

    fn objects(&mut self, wanted: &Type, found: &mut Vec<Producer>) {
        let Some(class) = wanted.class_name().and_then(|name| self.index.class(name)) else { return };
        for (name, weight) in PLAIN_VALUES {
            self.narrower(&Type::class(name), wanted, weight, found);
        }
        let blocks = self.blocks(wanted);
        if class.name.is("java/lang/Object") || class.name.is("java/io/Serializable") {
            self.share(2.5, blocks, found);
            return self.anything(wanted, found);
        }
        let is_of = |kind: BlockKind| {
            self.subject
                .blocks
                .iter()
                .any(|block| block.kind == kind && block.returns.class_name() == Some(&class.name))
        };
        let (is_database, is_wired) = (is_of(BlockKind::Database), is_of(BlockKind::Wiring));
        if is_database {
            // Any other connection or pool wants a server.
            return self.share(1.0, blocks, found);
        }
        let from_jdk = class.origin == Origin::Jdk;
        let is_file = wanted.is_class("java/io/File") || wanted.is_class("java/nio/file/Path");
        self.share(if from_jdk && !is_file { 1.5 } else { 5.0 }, blocks, found);
        if from_jdk {
            self.jdk_objects(wanted, found);
        }
        let alone = found.is_empty();
        if !from_jdk || class.flags.is_enum() || (alone && jdk::is_plain(self.index, &class.name)) {
            let own = self.own_members(&class, wanted);
            self.share(if is_wired { 0.5 } else { 6.0 }, own, found);
        }
        // The project's own readers and lists are worth trying, but less so than the JDK's.
        let scale = if from_jdk && !alone { 0.15 } else { 1.0 };
        let subtypes = self.near_subtypes(&class.name);
        for (rank, subtype) in subtypes.iter().enumerate() {
            let mut members = self.own_members(subtype, wanted);
            members.extend(self.supplied(subtype, wanted, 3));
            // A test of a concrete class should be about that class.
            let own =
                class.name == self.subject.target && (!class.flags.is_abstract() || subtype.origin != Origin::Project);
            let weight =
                if own { 0.5 } else { 2.5 } * scale / (1.0 + rank as f32 / 4.0) / (subtypes.len() as f32).powf(0.25);
            self.share(weight, members, found);
        }
        if !from_jdk || alone {
            let supplied = self.supplied(&class, wanted, MOST_SUPPLIERS);
            self.share(3.0, supplied, found);
            let hidden = self.hidden(&class, wanted);
            self.share(3.0, hidden, found);
        }
        let pooled = self.pooled(wanted);
        self.share(if from_jdk && !alone { 0.2 } else { 1.5 }, pooled, found);
        let lambdas = self.lambdas(wanted, &class, alone);
        self.share(if from_jdk && !alone { 1.0 } else { 3.0 }, lambdas, found);
    }

    fn anything(&mut self, wanted: &Type, found: &mut Vec<Producer>) {
        let of = |name: &str, arguments: &[Type]| Type::Class(ClassName::new(name), arguments.to_vec());
        let usual = [
            (of("java/util/List", &[Type::object()]), 1.0),
            (of("java/util/Map", &[Type::string(), Type::object()]), 0.7),
            (Type::array(Type::string()), 0.4),
            (Type::array(Type::INT), 0.4),
            (Type::class("java/util/Date"), 0.1),
            (Type::class("java/math/BigDecimal"), 0.1),
            (Type::class("java/time/DayOfWeek"), 0.1),
            (of("java/lang/Class", &[Type::Wildcard]), 0.1),
        ];
        let mentioned: Vec<Type> = self.mentioned.iter().filter(|ty| self.can_offer(ty)).cloned().collect();
        let each = 3.0 / (mentioned.len() as f32 + 2.0);
        for (ty, weight) in usual.into_iter().chain(mentioned.into_iter().map(|ty| (ty, each))) {
            self.narrower(&ty, wanted, weight, found);
        }
    }

    fn narrower(&mut self, ty: &Type, wanted: &Type, weight: f32, found: &mut Vec<Producer>) {
        if ty != wanted && self.index.is_assignable(ty, wanted) {
            found.push(Producer { source: Source::Narrower(self.type_id(ty)), weight });
        }
    }

    /// Splits a weight over a group, the simple members first, so that a large group does not swamp a small one.
    fn share(&self, weight: f32, group: Vec<Source>, found: &mut Vec<Producer>) {
        let simplicity = |source: &Source| match source {
            Source::Op(op) | Source::Downcast(op, _) => {
                let objects = self.op(*op).params.iter().filter(|param| self.shape(**param).is_none()).count();
                1.0 / (1.0 + 0.5 * objects as f32)
            }
            Source::Narrower(_) => 1.0,
        };
        let total: f32 = group.iter().map(simplicity).sum();
        for source in group {
            if !found.iter().any(|known| known.source == source) {
                found.push(Producer { source, weight: weight * simplicity(&source) / total });
            }
        }
    }

    fn blocks(&mut self, wanted: &Type) -> Vec<Source> {
        let anything = wanted.is_class("java/lang/Object");
        let fitting = self.subject.blocks.iter().filter(|block| {
            self.index.is_assignable(&block.returns, wanted)
                && !matches!(block.kind, BlockKind::FileContent | BlockKind::Overwrite)
                && (!anything || block.kind == BlockKind::Sample)
        });
        fitting.collect::<Vec<_>>().into_iter().map(|block| Source::Op(self.block_op(block))).collect()
    }

    pub fn block_op(&mut self, block: &Arc<Block>) -> OpId {
        let params = block.params.iter().map(|param| param.ty.clone()).collect();
        self.plain_op(OpKind::Block(block.clone()), params, block.returns.clone())
    }

    fn jdk_objects(&mut self, wanted: &Type, found: &mut Vec<Producer>) {
        let element = match wanted.arguments().first() {
            Some(Type::Extends(bound) | Type::Super(bound)) => (**bound).clone(),
            Some(Type::Wildcard) | None => Type::object(),
            Some(exact) => exact.clone(),
        };
        for (kind, class, weight) in [(OpKind::ListOf, "java/util/List", 6.0), (OpKind::SetOf, "java/util/Set", 1.5)] {
            let returns = Type::Class(ClassName::new(class), vec![element.clone()]);
            if self.index.is_assignable(&returns, wanted) {
                found
                    .push(Producer { source: Source::Op(self.plain_op(kind, vec![element.clone()], returns)), weight });
            }
        }
        let broad = found.iter().any(|producer| matches!(producer.source, Source::Narrower(_)));
        for row in jdk::ROWS.iter() {
            let fits = row.result(self.index).is_some_and(|result| self.index.is_assignable(&result, &wanted.erased()));
            let Some(class) = self.index.class(&row.class).filter(|_| fits) else { continue };
            let ops = match class.methods.iter().find(|method| row.is(method)) {
                Some(method) => self.variants(&class, method, wanted),
                None => class
                    .fields
                    .iter()
                    .filter(|field| &*field.name == row.name)
                    .filter_map(|field| self.field_op(&class, field, wanted))
                    .collect(),
            };
            for &op in &ops {
                let takes_text = |param: &TypeId| self.index.is_assignable(&Type::string(), self.ty(*param));
                let examples = self
                    .op(op)
                    .params
                    .iter()
                    .map(|param| if takes_text(param) { row.examples.clone() } else { Vec::new() });
                self.ops[op.0].examples = examples.collect();
                let weight = row.weight / ops.len() as f32 * if broad { 0.05 } else { 1.0 };
                found.push(Producer { source: Source::Op(op), weight });
            }
        }
    }

    /// The constructors, static factories and constants of one class.
    fn own_members(&mut self, class: &ClassInfo, wanted: &Type) -> Vec<Source> {
        let mut ops = Vec::new();
        for method in class.methods.iter().filter(|method| method.is_constructor() || method.flags.is_static()) {
            let reads_clock =
                class.origin == Origin::Jdk && (&*method.name == "now" || method.name.starts_with("random"));
            if !reads_clock && (method.is_constructor() || self.may_fit(&method.returns, wanted)) {
                ops.extend(self.variants(class, method, wanted));
            }
        }
        let constants = class.fields.iter().filter(|field| field.flags.is_static());
        ops.extend(constants.filter_map(|field| self.field_op(class, field, wanted)).collect::<Vec<_>>());
        ops.into_iter().map(Source::Op).collect()
    }

    /// Members of any class that are declared to give exactly this one: builders, factories, getters.
    fn supplied(&mut self, class: &ClassInfo, wanted: &Type, most: usize) -> Vec<Source> {
        let mut suppliers: Vec<(Arc<ClassInfo>, Member)> = (self.index.suppliers(&class.name).into_iter())
            .filter(|member| {
                self.index.is_accessible(&member.owner, self.package) && is_offered(self.index, &member.owner)
            })
            .filter_map(|member| Some((self.index.class(&member.owner)?, member)))
            .collect();
        suppliers.sort_by_key(|(owner, member)| {
            let takes_one = member
                .descriptor
                .split(')')
                .next()
                .is_some_and(|params| params.contains(&class.generic_type().descriptor()));
            let circular = takes_one || self.index.is_subclass(&owner.name, &class.name);
            (
                circular,
                owner.origin,
                std::cmp::Reverse(self.shared_packages(&owner.name)),
                member.descriptor.matches(';').count(),
            )
        });
        let mut ops = Vec::new();
        for (owner, member) in suppliers {
            if ops.len() >= most {
                break;
            }
            match owner.method(&member.name, &member.descriptor) {
                Some(method) => ops.extend(self.variants(&owner, method, wanted)),
                None => ops.extend(
                    owner
                        .fields
                        .iter()
                        .find(|field| field.name == member.name)
                        .and_then(|field| self.field_op(&owner, field, wanted)),
                ),
            }
        }
        ops.into_iter().map(Source::Op).collect()
    }

    /// Methods that make this class but are declared to return a supertype of it.
    fn hidden(&mut self, class: &ClassInfo, wanted: &Type) -> Vec<Source> {
        let mut found = Vec::new();
        // A cast to a generic type would be unchecked.
        for user in self.index.users(&class.name).iter().filter(|_| wanted.arguments().is_empty()).take(60) {
            let (Some(owner), Some(code)) = (self.index.class(user), self.index.code(user)) else { continue };
            let mut makers: Vec<&Member> = Vec::new();
            for _ in 0..4 {
                for method in &code.methods {
                    let makes =
                        |call: &Member| (&*call.name == "<init>" && call.owner == class.name) || makers.contains(&call);
                    if method.calls.iter().any(makes) && !makers.contains(&&method.member) {
                        makers.push(&method.member);
                    }
                }
            }
            for maker in makers.iter().filter_map(|maker| owner.method(&maker.name, &maker.descriptor)) {
                let wider = maker
                    .returns
                    .class_name()
                    .is_some_and(|name| *name != class.name && self.index.is_subclass(&class.name, name));
                if wider && is_offered(self.index, user) && maker.flags.is_visible(user, self.package) {
                    let Some(op) = self.member_op(&owner, maker, None, &Type::object()) else { continue };
                    let cast = self.plain_op(OpKind::Cast, vec![self.op(op).op.returns.clone()], wanted.clone());
                    found.push(Source::Downcast(op, cast));
                }
            }
        }
        found.truncate(MOST_SUPPLIERS);
        found
    }

    fn lambdas(&mut self, wanted: &Type, class: &ClassInfo, alone: bool) -> Vec<Source> {
        // `Comparable` or `Closeable` happen to have one method, but nobody writes them as lambdas.
        let meant = class.origin != Origin::Jdk
            || alone
            || class.annotations.iter().any(|name| name.is("java/lang/FunctionalInterface"));
        let exact = |argument: &Type| match argument {
            Type::Extends(bound) | Type::Super(bound) => (**bound).clone(),
            Type::Wildcard => Type::object(),
            exact => exact.clone(),
        };
        let ty = Type::Class(class.name.clone(), wanted.arguments().iter().map(exact).collect());
        let usable = meant && class.permitted.is_empty() && !class.flags.is_annotation();
        let Some(found) = self.index.functional_method(&ty).filter(|_| usable) else { return Vec::new() };
        let method = found.info;
        let written = method.params.iter().map(|param| &param.ty).chain([&method.returns]);
        if !method.type_params.is_empty() || !written.into_iter().all(|ty| self.can_write(ty)) {
            return Vec::new();
        }
        let mut bodies = vec![match &method.returns {
            Type::Void => (LambdaBody::Nothing, Vec::new()),
            result => (LambdaBody::Constant, vec![result.clone()]),
        }];
        let returns = &method.returns;
        if method.params.first().is_some_and(|first| {
            first.ty.is_reference() == returns.is_reference() && self.index.is_assignable(&first.ty, returns)
        }) {
            bodies.push((LambdaBody::FirstParameter, Vec::new()));
        }
        let lambda = |body| OpKind::Lambda { method: method.member_of(&class.name), body };
        bodies.into_iter().map(|(body, params)| Source::Op(self.plain_op(lambda(body), params, ty.clone()))).collect()
    }

    fn may_fit(&self, returns: &Type, wanted: &Type) -> bool {
        returns
            .class_name()
            .zip(wanted.class_name())
            .is_some_and(|(given, wanted)| self.index.is_subclass(given, wanted))
    }

    /// A member, with its open variables as `String` and as `Object`.
    fn variants(&mut self, class: &ClassInfo, method: &MethodInfo, wanted: &Type) -> Vec<OpId> {
        let shunned = method.deprecated && !self.subject.nest.contains(&class.name) && class.origin != Origin::Project;
        // An enum constant is written by its name.
        let by_text = class.flags.is_enum() && &*method.name == "valueOf";
        if shunned || by_text || !method.flags.is_visible(&class.name, self.package) {
            return Vec::new();
        }
        let mut ops: Vec<OpId> = [Type::string(), Type::object()]
            .iter()
            .filter_map(|preferred| self.member_op(class, method, Some(wanted), preferred))
            .collect();
        ops.dedup();
        ops
    }

    fn field_op(&mut self, class: &ClassInfo, field: &FieldInfo, wanted: &Type) -> Option<OpId> {
        let usable = field.flags.is_visible(&class.name, self.package) && !field.flags.is_synthetic();
        if !usable || !self.can_write(&field.ty) || !self.index.is_assignable(&field.ty, wanted) {
            return None;
        }
        let member = field.member_of(&class.name);
        Some(if field.flags.is_static() {
            self.plain_op(OpKind::GetStatic(member), Vec::new(), field.ty.clone())
        } else {
            self.plain_op(OpKind::GetField(member), vec![self.applied(class, &Type::string())], field.ty.clone())
        })
    }
}
