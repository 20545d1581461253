use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Annotation, ClassName, Literal, Type, TypeParam};

#[derive(Clone, Debug)]
pub struct ClassInfo {
    pub name: ClassName,
    pub origin: Origin,
    /// A nested class has the modifiers of its declaration, including `private` and `static`.
    pub flags: Flags,
    pub nesting: Nesting,
    pub type_params: Vec<TypeParam>,
    pub superclass: Option<Type>,
    pub interfaces: Vec<Type>,
    pub fields: Vec<FieldInfo>,
    /// The methods in the order of the class file, with the constructors as `<init>`.
    pub methods: Vec<MethodInfo>,
    /// Every class that is declared directly inside this one, local and anonymous ones included.
    pub nested: Vec<ClassName>,
    /// The permitted subclasses, if the class is sealed.
    pub permitted: Vec<ClassName>,
    pub record_components: Option<Vec<Arc<str>>>,
    pub annotations: Vec<Annotation>,
    /// The name of the source file, such as `Map.java`.
    pub source_file: Option<Arc<str>>,
    pub deprecated: bool,
}

/// Where a class was found. The order matters: an earlier origin is nearer to the code under test, and is preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Origin {
    Project,
    Test,
    Dependency,
    Jdk,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Nesting {
    TopLevel,
    Member {
        outer: ClassName,
        simple_name: Arc<str>,
    },
    /// The class is local or anonymous, so no test can name it.
    Local {
        outer: ClassName,
    },
}

#[derive(Clone, Debug)]
pub struct FieldInfo {
    pub name: Arc<str>,
    pub descriptor: Arc<str>,
    pub flags: Flags,
    pub ty: Type,
    pub constant: Option<Literal>,
    pub annotations: Vec<Annotation>,
    pub deprecated: bool,
}

#[derive(Clone, Debug)]
pub struct MethodInfo {
    pub name: Arc<str>,
    pub descriptor: Arc<str>,
    pub flags: Flags,
    pub type_params: Vec<TypeParam>,
    /// The parameters as the descriptor has them, so an inner class's constructor starts with the outer instance.
    pub params: Vec<Param>,
    pub returns: Type,
    pub throws: Vec<Type>,
    pub annotations: Vec<Annotation>,
    pub deprecated: bool,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub name: Option<Arc<str>>,
    pub ty: Type,
    pub annotations: Vec<Annotation>,
}

/// A method, constructor or field, as an instruction refers to it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Member {
    pub owner: ClassName,
    pub name: Arc<str>,
    pub descriptor: Arc<str>,
}

/// What the method bodies of a class mention.
#[derive(Clone, Debug, Default)]
pub struct ClassCode {
    pub methods: Vec<MethodCode>,
}

/// What the body of one method mentions. Each list is in instruction order, without repeats.
#[derive(Clone, Debug)]
pub struct MethodCode {
    pub member: Member,
    /// Loaded constants, switch keys and the fixed parts of string concatenations.
    pub constants: Vec<Literal>,
    /// The methods that it calls, including constructors and the targets of lambdas and method references.
    pub calls: Vec<Member>,
    pub reads: Vec<Member>,
    pub writes: Vec<Member>,
    /// The operands of `checkcast` and `instanceof`, and the labels of pattern switches.
    pub casts: Vec<Type>,
    pub complexity: u32,
    pub instructions: u32,
    /// Whether it has arithmetic, an access to an array, a test of a type, or a dynamic call such as a concatenation.
    pub computes: bool,
    /// Whether the method can return at all. If not, it always throws or never ends.
    pub can_return: bool,
    /// The first and last source line.
    pub lines: Option<(u32, u32)>,
}

/// The access flags of the class file format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags(pub u16);

macro_rules! flag_tests {
    ($($name:ident = $bit:literal),* $(,)?) => {
        impl Flags {
            $(pub fn $name(self) -> bool { self.0 & $bit != 0 })*
        }
    };
}

flag_tests! {
    is_public = 0x1, is_private = 0x2, is_protected = 0x4, is_static = 0x8, is_final = 0x10, is_bridge = 0x40,
    is_varargs = 0x80, is_native = 0x100, is_interface = 0x200, is_abstract = 0x400, is_synthetic = 0x1000,
    is_annotation = 0x2000, is_enum = 0x4000,
}

impl Flags {
    /// Whether code in `package` that is no subclass may use something that `owner` declares with these flags.
    pub fn is_visible(self, owner: &ClassName, package: &str) -> bool {
        self.is_public() || (!self.is_private() && owner.package() == package)
    }
}

impl ClassInfo {
    /// The name without package and outer class, such as `Entry` for `java.util.Map$Entry`.
    pub fn simple_name(&self) -> &str {
        match &self.nesting {
            Nesting::Member { simple_name, .. } => simple_name,
            _ => self.name.local(),
        }
    }

    /// Whether this is a non-static member class, whose instances each belong to an instance of the outer class.
    pub fn is_inner(&self) -> bool {
        matches!(self.nesting, Nesting::Member { .. }) && !self.flags.is_static()
    }

    /// The class with its own type variables as arguments, such as `Map<K, V>`.
    pub fn generic_type(&self) -> Type {
        Type::Class(
            self.name.clone(),
            self.type_params.iter().map(|param| Type::Variable(param.name.clone())).collect(),
        )
    }

    pub fn method(&self, name: &str, descriptor: &str) -> Option<&MethodInfo> {
        self.methods.iter().find(|method| &*method.name == name && &*method.descriptor == descriptor)
    }
}

impl MethodInfo {
    pub fn is_constructor(&self) -> bool {
        &*self.name == "<init>"
    }

    pub fn member_of(&self, owner: &ClassName) -> Member {
        Member { owner: owner.clone(), name: self.name.clone(), descriptor: self.descriptor.clone() }
    }
}

impl FieldInfo {
    pub fn member_of(&self, owner: &ClassName) -> Member {
        Member { owner: owner.clone(), name: self.name.clone(), descriptor: self.descriptor.clone() }
    }
}

impl ClassCode {
    pub fn method(&self, name: &str, descriptor: &str) -> Option<&MethodCode> {
        self.methods.iter().find(|code| &*code.member.name == name && &*code.member.descriptor == descriptor)
    }
}
