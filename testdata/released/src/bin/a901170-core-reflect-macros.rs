fn main() -> Result<(), impl std::fmt::Debug> {
use awaken_core::{Field, Json, define_record};

define_record! {
    /// One thing that a chest drops.
    pub struct Drop {
        /// What it is.
        pub prefab: String => asset("prefabs").required(),
        /// How many.
        pub stack_size: u32 = 1,
    }
}

let json: Json = r#"{"glow":1.50,"prefab":"Coin"}"#.parse()?;
let mut drop = Drop::read(json.view())?;
drop.stack_size += 1;
assert_eq!(drop.to_json()?.to_string(), r#"{"glow":1.50,"prefab":"Coin","stackSize":2}"#);
Ok::<(), awaken_core::Error>(())
}
