fn main() {
use awaken_assets::{AssetId, Pattern, Table};
let step = AssetId::new(Table::Sounds, "step3");
assert!(Pattern::new("sounds:step*").matches(&step) && Pattern::new("*3").matches(&step));
assert!(!Pattern::new("meshes:*").matches(&step));
}
