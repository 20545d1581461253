//! Finds the writer that goes with a reader, such as `FooWriter` for `FooReader`. Its output is well-formed input.

use std::collections::BTreeSet;

use mockless_model::{ClassName, OpKind, Origin, Type};

use super::{Catalog, OpId, TypeId, is_offered};

/// How the names of a reader and of its writer differ.
const COUNTERPARTS: [(&str, &str); 7] = [
    ("InputStream", "OutputStream"),
    ("Reader", "Writer"),
    ("Parser", "Generator"),
    ("Parser", "Printer"),
    ("Parser", "Writer"),
    ("Decoder", "Encoder"),
    ("Input", "Output"),
];

/// Each sink is an in-memory stream that a writer can fill, with the method that returns what was written to it.
const SINKS: [(&str, &str); 2] =
    [("java/io/ByteArrayOutputStream", "toByteArray"), ("java/io/StringWriter", "toString")];

#[derive(Clone, Copy)]
pub(crate) struct Writer {
    pub new_sink: OpId,
    /// The operation that makes the writer. Its argument at `arg_index` is the stream that `new_sink` makes.
    pub new_writer: OpId,
    pub arg_index: usize,
    pub content: OpId,
}

impl Catalog<'_> {
    pub(super) fn find_writers(&mut self) {
        let subject = self.subject;
        self.add_counterparts(&subject.target);
        if self.writers.is_empty() {
            self.made_by_target().iter().for_each(|reader| self.add_counterparts(reader));
        }
    }

    /// The project's classes that the target constructs. A factory or facade may hand its input to one of them.
    fn made_by_target(&self) -> BTreeSet<ClassName> {
        let code = self.index.code(&self.subject.target);
        let calls = code.iter().flat_map(|code| &code.methods).flat_map(|method| &method.calls);
        let is_ours = |name: &ClassName| self.index.class(name).is_some_and(|class| class.origin == Origin::Project);
        calls.filter(|call| &*call.name == "<init>").map(|call| call.owner.clone()).filter(is_ours).collect()
    }

    fn add_counterparts(&mut self, reader: &ClassName) {
        for (reads, writes) in COUNTERPARTS {
            let Some(stem) = reader.as_str().strip_suffix(reads) else { continue };
            let name = ClassName::new(&format!("{stem}{writes}"));
            if is_offered(self.index, &name) && self.index.is_accessible(&name, self.package) {
                let writer = self.type_id(&Type::Class(name, Vec::new()));
                for (sink, content) in SINKS {
                    self.add_writers(writer, sink, content);
                }
            }
        }
    }

    fn add_writers(&mut self, writer: TypeId, sink: &str, content: &str) -> Option<()> {
        let class = self.index.class(&ClassName::new(sink))?;
        let new_sink = self.member_op(&class, class.method("<init>", "()V")?, None, &Type::object())?;
        let content = class.methods.iter().find(|method| &*method.name == content && method.params.is_empty())?;
        let content = self.member_op(&class, content, None, &Type::object())?;
        let sink = self.op(new_sink).returns;
        for producer in self.producers(writer).iter() {
            let super::Source::Op(new_writer) = producer.source else { continue };
            let entry = self.op(new_writer);
            let (params, is_block) = (entry.params.clone(), matches!(entry.op.kind, OpKind::Block(_)));
            let takes_sink = |arg_index: &usize| {
                !self.ty(params[*arg_index]).is_class("java/lang/Object") && self.fits(sink, params[*arg_index])
            };
            if !is_block && let Some(arg_index) = (0..params.len()).find(takes_sink) {
                self.writers.push(Writer { new_sink, new_writer, arg_index, content });
            }
        }
        Some(())
    }
}
