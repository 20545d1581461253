use std::fs;

use mockless_index::{ClassIndex, Classpath, IndexError, MAX_CLASS_BYTES};
use mockless_model::Origin;
use tempfile::tempdir;

use crate::forge::{Class, index, index_of, jar};
use crate::{name, strings};

/// A copy of `p.A` that is told from the others by its one method.
fn copy(marker: &str) -> Vec<u8> {
    Class::new("p/A").with_method(marker, "()V", "()V").bytes()
}

fn marker(index: &ClassIndex) -> String {
    index.class(&name("p/A")).unwrap().methods[0].name.to_string()
}

#[test]
fn the_first_copy_of_a_class_wins_and_the_jdk_comes_first() {
    let folder = tempdir().unwrap();
    let string = ("java/lang/String.class", Class::new("java/lang/String").bytes());
    let one = jar(folder.path().join("é one.jar"), &[("p/A.class", copy("one")), string]);
    let two = jar(folder.path().join("two.jar"), &[("p/A.class", copy("two"))]);

    assert_eq!(marker(&index(&[two.clone(), one.clone()], 11)), "two");
    let index = index(&[one, two], 11);
    assert_eq!(marker(&index), "one");
    assert_eq!(index.class(&name("java/lang/String")).unwrap().origin, Origin::Jdk);
}

#[test]
fn a_multi_release_jar_gives_the_copy_that_the_test_jvm_loads() {
    let folder = tempdir().unwrap();
    let with_manifest = |manifest: &str| {
        let files = [
            ("META-INF/MANIFEST.MF", manifest.as_bytes().to_vec()),
            ("META-INF/versions/11/p/A.class", copy("eleven")),
            ("META-INF/versions/9/p/A.class", copy("nine")),
            ("META-INF/versions/900/p/A.class", copy("future")),
            ("META-INF/versions/11/p/Later.class", Class::new("p/Later").bytes()),
            ("p/A.class", copy("base")),
        ];
        index(&[jar(folder.path().join("lib.jar"), &files)], 8)
    };

    let multi_release = with_manifest("Manifest-Version: 1.0\r\nMulti-Release: true\r\n\r\n");
    assert_eq!(marker(&multi_release), "eleven");
    assert_eq!(strings(multi_release.names(Origin::Dependency)), ["p.A"]);
    drop(multi_release);
    assert_eq!(marker(&with_manifest("Manifest-Version: 1.0\r\n")), "base");
}

#[test]
fn entries_that_are_missing_corrupt_or_no_jars_become_notes() {
    let folder = tempdir().unwrap();
    let [missing, pom, cut] = ["missing", "lib.pom", "cut.jar"].map(|file| folder.path().join(file));
    let good = jar(folder.path().join("good.jar"), &[("p/A.class", copy("good"))]);
    let war = jar(folder.path().join("app.war"), &[("WEB-INF/classes/p/B.class", Class::new("p/B").bytes())]);
    fs::write(&pom, "<project/>").unwrap();
    fs::write(&cut, &fs::read(&good).unwrap()[..60]).unwrap();

    let index = index(&[missing, pom, cut, war, good], 11);

    assert_eq!(strings(index.names(Origin::Dependency)), ["p.A"]);
    let notes = index.notes();
    assert_eq!(notes.len(), 4, "{notes:?}");
    for (note, file) in notes.iter().zip(["missing", "lib.pom", "cut.jar", "app.war"]) {
        assert!(note.contains(file), "{note}");
    }
}

#[test]
fn classes_for_a_newer_jdk_are_skipped_with_one_note() {
    let folder = tempdir().unwrap();
    let newer = |name| Class { java: 900, ..Class::new(name) };
    let index = index_of(folder.path(), &[newer("p/New"), newer("p/Newer"), Class::new("p/Old")]);

    assert!(index.class(&name("p/Newer")).is_none());
    assert!(index.problem(&name("p/New")).unwrap().starts_with("it needs Java 900"));
    assert!(index.class(&name("p/Old")).is_some());
    let [note] = &index.notes()[..] else { panic!("{:?}", index.notes()) };
    assert!(note.contains("p.New in") && note.contains("1 more"), "{note}");
}

#[test]
fn a_class_file_past_the_size_limit_is_refused_by_name() {
    let folder = tempdir().unwrap();
    fs::File::create(folder.path().join("Huge.class")).unwrap().set_len(MAX_CLASS_BYTES + 1).unwrap();
    let index = index(&[folder.path().to_owned()], 11);

    assert!(index.class(&name("Huge")).is_none());
    assert_eq!(index.notes(), [format!("Skipped Huge in {}: it is larger than 16 MB.", folder.path().display())]);
}

#[test]
fn a_file_that_holds_another_class_is_refused() {
    let folder = tempdir().unwrap();
    let index = index(&[jar(folder.path().join("lib.jar"), &[("q/A.class", copy("moved"))])], 11);

    assert_eq!(index.problem(&name("q/A")), Some("its file holds p.A"));
}

#[test]
fn the_jdk_is_seen_at_the_release_of_the_project() {
    let has_list_of = |release| {
        let index = index(&[], release);
        assert_eq!(index.notes(), [""; 0]);
        index.class(&name("java/util/List")).unwrap().method("of", "()Ljava/util/List;").is_some()
    };

    assert_eq!([8, 9, 99].map(has_list_of), [false, true, true]);
}

#[test]
fn api_that_the_running_jdk_has_removed_comes_from_the_classpath() {
    let folder = tempdir().unwrap();
    let jaxb = "javax/xml/bind/JAXB";
    let library = jar(folder.path().join("jaxb.jar"), &[(&format!("{jaxb}.class"), Class::new(jaxb).bytes())]);

    assert!(index(&[], 8).class(&name(jaxb)).is_none());
    assert_eq!(index(&[library], 8).class(&name(jaxb)).unwrap().origin, Origin::Dependency);
}

#[test]
fn every_exported_class_of_the_jdk_is_readable() {
    for release in [8, 99] {
        let index = index(&[], release);
        let names = index.names(Origin::Jdk);
        assert!(names.len() > 3000);
        let unreadable: Vec<_> = names.iter().filter(|name| index.class(name).is_none()).collect();
        assert!(unreadable.is_empty(), "{:?}", index.notes());
    }
}

#[test]
fn a_folder_without_a_sound_jdk_is_an_error() {
    let folder = tempdir().unwrap();
    let (class_dirs, test_class_dirs, entries) = Default::default();
    let classpath =
        Classpath { class_dirs, test_class_dirs, entries, java_home: folder.path().to_owned(), release: 11 };
    assert!(matches!(ClassIndex::build(&classpath), Err(IndexError::NoJdk { .. })));

    fs::create_dir(folder.path().join("lib")).unwrap();
    fs::write(folder.path().join("lib/modules"), [0xFF; 100]).unwrap();
    assert!(matches!(ClassIndex::build(&classpath), Err(IndexError::UnreadableJdk { .. })));
}
