//! Writes a small bean and some annotations for code that inspects its arguments by reflection. A string or a number
//! would cover little of such code.

use mockless_model::{Block, BlockKind, BlockParam, Code, Literal, Origin, Param, Type};
use mockless_search::Subject;

use crate::{ObjectSource, SourceContext};

const MOST_CLASSES: usize = 60;

/// Gives annotations if the target takes one, and a bean if it or its near callees list members by reflection.
pub(crate) struct Samples;

impl ObjectSource for Samples {
    fn blocks(&self, _: &SourceContext, subject: &mut Subject) -> Vec<Block> {
        let mut blocks = Vec::new();
        let mut classes = subject.target_classes.iter().filter_map(|name| subject.index.class(name));
        let is_annotation = |param: &Param| param.ty.is_class("java/lang/annotation/Annotation");
        if classes.any(|class| class.methods.iter().flat_map(|method| &method.params).any(is_annotation)) {
            blocks.push(annotation());
        }
        if reflects(subject) {
            blocks.push(bean());
        }
        blocks
    }
}

fn reflects(subject: &Subject) -> bool {
    let mut classes = subject.target_classes.clone();
    let mut next = 0;
    while next < classes.len().min(MOST_CLASSES) {
        next += 1;
        let Some(code) = subject.index.code(&classes[next - 1]) else { continue };
        for call in code.methods.iter().flat_map(|method| &method.calls) {
            let lists_members =
                call.owner.is("java/lang/Class") && (call.name.ends_with("Fields") || call.name.ends_with("Methods"));
            if lists_members || call.owner.package() == "java/beans" {
                return true;
            }
            if !classes.contains(&call.owner)
                && subject.index.class(&call.owner).is_some_and(|class| class.origin != Origin::Jdk)
            {
                classes.push(call.owner.clone());
            }
        }
    }
    false
}

fn bean() -> Block {
    let param = |name: &str, ty, original| BlockParam { name: name.to_owned(), ty, original: Some(original) };
    Block {
        name: "customer".to_owned(),
        kind: BlockKind::Sample,
        params: vec![param("name", Type::string(), Literal::string("Ada")), param("age", Type::INT, Literal::Int(36))],
        returns: Type::object(),
        body: Code::template(
            "Customer customer = new Customer();\ncustomer.setName(name);\ncustomer.setAge(age);\nreturn customer;",
        ),
        throws: false,
        declarations: vec![Code::template(include_str!("Customer.txt"))],
        clean_up: None,
    }
}

/// A single block that gives any of the sample annotations. Each block has its own copy of the annotation type, so
/// annotations from two blocks would never be equal.
fn annotation() -> Block {
    Block {
        name: "annotation".to_owned(),
        kind: BlockKind::Sample,
        params: vec![BlockParam { name: "holder".to_owned(), ty: Type::INT, original: None }],
        returns: Type::class("java/lang/annotation/Annotation"),
        body: Code::template(
            "String[] fields = {\"plain\", \"twin\", \"other\", \"unmarked\", \"retired\"};\n\
             return Labelled.class.getField(fields[holder]).getAnnotations()[0];",
        ),
        throws: true,
        declarations: vec![Code::template(include_str!("Label.txt")), Code::template(include_str!("Labelled.txt"))],
        clean_up: None,
    }
}
