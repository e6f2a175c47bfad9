//! Fixtures and short forms.

use std::path::{Path, PathBuf};

use awaken_content::assets::core::{Code, Context, Diagnostic, Outcome};
use awaken_content::assets::{AssetId, ProjectBundle};
use awaken_content::{ContentFile, ImageUse, ImportOptions, Imported, Incoming, OnClash, assemble_package, import};

pub(crate) fn testdata(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testdata").join(name)
}

pub(crate) fn demo() -> ProjectBundle {
    ProjectBundle::open(testdata("demo.awaken")).unwrap()
}

pub(crate) fn sample_text(name: &str) -> String {
    std::fs::read_to_string(testdata("content").join(name)).unwrap()
}

pub(crate) fn sample(name: &str) -> Incoming {
    incoming(name, sample_text(name))
}

pub(crate) fn incoming(name: &str, file: impl AsRef<[u8]>) -> Incoming {
    Incoming::decode(name, file.as_ref(), &ImageUse::Texture, &Context::default()).unwrap()
}

pub(crate) fn package_of(project: &ProjectBundle, asset: &str) -> Incoming {
    let package = assemble_package(project, &[project.find(asset).unwrap()], &Context::default()).unwrap().value;
    incoming("a.awakenpkg", ContentFile::Package(package).encode().unwrap())
}

pub(crate) fn add(project: &mut ProjectBundle, files: &[Incoming], on_clash: Option<OnClash>) -> Outcome<Imported> {
    let mut options = ImportOptions::default();
    options.on_clash = on_clash;
    import(project, files, &options).unwrap()
}

/// The assets, in order, with a space between.
pub(crate) fn names(assets: &[AssetId]) -> String {
    assets.iter().map(AssetId::to_string).collect::<Vec<_>>().join(" ")
}

pub(crate) fn codes_of(diagnostics: &[Diagnostic]) -> Vec<Code> {
    diagnostics.iter().map(|found| found.code).collect()
}

/// The compact text of a value in the project's document.
pub(crate) fn at(project: &ProjectBundle, pointer: &str) -> String {
    project.as_json().pointer(pointer).map_or("absent".into(), |value| value.to_string())
}

pub(crate) fn project_of(json: &str) -> ProjectBundle {
    ProjectBundle::from_json(json.parse().unwrap(), &Default::default()).unwrap().value
}
