//! `StoreTest` in `jvm/core` checks the same rules against the same samples.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use mockless_store::{Stored, encode, hash, hash_without, load, save};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Sample<const IS_CACHE: bool> {
    words: Vec<String>,
}

impl<const IS_CACHE: bool> Stored for Sample<IS_CACHE> {
    const KIND: &str = "sample";
    const VERSION: u32 = 2;
    const IS_CACHE: bool = IS_CACHE;
}

#[test]
fn the_sample_is_read_and_written() {
    let (_folder, path) = file_with(&sample("whole"));
    let unpacked = |bytes: &[u8]| {
        let (first_line, body) = bytes.split_at("mocklesstester sample 2\n".len());
        let mut text = String::from_utf8(first_line.to_vec()).unwrap();
        GzDecoder::new(body).read_to_string(&mut text).unwrap();
        text
    };

    assert_eq!(load(&path, |warning| panic!("{warning}")), Some(value()));
    assert_eq!(unpacked(&encode(&value()).unwrap()), unpacked(&sample("whole")));
}

#[test]
fn a_file_that_is_cut_anywhere_or_otherwise_damaged_is_set_aside() {
    let whole = sample("whole");
    let mut changed = whole.clone();
    changed[whole.len() - 12] ^= 1;
    let cut = (0..whole.len()).map(|length| whole[..length].to_vec());

    for bytes in cut.chain([changed, sample("damaged-kind"), sample("damaged-type")]) {
        let (_folder, path) = file_with(&bytes);

        assert!(warning_of::<true>(&path).contains("is damaged") && !path.exists());
        assert_eq!(fs::read(path.with_extension("damaged")).unwrap(), bytes);
    }
}

#[test]
fn a_file_that_is_set_aside_replaces_no_earlier_one() {
    let (_folder, path) = file_with(b"first");
    warning_of::<false>(&path);
    fs::write(&path, "second").unwrap();

    warning_of::<false>(&path);

    assert_eq!(fs::read(path.with_extension("damaged")).unwrap(), b"first");
    assert_eq!(fs::read(path.with_extension("damaged~")).unwrap(), b"second");
}

#[test]
fn an_older_cache_is_replaced_and_anything_else_that_is_older_is_set_aside() {
    let (_folder, path) = file_with(&sample("older"));
    assert_eq!(warning_of::<true>(&path), "");
    assert_eq!(save(&path, &value()), Ok(()));

    let (_folder, path) = file_with(&sample("older"));
    assert!(warning_of::<false>(&path).contains("is from an older"));
    assert_eq!(fs::read(path.with_extension("old")).unwrap(), sample("older"));
}

#[test]
fn a_newer_file_is_neither_used_nor_replaced() {
    let (_folder, path) = file_with(&sample("newer"));

    assert!(warning_of::<true>(&path).contains("is from a newer"));
    assert!(save(&path, &value()).unwrap_err().contains("is from a newer"));
    assert_eq!(fs::read(&path).unwrap(), sample("newer"));
}

#[test]
fn a_hash_follows_the_content_and_not_the_folder() {
    let in_folder = |folder: &str, file| hash_without(format!("-Dfile={folder}/{file}"), &[Path::new(folder)]);

    assert_eq!(in_folder("/home/ada", "a"), in_folder("C:\\\"ci\" work", "a"));
    assert_ne!(in_folder("/home/ada", "a"), in_folder("/home/ada", "b"));
    assert_ne!(hash(("ab", "c")), hash(("a", "bc")));
}

fn value() -> Sample<true> {
    Sample { words: vec!["café".to_owned(), "<b>".to_owned()] }
}

fn sample(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../wire/store").join(name)).unwrap()
}

fn file_with(bytes: &[u8]) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    fs::write(&path, bytes).unwrap();
    (folder, path)
}

/// Loads a file that must give no value.
fn warning_of<const IS_CACHE: bool>(path: &Path) -> String {
    let mut warning = String::new();
    assert_eq!(load::<Sample<IS_CACHE>>(path, |text| warning = text), None);
    warning
}
