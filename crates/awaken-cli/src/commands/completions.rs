//! `awaken completions`

use awaken_assets::core::Result;
use clap::CommandFactory;

use crate::reply::Reply;
use crate::shell::Shell;

/// Print completions for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  awaken completions bash > awaken.bash")]
pub(crate) struct Args {
    /// The shell that will read them
    shell: clap_complete::Shell,
}

pub(super) fn run(args: Args, _: &mut Shell) -> Result<Reply> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "awaken", &mut script);
    let mut reply = Reply { text: String::from_utf8_lossy(&script).into(), ..Reply::default() };
    reply.set("script", reply.text.clone());
    Ok(reply)
}
