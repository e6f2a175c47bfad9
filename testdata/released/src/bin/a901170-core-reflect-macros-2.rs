fn main() {
use awaken_core::{Context, Entity, define_component};

define_component! {
    /// Opens when its lever is pulled.
    pub struct Door {
        /// The lever.
        pub lever: Option<Entity>,
        /// Played on opening.
        pub creak: String => asset("sounds"),
        /// In metres a second.
        pub speed: f64 = 1.5,
    }
}

let mut context = Context::default();
context.registry.register::<Door>();
assert_eq!(context.registry.fields("Door").map(<[_]>::len), Some(3));
}
