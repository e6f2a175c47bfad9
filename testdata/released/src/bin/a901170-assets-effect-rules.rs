fn main() -> Result<(), impl std::fmt::Debug> {
use awaken_assets::{core::Json, effect};

let json: Json = r#"{"drag": -1}"#.parse()?;
let parsed = effect::parse(json.view())?;
assert_eq!((parsed.value.drag, parsed.value.rate), (0.0, 10.0));
assert_eq!(parsed.diagnostics[0].code, effect::codes::CLAMPED);
Ok::<(), awaken_assets::core::Error>(())
}
