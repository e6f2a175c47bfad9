//! Not built yet.

use awaken_assets::core::Result;

use crate::reply::Reply;
use crate::shell::Shell;

#[derive(clap::Args)]
pub(crate) struct Args {}

pub(super) fn run(_: Args, _: &mut Shell) -> Result<Reply> {
    Err(super::not_built())
}
