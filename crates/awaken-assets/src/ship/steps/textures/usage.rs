//! What a game does with a texture.

use awaken_core::json::Place;
use awaken_core::{Field, JsonRef};

use crate::graph::{Reference, ReferenceGraph, ReferenceKind};
use crate::image::{Averaging, Channels};
use crate::records::{AlphaMode, Material};
use crate::ship::steps::game::Game;
use crate::ship::steps::unknown::unknown_fields;
use crate::{AssetId, Table};

/// How a texture is drawn, by all that draws it.
pub(super) struct Usage {
    /// Whether anything reads its channels as separate numbers, not as a colour.
    pub(super) is_data: bool,
    pub(super) averaging: Averaging,
    /// The least alpha that is drawn, in the strictest material that masks with it.
    pub(super) cutoff: Option<u8>,
}

impl Usage {
    /// Fails if the texture may be a lookup table, or an atlas that is addressed in pixels. The error follows "because".
    pub(super) fn of(
        texture: &AssetId,
        record: JsonRef<'_>,
        game: &Game<'_>,
        graph: &ReferenceGraph,
    ) -> Result<Usage, String> {
        if let Some((key, _)) = unknown_fields(record, Table::Textures.fields()).next() {
            return Err(format!("its unknown field {key:?} may depend on its pixels"));
        }
        let role = record.get("role").and_then(|role| role.as_str()).filter(|role| !role.is_empty());
        let by_script = role.as_deref().and_then(|role| use_by_script(role, game));
        let mut uses = Vec::new();
        if game.is_kept(texture) {
            uses.push(by_script.ok_or("it is kept by name, so the game may read it in any way")?);
        }
        for reference in graph.references_to(texture) {
            let is_script = reference.from.asset().is_some_and(|from| from.table == Table::Scripts);
            let found = if is_script { by_script } else { use_by(reference, game) };
            uses.push(found.ok_or_else(|| format!("{} may read it in any way", reference.place()))?);
        }
        let first = uses.first().ok_or("no material draws it")?.channels;

        let of_role = role.map(|role| channels_of(&role).unwrap_or(Channels::Linear));
        let channels = if uses.iter().all(|found| found.channels == first) {
            first
        } else if of_role == Some(Channels::Srgb) {
            Channels::Srgb
        } else {
            Channels::Linear
        };
        Ok(Usage {
            is_data: uses.iter().map(|found| found.channels).chain(of_role).any(|found| found != Channels::Srgb),
            averaging: Averaging { channels, by_alpha: uses.iter().all(|found| found.by_alpha) },
            cutoff: graph.references_to(texture).filter_map(|reference| cutoff_of(reference, game)).max(),
        })
    }
}

/// `None` unless the referrer is known to sample the texture as a picture.
fn use_by(reference: &Reference, game: &Game<'_>) -> Option<Averaging> {
    let referrer = reference.from.asset().filter(|_| reference.kind == ReferenceKind::Declared)?;
    match referrer.table {
        Table::ParticleEffects => Some(Averaging { channels: Channels::Srgb, by_alpha: true }),
        Table::Materials => {
            let slot = Place::segments(&reference.pointer).last()?;
            let mode = game.record(referrer)?.get("alphaMode").and_then(|mode| AlphaMode::read(mode).ok());
            let by_alpha = slot == "albedo" && matches!(mode, Some(AlphaMode::Mask | AlphaMode::Blend));
            Some(Averaging { channels: channels_of(&slot)?, by_alpha })
        }
        _ => None,
    }
}

fn cutoff_of(reference: &Reference, game: &Game<'_>) -> Option<u8> {
    let referrer = reference.from.asset().filter(|referrer| referrer.table == Table::Materials)?;
    let material: Material = game.try_get(&referrer.id).ok()??;
    let masks = material.alpha_mode == AlphaMode::Mask && material.albedo == reference.to.id;
    // The colour's alpha multiplies the texture's.
    masks.then(|| (material.alpha_cutoff / material.color.a * 255.0).ceil() as u8)
}

/// A script can only put a texture in a material, unless the game has shaders or plugins that could read it otherwise.
fn use_by_script(role: &str, game: &Game<'_>) -> Option<Averaging> {
    let shaders = [Table::Shaders, Table::ComputeShaders, Table::Simulations];
    if shaders.into_iter().any(|table| game.records(table).next().is_some()) || game.plugins().next().is_some() {
        return None;
    }
    Some(Averaging { channels: channels_of(role)?, by_alpha: role == "albedo" })
}

/// For a material's slot, or the role of the same name.
fn channels_of(slot: &str) -> Option<Channels> {
    match slot {
        "albedo" | "emissiveMap" => Some(Channels::Srgb),
        "normal" => Some(Channels::Normal),
        "metalRough" | "occlusion" => Some(Channels::Linear),
        _ => None,
    }
}
