fn main() -> Result<(), impl std::fmt::Debug> {
let mut registry = awaken_core::Registry::default();
registry.register_described(
    br#"{"components": [{"name": "Door", "fields": [
        {"name": "lever", "type": "entityRef"},
        {"name": "creak", "type": "asset", "kind": "sounds"},
        {"name": "speed", "type": "number", "default": 1.5}
    ]}]}"#,
)?;
assert!(registry.fields("Door").is_some());
Ok::<(), awaken_core::Error>(())
}
