//! Plain data for code that looks at its arguments by reflection, and so finds little in a string or a number.

use mockless_model::{Block, BlockKind, BlockParam, Code, Literal, Origin, Type};

use crate::Subject;

const MOST_CLASSES: usize = 60;

/// A bean and annotated holders, if the target or its near callees use reflection.
pub fn samples(subject: &Subject) -> Vec<Block> {
    let methods = subject
        .target_classes
        .iter()
        .filter_map(|name| subject.index.class(name))
        .flat_map(|class| class.methods.clone());
    let takes_annotations =
        methods.flat_map(|method| method.params).any(|param| param.ty.is_class("java/lang/annotation/Annotation"));
    let mut blocks = Vec::new();
    if takes_annotations {
        blocks.push(annotation());
    }
    if reflects(subject) {
        blocks.push(bean());
    }
    blocks
}

fn reflects(subject: &Subject) -> bool {
    let mut classes = subject.target_classes.clone();
    let mut next = 0;
    while let Some(name) = classes.get(next).filter(|_| next < MOST_CLASSES).cloned() {
        next += 1;
        let Some(code) = subject.index.code(&name) else { continue };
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
    }
}

/// One block for all the holders, since each block is compiled with its own copy of the annotation type.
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
    }
}
