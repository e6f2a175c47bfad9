fn main() -> Result<(), impl std::fmt::Debug> {
use awaken_interop::assets::core::Context;
use awaken_interop::yugma::{Document, Object, ObjectKind};

let mut document = Document::default();
document.scene.insert(Object { id: "ball".into(), kind: ObjectKind::Sphere, ..Object::default() });
let link = document.share_link("https://example.com/view")?;
assert_eq!(Document::decode(link.as_bytes(), &Context::default())?.value, document);
Ok::<(), awaken_interop::assets::core::Error>(())
}
