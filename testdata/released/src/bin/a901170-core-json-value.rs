fn main() -> Result<(), impl std::fmt::Debug> {
use awaken_core::Json;
let mut json: Json = r#"{"b": 1e-7, "a": 1.50}"#.parse()?;
json.set("c", true);
assert_eq!(json.to_string(), r#"{"b":1e-7,"a":1.50,"c":true}"#);
Ok::<(), awaken_core::Error>(())
}
