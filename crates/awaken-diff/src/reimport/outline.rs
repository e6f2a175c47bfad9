//! A record with a digest in the place of its bulk data, which is enough to tell who changed what.
//!
//! Invariant: the digest stands for what the data means. It is the same after another encoder has saved the texture,
//! and after the joints of the skeleton have been renumbered.

use crc32fast::Hasher;

use crate::assets::records::Skeleton;
use crate::assets::{Asset, ProjectBundle, SkinData, Table, TextureData};
use crate::core::json::Kind;
use crate::core::{Context, Json, JsonRef};

/// The key of the digest in an outline.
pub(super) const DATA: &str = "(data)";

/// The fields of binary assets that a person can set without changing the data.
const SETTINGS: [&str; 4] = ["name", "role", "duration", "skeleton"];

/// Whether a member of a record is binary data, or describes that.
pub(super) fn is_data(table: Table, key: &str, value: JsonRef<'_>) -> bool {
    let is_encoded = [Table::Meshes, Table::Textures, Table::Skins, Table::Clips, Table::RigClips].contains(&table);
    let is_described = || table.fields().iter().any(|spec| spec.name == key);
    value.holds_bytes() || (is_encoded && !SETTINGS.contains(&key) && is_described())
}

/// The record's skeleton is looked for in each of `bundles`.
pub(super) fn outline(table: Table, record: JsonRef<'_>, bundles: &[&ProjectBundle], context: &Context) -> Json {
    let Some(mut members) = record.to_object().filter(|_| !table.holds_scenes()) else { return record.to_json() };
    let mut data = Vec::new();
    members.retain(|key, value| {
        let is_data = is_data(table, key, value.view());
        if is_data {
            data.push((key.to_owned(), value.clone()));
        }
        !is_data && key != "id"
    });
    if !data.is_empty() {
        let mut hasher = Hasher::new();
        if hash_meaning(table, record, bundles, context, &mut hasher).is_none() {
            hash(Json::object(data).view(), &mut hasher);
        }
        members.insert(DATA, format!("{:08x}", hasher.finalize()));
    }
    members.into()
}

/// `None`, with nothing hashed, for data that has only one stored form or cannot be decoded.
fn hash_meaning(
    table: Table,
    record: JsonRef<'_>,
    bundles: &[&ProjectBundle],
    context: &Context,
    hasher: &mut Hasher,
) -> Option<()> {
    // The job paid for this data when it was read.
    let limits = &context.limits.without_job();
    match table {
        Table::Textures => {
            let TextureData { width, format, pixels, .. } = TextureData::decode(record, limits).ok()?;
            hasher.update(&width.to_le_bytes());
            hasher.update(format.unwrap_or_default().as_bytes());
            hasher.update(&pixels);
        }
        Table::Skins => {
            let names = joint_names(record, bundles)?;
            let skin = SkinData::decode(record, limits).ok()?;
            let mut bytes = Vec::new();
            for (&joint, &weight) in skin.joints.as_flattened().iter().zip(skin.weights.as_flattened()) {
                let name = names.get(usize::from(joint)).filter(|_| weight != 0.0);
                bytes.extend(name.copied().unwrap_or_default().to_le_bytes());
                bytes.extend(weight.to_le_bytes());
            }
            hasher.update(&bytes);
        }
        Table::Clips => {
            let names = joint_names(record, bundles)?;
            hash(record.get("keys")?, hasher);
            for channel in record.get("channels").into_iter().flat_map(JsonRef::items) {
                let mut channel = channel.to_json();
                let index = channel.get("joint").and_then(JsonRef::as_i64);
                if let Some(name) = index.and_then(|index| names.get(usize::try_from(index).ok()?)) {
                    channel.set("joint", name.to_string());
                }
                hash(channel.view(), hasher);
            }
        }
        _ => return None,
    }
    Some(())
}

/// The checksum of each joint's name.
fn joint_names(record: JsonRef<'_>, bundles: &[&ProjectBundle]) -> Option<Vec<u32>> {
    let id = record.get("skeleton")?.as_str()?;
    let skeleton = bundles.iter().find_map(|bundle| bundle.get::<Skeleton>(&id).ok())?;
    Some(skeleton.joints.iter().map(|joint| crc32fast::hash(joint.name.as_bytes())).collect())
}

/// The same for values that differ only in spelling, or past single precision.
pub(super) fn digest(value: JsonRef<'_>) -> u32 {
    let mut hasher = Hasher::new();
    hash(value, &mut hasher);
    hasher.finalize()
}

/// It is stored, so unlike a [`fingerprint`](crate::value::fingerprint) it must be the same in every release.
fn hash(value: JsonRef<'_>, hasher: &mut Hasher) {
    match value.kind() {
        Kind::Object => {
            let mut members: Vec<_> = value.members().collect();
            members.sort_by(|one, other| one.0.cmp(&other.0));
            for (key, member) in members {
                hasher.update(key.as_bytes());
                hash(member, hasher);
            }
        }
        Kind::Array => {
            for item in value.items() {
                hash(item, hasher);
            }
        }
        Kind::Bytes => hasher.update(value.as_bytes().map_or(&[], |bytes| bytes)),
        Kind::String => hasher.update(value.as_str().unwrap_or_default().as_bytes()),
        // The editor holds these in single precision. Adding zero turns -0 into 0.
        Kind::Number => hasher.update(&(value.as_f64().unwrap_or_default() as f32 + 0.0).to_le_bytes()),
        Kind::Bool | Kind::Null => hasher.update(value.to_text().as_bytes()),
    }
    hasher.update(b",");
}
