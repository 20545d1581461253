//! Reads any bytes as a class file: its declarations, signatures and method bodies.

#![no_main]

use libfuzzer_sys::fuzz_target;
use mockless_model::Origin;

fuzz_target!(|bytes: &[u8]| {
    if let Ok((class, _)) = mockless_index::parse_class(bytes, Origin::Project) {
        // Walks over types are recursive, so every type that is let through must be shallow enough for one.
        let params = class.methods.iter().flat_map(|method| &method.params).map(|param| &param.ty);
        for ty in params.chain(class.fields.iter().map(|field| &field.ty)).chain(&class.interfaces) {
            assert_eq!(ty.descriptor(), ty.erased().descriptor());
        }
    }
});
