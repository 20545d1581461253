//! Recognises what the enhancers of Hibernate, EclipseLink and Ebean add to an entity after it is compiled. A test that
//! used it would compile only where the enhancer has run, so the index shows the class as its source has it.

use mockless_model::{Member, Type};

/// For each enhancer: how its members' names start, and how they go on for a field's reader and its writer.
const PREFIXES: [(&str, &str, &str); 3] =
    [("$$_hibernate_", "read_", "write_"), ("_persistence_", "get_", "set_"), ("_ebean_", "get_", "set_")];

const PACKAGES_OF_INTERFACES: [&str; 3] = ["org/hibernate/engine/spi", "org/eclipse/persistence", "io/ebean/bean"];

/// Whether an enhancer has added the field or method of this name.
pub fn is_woven(member: &str) -> bool {
    PREFIXES.iter().any(|(prefix, ..)| member.starts_with(prefix))
}

/// Whether an enhanced class has this interface from its enhancer.
pub(super) fn is_woven_interface(interface: &Type) -> bool {
    interface.class_name().is_some_and(|name| PACKAGES_OF_INTERFACES.iter().any(|it| name.package().starts_with(it)))
}

/// The field whose read an enhancer has replaced by this call.
pub(super) fn field_read_by(call: &Member) -> Option<Member> {
    let name = PREFIXES.iter().find_map(|(prefix, read, _)| call.name.strip_prefix(prefix)?.strip_prefix(read))?;
    let descriptor = call.descriptor.strip_prefix("()")?;
    Some(Member { owner: call.owner.clone(), name: name.into(), descriptor: descriptor.into() })
}

/// The field whose assignment an enhancer has replaced by this call.
pub(super) fn field_written_by(call: &Member) -> Option<Member> {
    let name = PREFIXES.iter().find_map(|(prefix, _, write)| call.name.strip_prefix(prefix)?.strip_prefix(write))?;
    let descriptor = call.descriptor.strip_prefix('(')?.strip_suffix(")V")?;
    Some(Member { owner: call.owner.clone(), name: name.into(), descriptor: descriptor.into() })
}
