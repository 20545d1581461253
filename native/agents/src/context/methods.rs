//! Lists the methods of a class and of its nested classes, with their lines and complexity.

use std::ops::RangeInclusive;

use mockless_analysis::Knowledge;
use mockless_model::{ClassName, Member};

use super::Names;

/// A method of higher cyclomatic complexity counts as complex. The limit is from the HITS paper on slicing methods.
const SIMPLE: u32 = 10;

#[derive(Clone, Debug)]
pub struct Method {
    pub member: Member,
    /// The name and parameter types, such as `take(int)`.
    pub signature: String,
    pub lines: RangeInclusive<u32>,
    pub complexity: u32,
    pub is_private: bool,
}

impl Method {
    pub fn is_complex(&self) -> bool {
        self.complexity > SIMPLE
    }
}

/// The methods in source order. A lambda counts as part of the method around it.
pub fn methods(knowledge: &Knowledge, target: &ClassName) -> Vec<Method> {
    let (index, unit) = (knowledge.index(), knowledge.unit(target));
    let (mut found, mut pending) = (Vec::new(), vec![target.clone()]);
    while let Some(class) = pending.pop() {
        let (Some(info), Some(code)) = (index.class(&class), index.code(&class)) else { continue };
        pending.extend(info.nested.iter().filter(|nested| nested.as_str().len() > class.as_str().len()).cloned());
        for body in &code.methods {
            let declared = info.method(&body.member.name, &body.member.descriptor);
            let Some(declared) = declared.filter(|it| !it.flags.is_synthetic() && &*it.name != "<clinit>") else {
                continue;
            };
            // Prefer the source's lines, because a constructor's bytecode has those of the field initialisers too.
            let written = unit.and_then(|unit| unit.member(&body.member)).map(|node| node.lines());
            found.extend(written.or(body.lines.map(|(first, last)| first..=last)).map(|lines| Method {
                member: body.member.clone(),
                signature: Names(index).signature(&class, declared),
                lines,
                complexity: body.complexity,
                is_private: declared.flags.is_private(),
            }));
        }
    }
    found.sort_by_key(|method| *method.lines.start());
    found
}
