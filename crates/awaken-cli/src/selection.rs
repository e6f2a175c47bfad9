//! The flags that decide which assets ship, for `ship` and `deps`.

use awaken_assets::{Pattern, ShipOptions};

#[derive(clap::Args)]
pub(crate) struct Selection {
    /// The scene that the game starts with, in place of the project's choice
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// Leave out every other scene
    #[arg(long)]
    entry_only: bool,
    /// Ship these assets although nothing reaches them, as in 'sounds:voice-*' (repeatable)
    #[arg(long, value_name = "PATTERN")]
    keep: Vec<Pattern>,
    /// Leave these assets out, whatever reaches them (repeatable)
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<Pattern>,
}

impl Selection {
    pub(crate) fn into_options(self) -> ShipOptions {
        let mut options = ShipOptions::default();
        options.entry = self.entry;
        options.entry_only = self.entry_only;
        options.keep = self.keep;
        options.exclude = self.exclude;
        options
    }
}
