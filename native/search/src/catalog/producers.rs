//! Lists the ways to get a value of a type, each with a weight that says how often the search should choose it.

use std::rc::Rc;
use std::sync::Arc;

use mockless_model::{Block, BlockKind, ClassInfo, ClassName, FieldInfo, LambdaBody, MethodInfo, OpKind, Origin, Type};

use super::{Catalog, OpId, TypeId, jdk};
use crate::tuning::*;

/// The types of literal to pass for a wide parameter such as `Object` or `Comparable`, each with its weight.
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

const PLAIN_COLLECTIONS: [&str; 5] =
    ["java/lang/Iterable", "java/util/Collection", "java/util/List", "java/util/Set", "java/util/Map"];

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
        if self.table_of_type(self.ty(wanted)).is_some() {
            // Storing a constant would give it an id for good, and what a getter returns is stored already.
            found.retain(|producer| matches!(producer.source, Source::Op(op) if self.makes_new_entity(op)));
        }
        if self.shape(wanted).is_none() {
            self.prefer_provided(&self.ty(wanted).clone(), &mut found);
        }
        self.rank_producers(wanted, &mut found);
        let found: Rc<[Producer]> = found.into();
        self.types[wanted.0].producers = Some(found.clone());
        found
    }

    fn makes_new_entity(&self, op: OpId) -> bool {
        match &self.op(op).op.kind {
            OpKind::GetStatic(_) => false,
            OpKind::Call(method) => method.owner.local().ends_with("Builder"),
            _ => true,
        }
    }

    fn arrays(&mut self, element: &Type, found: &mut Vec<Producer>) {
        let array = Type::array(element.clone());
        let filled = self.plain_op(OpKind::ArrayOf, vec![element.clone()], array.clone());
        let blank = self.plain_op(OpKind::ArrayOfLength, vec![Type::INT], array);
        found.push(Producer { source: Source::Op(filled), weight: FILLED_ARRAY_WEIGHT });
        let weight = if element.is_reference() { ARRAY_OF_NULLS_WEIGHT } else { 1.0 };
        found.push(Producer { source: Source::Op(blank), weight });
    }

    fn objects(&mut self, wanted: &Type, found: &mut Vec<Producer>) {
        let Some(class) = wanted.class_name().and_then(|name| self.index.class(name)) else { return };
        for (name, weight) in PLAIN_VALUES {
            self.narrower(&Type::class(name), wanted, weight, found);
        }
        let blocks = self.blocks(wanted);
        if class.name.is("java/lang/Object") || class.name.is("java/io/Serializable") {
            self.share(SAMPLE_BEAN_WEIGHT, blocks, found);
            return self.anything(wanted, found);
        }
        let makes_it = |block: &Block| block.returns.class_name() == Some(&class.name);
        let is_of = |kind: BlockKind| self.subject.blocks.iter().any(|block| block.kind == kind && makes_it(block));
        if is_of(BlockKind::Database) {
            // Offer only the embedded database, since any other connection or pool needs a server.
            return self.share(1.0, blocks, found);
        }
        if let Some(op) = self.servlet_stand_in(wanted) {
            return self.share(1.0, vec![Source::Op(op)], found);
        }
        if let Some(fake) =
            crate::fake_of(self.index, &class.name).filter(|_| !self.subject.family.contains(&class.name))
            && self.index.is_accessible(&fake.name, self.package)
        {
            // A type has a fake only if no real object of it can run.
            let (own, lambdas) = (self.own_members(&fake, wanted), self.lambdas(wanted, &class, false));
            self.share(SUBTYPE_WEIGHT, own, found);
            return self.share(LAMBDA_WEIGHT, lambdas, found);
        }
        let from_jdk = class.origin == Origin::Jdk;
        let is_file = wanted.is_class("java/io/File") || wanted.is_class("java/nio/file/Path");
        self.share(if from_jdk && !is_file { JDK_BLOCK_WEIGHT } else { BLOCK_WEIGHT }, blocks, found);
        if from_jdk {
            self.jdk_objects(wanted, found);
        }
        let is_only_way = found.is_empty();
        let is_usual_jdk_type = from_jdk && !is_only_way;
        if !from_jdk || class.flags.is_enum() || (is_only_way && jdk::is_plain(self.index, &class.name)) {
            let own = self.own_members(&class, wanted);
            self.share(CONSTRUCTOR_WEIGHT, own, found);
        }
        // Try the project's own subtypes of a JDK type, such as its readers and lists, less often than the JDK's.
        let scale = if is_usual_jdk_type { SUBTYPE_OF_JDK_FACTOR } else { 1.0 };
        let subtypes = self.near_subtypes(&class.name);
        for (rank, subtype) in subtypes.iter().enumerate() {
            if class.name == self.subject.target && crate::is_our_fake(subtype) {
                continue;
            }
            let mut members = self.own_members(subtype, wanted);
            members.extend(self.supplied(subtype, wanted, MOST_SUPPLIERS_OF_SUBTYPE));
            // Seldom use a subclass of a concrete target, because the test should be about the target itself.
            let own =
                class.name == self.subject.target && (!class.flags.is_abstract() || subtype.origin != Origin::Project);
            let weight = if own { SUBCLASS_OF_TARGET_WEIGHT } else { SUBTYPE_WEIGHT } * scale;
            let made = self.type_id(&subtype.generic_type().erased());
            let wanted_id = self.type_id(wanted);
            let weight =
                if self.is_hidden_implementation(made, wanted_id) { weight * HIDDEN_SUBTYPE_FACTOR } else { weight };
            // A less relevant subtype gets less weight, and each gets a little less when there are many.
            self.share(weight / (1.0 + rank as f32 / 4.0) / (subtypes.len() as f32).powf(0.25), members, found);
        }
        if !from_jdk || is_only_way {
            let supplied = self.supplied(&class, wanted, MOST_SUPPLIERS);
            self.share(SUPPLIER_WEIGHT, supplied, found);
            let downcasts = self.downcasts(&class, wanted);
            self.share(SUPPLIER_WEIGHT, downcasts, found);
        }
        let pooled = self.pooled(wanted);
        self.share(POOLED_WEIGHT, pooled, found);
        let lambdas = self.lambdas(wanted, &class, is_only_way);
        self.share(if is_usual_jdk_type { JDK_LAMBDA_WEIGHT } else { LAMBDA_WEIGHT }, lambdas, found);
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
        let expected: Vec<Type> = self.expected.iter().filter(|ty| self.can_offer(ty)).cloned().collect();
        let each = EXPECTED_TYPES_WEIGHT / (expected.len() as f32 + 2.0);
        for (ty, weight) in usual.into_iter().chain(expected.into_iter().map(|ty| (ty, each))) {
            self.narrower(&ty, wanted, weight, found);
        }
    }

    fn narrower(&mut self, ty: &Type, wanted: &Type, weight: f32, found: &mut Vec<Producer>) {
        if ty != wanted && self.index.is_assignable(ty, wanted) {
            found.push(Producer { source: Source::Narrower(self.type_id(ty)), weight });
        }
    }

    /// Adds the group to `found` with `weight` divided among it, so that a large group does not swamp a small one. A
    /// member that needs fewer objects as arguments gets a larger part.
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
                && !matches!(
                    block.kind,
                    BlockKind::FileContent | BlockKind::Overwrite | BlockKind::Graph(_) | BlockKind::Bean(_)
                )
                && block.kind != BlockKind::Ambient
                && (!anything || block.kind == BlockKind::Sample)
                && (block.kind != BlockKind::Row || (block.returns == *wanted && !self.is_of_jdk(wanted)))
        });
        fitting.collect::<Vec<_>>().into_iter().map(|block| Source::Op(self.block_op(block))).collect()
    }

    pub fn block_op(&mut self, block: &Arc<Block>) -> OpId {
        let params = block.params.iter().map(|param| param.ty.clone()).collect();
        self.plain_op(OpKind::Block(block.clone()), params, block.returns.clone())
    }

    fn jdk_objects(&mut self, wanted: &Type, found: &mut Vec<Producer>) {
        let element = wanted.arguments().first().map_or_else(Type::object, Type::without_wildcard);
        for (kind, class, weight) in
            [(OpKind::ListOf, "java/util/List", LIST_WEIGHT), (OpKind::SetOf, "java/util/Set", SET_WEIGHT)]
        {
            let returns = Type::Class(ClassName::new(class), vec![element.clone()]);
            if self.index.is_assignable(&returns, wanted) {
                let op = self.plain_op(kind, vec![element.clone()], returns);
                found.push(Producer { source: Source::Op(op), weight });
            }
        }
        let broad = found.iter().any(|producer| matches!(producer.source, Source::Narrower(_)));
        for row in jdk::ROWS.iter() {
            let fits = row.result(self.index).is_some_and(|result| self.index.is_assignable(&result, &wanted.erased()));
            if !fits {
                continue;
            }
            let Some(class) = self.index.class(&row.class) else { continue };
            let ops = match class.methods.iter().find(|method| row.is(method)) {
                Some(method) => self.variants(&class, method, wanted),
                None => Vec::from_iter(self.named_field_op(&class, row.name, wanted)),
            };
            // A `List` is written as its elements and a `Map` is a `LinkedHashMap`, unless the code needs another kind.
            let is_unusual = row.name == "<init>"
                && !row.class.is("java/util/LinkedHashMap")
                && PLAIN_COLLECTIONS.iter().any(|name| wanted.is_class(name));
            let weight = row.weight * if is_unusual { UNUSUAL_COLLECTION_FACTOR } else { 1.0 };
            for &op in &ops {
                let takes_text = |param: &Type| self.index.is_assignable(&Type::string(), param);
                let examples = |param: &Type| if takes_text(param) { row.examples.clone() } else { Vec::new() };
                self.ops[op.0].examples = self.op(op).op.params.iter().map(examples).collect();
                let weight = weight / ops.len() as f32 * if broad { JDK_ROW_FOR_BROAD_TYPE_FACTOR } else { 1.0 };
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

    fn lambdas(&mut self, wanted: &Type, class: &ClassInfo, is_only_way: bool) -> Vec<Source> {
        // Skip JDK interfaces such as `Comparable`, which happen to have one method but are never written as lambdas.
        let meant = class.origin != Origin::Jdk
            || is_only_way
            || class.annotations.iter().any(|name| name.is("java/lang/FunctionalInterface"));
        let ty = Type::Class(class.name.clone(), wanted.arguments().iter().map(Type::without_wildcard).collect());
        if !meant || !class.permitted.is_empty() || class.flags.is_annotation() {
            return Vec::new();
        }
        let Some(found) = self.index.functional_method(&ty) else { return Vec::new() };
        let method = found.info;
        let mut written = method.params.iter().map(|param| &param.ty).chain([&method.returns]);
        if !method.type_params.is_empty() || !written.all(|ty| self.can_write(ty)) {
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
        let classes = returns.class_name().zip(wanted.class_name());
        classes.is_some_and(|(given, wanted)| self.index.is_subclass(given, wanted))
    }

    /// The operations for a method or constructor, with any free type variables once as `String` and once as `Object`.
    pub(super) fn variants(&mut self, class: &ClassInfo, method: &MethodInfo, wanted: &Type) -> Vec<OpId> {
        let is_avoided =
            method.deprecated && !self.subject.target_classes.contains(&class.name) && class.origin != Origin::Project;
        // Leave out an enum's `valueOf`, because a test should name the constant.
        let by_text = class.flags.is_enum() && &*method.name == "valueOf";
        if is_avoided || by_text || !method.flags.is_visible(&class.name, self.package) {
            return Vec::new();
        }
        let member_op = |preferred: &Type| self.member_op(class, method, Some(wanted), preferred);
        let mut ops: Vec<OpId> = [Type::string(), Type::object()].iter().filter_map(member_op).collect();
        ops.dedup();
        ops
    }

    pub(super) fn named_field_op(&mut self, class: &ClassInfo, name: &str, wanted: &Type) -> Option<OpId> {
        self.field_op(class, class.fields.iter().find(|field| &*field.name == name)?, wanted)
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
