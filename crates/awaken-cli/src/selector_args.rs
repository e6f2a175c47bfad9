//! The flags that narrow a SELECTOR, for `find`, `set` and `delete`.

use awaken_assets::Pattern;
use awaken_assets::edit::{Selected, Selector};

use crate::brevity::Brevity;
use crate::reply::Reply;

pub(crate) const EVERYTHING: &str = "**";

pub(crate) const SELECTOR_HELP: &str =
    "A name, or a path as `find` and `diff` print it, where * stands for any text within a name and ** for any depth";

#[derive(clap::Args)]
#[group(id = "narrowing", multiple = true)]
pub(crate) struct SelectorArgs {
    /// Search only this library scene, or '(open scene)' [default: every library scene]
    #[arg(long, value_name = "NAME")]
    scene: Option<String>,
    /// Search this prefab
    #[arg(long, value_name = "NAME")]
    prefab: Option<String>,
    /// Only entities that have this component (repeatable)
    #[arg(long, value_name = "NAME")]
    component: Vec<String>,
    /// Only entities that use this asset, directly or through others, as in 'meshes:crate-*' (repeatable)
    #[arg(long, value_name = "ASSET")]
    uses: Vec<Pattern>,
}

impl SelectorArgs {
    pub(crate) fn is_narrowing(&self) -> bool {
        self.selector(EVERYTHING) != Selector::new(EVERYTHING)
    }

    pub(crate) fn selector(&self, path: &str) -> Selector {
        let mut selector = Selector::new(path);
        selector.scene.clone_from(&self.scene);
        selector.prefab.clone_from(&self.prefab);
        selector.components.clone_from(&self.component);
        selector.uses.clone_from(&self.uses);
        selector
    }
}

/// Adds a line for each entity's path. Only those shown are made.
pub(crate) fn list_entities(reply: &mut Reply, prefix: &str, selection: &[Selected], brevity: Brevity) {
    let all = selection.iter().flat_map(|selected| selected.entities.iter().map(move |&entity| (selected, entity)));
    reply.list(prefix, Vec::from_iter(all).into_iter().map(|(selected, entity)| selected.path(entity)), brevity);
}
