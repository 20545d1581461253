//! Holds the code map in `docs/architecture.md` to the workspace, and keeps cycles out of the crates that had them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use walkdir::WalkDir;

/// For each crate or module, those that it uses.
type Uses = BTreeMap<String, BTreeSet<String>>;

/// The crates whose top-level modules must form no cycle. Every goal is among them too.
const LAYERED: [&str; 9] = ["engine", "emit", "findings", "gate", "jvm", "module", "mutants", "project", "supply"];

#[test]
fn the_map_lists_each_crate_with_what_it_builds_on() {
    let (mapped, real) = (mapped_crates(), without_indirect(&crates()));

    assert_eq!(
        Vec::from_iter(mapped.keys()),
        Vec::from_iter(real.keys()),
        "the map's crates (left) are not the real ones"
    );
    for (name, uses) in &real {
        assert_eq!(&mapped[name], uses, "the map (left) is wrong about what native/{name} builds on");
    }
}

#[test]
fn only_the_engine_uses_a_goal() {
    for (name, uses) in crates().iter().filter(|(name, _)| *name != "engine") {
        assert_eq!(uses.iter().find(|used| used.starts_with("goals/")), None, "native/{name} uses a goal");
    }
}

#[test]
fn no_modules_of_a_layered_crate_form_a_cycle() {
    let goals = crates().into_keys().filter(|name| name.starts_with("goals/"));
    let cycles: Vec<_> = goals
        .chain(LAYERED.map(String::from))
        .map(|name| (in_cycles(&modules(&native().join(&name).join("src"))), name))
        .filter(|(cycles, _)| !cycles.is_empty())
        .collect();

    assert!(cycles.is_empty(), "{cycles:?}");
}

#[test]
fn a_cycle_is_found_however_its_imports_are_spelt() {
    let src = tempfile::tempdir().unwrap();
    fs::create_dir(src.path().join("b")).unwrap();
    for (file, text) in [
        ("lib.rs", "mod a; mod b; mod c; mod d; pub use a::{Other, Start};"),
        ("a.rs", "use crate::{d::{x, y}, b::Item};"),
        ("b/mod.rs", "mod inner; use inner::d;"),
        ("b/inner.rs", "use super::d; fn f() { super::super::c::go() }"),
        ("c.rs", "use super::Start;"),
        ("d.rs", "// crate::a\n#[cfg(test)]\nmod tests { use crate::a; }"),
    ] {
        fs::write(src.path().join(file), text).unwrap();
    }

    assert_eq!(in_cycles(&modules(src.path())), ["a", "b", "c"]);
}

fn native() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().canonicalize().unwrap()
}

/// Reads the rows "| `native/NAME` | job | must not know | what it builds on |".
fn mapped_crates() -> Uses {
    let page = fs::read_to_string(native().join("../docs/architecture.md")).unwrap();
    let rows = page.lines().filter_map(|line| line.strip_prefix("| `native/")?.strip_suffix('|'));
    let read = |row: &str| {
        let uses = row.rsplit('|').next().unwrap().split(',').map(str::trim).filter(|name| !name.is_empty());
        (row.split('`').next().unwrap().to_owned(), uses.map(String::from).collect())
    };
    rows.map(read).collect()
}

/// Asks Cargo, and names each crate by its folder below `native`. What only tests use does not count.
fn crates() -> Uses {
    let arguments = ["metadata", "--no-deps", "--offline", "--format-version=1"];
    let output = Command::new(env!("CARGO")).args(arguments).current_dir(native()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let name = |folder: &Path| {
        folder.canonicalize().unwrap().strip_prefix(native()).unwrap().to_string_lossy().replace('\\', "/")
    };
    let read = |package: &Value| {
        let dependencies = package["dependencies"].as_array().unwrap().iter().filter(|it| it["kind"].is_null());
        let ours = dependencies.filter_map(|it| it["path"].as_str()).map(|path| name(Path::new(path)));
        (name(Path::new(package["manifest_path"].as_str().unwrap()).parent().unwrap()), ours.collect())
    };
    metadata["packages"].as_array().unwrap().iter().map(read).collect()
}

/// Leaves out each use that another one already implies.
fn without_indirect(all: &Uses) -> Uses {
    let direct = |uses: &BTreeSet<String>| {
        let implied: BTreeSet<String> = uses.iter().flat_map(|used| reached_from(all, used)).collect();
        uses - &implied
    };
    all.iter().map(|(name, uses)| (name.clone(), direct(uses))).collect()
}

fn in_cycles(all: &Uses) -> Vec<String> {
    all.keys().filter(|name| reached_from(all, name).contains(*name)).cloned().collect()
}

/// Returns all that `start` uses, directly or not. A module's use of its own parts does not count.
fn reached_from(all: &Uses, start: &str) -> BTreeSet<String> {
    let (mut reached, mut pending) = (BTreeSet::new(), vec![start]);
    while let Some(user) = pending.pop() {
        let uses = all.get(user).into_iter().flatten().map(String::as_str);
        pending.extend(uses.filter(|used| *used != user && reached.insert((*used).to_owned())));
    }
    reached
}

/// Reads what each top-level module names through the crate's root. A re-export counts for the module that it is from.
fn modules(src: &Path) -> Uses {
    let root = code_of(&src.join("lib.rs"));
    let imports = root.split("use ").skip(1).filter_map(|rest| rest.split(';').next()?.split_once("::"));
    let homes: BTreeMap<&str, &str> =
        imports.flat_map(|(module, items)| words(items).map(move |it| (it, module))).collect();
    let mut all = Uses::new();
    for file in WalkDir::new(src).into_iter().map(|entry| entry.unwrap().into_path()) {
        if file.extension().is_none_or(|it| it != "rs") || file.ends_with("lib.rs") || file.ends_with("tests.rs") {
            continue;
        }
        let path = file.strip_prefix(src).unwrap().with_extension("");
        let depth = path.iter().count() - usize::from(path.ends_with("mod"));
        let (code, to_root) = (code_of(&file), "super::".repeat(depth));
        let named = code.split("crate::").skip(1).chain(code.split(&to_root).skip(1)).flat_map(first_segments);
        let is_module = |name: &str| src.join(name).is_dir() || src.join(name).with_extension("rs").is_file();
        let used = named.filter_map(|name| if is_module(name) { Some(name) } else { homes.get(name).copied() });
        all.entry(path.iter().next().unwrap().to_string_lossy().into_owned())
            .or_default()
            .extend(used.map(String::from));
    }
    all
}

/// Returns a file's text without its comments and its tests.
fn code_of(file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap().replace("\r\n", "\n");
    let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    product.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

/// Returns `a` for a text that starts with `a::b`, and `a` and `c` for one that starts with `{a::{b}, c}`.
fn first_segments(path: &str) -> Vec<&str> {
    let Some(group) = path.strip_prefix('{') else { return words(path).take(1).collect() };
    let (mut depth, mut starts) = (0, vec![0]);
    for (at, character) in group.char_indices() {
        match (character, depth) {
            ('}', 0) => break,
            (',', 0) => starts.push(at),
            ('{', _) => depth += 1,
            ('}', _) => depth -= 1,
            _ => {}
        }
    }
    starts.into_iter().filter_map(|start| words(group[start..].split(';').next()?).next()).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|word| !word.is_empty())
}
