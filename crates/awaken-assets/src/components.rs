//! The description of a team's own components.

use awaken_core::{Registry, Result};

use crate::Table;

/// The name under which a description of components is found beside a project, or at the top of its folder.
pub const COMPONENTS_FILE: &str = "awaken.components.json";

/// Registers the components that the content of a [`COMPONENTS_FILE`] describes.
pub fn register_components(registry: &mut Registry, description: &[u8]) -> Result<()> {
    let tables: Vec<&str> = Table::ALL.iter().map(|table| table.key()).collect();
    registry.register_described_for(description, &tables)
}
