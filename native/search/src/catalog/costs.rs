//! How far one operation is from what the project's own code would do. [`Catalog::unreality`] adds these up.

use mockless_index::Inherited;
use mockless_model::{
    Block, BlockKind, ClassInfo, ClassName, Flags, Member, MethodInfo, Op, OpKind, Origin, Piece, Type,
};

use super::Catalog;
use super::reach::Reach;
use super::uses::UsedBy;
use crate::standing::is_api;
use crate::strangeness::is_blank_name;
use crate::tuning::*;

const CONTROL_FLOW: [&str; 4] = ["if (", "for (", "while (", "switch ("];
const FACTORY_PREFIXES: [&str; 8] = ["build", "create", "new", "parse", "make", "of", "from", "read"];

#[derive(Clone, Copy, Default)]
pub(crate) struct Costs {
    /// The cost of using a member that is not for the project's users. A program pays only the highest of these.
    pub access: u32,
    /// The cost of getting an object for another statement in this way.
    pub as_maker: u32,
    /// The further cost if that object is an argument, and not the start of a chain of calls.
    pub as_argument: u32,
    /// The cost of changing an object in this way before the call under test.
    pub as_setup: u32,
}

impl Costs {
    /// The cost of making an argument in this way.
    pub fn of_making(self) -> u32 {
        self.access + self.as_maker + self.as_argument
    }
}

/// A field or method as its class declares it.
struct Declared {
    member: Member,
    flags: Flags,
    is_annotated: bool,
    is_deprecated: bool,
}

impl Catalog<'_> {
    pub(super) fn costs_of(&mut self, op: &Op, reach: &Reach) -> Costs {
        let mut costs = self.costs_by_declaration(op, reach);
        // Only the target's own tests call what is deprecated, and they do not need it for their set-up.
        if op.member().and_then(|member| self.declared(member)).is_some_and(|declared| declared.is_deprecated) {
            if reach.methods.is_empty() {
                costs.access = costs.access.max(DEPRECATED_COST);
            } else {
                costs.as_maker += DEPRECATED_COST;
            }
        }
        if matches!(op.kind, OpKind::Construct(_)) && self.is_component(&op.returns) {
            let fields = self.index.fields(&op.returns);
            let is_injected = fields.iter().any(|it| !it.info.flags.is_final() && !it.info.annotations.is_empty());
            costs.as_maker += if is_injected { ABSURD } else { UNWIRED_TARGET_COST };
        }
        if self.is_computed_value(op) {
            costs.as_argument = COMPUTED_ARGUMENT_COST;
        }
        if self.takes_machinery(op) && costs.access == INTERNAL_CALL_COST {
            costs.access = HELPER_METHOD_COST;
        }
        // People write `Registry<String>` and not `Registry<Object>`, which is kept for code that needs mixed types.
        let own = if op.has_receiver() { &op.params[0] } else { &op.returns };
        let is_target = own.class_name().is_some_and(|class| self.subject.target_classes.contains(class));
        if is_target && op.member().is_some() && own.arguments().contains(&Type::object()) {
            costs.access = costs.access.max(OBJECT_AS_TYPE_ARGUMENT_COST);
        }
        costs
    }

    fn costs_by_declaration(&mut self, op: &Op, reach: &Reach) -> Costs {
        let member = match &op.kind {
            OpKind::Block(block) => {
                let (access, as_maker) = (self.cost_of_block(block), self.cost_as_helper(block));
                return Costs { access, as_maker, ..Costs::default() };
            }
            OpKind::Cast => return Costs { as_maker: CAST_COST, ..Costs::default() },
            OpKind::Lambda { .. } => return Costs { as_maker: self.cost_of_lambda(&op.returns), ..Costs::default() },
            _ => op.member(),
        };
        let Some((member, declared)) = member.and_then(|member| Some((member, self.declared(member)?))) else {
            return Costs::default();
        };
        let as_maker = self.cost_as_maker(op, member);
        if declared.flags.is_public() && is_api(self.index, &member.owner) {
            return Costs { as_maker, ..Costs::default() };
        }
        if matches!(op.kind, OpKind::SetField(_)) {
            let access = match self.written_by(member) {
                UsedBy::Tests => OWN_USE_COST,
                UsedBy::OtherClasses if !is_api(self.index, &member.owner) => FIELD_WRITE_COST,
                _ if declared.flags.is_public() => FIELD_WRITE_COST,
                _ => ABSURD,
            };
            return Costs { access, ..Costs::default() };
        }
        let used_by = self.used_by(&declared.member).min(self.used_by(member));
        let changes = op.has_receiver() && (op.returns == Type::Void || !reach.writes.is_empty());
        let as_setup = match used_by {
            _ if !changes || declared.flags.is_public() => 0,
            _ if declared.flags.is_protected() => ABSURD,
            UsedBy::Tests => 0,
            UsedBy::OtherClasses if is_api(self.index, &member.owner) => INTERNAL_SETUP_COST,
            UsedBy::OtherClasses => 0,
            // A container calls an annotated method, such as one with `@PostConstruct`.
            UsedBy::Nobody if declared.is_annotated => 0,
            // A package-private class offers its methods to the package, unless they are its own helpers.
            UsedBy::Nobody if !is_api(self.index, &member.owner) && !self.is_own_helper(&declared.member) => 0,
            UsedBy::Nobody => ABSURD,
        };
        Costs { access: self.cost_of_access(op, &declared, used_by), as_maker, as_argument: 0, as_setup }
    }

    fn is_own_helper(&self, method: &Member) -> bool {
        self.index.code(&method.owner).is_some_and(|code| code.methods.iter().any(|it| it.calls.contains(method)))
    }

    /// The cost of a member that is not public, or whose class is not.
    fn cost_of_access(&self, op: &Op, declared: &Declared, used_by: UsedBy) -> u32 {
        let Declared { member, flags, is_annotated, .. } = declared;
        let is_helper_function =
            matches!(op.kind, OpKind::CallStatic(_)) && op.params.iter().all(|param| self.is_of_jdk(param));
        // With no public way to it, the member is itself the way in, as are those of a package-private controller.
        let is_way_in = if is_api(self.index, &member.owner) {
            self.callers.is_outermost(member) && (*is_annotated || used_by != UsedBy::Nobody)
        } else {
            !self.callers.has_public_caller(member)
        };
        match used_by {
            UsedBy::Tests => OWN_USE_COST,
            _ if flags.is_protected() => HELPER_METHOD_COST,
            _ if is_way_in => OWN_USE_COST,
            UsedBy::OtherClasses if is_helper_function || self.stands_alone(op) => OWN_USE_COST,
            UsedBy::OtherClasses => INTERNAL_CALL_COST,
            UsedBy::Nobody if flags.is_public() => INTERNAL_CALL_COST,
            UsedBy::Nobody => HELPER_METHOD_COST,
        }
    }

    fn cost_as_maker(&self, op: &Op, member: &Member) -> u32 {
        let Some(made) = op.returns.class_name().and_then(|name| self.index.class(name)) else { return 0 };
        if made.origin == Origin::Jdk || matches!(op.kind, OpKind::Construct(_)) {
            return 0;
        }
        if matches!(op.kind, OpKind::GetStatic(_)) && !made.flags.is_enum() && is_blank_name(&member.name) {
            return BLANK_CONSTANT_COST;
        }
        let is_own = self.index.is_subclass(&member.owner, &made.name);
        let is_test_helper = self.index.class(&member.owner).is_some_and(|owner| owner.origin == Origin::Test);
        let is_builder = member.owner.local().ends_with("Builder");
        if (is_own && !op.has_receiver()) || is_test_helper || is_builder || !self.has_direct_maker(&made) {
            0
        } else if is_own || !op.has_receiver() || is_factory_name(&member.name) {
            OTHER_FACTORY_COST
        } else {
            DETOUR_COST
        }
    }

    /// Whether the call works out another value of its receiver's class, as `price.times(2)` does, though a constructor
    /// or factory could give that directly.
    fn is_computed_value(&self, op: &Op) -> bool {
        let (OpKind::Call(member), Some(made)) = (&op.kind, op.returns.class_name()) else { return false };
        let is_option = member.name.starts_with("with") || member.name.starts_with("set");
        let is_plain = |class: &ClassInfo| class.origin != Origin::Jdk && self.has_direct_maker(class);
        *made == member.owner
            && !is_option
            && !made.local().ends_with("Builder")
            && self.index.class(made).is_some_and(|class| is_plain(&class))
    }

    /// Whether the member is of an internal class that a test can build from plain values and use on its own.
    fn stands_alone(&self, op: &Op) -> bool {
        let Some(class) = op.member().and_then(|member| self.index.class(&member.owner)) else { return false };
        let is_plain = |method: &MethodInfo| {
            method.is_constructor()
                && !method.flags.is_private()
                && method.params.iter().all(|it| self.is_of_jdk(&it.ty))
        };
        self.subject.target_classes.contains(&class.name)
            && !is_api(self.index, &class.name)
            && !class.flags.is_abstract()
            && !self.takes_machinery(op)
            && class.methods.iter().any(is_plain)
    }

    /// Whether the operation needs an internal object of another class, whose state a test can hardly get right.
    fn takes_machinery(&self, op: &Op) -> bool {
        let mut classes = op.params.iter().skip(usize::from(op.has_receiver())).filter_map(Type::class_name);
        classes.any(|class| !is_api(self.index, class) && !self.subject.family.contains(class))
    }

    /// A lambda is the plain way for an interface that is meant for lambdas, or that the project does not implement.
    fn cost_of_lambda(&self, ty: &Type) -> u32 {
        let Some(class) = ty.class_name().and_then(|name| self.index.class(name)) else { return 0 };
        if class.origin != Origin::Project || class.annotations.iter().any(|it| it.is("java/lang/FunctionalInterface"))
        {
            return LAMBDA_COST;
        }
        let has_real_one = self.near_subtypes(&class.name).iter().any(|subtype| self.has_direct_maker(subtype));
        if has_real_one { NEEDLESS_LAMBDA_COST } else { LAMBDA_COST }
    }

    fn cost_of_block(&self, block: &Block) -> u32 {
        if block.kind == BlockKind::Subclass {
            let is_real = |class: &ClassName| {
                self.index.class(class).is_some_and(|it| !it.flags.is_abstract() && it.origin == Origin::Project)
            };
            return if self.index.subtypes(&self.subject.target).iter().any(is_real) { LAST_RESORT } else { 0 };
        }
        if block.kind == BlockKind::Fake && overrides(block) > MOST_STUB_METHODS {
            return ABSURD;
        }
        if self.copies_main_logic(block) {
            return LAST_RESORT;
        }
        // A class that is copied from the main code would be tested in the place of the original.
        if self.is_from_main_code(block) && overrides(block) > 0 {
            return LAST_RESORT;
        }
        let is_internal = |piece: &Piece| {
            let Piece::Type(Type::Class(name, _)) = piece else { return false };
            let is_ours = self.index.class(name).is_some_and(|class| class.origin == Origin::Project);
            let is_reached_publicly = |it: &Member| it.owner == *name && self.callers.has_public_caller(it);
            is_ours && !is_api(self.index, name) && self.layout.methods.iter().any(is_reached_publicly)
        };
        if block.body.0.iter().any(is_internal) { INTERNAL_CALL_COST } else { 0 }
    }

    /// Whether the block repeats loops or decisions of the project's main code. A test would then check its own copy.
    fn copies_main_logic(&self, block: &Block) -> bool {
        let decides =
            |piece: &Piece| matches!(piece, Piece::Text(text) if CONTROL_FLOW.iter().any(|it| text.contains(it)));
        self.is_from_main_code(block)
            && std::iter::once(&block.body).chain(&block.declarations).flat_map(|code| &code.0).any(decides)
    }

    fn is_from_main_code(&self, block: &Block) -> bool {
        let BlockKind::Usage { place } = &block.kind else { return false };
        let path = place.split(".java").next().unwrap_or_default();
        let mut names = std::iter::once(path).chain(path.match_indices('/').map(|(at, _)| &path[at + 1..]));
        names.find_map(|name| self.index.class(&ClassName::new(name))).is_some_and(|it| it.origin == Origin::Project)
    }

    /// A helper method hides what it does, so it must be worth it: more than one call, and yet not a page.
    fn cost_as_helper(&self, block: &Block) -> u32 {
        let pieces = std::iter::once(&block.body).chain(&block.declarations).flat_map(|code| &code.0);
        if block.kind == BlockKind::Fake {
            return STUB_METHOD_COST * overrides(block).saturating_sub(MOST_PLAIN_STUB_METHODS) as u32;
        }
        if !matches!(block.kind, BlockKind::Usage { .. }) {
            return 0;
        }
        let length: usize = pieces.map(|piece| if let Piece::Text(text) = piece { text.len() } else { 0 }).sum();
        let is_ours = block.returns.class_name().is_some() && !self.is_of_jdk(&block.returns);
        if is_ours && is_one_call(block) {
            return NEEDLESS_HELPER_COST;
        }
        let mut cost = (length / HELPER_LENGTH_PER_COST) as u32;
        let made = block.returns.class_name().and_then(|name| self.index.class(name));
        if is_ours && made.is_some_and(|class| self.has_direct_maker(&class)) {
            let takes_objects = block.params.iter().any(|param| !self.is_of_jdk(&param.ty));
            let parts = block.params.len().max(1) as u32 + u32::from(takes_objects);
            cost += COST_OF_HELPER_PARAMETER * parts;
        }
        cost.min(MOST_HELPER_COST)
    }

    /// Whether the class has a public constructor or factory that does not need another object of the class.
    pub(super) fn has_direct_maker(&self, class: &ClassInfo) -> bool {
        let is_it = |ty: &Type| ty.class_name() == Some(&class.name);
        class.flags.is_enum()
            || class.methods.iter().any(|method| {
                let makes = if method.is_constructor() {
                    !class.flags.is_abstract()
                } else {
                    method.flags.is_static() && is_it(&method.returns)
                };
                makes && method.flags.is_public() && !method.deprecated && !method.params.iter().any(|it| is_it(&it.ty))
            })
    }

    fn declared(&self, member: &Member) -> Option<Declared> {
        if member.descriptor.starts_with('(') {
            let Inherited { declarer, info } = self.index.resolve_method(member)?;
            let (is_annotated, is_deprecated) = (!info.annotations.is_empty(), info.deprecated);
            return Some(Declared {
                member: info.member_of(&declarer),
                flags: info.flags,
                is_annotated,
                is_deprecated,
            });
        }
        let fields = self.index.fields(&Type::Class(member.owner.clone(), Vec::new()));
        let Inherited { declarer, info } = fields.into_iter().find(|field| field.info.name == member.name)?;
        Some(Declared {
            member: info.member_of(&declarer),
            flags: info.flags,
            is_annotated: false,
            is_deprecated: info.deprecated,
        })
    }

    pub fn is_of_jdk(&self, ty: &Type) -> bool {
        ty.class_name().and_then(|name| self.index.class(name)).is_none_or(|class| class.origin == Origin::Jdk)
    }
}

/// How many methods the block's classes override.
fn overrides(block: &Block) -> usize {
    let count = |piece: &Piece| match piece {
        Piece::Text(text) => text.matches("@Override").count(),
        Piece::Type(ty) => usize::from(ty.is_class("java/lang/Override")),
    };
    block.body.0.iter().map(count).sum()
}

/// Whether the block only returns what one constructor or factory gives, so that a test could make that call itself.
pub fn is_one_call(block: &Block) -> bool {
    let texts =
        block.body.0.iter().filter_map(|piece| if let Piece::Text(text) = piece { Some(&**text) } else { None });
    let text: String = texts.collect();
    text.starts_with("return ")
        && text.matches('(').count() == 1
        && !text.contains(['{', '+'])
        && !text.contains("->")
        && block.declarations.is_empty()
}

pub(super) fn is_factory_name(name: &str) -> bool {
    let mut rests = FACTORY_PREFIXES.iter().filter_map(|prefix| name.strip_prefix(prefix));
    rests.any(|rest| !rest.starts_with(char::is_lowercase))
}
