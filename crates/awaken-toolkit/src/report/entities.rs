//! Which row of which outline a JSON pointer leads to.

use std::collections::HashMap;

use awaken_assets::{Document, SceneId};
use serde::Serialize;

use crate::outline::{EntityPointer, SceneOutline};

/// One entity of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct EntityRow {
    /// A position in [`Report::scenes`](super::Report::scenes).
    pub scene: usize,
    /// A position in that outline's columns.
    pub row: usize,
}

pub(super) struct Entities {
    scenes_by_pointer: HashMap<String, usize>,
    /// For each scene, the row of each position in its stored list.
    rows: Vec<Vec<usize>>,
}

impl Entities {
    pub(super) fn of(project: &Document, outlines: &[SceneOutline]) -> Entities {
        let mut scenes_by_pointer = HashMap::new();
        let mut rows = Vec::new();
        let open = project.open_scene_name().map(|name| SceneId::Library(name.into_owned()));
        for (scene, outline) in outlines.iter().enumerate() {
            scenes_by_pointer.insert(project.pointer_to_scene(&outline.id), scene);
            // What was found while reading can point into a copy of it. An open scene of its own comes later, and wins.
            if open.as_ref() == Some(&outline.id) {
                scenes_by_pointer.insert(project.pointer_to_scene(&SceneId::Open), scene);
            }
            let mut by_position = vec![0; outline.positions.len()];
            for (row, &position) in outline.positions.iter().enumerate() {
                by_position[position] = row;
            }
            rows.push(by_position);
        }
        Entities { scenes_by_pointer, rows }
    }

    /// The findings of a scene or prefab file point into that file, which has its one scene at `pointer`.
    pub(super) fn add_file_scene(&mut self, pointer: &str) {
        if self.rows.len() == 1 {
            self.scenes_by_pointer.insert(pointer.to_owned(), 0);
        }
    }

    /// The entity that `pointer` leads to, or into.
    pub(super) fn at(&self, pointer: &str) -> Option<EntityRow> {
        let pointer = EntityPointer::parse(pointer)?;
        let scene = *self.scenes_by_pointer.get(pointer.scene)?;
        Some(EntityRow { scene, row: *self.rows[scene].get(pointer.position)? })
    }
}
