//! Each asset's size, whether it ships and why, and the assets that are missing.

use std::collections::{BTreeMap, HashMap, HashSet};

use awaken_assets::core::Json;
use awaken_assets::graph::{Reach, Reference, ReferenceGraph, ReferenceKind};
use awaken_assets::records::{ScriptAsset, ScriptKind};
use awaken_assets::ship::{self, ShipOptions};
use awaken_assets::{AssetId, Document, Table};

const MOST_USERS_LISTED: usize = 5;

pub(super) struct Inventory<'a> {
    project: &'a Document,
    graph: &'a ReferenceGraph,
    shipped: Reach<'a>,
    /// The largest first.
    sizes: Vec<(AssetId, u64)>,
}

#[derive(Default)]
struct Share {
    count: usize,
    bytes: u64,
    shipped: u64,
}

impl<'a> Inventory<'a> {
    pub(super) fn of(project: &'a Document, graph: &'a ReferenceGraph) -> Inventory<'a> {
        let shipped = ship::reach(project, graph, &ShipOptions::default());
        Inventory { project, graph, shipped, sizes: project.sizes_by_asset() }
    }

    /// In the order of [`assets`](Self::assets).
    pub(super) fn ids(&self) -> impl Iterator<Item = &AssetId> {
        self.sizes.iter().map(|(asset, _)| asset)
    }

    /// The bytes of each table, the largest first, and of all that is in no table.
    pub(super) fn shares(&self) -> Json {
        let mut tables: BTreeMap<&str, Share> = BTreeMap::new();
        for (asset, bytes) in &self.sizes {
            let share = tables.entry(asset.table.key()).or_default();
            share.count += 1;
            share.bytes += bytes;
            share.shipped += if self.shipped.contains(asset) { *bytes } else { 0 };
        }
        let share_json = |name: &str, count: Option<usize>, bytes: u64, shipped: Option<u64>| {
            let fields =
                [("name", name.into()), ("count", count.into()), ("bytes", bytes.into()), ("shipped", shipped.into())];
            (bytes, Json::object(fields))
        };
        let of_tables =
            tables.iter().map(|(key, share)| share_json(key, Some(share.count), share.bytes, Some(share.shipped)));
        let rest = self.project.sizes_by_key().into_iter().filter(|(key, _)| Table::from_key(key).is_none());
        let (open_scene, settings): (Vec<_>, Vec<_>) = rest.partition(|(key, _)| key == "scene");
        let of_rest = [("the open scene", open_scene), ("settings", settings)]
            .map(|(name, keys)| share_json(name, None, keys.iter().map(|(_, bytes)| bytes).sum(), None));
        let mut shares: Vec<_> = of_tables.chain(of_rest).filter(|(bytes, _)| *bytes > 0).collect();
        shares.sort_by_key(|(bytes, _)| std::cmp::Reverse(*bytes));
        Json::array(shares.into_iter().map(|(_, share)| share))
    }

    /// Each asset names only the one before it on its way, so the page grows with the assets and not with the ways.
    pub(super) fn assets(&self) -> Json {
        let positions: HashMap<&AssetId, usize> = self.ids().zip(0..).collect();
        let unused: HashSet<AssetId> = ship::left_out(self.project, &self.shipped).into_iter().collect();
        Json::array(self.sizes.iter().map(|(asset, bytes)| {
            let (ships, last_step) = (self.shipped.contains(asset), self.shipped.last_step(asset));
            let reason = match last_step {
                Some(step) => reason(step),
                None if ships => "always ships".to_owned(),
                None => format!("does not ship: {}", self.why_not(asset)),
            };
            let fields = [
                ("id", asset.to_string().into()),
                ("bytes", (*bytes).into()),
                ("ships", ships.into()),
                ("unused", unused.contains(asset).into()),
                ("reason", reason.into()),
                ("via", last_step.and_then(|step| positions.get(step.from.asset()?)).copied().into()),
            ];
            Json::object(fields).compacted()
        }))
    }

    fn why_not(&self, asset: &AssetId) -> String {
        // An editor's script is left out even when the game refers to it.
        let script = (asset.table == Table::Scripts).then(|| self.project.get::<ScriptAsset>(&asset.id).ok());
        let kind = script.flatten().and_then(|script| script.kind);
        if asset.table.is_editor_only() || matches!(kind, Some(ScriptKind::Editor | ScriptKind::Plugin)) {
            return "it is for the editor".to_owned();
        }
        match self.graph.references_to(asset).next() {
            Some(reference) => format!("only what is left out refers to it, such as {}", reference.from),
            None => "nothing refers to it".to_owned(),
        }
    }

    pub(super) fn missing(&self) -> Json {
        let mut users: BTreeMap<&AssetId, Vec<&Reference>> = BTreeMap::new();
        for reference in self.graph.missing() {
            users.entry(&reference.to).or_default().push(reference);
        }
        Json::array(users.into_iter().map(|(asset, users)| {
            let listed = Json::array(users.iter().take(MOST_USERS_LISTED).map(|user| reason(user)));
            Json::object([("id", asset.to_string().into()), ("count", users.len().into()), ("users", listed)])
        }))
    }
}

fn reason(step: &Reference) -> String {
    let verb = match step.kind {
        ReferenceKind::Declared => "needed by",
        ReferenceKind::Import => "imported by",
        ReferenceKind::Prefix | ReferenceKind::Suffix | ReferenceKind::Infix => "its name may be built by",
        ReferenceKind::Playable => "may be played by",
        _ => "mentioned by",
    };
    format!("{verb} {}", step.place())
}
