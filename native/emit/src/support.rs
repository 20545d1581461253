//! Writes a support class, such as the one that starts a test database, in the project's style.

use mockless_index::ClassIndex;
use mockless_java::marker::COMMENT;
use mockless_java::{finals, imports};
use mockless_model::{ClassName, Code, Piece};

use crate::literal::escape_source;
use crate::margins::fitted;
use crate::scope::Scope;
use crate::{Fake, Style};

/// Returns the file of the class that `declaration` declares. That is indented in fours, and starts with its Javadoc.
pub fn render_support(index: &ClassIndex, style: &Style, class: &ClassName, declaration: &Code) -> Fake {
    let mut scope = Scope::new(index, style, class.package(), class.local());
    let mut text = String::new();
    for piece in &declaration.0 {
        match piece {
            Piece::Text(plain) => text += plain,
            Piece::Type(ty) if ty.arguments().is_empty() => text += &scope.erasure(ty),
            Piece::Type(ty) => text += &scope.ty(ty),
        }
    }
    let conventions = &style.conventions;
    let text = fitted(&finals::with_finals(text.trim_end(), conventions.finals), conventions);
    let mut imports = imports::block(scope.imports().iter(), conventions.imports);
    imports.push_str(if imports.is_empty() { "" } else { "\n" });
    let source = format!("{}{}{imports}{COMMENT}\n{text}\n", style.header, imports::package_line(class.package()));
    Fake { class: class.clone(), source: style.line_ending.apply(&escape_source(&source, style.encoding)) }
}
