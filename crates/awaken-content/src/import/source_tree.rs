//! The files of one asset each, among which scripts may share a name as files in different folders do.
//!
//! Invariant: a relative import leads to the file that TypeScript would take, and a field that names a script leads to
//! the nearest file of that name.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use awaken_assets::core::{Context, Error, Outcome, Result};
use awaken_assets::files::FileSystem;
use awaken_assets::graph::{Reference, ReferenceGraph, ReferenceKind, is_relative_import};
use awaken_assets::{AssetId, ProjectBundle, Table, info};

use super::batch::Batch;
use super::incoming::{FileKind, Incoming};
use super::options::ImportOptions;
use super::rewrite::misdirection;
use super::source_ids::SourceFiles;
use crate::{codes, media};

/// What TypeScript puts after a path, in the order in which it tries them.
const ENDINGS: &[&str] = &[".ts", ".tsx", ".js", ".jsx", "/index.ts", "/index.tsx", "/index.js", "/index.jsx"];

/// An import that does not lead to the source that TypeScript would take.
struct Misdirected<'a> {
    reference: &'a Reference,
    importer: usize,
    target: usize,
}

/// Makes one batch of `files`, whose ids will get the prefix of `options` in `project`.
pub(super) fn batch(
    files: &[&Incoming],
    project: &ProjectBundle,
    options: &ImportOptions,
    context: &Context,
) -> Result<Outcome<Batch>> {
    let mut sources = SourceFiles::new(files, project, options);
    let mut batch = assemble(files, &sources)?;
    if batch.value.bundle.records(Table::Scripts).next().is_none() {
        return Ok(batch);
    }
    let mut graph = ReferenceGraph::of(&batch.value.bundle, context);
    // An id with folders spares rewriting the source.
    let mut has_moved = false;
    for misdirected in misdirected_imports(&batch.value, &graph, &sources)? {
        has_moved |= sources.add_folders_if_new(misdirected.importer);
    }
    if has_moved {
        batch = assemble(files, &sources)?;
        graph = ReferenceGraph::of(&batch.value.bundle, context);
    }
    rewrite_references(&mut batch.value, &graph, &sources, context)?;
    batch.diagnostics.extend(sources.superseded());
    Ok(batch)
}

fn assemble(files: &[&Incoming], sources: &SourceFiles<'_>) -> Result<Outcome<Batch>> {
    let mut batch = Batch::default();
    let mut diagnostics = Vec::new();
    for &file in files {
        match sources.at(&file.path).map(|source| &sources.all[source]).filter(|source| source.id != source.name) {
            Some(source) => {
                let moved = file.with_id(&source.id)?;
                batch.add(&moved, moved.bundle.assets(), &mut diagnostics)?;
            }
            None => batch.add(file, file.bundle.assets(), &mut diagnostics)?,
        }
    }
    Ok(Outcome::new(batch, diagnostics))
}

fn misdirected_imports<'g>(
    batch: &Batch,
    graph: &'g ReferenceGraph,
    sources: &SourceFiles<'_>,
) -> Result<Vec<Misdirected<'g>>> {
    let mut misdirected = Vec::new();
    for reference in graph.certain() {
        let Some(path) = reference.import_path() else { continue };
        let Some(holder) = reference.from.asset().and_then(|script| batch.origins.get(script)) else { continue };
        let Some(importer) = sources.at(&holder.path) else { continue };
        let candidates = typescript_candidates(&sources.all[importer].location, path, sources.system);
        let Some(file) = candidates.iter().find(|file| sources.at(file).is_some() || sources.system.is_file(file))
        else {
            continue;
        };
        let refusal = |cause: &str, remedy: &str| {
            let message = format!("{} imports {path:?}, which is {}, {cause}", reference.place(), file.display());
            Err(Error::new(codes::SCRIPT_CLASH, message).with_remedy(remedy).in_file(&holder.path))
        };
        match sources.at(file) {
            Some(target) if reference.is_missing || reference.to.id != sources.all[target].id => {
                misdirected.push(Misdirected { reference, importer, target });
            }
            Some(_) => {}
            None if media::id_and_language(file).1.is_none() => {
                return refusal("and such a file cannot be a script", "make it a .ts file");
            }
            None if !reference.is_missing => {
                return refusal(&format!("but would load {}", reference.to), "import that file too");
            }
            // The project may have it already.
            None => {}
        }
    }
    Ok(misdirected)
}

fn rewrite_references(
    batch: &mut Batch,
    graph: &ReferenceGraph,
    sources: &SourceFiles<'_>,
    context: &Context,
) -> Result<()> {
    let misdirected = misdirected_imports(batch, graph, sources)?;
    let nearest = nearest_scripts(batch, graph, sources.system)?;
    let imports = misdirected.iter().map(|it| (it.reference, sources.all[it.target].id.as_str()));
    batch.rewrite(imports.chain(nearest.iter().map(|(reference, id)| (*reference, id.as_str()))))?;
    if misdirected.is_empty() {
        return Ok(());
    }
    let graph = ReferenceGraph::of(&batch.bundle, context);
    let Some(left) = misdirected_imports(batch, &graph, sources)?.into_iter().next() else { return Ok(()) };
    let subject = left.reference.to_string();
    let error = misdirection(&subject, left.reference, "which is not the file that it names", "rename that file");
    Err(error.in_file(&sources.all[left.importer].file.path))
}

/// For each field that names a script by a name that several files have, the id of the one in the nearest folder.
fn nearest_scripts<'g>(
    batch: &Batch,
    graph: &'g ReferenceGraph,
    system: &FileSystem,
) -> Result<Vec<(&'g Reference, String)>> {
    // For a name and a folder: the scripts of that name under the folder, each with how deep it lies there.
    let mut under: HashMap<(String, PathBuf), BTreeSet<(usize, String)>> = HashMap::new();
    let mut counts: HashMap<String, usize> = HashMap::new();
    for (id, script) in batch.bundle.records(Table::Scripts) {
        let Some(name) = info::name(script) else { continue };
        let Some(origin) = batch.origins.get(&AssetId::new(Table::Scripts, &*id)) else { continue };
        *counts.entry(name.to_string()).or_default() += 1;
        for (depth, folder) in system.absolute(&origin.path).ancestors().skip(1).enumerate() {
            under.entry((name.to_string(), folder.to_owned())).or_default().insert((depth, id.to_string()));
        }
    }
    let mut nearest = Vec::new();
    for reference in graph.certain().filter(|it| it.kind == ReferenceKind::Declared && it.to.table == Table::Scripts) {
        let Some(name) = batch.text_of(reference).filter(|text| counts.get(text) > Some(&1)) else { continue };
        // An id that a file states binds, whatever the names of the others.
        if reference.to.id == name && batch.origins.get(&reference.to).is_some_and(|it| it.kind == FileKind::Asset) {
            continue;
        }
        let Some(user) = reference.from.asset().and_then(|user| batch.origins.get(user)) else { continue };
        let location = system.absolute(&user.path);
        let found = location.ancestors().find_map(|folder| under.get(&(name.clone(), folder.to_owned())));
        let mut candidates = found.into_iter().flatten();
        match (candidates.next(), candidates.next()) {
            (Some((depth, first)), Some((other_depth, second))) if *depth > 0 || *other_depth == 0 => {
                let cause = format!("{name:?} in {} may be scripts:{first} or scripts:{second}", reference.place());
                return Err(Error::new(codes::SCRIPT_CLASH, cause)
                    .with_remedy("write the id there")
                    .in_file(&user.path));
            }
            (Some((_, id)), _) => nearest.push((reference, id.clone())),
            (None, _) => {}
        }
    }
    Ok(nearest)
}

/// The files that `path`, in the source at `importer`, may mean, the likeliest first. None if it is not relative.
fn typescript_candidates(importer: &Path, path: &str, system: &FileSystem) -> Vec<PathBuf> {
    if !is_relative_import(path) {
        return Vec::new();
    }
    let is_folder = matches!(path.rsplit('/').next(), Some("" | "." | ".."));
    let mut names = Vec::new();
    if !is_folder && Path::new(path).extension().is_some() {
        if let Some(stem) = path.strip_suffix(".js") {
            names.push(format!("{stem}.ts"));
        }
        names.push(path.to_owned());
    }
    let endings = ENDINGS.iter().filter(|ending| !is_folder || ending.starts_with('/'));
    names.extend(endings.map(|ending| format!("{path}{ending}")));
    names.iter().map(|name| system.absolute(&importer.with_file_name(name))).collect()
}
