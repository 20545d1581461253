//! The plain data that every other crate speaks: JVM types and classes, test programs and what they were seen to do.
//! Nothing here does IO or knows where its data came from.

mod block;
mod class;
pub mod contract;
mod conventions;
mod expected;
mod framework;
mod literal;
mod name;
mod program;
mod skip;
mod test_case;
mod types;

pub use block::{Block, BlockKind, BlockParam, Code, Piece};
pub use class::{ClassCode, ClassInfo, FieldInfo, Flags, Member, MethodCode, MethodInfo, Nesting, Origin, Param};
pub use conventions::{AssertionLibrary, Conventions, Finals, ImportHabits, JavaImports, Naming};
pub use expected::{Expected, Strength};
pub use framework::Framework;
pub use literal::{Literal, Text};
pub use name::ClassName;
pub use program::{Arg, LambdaBody, Op, OpKind, Program, Statement};
pub use skip::{Retry, Skip, SkipCode};
pub use test_case::{TestCase, WrittenTest};
pub use types::{Bindings, Primitive, Type, TypeParam};
