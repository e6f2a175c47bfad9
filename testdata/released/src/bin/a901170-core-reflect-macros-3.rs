fn main() {
awaken_core::define_enum! {
    /// How a door moves.
    pub enum Motion {
        /// On hinges.
        Swing = "swing",
        /// On rails.
        Slide = "slide",
    }
}

assert_eq!(Motion::from("slide"), Motion::Slide);
assert_eq!(Motion::from("melt").as_str(), "melt");
}
