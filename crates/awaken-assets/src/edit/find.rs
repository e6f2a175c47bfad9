//! Where selected entities are in the world.

use awaken_core::{Bounds, Outcome, Severity};
use serde::Serialize;

use super::select::{EntityName, Selected};
use crate::Document;
use crate::stage::Stage;

/// An entity and the space that it takes. It serializes as its [`EntityName`], and `bounds`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MeasuredEntity {
    /// Which entity it is.
    #[serde(flatten)]
    pub name: EntityName,
    /// Its [`entity_bounds`](Stage::entity_bounds) with every skeleton at rest; `None` if nothing in it is drawn.
    pub bounds: Option<Bounds>,
}

impl Document {
    /// Each entity of a selection from this document, with its bounds. The warnings say what could not be measured.
    pub fn measure_entities(&self, selection: &[Selected]) -> Outcome<Vec<MeasuredEntity>> {
        let mut stage = Stage::new(self);
        let mut measured = Vec::new();
        let mut warnings = Vec::new();
        for selected in selection {
            let problems = stage.load_at(&selected.scene, &self.pointer_to_scene(&selected.id));
            warnings.extend(problems.into_iter().map(|problem| problem.with_severity(Severity::Warning)));
            let all_bounds = stage.all_bounds();
            for &entity in &selected.entities {
                let bounds = all_bounds.get(entity).copied().flatten();
                measured.push(MeasuredEntity { name: selected.name(entity), bounds });
            }
        }
        Outcome::new(measured, warnings)
    }
}
