//! What stops an export: whatever validation calls an error, in something that ships.
//!
//! Invariant: a ship file that passes holds no error that validation would find, unless the caller allowed missing
//! references, the caller's own compiler wrote a module that does not parse, or a PNG was already broken when its
//! checksums were made and the export was not strict.

use std::collections::{BTreeSet, HashSet};

use awaken_core::json::Place;
use awaken_core::{Context, Diagnostic, Scene, Severity, migrate_scene};

use super::select::{self, Entry, is_shipped_key, never_ships};
use super::{SceneFile, ShipOptions, codes, read};
use crate::check::{Checker, Depth};
use crate::codes::{PINNED_BLOB, UNRECOGNISED_RECORD};
use crate::graph::{Reach, Reference, report_missing};
use crate::located::{self, Located};
use crate::validate::codes::IMAGE_NOT_CHECKED;
use crate::validate::{ValidateOptions, validate_ship};
use crate::{AssetId, Document, ProjectBundle, Setting, Table};

pub(super) struct Gate<'a> {
    pub(super) project: &'a ProjectBundle,
    /// The project without its round-trip data.
    pub(super) game: &'a Document,
    pub(super) entry: &'a Entry,
    pub(super) reach: &'a Reach<'a>,
    pub(super) options: &'a ShipOptions,
    pub(super) context: &'a Context,
}

impl Gate<'_> {
    /// The errors and warnings of the game, but for its references.
    pub(super) fn check_content(&self) -> Vec<Diagnostic> {
        let (records, left_out): (Vec<_>, Vec<_>) =
            located::records(self.game).into_iter().partition(|stored| self.reach.contains(&stored.asset));
        let mut findings = self.unsynced_work(&left_out);

        let checker = self.checker(self.game);
        let mut found = checker.top_level();
        found.retain(|found| Place::segments(&found.pointer).next().is_some_and(|key| is_shipped_key(&key)));
        found.extend(checker.contents(&records, &self.scenes(&records)));
        found.retain(|found| found.severity > Severity::Info || found.code == IMAGE_NOT_CHECKED);
        // The export warns of unrecognised records itself, once for each table.
        found.retain(|found| found.code != UNRECOGNISED_RECORD);
        findings.extend(found);
        findings.extend(select::unmatched_patterns(self.game, self.options));
        findings
    }

    /// Why the file or folder that the project came from may lack somebody's work on something that ships.
    fn unsynced_work(&self, left_out: &[Located<'_>]) -> Vec<Diagnostic> {
        let left_out: HashSet<&str> = left_out.iter().map(|stored| stored.pointer.as_str()).collect();
        crate::unsynced::check(self.project, &|pointer| left_out.contains(pointer), self.context)
    }

    /// Scripts are left to the export, which compiles them anyway.
    fn checker<'d>(&'d self, document: &'d Document) -> Checker<'d> {
        let depth = if self.options.strict { Depth::Decode } else { Depth::Checksums };
        Checker { document, depth, compiler: None, context: self.context }
    }

    /// Each scene that ships, as a player will have it once it is migrated.
    fn scenes(&self, records: &[Located<'_>]) -> Vec<(String, Scene)> {
        let mut scenes = Vec::new();
        if self.entry.name.is_none() {
            scenes.push((Setting::Scene.pointer(), migrate_scene(&self.entry.scene).value));
        }
        let with_id = records.iter().filter(|stored| stored.asset.table.holds_scenes());
        let mut stored: Vec<_> = with_id.map(|stored| (stored.pointer.clone(), stored.record)).collect();
        for &table in Table::ALL.iter().filter(|table| table.holds_scenes()) {
            stored.extend(located::without_id(self.game, table));
        }
        for (pointer, record) in stored {
            if let Ok(scene) = Scene::from_json(record.to_json()) {
                scenes.push((pointer, migrate_scene(&scene).value));
            }
        }
        scenes
    }

    /// Everything that a player would look for in vain, once for each target.
    pub(super) fn check_references(&self) -> Vec<Diagnostic> {
        let mut reported = BTreeSet::new();
        let mut missing = Vec::new();
        for reference in self.reach.missing() {
            if reported.insert(&reference.to) {
                missing.push(reference);
            }
        }
        let mut findings: Vec<Diagnostic> = report_missing(self.game, missing.into_iter()).collect();

        let is_cut_off = |reference: &&Reference| !reference.is_missing && !self.reach.contains(&reference.to);
        let mut cut_off: Vec<&Reference> = self.reach.references().filter(is_cut_off).collect();
        cut_off.sort_by_key(|reference| (&reference.to, !reference.kind.is_certain()));
        cut_off.dedup_by_key(|reference| &reference.to);
        findings.extend(cut_off.into_iter().filter_map(|reference| self.not_shipped(reference)));

        if self.options.allow_missing {
            for found in &mut findings {
                found.severity = found.severity.min(Severity::Warning);
            }
        }
        findings
    }

    /// A mention may be a coincidence, so it is only worth a note, and none where the target is the editor's.
    fn not_shipped(&self, reference: &Reference) -> Option<Diagnostic> {
        let is_editor_only = never_ships(self.game, &reference.to);
        let severity = match reference.kind.is_certain() {
            true => Severity::Error,
            false if is_editor_only => return None,
            false => Severity::Info,
        };
        let (why, remedy) = if is_editor_only {
            ("runs only in the editor", "change its kind")
        } else {
            ("is left out as asked", "ship it")
        };
        let finding = Diagnostic::new(severity, codes::NOT_SHIPPED, format!("{reference}, which {why}"));
        Some(finding.with_remedy(format!("{remedy}, or change the reference")).at(&reference.pointer))
    }

    /// The errors that only show in the finished file.
    pub(super) fn check_file(&self, file: &SceneFile) -> Vec<Diagnostic> {
        let mut findings = self.check_unrecognised(file);
        let Some(pinned) = self.project.pinned_blob() else { return findings };
        for (pointer, [offset, length]) in pinned.ambiguous_pairs(&file.root) {
            let cause =
                format!("[{offset},{length}] may stand for bytes of the project file, and would ship without them");
            let remedy = "save the project in the editor, or if these are plain numbers, store them in another form, \
                          such as an object";
            findings.push(Diagnostic::error(PINNED_BLOB, cause).with_remedy(remedy).at(pointer));
        }
        findings
    }

    /// The errors and warnings that validation finds after the steps, and did not find before them.
    pub(super) fn check_steps(&self, before: &SceneFile, after: &SceneFile) -> Vec<Diagnostic> {
        let validate = |file| validate_ship(file, &ValidateOptions { compiler: None }, self.context);
        let mut findings = validate(after);
        findings.retain(|found| found.severity > Severity::Info);
        if !findings.is_empty() {
            let old = validate(before);
            // A step may move things within an asset, so only the table and the id of a place count.
            let kind_and_asset = |found: &Diagnostic| {
                let asset: Vec<String> = Place::segments(&found.pointer).take(2).map(Into::into).collect();
                (found.code, found.severity, asset)
            };
            let old: HashSet<_> = old.iter().map(kind_and_asset).collect();
            findings.retain(|found| !old.contains(&kind_and_asset(found)));
        }
        for found in &mut findings {
            found.message = format!("after the export's steps, {}", found.message);
        }
        findings
    }

    /// A ship file has text where a project has spans, so a reader may recognise there what we do not here.
    fn check_unrecognised(&self, file: &SceneFile) -> Vec<Diagnostic> {
        let unrecognised: HashSet<AssetId> = file.unrecognised().collect();
        if unrecognised.is_empty() {
            return Vec::new();
        }
        let mut as_read = file.document.clone();
        let mut findings = read::convert_from_json_form(&mut as_read);
        let mut records = located::records(&as_read);
        records.retain(|stored| unrecognised.contains(&stored.asset));
        findings.extend(self.checker(&as_read).contents(&records, &[]));
        findings.retain(|found| found.severity == Severity::Error);
        findings
    }
}
