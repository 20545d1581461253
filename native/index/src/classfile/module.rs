//! Reads `module-info.class`.

use super::{ClassFile, Malformed, Result};

const TRANSITIVE: u16 = 0x20;

pub(crate) struct Module {
    pub(crate) name: String,
    pub(crate) requires: Vec<Requires>,
    pub(crate) exports: Vec<Exports>,
}

pub(crate) struct Requires {
    pub(crate) module: String,
    pub(crate) transitive: bool,
}

pub(crate) struct Exports {
    pub(crate) package: String,
    /// Empty when the package is exported to all.
    pub(crate) to: Vec<String>,
}

impl ClassFile<'_> {
    pub(crate) fn module(&self) -> Result<Module> {
        let mut input = self.attribute(self.attributes, "Module").ok_or(Malformed("it declares no module"))?;
        let name = self.pool.module_or_package(input.u16()?)?;
        let _flags_and_version = input.u32()?;
        let requires = input.list(|input| {
            let (module, flags, _version) = (input.u16()?, input.u16()?, input.u16()?);
            Ok(Requires { module: self.pool.module_or_package(module)?, transitive: flags & TRANSITIVE != 0 })
        })?;
        let exports = input.list(|input| {
            let (package, _flags) = (input.u16()?, input.u16()?);
            let to = input.list(|input| self.pool.module_or_package(input.u16()?))?;
            Ok(Exports { package: self.pool.module_or_package(package)?, to })
        })?;
        Ok(Module { name, requires, exports })
    }
}
