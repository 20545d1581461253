use std::process::{Command, Stdio};

use crate::{Stage, ask, check};

#[test]
fn both_kernel_layers_are_active() {
    let layers = Stage::new(&[], "").start().layers();
    assert_eq!(layers, ["agent", "landlock", "seccomp"], "these tests need Linux 5.13 or later, with Landlock on");
}

#[test]
fn kernel_alone_refuses_writes_sockets_and_processes() {
    check(
        "unarmed",
        &[
            ("threw java.nio.file.AccessDenied", r#"Files.writeString(SENTINEL, "");"#),
            ("threw java.nio.file.AccessDenied", "Files.delete(SENTINEL);"),
            ("threw java.nio.file.AccessDenied", r#"Files.createFile(Path.of("kept/new"));"#),
            ("threw java.nio.file.", r#"Files.createLink(TMP.resolve("hard"), SENTINEL);"#),
            ("threw java.nio.file.", r#"Files.writeString(Files.createSymbolicLink(TMP.resolve("s"), SENTINEL), "");"#),
            ("returned false", r#"return SENTINEL.toFile().renameTo(TMP.resolve("taken").toFile());"#),
            ("threw java.net.SocketException", "new Socket().connect(LISTENER);"),
            ("threw java.io.IOException", r#"new ProcessBuilder("true").start();"#),
            ("returned own", r#"return Files.readString(Files.writeString(TMP.resolve("own"), "own"));"#),
            (
                "returned true",
                "return javax.tools.ToolProvider.getSystemJavaCompiler().isSupportedOption(\"-g\") == 0;",
            ),
        ],
    );
}

#[test]
fn neither_layer_lets_a_signal_reach_another_process() {
    let mut other = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    let stage = Stage::new(&[&format!("return ProcessHandle.of({}).get().destroyForcibly();", other.id())], "");
    let mut jvm = stage.start();

    assert!(ask(&mut jvm, "armed Acts.m0").starts_with("process: "));
    assert_eq!(ask(&mut jvm, "unarmed Acts.m0"), "returned false");
    assert!(other.wait().unwrap().success());
}
