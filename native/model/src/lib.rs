//! The plain data that all other crates share: JVM types and classes, tests, their programs and their fixtures.
//! Nothing here does IO or knows where its data came from.

mod annotation;
mod block;
mod class;
pub mod contract;
mod conventions;
mod evidence;
mod exchange;
mod expected;
mod fixture;
mod framework;
mod graph;
mod literal;
mod name;
mod program;
mod skip;
mod snapshot;
mod test;
mod test_id;
mod types;
mod value;

pub use annotation::{Annotation, AnnotationValue};
pub use block::{Block, BlockKind, BlockParam, CleanUp, Code, Piece};
pub use class::{ClassCode, ClassInfo, FieldInfo, Flags, Member, MethodCode, MethodInfo, Nesting, Origin, Param};
pub use conventions::{AssertionLibrary, Conventions, Finals, ImportHabits, JavaImports, Naming};
pub use evidence::{Cause, Change, Evidence, Proof, parts_of};
pub use exchange::{Carrier, Check, Claim, Datum, Exchange, Request, ResponsePart, json_text, status_name};
pub use expected::{Expected, Extent, Strength};
pub use fixture::{FieldValue, Fixture, FixtureField, FixtureScope, Removal, Restoration, SourceFixture};
pub use framework::Framework;
pub use graph::{Bean, Graph};
pub use literal::{Literal, Text};
pub use name::{ClassName, is_question};
pub use program::{Arg, LambdaBody, Op, OpKind, Program, Statement};
pub use skip::{Retry, Skip, SkipCode};
pub use snapshot::{Actual, Snapshot, StackFrame};
pub use test::{SourceTest, Test, TestBody, TestCase, TestOrigin};
pub use test_id::{Decision, TestId};
pub use types::{Bindings, Primitive, Type, TypeParam};
pub use value::Value;
