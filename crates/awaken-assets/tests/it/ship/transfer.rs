//! The size of a download, and the compressed copies beside a ship file.

use std::fs;
use std::io::Read;
use std::path::Path;

use awaken_assets::core::{Context, Outcome};
use awaken_assets::files::Transaction;
use awaken_assets::records::Sound;
use awaken_assets::ship::{SaveOptions, Saved, ShipFormat, codes};
use awaken_assets::{Result, SceneFile};

use super::random::Random;
use super::{ship, shipped_demo};
use crate::common::demo;

fn noise(length: usize) -> Vec<u8> {
    let mut random = Random(1);
    (0..length).map(|_| random.below(256) as u8).collect()
}

/// The demo with other data in its sounds `wind` and `jump`.
fn with_sounds(wind: Vec<u8>, jump: Vec<u8>) -> SceneFile {
    let mut project = demo();
    for (id, data) in [("wind", wind), ("jump", jump)] {
        project.update(id, |sound: &mut Sound| sound.data = data.clone().into()).unwrap();
    }
    ship(&project, |_| {}).unwrap().value.file
}

fn save(file: &SceneFile, path: &Path, change: impl FnOnce(&mut SaveOptions)) -> Result<Outcome<Saved>> {
    let mut options = SaveOptions::default();
    change(&mut options);
    let mut transaction = Transaction::new(&Context::default());
    let saved = file.save_in(&mut transaction, path, &options)?;
    transaction.commit()?;
    Ok(saved)
}

fn precompress(file: &SceneFile, path: &Path) -> Saved {
    save(file, path, |options| options.precompress = true).unwrap().value
}

fn assert_copies_hold(path: &Path) {
    let open = |extension| fs::File::open(path.with_added_extension(extension)).unwrap();
    let (mut from_gzip, mut from_brotli) = (Vec::new(), Vec::new());
    flate2::read::GzDecoder::new(open("gz")).read_to_end(&mut from_gzip).unwrap();
    brotli::Decompressor::new(open("br"), 4096).read_to_end(&mut from_brotli).unwrap();
    let content = fs::read(path).unwrap();
    assert!(from_gzip == content && from_brotli == content, "{path:?}");
}

fn names(folder: &Path) -> String {
    let mut names: Vec<String> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names.join(" ")
}

#[test]
fn the_copies_hold_the_file_and_the_kinds_add_up_to_the_gzip() {
    let folder = tempfile::tempdir().unwrap();
    // Brotli takes the noise as a block of its own, between two others.
    let file = with_sounds(noise(600_000), vec![1; 100]);
    for (name, gzipped) in [("a.json", "a.json.gz"), ("a.awks", "a.awks.gz"), ("a.fg", "a.fg")] {
        let path = folder.path().join(name);
        let Outcome { value: saved, diagnostics } = save(&file, &path, |options| options.precompress = true).unwrap();
        assert_copies_hold(&path);
        assert!(SceneFile::open(&path).unwrap() == file);
        assert_eq!(diagnostics.len(), usize::from(name == "a.fg"));

        let transfer = saved.transfer.unwrap();
        assert_eq!(transfer.bytes, fs::metadata(folder.path().join(gzipped)).unwrap().len());
        assert_eq!(transfer.bytes, transfer.by_kind.iter().map(|(_, bytes)| bytes).sum::<u64>());
        assert_eq!(transfer, file.transfer(ShipFormat::for_path(name)).unwrap());
    }
}

#[test]
fn a_budget_holds_to_the_byte_and_names_what_is_largest_once_gzipped() {
    let folder = tempfile::tempdir().unwrap();
    let file = with_sounds(vec![0; 2_000_000], noise(100_000));
    for name in ["a.json", "a.fg"] {
        let transfer = file.transfer(ShipFormat::for_path(name)).unwrap();
        let (largest, bytes) = &transfer.by_asset[0];
        assert!(largest.to_string() == "sounds:jump" && (100_000..101_500).contains(bytes), "{largest} {bytes}");

        let within = |max| save(&file, &folder.path().join(name), |options| options.max_transfer = Some(max));
        let error = within(transfer.bytes - 1).unwrap_err();
        assert_eq!(error.kind(), codes::TOO_LARGE);
        assert!(error.to_string().contains("kinds are sounds (") && error.to_string().contains("as sounds:jump ("));
        assert_eq!(names(folder.path()), "");
        assert_eq!(within(transfer.bytes).unwrap().value.transfer, Some(transfer));
        fs::remove_file(folder.path().join(name)).unwrap();
    }
}

#[test]
fn noise_that_repeats_farther_apart_than_a_sample_is_long_shrinks() {
    let file = with_sounds(noise(21_000).repeat(12), vec![1]);
    for format in [ShipFormat::Json, ShipFormat::Container] {
        assert!(file.transfer(format).unwrap().of_kind("sounds") < 30_000, "{format:?}");
    }
}

#[test]
fn a_plain_save_removes_the_copies_once_they_are_stale() {
    let folder = tempfile::tempdir().unwrap();
    let (first, second) = (shipped_demo(), with_sounds(vec![1], vec![2]));
    for name in ["a.json", "a.awks", "a.fg"] {
        let path = folder.path().join(name);
        precompress(&second, &path);
        precompress(&first, &path);
        assert_copies_hold(&path);
        assert!(save(&first, &path, |options| options.measure_transfer = true).unwrap().value.removed.is_empty());
        assert_eq!(names(folder.path()), format!("{name} {name}.br {name}.gz"));

        second.save(&path).unwrap();
        assert_eq!(names(folder.path()), name);

        // As a run that was killed leaves them: the file is new already.
        precompress(&first, &path);
        fs::write(&path, second.encode(ShipFormat::for_path(name)).unwrap()).unwrap();
        assert!(!second.save(&path).unwrap().changed);
        assert_eq!(names(folder.path()), name);
        fs::remove_file(path).unwrap();
    }
}

#[test]
fn another_file_under_a_copys_name_is_kept_or_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let file = shipped_demo();
    fs::write(path("a.json.gz"), "notes").unwrap();
    file.save(path("a.json")).unwrap();
    fs::write(path("a.json.br"), "more notes").unwrap();
    precompress(&file, &path("a.json"));
    assert_eq!(names(folder.path()), "a.json a.json.br a.json.br.bak a.json.gz a.json.gz.bak");
    assert_eq!(
        ["gz", "br"].map(|it| fs::read_to_string(path(&format!("a.json.{it}.bak"))).unwrap()),
        ["notes", "more notes"]
    );

    fs::write(path("b.json.br"), awaken_assets::encode_project(&demo()).unwrap()).unwrap();
    let before = names(folder.path());
    for precompress in [false, true] {
        let error = save(&file, &path("b.json"), |options| options.precompress = precompress).unwrap_err();
        assert_eq!(error.kind(), awaken_assets::codes::FILE_EXISTS);
        assert_eq!(names(folder.path()), before);
    }
}

#[test]
fn a_commit_that_fails_puts_a_removed_copy_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.json");
    precompress(&shipped_demo(), &path);
    let brotli = fs::read(folder.path().join("a.json.br")).unwrap();

    let mut transaction = Transaction::new(&Context::default());
    _ = with_sounds(vec![1], vec![2]).save_in(&mut transaction, &path, &SaveOptions::default()).unwrap();
    fs::write(folder.path().join("a.json.br"), "changed meanwhile").unwrap();
    assert_eq!(transaction.commit().unwrap_err().kind(), awaken_assets::codes::CHANGED_MEANWHILE);
    fs::write(folder.path().join("a.json.br"), brotli).unwrap();
    assert_copies_hold(&path);
    assert_eq!(names(folder.path()), "a.json a.json.br a.json.gz");
}

#[test]
fn a_size_is_allowed_to_the_byte() {
    let folder = tempfile::tempdir().unwrap();
    let file = shipped_demo();
    let size = file.encode(ShipFormat::Json).unwrap().len() as u64;
    let within = |max_bytes| save(&file, &folder.path().join("a.json"), |options| options.max_bytes = Some(max_bytes));
    assert_eq!(within(size).unwrap().value.bytes, size);
    let error = within(size - 1).unwrap_err();
    assert_eq!(error.kind(), codes::TOO_LARGE);
    assert!(error.to_string().contains(&format!("{size} bytes")), "{error}");
}

#[cfg(unix)]
#[test]
fn saving_through_a_link_leaves_no_stale_copy_beside_its_target() {
    let folder = tempfile::tempdir().unwrap();
    let [link, target] = ["link.json", "a.json"].map(|name| folder.path().join(name));
    std::os::unix::fs::symlink(&target, &link).unwrap();
    precompress(&shipped_demo(), &target);
    shipped_demo().save(&link).unwrap();
    assert_copies_hold(&target);

    precompress(&with_sounds(vec![1], vec![2]), &link);
    assert_copies_hold(&link);
    assert_eq!(names(folder.path()), "a.json link.json link.json.br link.json.gz");
}

#[test]
fn the_small_fg_in_memory_is_the_one_that_a_measured_save_writes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.fg");
    let file = shipped_demo();
    let saved = save(&file, &path, |options| options.measure_transfer = true).unwrap().value;
    let mut small = Vec::new();
    assert_eq!(file.write_small_fg(&mut small).unwrap().bytes, saved.bytes);
    assert_eq!(small, fs::read(path).unwrap());
    assert!(small.len() < file.encode(ShipFormat::Gzip).unwrap().len());
}
