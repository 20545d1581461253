//! The trial for oracles, and oracles that come from a model. The model here is a script, which proves only the plumbing.

use std::fs;
use std::process::Command;

use mockless_llm::scripted::{Response, Server};
use mockless_project::Engine;

use crate::generated::{Generated, project};
use crate::seeded::faulty;
use crate::support::Project;
use crate::support::model::use_model;
use crate::{check, ids};

#[test]
fn the_catalogue_holds_on_the_jdk_and_fails_on_broken_classes() {
    let verdicts = mockless_goal_contracts::survey(&faulty(&[]).request.settings(), &[], &drop).unwrap();

    let others = verdicts.as_object().unwrap().iter().filter(|(_, verdict)| *verdict != "sharp");
    let others: Vec<String> = others.map(|(name, verdict)| format!("{name} {verdict}")).collect();
    // No proxy can be cloned or serialized. The seeded faults show that these fail.
    let blunt =
        ["Object.cloneEqualsTheOriginal", "Object.cloneIsIndependent", "Serializable.serializedCopyEqualsTheOriginal"];
    assert_eq!(others, blunt.map(|name| format!("{name} \"blunt\"")));
}

const PURSE: &str = "package shop;
public class Purse {
    private int coins;

    /**
     * Adds coins, so that the count grows by as many.
     * @see #count()
     */
    public void add(int more) { coins += more == 3 ? 0 : more; }

    /** Says how many coins it holds. */
    public int count() { return coins; }
}";

/// The first lacks an import, the second needs the model to repair it, and the last has a name that is taken.
const ORACLES: &str = "```java
/** Adds coins, so that the count grows by as many. */
static boolean addRaisesTheCount(Purse purse, int more) {
    int before = purse.count();
    purse.add(more);
    return Objects.equals(purse.count(), before + more);
}

/** Adding nothing changes nothing. */
static boolean addingNothingKeepsTheCount(Purse purse) { return purse.count() == \"\"; }

/** It never holds, so it accuses nobody. */
static boolean addRaisesTheCount(Purse purse, long unused) { return false; }
```";
const REPAIRED: &str = "```java
class Oracles {
    /** Adding nothing changes nothing. */
    static boolean addingNothingKeepsTheCount(Purse purse) { int before = purse.count(); purse.add(0); return purse.count() == before; }
}
```";

#[test]
fn oracles_for_a_javadoc_are_repaired_renamed_used_and_kept() {
    let server = Server::answering(|call| match call.prompt() {
        prompt if prompt.contains("does not compile") => Response::text(REPAIRED),
        prompt if prompt.contains("void add(int more)") => Response::text(ORACLES),
        _ => Response::text("Nothing can be checked."),
    });
    let mut project = project(&[("shop/Purse.java", PURSE)]);
    use_model(&mut project.request, Engine::Hybrid, &server.url());
    project.request.options.llm.as_mut().unwrap().cache = false;

    let report = check(&mut project);

    assert_eq!(ids(&report), ["shop.Purse#add(int)"], "{report:#}");
    assert_eq!(report["findings"][0]["clause"], "Adds coins, so that the count grows by as many.");
    assert!(
        report["findings"][0]["testSource"].as_str().unwrap().contains("addRaisesTheCount(new Purse(), 3)"),
        "{report:#}"
    );
    assert_eq!((&report["oracles"]["compiledAtOnce"], &report["oracles"]["compiled"]), (&1.into(), &3.into()));
    assert!(project.request.work_dir.join("oracles/shop.Purse/add(int)/addRaisesTheCountWithUnused.java").is_file());
    assert!(server.calls().iter().any(|call| call.prompt().contains("See also:\npublic int count()")));
    let calls = server.calls().len();
    assert_eq!((ids(&check(&mut project)).len(), server.calls().len()), (1, calls));
}

#[test]
fn generate_uses_the_stored_oracles_without_a_model_until_their_javadoc_changes() {
    let server = Server::answering(|call| match call.prompt() {
        prompt if prompt.contains("does not compile") => Response::text(REPAIRED),
        prompt if prompt.contains("void add(int more)") => Response::text(ORACLES),
        _ => Response::text("Nothing can be checked."),
    });
    let mut project = project(&[("shop/Purse.java", PURSE)]);
    project.request.options.executions_per_class = Some(1_000);
    let without_model = project.request.clone();
    let before = Generated::from(&project);
    assert!(before.source("Purse").contains(".add(3)"), "{}", before.source("Purse"));
    use_model(&mut project.request, Engine::Hybrid, &server.url());
    check(&mut project);
    let calls = server.calls().len();
    project.request = without_model;

    let after = Generated::from(&project);

    let purse = &after.classes["Purse"];
    assert_eq!([&purse["findings"][0]["id"], &purse["findings"][0]["source"]], ["shop.Purse#add(int)", "model"]);
    assert!(after.sources.values().all(|source| !source.contains(".add(3)")), "{:?}", after.sources);
    assert_eq!(Generated::from(&project).classes["Purse"]["stats"]["reused"], true);

    fs::write(project.dir().join("src/main/java/shop/Purse.java"), PURSE.replace("by as many", "mostly")).unwrap();
    let reworded = Generated::from(&project);
    assert_eq!((&reworded.classes["Purse"]["findings"], &reworded.sources), (&serde_json::json!([]), &before.sources));
    assert_eq!(server.calls().len(), calls);
}

#[test]
#[ignore = "slow"]
fn no_oracle_is_asked_for_an_excluded_method() {
    let server = Server::answering(|_| Response::text("Nothing can be checked."));
    let mut project = project(&[("shop/Purse.java", PURSE)]);
    use_model(&mut project.request, Engine::Hybrid, &server.url());
    project.request.options.exclude = vec!["Purse#add".to_owned()];

    check(&mut project);

    let asks_about = |method: &str| server.calls().iter().any(|call| call.prompt().contains(method));
    assert!(asks_about("int count()") && !asks_about("void add(int more)"));
}

const LIST_ORACLES: &str = "```java
import java.util.*;
class Oracles {
    /** Has no elements afterwards. */
    static boolean clearEmpties(List<?> list) { list.clear(); return list.isEmpty(); }

    /** Throws UnsupportedOperationException if the list cannot be cleared. */
    static boolean clearEmptiesOrIsUnsupported(List<?> list) {
        int size = list.size();
        try { list.clear(); return list.isEmpty(); } catch (UnsupportedOperationException allowed) { return list.size() == size; }
    }

    /** Forgets that the operation is optional. */
    static boolean clearNeverThrows(List<?> list) { try { list.clear(); return true; } catch (RuntimeException e) { return false; } }
}
```";

#[test]
#[cfg(unix)]
fn an_oracle_that_fails_on_the_jdk_is_not_used_and_a_jdk_without_sources_is_named() {
    let server = Server::answering(|_| Response::text(LIST_ORACLES));
    let mut project = project(&[("shop/Purse.java", PURSE)]);
    use_model(&mut project.request, Engine::Hybrid, &server.url());
    let survey = |project: &Project| {
        mockless_goal_contracts::survey(&project.request.settings(), &["java.util.List#clear".to_owned()], &drop)
            .unwrap()
    };
    // The same JDK, first without sources and then with some.
    let (real, home) = (project.request.project.java_home.clone(), project.dir().join("jdk"));
    fs::create_dir_all(home.join("lib")).unwrap();
    for entry in fs::read_dir(&real).unwrap().chain(fs::read_dir(real.join("lib")).unwrap()).map(Result::unwrap) {
        if entry.file_name() != "lib" && entry.file_name() != "src.zip" {
            std::os::unix::fs::symlink(entry.path(), home.join(entry.path().strip_prefix(&real).unwrap())).unwrap();
        }
    }
    project.request.project.java_home = home.clone();
    assert!(survey(&project)["notes"][0].as_str().unwrap().contains("has no src.zip"));
    fs::create_dir_all(home.join("java.base/java/util")).unwrap();
    let list = "package java.util; public interface List<E> { /** Has no elements afterwards. */ void clear(); }";
    fs::write(home.join("java.base/java/util/List.java"), list).unwrap();
    let zipped =
        Command::new(real.join("bin/jar")).args(["cf", "lib/src.zip", "java.base"]).current_dir(&home).status();
    assert!(zipped.unwrap().success());

    let figures = &survey(&project)["oracles"];

    let counts = ["written", "refuted", "failedOnABrokenOne", "trusted"].map(|name| figures[name].as_u64().unwrap());
    assert_eq!(counts, [3, 1, 2, 2]);
    assert!(server.calls()[0].prompt().contains("accepts either that exception or the documented result"));
}
