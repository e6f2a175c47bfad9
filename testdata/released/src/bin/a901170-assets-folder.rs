fn main() -> Result<(), impl std::fmt::Debug> {
use awaken_assets::core::Context;
use awaken_assets::folder::{self, Options, State};

let context = Context::default();
if folder::compare("game.awaken", "game", &context)?.value.state == State::Folder {
    let packed = folder::pack("game", "game.awaken", &Options::default(), &context)?;
    packed.diagnostics.iter().for_each(|note| eprintln!("{note}"));
}
Ok::<(), awaken_assets::core::Error>(())
}
