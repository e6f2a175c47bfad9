//! Draco and meshopt: models compressed by glTF-Transform and gltfpack, against the plain ones and those tools' decoders.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use awaken_assets::stage::Stage;
use awaken_assets::{Asset, ClipData, MeshData, ProjectBundle, SkinData};
use tempfile::TempDir;

use super::suite::Suite;
use super::surface::Surfaces;
use super::trial::Trial;
use crate::process::args;
use crate::workspace::{file_name, read, testdata};

const FORMAT: &str = "compressed";
/// Those of `oracles/compression.mjs`.
const WAYS: [&str; 5] = ["draco", "draco-slowest", "meshopt", "gltfpack-ext", "gltfpack-khr"];
/// What the compressed files must hold between them, or the checks would show less than they claim.
const FEATURES: [&str; 10] = [
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "ATTRIBUTES",
    "TRIANGLES",
    "INDICES",
    "OCTAHEDRAL",
    "QUATERNION",
    "EXPONENTIAL",
    "COLOR",
];
/// meshopt lets its decoders differ by one step of a filtered number, and they do in rotations of 16 bits.
const MAX_ROUNDING: f64 = 1e-4;
const OWN_MODEL: &str = "compressed/plain.glb";

#[derive(Default)]
struct Compared {
    triangles: usize,
    poses: usize,
    worst: f64,
    exported: Vec<PathBuf>,
}

pub(super) fn check(suite: &mut Suite) -> Result<()> {
    let mut models = vec![testdata(OWN_MODEL)];
    for folder in ["gltf", "models"] {
        models.extend(suite.corpus_files(FORMAT, folder, &["gltf", "glb"]));
    }
    // Node starts slowly, so one run compresses all the models, and one validates all the exports.
    let made = TempDir::with_prefix("awaken-compressed-")?;
    let mut is_made = false;
    suite.check(FORMAT, "", "the tools use each extension, mode and filter", |t| {
        let mut words = vec![made.path().as_os_str()];
        words.extend(models.iter().map(|model| model.as_os_str()));
        let seen = t.oracle("compressed-make.mjs", &words)?.json()?;
        is_made = true;
        for feature in FEATURES {
            ensure!(seen.as_array().is_some_and(|all| all.contains(&feature.into())), "no {feature} in {seen}");
        }
        Ok(())
    });
    if !is_made {
        return Ok(());
    }

    let mut compared = Compared::default();
    for (index, model) in models.iter().enumerate() {
        let claim = format!("{}, compressed in each way, imports as the plain one does", file_name(model));
        suite.check(FORMAT, "", &claim, |t| compare(t, model, &made.path().join(index.to_string()), &mut compared));
    }
    suite.check(FORMAT, "", "Khronos's validator accepts the export of each", |t| {
        let Compared { triangles, poses, worst, exported } = &compared;
        let files = exported.len();
        println!("compressed: {files} files, {triangles} triangles, {poses} poses; the worst distance is {worst:.1e}");
        ensure!(files == models.len() * WAYS.len(), "only {files} were exported");
        let files: Vec<&OsStr> = exported.iter().map(|file| file.as_os_str()).collect();
        t.oracle("gltf-valid.mjs", &files).map(drop)
    });
    suite.check(FORMAT, "", "the comparison notices a wrong triangle, size, pose or UV", notices_faults);
    suite.check(FORMAT, "", "a flat grid imports, though it expands far more than a plain file may", |t| {
        t.oracle("compressed-odd.mjs", args!["flat", "500", "flat.glb"])?;
        t.awaken(args!["convert", "flat.glb", "flat.awaken"])?;
        let meshes = all::<MeshData>(&ProjectBundle::open(t.path("flat.awaken"))?)?;
        ensure!(meshes.iter().map(|(_, mesh)| mesh.indices.len()).eq([6 * 500 * 500]), "it lost triangles");
        Ok(())
    });
    suite.check(FORMAT, "", "validate and info read a compressed model", |t| {
        for way in WAYS {
            let model = made.path().join("0").join(way).join("model.glb");
            t.awaken(args!["validate", model])?;
            let info = t.awaken(args!["info", model])?.stdout;
            ensure!(info.contains("meshes"), "{way}: {info}");
        }
        Ok(())
    });
    Ok(())
}

fn compare(t: &Trial, model: &Path, made: &Path, compared: &mut Compared) -> Result<()> {
    let plain = surfaces(t, model, "plain.awaken", None)?;
    for way in WAYS {
        compare_way(t, &plain, made, way, compared).context(way)?;
    }
    Ok(())
}

fn compare_way(t: &Trial, plain: &Surfaces, made: &Path, way: &str, compared: &mut Compared) -> Result<()> {
    let (ours, theirs) = (format!("{way}.awaken"), format!("{way}-decoded.awaken"));
    let found = surfaces(t, &made.join(way).join("model.glb"), &ours, Some(plain))?;
    compared.worst = compared.worst.max(found.compare(plain)?);
    compared.triangles += found.triangles();
    compared.poses += plain.clips();

    t.awaken(args!["convert", made.join(format!("{way}-decoded/model.glb")), theirs])?;
    if read(t.path(&ours))? != read(t.path(&theirs))? {
        ensure!(!way.starts_with("draco"), "Draco's own decoder gives another project");
        same_but_for_rounding(&t.path(&ours), &t.path(&theirs)).context("against meshopt's own decoder")?;
    }

    let back = made.join(way).join("back.glb");
    t.awaken(args!["convert", ours, back])?;
    compared.exported.push(back);
    Ok(())
}

fn same_but_for_rounding(ours: &Path, theirs: &Path) -> Result<()> {
    let (ours, theirs) = (ProjectBundle::open(ours)?, ProjectBundle::open(theirs)?);
    ensure!(all::<MeshData>(&ours)? == all::<MeshData>(&theirs)?, "the meshes differ");
    ensure!(all::<SkinData>(&ours)? == all::<SkinData>(&theirs)?, "the skins differ");
    let (ours, theirs) = (keys_and_matrices(&ours)?, keys_and_matrices(&theirs)?);
    ensure!(ours.len() == theirs.len(), "the numbers of keys or of entities differ");
    for (ours, theirs) in ours.iter().zip(theirs) {
        ensure!((ours - theirs).abs() <= MAX_ROUNDING * theirs.abs().max(1.0), "we have {ours}, and it has {theirs}");
    }
    Ok(())
}

fn all<T: Asset>(project: &ProjectBundle) -> Result<Vec<(String, T)>> {
    Ok(project.iter().collect::<Result<_, _>>()?)
}

fn keys_and_matrices(project: &ProjectBundle) -> Result<Vec<f64>> {
    let mut stage = Stage::new(project);
    stage.load(&project.open_scene().context("the project has no scene")?);
    let mut numbers: Vec<f64> = stage.draws().flat_map(|draw| draw.matrix.0).collect();
    for channel in all::<ClipData>(project)?.into_iter().flat_map(|(_, clip)| clip.channels) {
        numbers.extend(channel.times.into_iter().chain(channel.values));
    }
    Ok(numbers)
}

fn surfaces(t: &Trial, model: &Path, project: &str, like: Option<&Surfaces>) -> Result<Surfaces> {
    t.awaken(args!["convert", model, project])?;
    Surfaces::of(&t.path(project), like)
}

fn notices_faults(t: &Trial) -> Result<()> {
    let plain = surfaces(t, &testdata(OWN_MODEL), "plain.awaken", None)?;
    for (fault, sign) in [("triangle", "triangles"), ("place", "bounds"), ("pose", "the clip Wave"), ("uvs", "UV")] {
        let model = t.path(format!("{fault}.glb"));
        t.oracle("compressed-odd.mjs", args![fault, testdata(OWN_MODEL), model])?;
        let Err(error) = surfaces(t, &model, &format!("{fault}.awaken"), Some(&plain))?.compare(&plain) else {
            bail!("a wrong {fault} went unnoticed");
        };
        ensure!(format!("{error:#}").contains(sign), "a wrong {fault} gave: {error:#}");
    }
    Ok(())
}
