//! Whether a written test uses a certain method.

use mockless_java::syntax::{Kind, Node, Role};
use mockless_repair::ResolvedFile;

use super::Checker;

impl Checker<'_> {
    /// Whether the test may call the target's method of this name, or a constructor for `<init>`. A call whose receiver
    /// has no known type counts as a match.
    pub fn may_call(&self, test: &str, method: &str) -> bool {
        self.with_resolved(test, |file| file.code().any(|node| self.may_reach(file, node, method))).unwrap_or(true)
    }

    fn may_reach(&self, file: &ResolvedFile, node: Node, method: &str) -> bool {
        let (name, receiver) = match node.kind() {
            Kind::New => ("<init>", node.child(Role::Type).and_then(|ty| file.unit.facts.ty(ty)).cloned()),
            Kind::Call => (node.name(), node.child(Role::Object).and_then(|it| Some(file.receiver(it)?.0))),
            Kind::MethodRef => {
                let name = node.text().rsplit("::").next().unwrap_or_default().trim();
                (if name == "new" { "<init>" } else { name }, node.first().and_then(|it| Some(file.receiver(it)?.0)))
            }
            _ => return false,
        };
        if name != method {
            return false;
        }
        let Some(class) = receiver.as_ref().and_then(|ty| ty.class_name()) else { return true };
        file.index.is_subclass(class, self.target) || (name != "<init>" && file.index.is_subclass(self.target, class))
    }
}
