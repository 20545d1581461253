//! Keeps `include/mockless_jni.h` equal to the exports. `./check` then compiles it with the output of `javac -h`.

use std::path::Path;
use std::{env, fs};

#[test]
fn the_committed_header_declares_the_exports() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut generated = Vec::new();
    cbindgen::Builder::new()
        .with_src(root.join("src/lib.rs"))
        .with_language(cbindgen::Language::C)
        .with_header("/* Written by cbindgen: UPDATE_HEADER=1 cargo test -p mockless-jni */")
        .with_include_guard("MOCKLESS_JNI_H")
        .with_no_includes()
        .with_sys_include("jni.h")
        .with_documentation(false)
        .generate()
        .unwrap()
        .write(&mut generated);
    let header = root.join("include/mockless_jni.h");
    if env::var_os("UPDATE_HEADER").is_some() {
        fs::write(&header, &generated).unwrap();
    }

    assert_eq!(
        fs::read_to_string(header).unwrap(),
        String::from_utf8(generated).unwrap(),
        "run UPDATE_HEADER=1 cargo test -p mockless-jni"
    );
}
