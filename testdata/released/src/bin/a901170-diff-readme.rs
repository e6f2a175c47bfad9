fn main() -> Result<(), impl std::fmt::Debug> {
use awaken_diff::core::{Context, Scene};
use awaken_diff::{DiffOptions, MergeOptions, diff_scenes, merge_scenes};

let scene = |entities: &str| Scene::from_json(format!(r#"{{"version":4,"entities":[{entities}]}}"#).parse()?);
let base = scene(r#"{"id":0,"name":"Cave","parent":null}"#)?;
let ours = scene(r#"{"id":0,"name":"Sky","parent":null},{"id":1,"name":"Cave","parent":null}"#)?;
let theirs = scene(r#"{"id":0,"name":"Cave","parent":null},{"id":1,"name":"Bat","parent":0}"#)?;

let context = Context::default();
let merged = merge_scenes(&base, &ours, &theirs, &MergeOptions::default(), &context)?.value;
assert!(merged.conflicts.is_empty());

let changes = diff_scenes(&ours, &merged.result, &DiffOptions::default(), &context).value;
assert_eq!(changes[0].to_string(), "Cave/Bat added (no components)");
Ok::<(), awaken_diff::core::Error>(())
}
