//! Files in a map are read and imported as the same files on disk are.

use std::fs;
use std::path::Path;

use awaken_toolkit::assets::folder::{self, FileMap, file_map};
use awaken_toolkit::assets::{AssetId, ProjectBundle, Table, encode_project};
use awaken_toolkit::content::OnClash;
use awaken_toolkit::core::{Bytes, Context, Diagnostic, Outcome, Result, codes};
use awaken_toolkit::diff::MergeOptions;
use awaken_toolkit::{
    ConvertOptions, ImportJob, Input, ReimportReport, convert_to_bytes, import_files_searching, reimport,
    reimport_among,
};
use tempfile::TempDir;

use crate::testdata;

const GAME: &str = "game.awaken";
const NO_PATHS: &[&str] = &[];

/// Each file or folder of testdata at its path in the map.
fn fixtures(places: &[(&str, &str)]) -> FileMap {
    let mut files = FileMap::new();
    let mut waiting: Vec<_> = places.iter().map(|(path, name)| ((*path).to_owned(), testdata(name))).collect();
    while let Some((path, source)) = waiting.pop() {
        if source.is_file() {
            files.insert(path, fs::read(source).unwrap().into());
            continue;
        }
        for entry in fs::read_dir(source).unwrap().map(Result::unwrap) {
            waiting.push((format!("{path}/{}", entry.file_name().display()), entry.path()));
        }
    }
    files
}

fn texts(files: &[(&str, &str)]) -> FileMap {
    file_map(files.iter().map(|(path, text)| (path, text.as_bytes().to_vec()))).unwrap()
}

fn on_disk(files: &FileMap) -> TempDir {
    let home = TempDir::new().unwrap();
    for (path, bytes) in files {
        fs::create_dir_all(home.path().join(path).parent().unwrap()).unwrap();
        fs::write(home.path().join(path), bytes).unwrap();
    }
    home
}

fn bytes(project: &ProjectBundle) -> Bytes {
    encode_project(project).unwrap().into()
}

/// Whether it worked, and all that was said, with paths from `home`.
fn told<T>(result: Result<Outcome<T>>, home: Option<&TempDir>) -> (bool, Vec<String>) {
    let is_ok = result.is_ok();
    let said: Vec<Diagnostic> = result.map_or_else(|error| vec![error.into()], |done| done.diagnostics);
    let from_home = |text: String| match home {
        Some(home) => text.replace(&format!("{}{}", home.path().display(), std::path::MAIN_SEPARATOR), ""),
        None => text,
    };
    (is_ok, said.iter().map(|found| from_home(format!("{}: {found}", found.code)).replace('\\', "/")).collect())
}

fn job(files: &FileMap, paths: &[&str]) -> ImportJob {
    let mut job = ImportJob::default();
    job.files = Some(files.clone());
    job.paths = paths.iter().map(Into::into).collect();
    job
}

fn import(project: &mut ProjectBundle, location: &str, job: &ImportJob) -> (bool, Vec<String>) {
    told(import_files_searching(project, Path::new(location), job, &Context::default()), None)
}

fn import_from(home: &TempDir, project: &mut ProjectBundle, location: &str, job: &ImportJob) -> (bool, Vec<String>) {
    let mut job = job.clone();
    job.files = None;
    for path in job.paths.iter_mut().chain(&mut job.read.search) {
        *path = home.path().join(&*path);
    }
    told(import_files_searching(project, &home.path().join(location), &job, &Context::default()), Some(home))
}

/// Imports from the job's map and from `disk`, checks that the two agree, and returns what they said.
#[track_caller]
fn import_both(project: &mut ProjectBundle, location: &str, job: &ImportJob, disk: &FileMap) -> (bool, Vec<String>) {
    let mut expected = project.clone();
    let said = import_from(&on_disk(disk), &mut expected, location, job);
    assert_eq!(import(project, location, job), said, "{:?}", job.paths);
    assert!(bytes(project) == bytes(&expected), "{:?}", job.paths);
    said
}

fn again(project: &mut ProjectBundle, files: &FileMap, paths: &[&str]) -> Result<Outcome<ReimportReport>> {
    reimport_among(project, Path::new(GAME), files, paths, &MergeOptions::default(), &Context::default())
}

fn source_paths(project: &ProjectBundle) -> Vec<String> {
    project.import_sources().unwrap().into_values().map(|source| source.path).collect()
}

fn library() -> FileMap {
    let mut files = fixtures(&[
        ("art/pack", "gltf/pack"),
        ("art/thing", "reimport/undecided/art"),
        ("art/a/crate.gltf", "reimport/first/crate.gltf"),
        ("art/b/crate.gltf", "reimport/repainted/crate.gltf"),
        ("art/film.webm", "media/film.webm"),
        ("art/.hidden/hero.gltf", "reimport/hero.gltf"),
        ("art/old", "released/files/a901170/game"),
        ("loose/thing.gltf", "reimport/undecided/art/thing.gltf"),
        ("loose/THING.bin", "reimport/undecided/art/thing.bin"),
        ("images/deep/paint.png", "reimport/undecided/art/paint.png"),
        ("content", "content"),
        ("pointer.glb", "bad/lfs-pointer.awaken"),
    ]);
    files.extend(texts(&[
        ("code/ai/util.ts", "export const a = 1;"),
        ("code/ui/util.ts", "export const b = 2;"),
        ("code/ui/menu.ts", "import { a } from '../ai/util'; import { b } from './util'; export const c = a + b;"),
    ]));
    files
}

#[test]
fn an_import_gives_the_bytes_and_diagnostics_that_the_disk_gives() {
    let files = library();
    type Case = (&'static [&'static str], fn(&mut ImportJob), bool);
    let cases: &[Case] = &[
        (&["art"], |_| {}, true),
        (&["art"], |job| job.read.exclude = vec!["a/".into(), "*.fbx".into()], true),
        (&["art/pack", "art/thing/thing.gltf"], |job| job.import.prefix = "x-".into(), true),
        (&["art/pack/models/crate.gltf"], |_| {}, true),
        (&["loose/thing.gltf"], |job| job.read.search = vec!["images".into()], true),
        (&["loose", "images"], |job| job.read.as_scene = true, true),
        (&["content/torch.awakenprefab"], |_| {}, true),
        (&["content/torch.awakenprefab"], |job| job.read.search = vec!["content".into()], true),
        (&["code"], |_| {}, true),
        (&["art/old"], |_| {}, false),
        (&["art/film.webm"], |_| {}, false),
        (&["pointer.glb"], |_| {}, false),
    ];
    for location in [GAME, "work/game.awaken"] {
        for (paths, change, works) in cases {
            let mut job = job(&files, paths);
            change(&mut job);
            let mut project = ProjectBundle::new();
            let (is_ok, said) = import_both(&mut project, location, &job, &files);
            assert_eq!((is_ok, project.assets().next().is_some()), (*works, *works), "{paths:?}: {said:?}");
            import_both(&mut project, location, &job, &files);
        }
    }
}

#[test]
fn a_map_is_asked_whether_a_script_that_is_imported_exists() {
    let files = texts(&[("code/menu.ts", "import { a } from './view'; a();"), ("code/view.tsx", "")]);
    let (is_ok, said) = import(&mut ProjectBundle::new(), GAME, &job(&files, &["code/menu.ts"]));
    assert!(!is_ok && said[0].contains("cannot be a script"), "{said:?}");
}

#[test]
fn nothing_is_taken_from_the_disk() {
    let path = testdata("reimport/hero.gltf");
    let job = job(&texts(&[("a.ts", "")]), &[path.to_str().unwrap()]);
    let error = import_files_searching(&mut ProjectBundle::new(), Path::new(GAME), &job, &Context::default());
    assert_eq!(error.unwrap_err().io_kind(), Some(std::io::ErrorKind::NotFound));
}

#[test]
fn no_paths_stand_for_the_only_file_or_for_the_top_folder() {
    let one = fixtures(&[("art/hero.gltf", "reimport/hero.gltf")]);
    for (files, path) in
        [(one.clone(), "art/hero.gltf"), (one, ".\\art\\hero.gltf"), (fixtures(&[("p", "gltf/pack")]), ".")]
    {
        let (mut all, mut named) = (ProjectBundle::new(), ProjectBundle::new());
        assert!(import(&mut all, GAME, &job(&files, &[])).0 && import(&mut named, GAME, &job(&files, &[path])).0);
        assert!(bytes(&all) == bytes(&named), "{path}");
    }
    assert!(!import(&mut ProjectBundle::new(), GAME, &job(&FileMap::new(), &[])).0);
}

#[test]
fn a_skeleton_may_be_named_with_its_table() {
    let files = fixtures(&[("art", "art/clip-from-another-file")]);
    let mut project = ProjectBundle::new();
    assert!(import(&mut project, GAME, &job(&files, &["art/hero.gltf"])).0);
    let (id, _) = project.records(Table::Skeletons).next().unwrap();
    let mut job = job(&files, &["art/wave.gltf"]);
    job.read.skeleton = Some(AssetId::new(Table::Skeletons, id).to_string());
    assert!(import_both(&mut project, GAME, &job, &files).0);
}

fn crate_at(path: &str, export: &str) -> FileMap {
    fixtures(&[(path, &format!("reimport/{export}/crate.gltf"))])
}

fn with_crate(location: &str) -> ProjectBundle {
    let mut project = ProjectBundle::new();
    assert!(import(&mut project, location, &job(&crate_at("art/crate.gltf", "first"), &[])).0);
    project
}

#[test]
fn the_next_export_is_merged_as_on_disk() {
    let files = crate_at("art/crate.gltf", "second-part");
    let home = on_disk(&files);
    let mut expected = with_crate(GAME);
    let done =
        reimport(&mut expected, &home.path().join(GAME), NO_PATHS, &MergeOptions::default(), &Context::default());
    assert_eq!(done.unwrap().value.updated.len(), 1);
    for paths in [NO_PATHS, &["art"], &["art/crate.gltf"]] {
        let mut project = with_crate(GAME);
        assert_eq!(again(&mut project, &files, paths).unwrap().value.updated, [Path::new("art/crate.gltf")]);
        assert!(bytes(&project) == bytes(&expected));
    }
    let mut project = with_crate(GAME);
    assert!(import_both(&mut project, GAME, &job(&files, &["art/crate.gltf"]), &files).0);
    assert!(bytes(&project) == bytes(&expected));
}

#[test]
fn a_source_that_the_map_lacks_is_taken_to_be_still_there() {
    let files = crate_at("other/crate.gltf", "second-part");
    let disk: FileMap = files.clone().into_iter().chain(crate_at("art/crate.gltf", "first")).collect();
    for (path, name) in [("other/crate.gltf", None), ("other/crate.gltf", Some("crate")), ("other", None)] {
        let mut project = with_crate(GAME);
        let mut job = job(&files, &[path]);
        job.read.name = name.map(Into::into);
        assert!(import_both(&mut project, GAME, &job, &disk).0);
        assert_eq!(project.prefab("crate").unwrap(), with_crate(GAME).prefab("crate").unwrap());
        assert_eq!(source_paths(&project)[0], "art/crate.gltf");
    }
    let mut project = with_crate(GAME);
    let mut job = job(&files, &["other/crate.gltf"]);
    job.import.on_clash = Some(OnClash::Replace);
    assert!(import_both(&mut project, GAME, &job, &disk).0);
    assert_eq!(source_paths(&project), ["other/crate.gltf"]);
}

#[test]
fn a_reimport_leaves_alone_what_the_map_lacks() {
    let mut project = with_crate(GAME);
    let mut files = fixtures(&[("hero.gltf", "reimport/hero.gltf")]);
    assert!(import(&mut project, GAME, &job(&files, &[])).0);
    let before = bytes(&project);
    let namesake = crate_at("other/crate.gltf", "second-part");
    files.extend(namesake.clone());
    let done = again(&mut project, &files, NO_PATHS).unwrap();
    assert_eq!(
        (done.value.unchanged, done.value.missing, done.diagnostics),
        (vec!["hero.gltf".into()], vec![], vec![])
    );
    assert_eq!(again(&mut project, &namesake, NO_PATHS).unwrap_err().kind(), codes::NOT_FOUND);
    assert_eq!(again(&mut project, &namesake, &["art/crate.gltf"]).unwrap_err().kind(), codes::IO);
    assert!(bytes(&project) == before);

    assert_eq!(again(&mut project, &namesake, &["other/crate.gltf"]).unwrap().value.updated.len(), 1);
    assert_eq!(source_paths(&project), ["other/crate.gltf", "hero.gltf"]);
}

#[test]
fn a_source_above_the_map_is_none_of_its_files() {
    let mut project = with_crate("work/game.awaken");
    assert_eq!(source_paths(&project), ["../art/crate.gltf"]);
    let files = crate_at("art/crate.gltf", "second-part");
    assert_eq!(again(&mut project, &files, &["art"]).unwrap_err().kind(), codes::NOT_FOUND);
    assert!(!import(&mut project, "../game.awaken", &job(&files, &[])).0);
}

#[test]
fn a_source_in_the_projects_own_folder_is_remembered_from_there() {
    let files = crate_at("game/art/crate.gltf", "first");
    let mut disk = files.clone();
    disk.extend(texts(&[("game/project.json", r#"{"$version":15}"#)]));
    let mut project = ProjectBundle::new();
    let job = job(&files, &["game/art/crate.gltf"]);
    assert!(import_both(&mut project, "game", &job, &disk).0);
    assert_eq!(source_paths(&project), ["$project/art/crate.gltf"]);
    assert!(bytes(&with_crate(".")) == bytes(&project));
    assert!(import_both(&mut project, GAME, &job, &disk).0);
}

#[test]
fn an_input_among_files_is_the_one_on_disk() {
    let context = Context::default();
    let mut files = library();
    files.insert("art/old/scripts/notes.txt".into(), Bytes::default());
    let home = on_disk(&files);
    for path in
        ["art/thing/thing.gltf", "art/pack/models/crate.gltf", "loose/thing.gltf", "art/old", "code", "pointer.glb"]
    {
        let inputs = [Input::read(home.path().join(path), &context), Input::among_files(path, files.clone(), &context)];
        let [disk, memory] = inputs.map(|input| {
            let input = input.unwrap();
            let converted = convert_to_bytes(&input, "out.awaken", &ConvertOptions::default(), &context);
            let main = converted.as_ref().ok().map(|export| export.value.main.clone());
            let findings = input.validate(&context).map(|findings| Outcome::new((), findings));
            (told(converted, Some(&home)), told(findings, Some(&home)), main)
        });
        assert_eq!((&disk.0, &disk.1), (&memory.0, &memory.1), "{path}");
        assert!(disk.2 == memory.2, "{path}");
    }
}

#[test]
fn a_folder_in_memory_is_an_input() {
    let context = Context::default();
    let project = ProjectBundle::open(testdata("demo.awaken")).unwrap();
    let mut files = folder::to_files(&project, None, &context).unwrap().value;
    let input = Input::from_files("game", files.clone(), &context);
    assert!(bytes(&input.open_project(&context).unwrap().value) == bytes(&project));
    assert_eq!(input.describe(&context).unwrap().value.kind, "project");
    assert!(input.open_version(&context).unwrap().value.encode().unwrap()[..] == bytes(&project)[..]);

    files.remove("scenes/Level 1.json");
    let findings = Input::from_files("game", files, &context).validate(&context).unwrap();
    assert_eq!(findings[0].file, Some("scenes/Level 1.json".into()));
    let error = Input::from_files("game", FileMap::new(), &context).validate(&context).unwrap_err();
    assert_eq!(error.kind(), folder::codes::NOT_A_PROJECT_FOLDER);
}
