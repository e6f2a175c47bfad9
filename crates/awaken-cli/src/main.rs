//! The `awaken` command: arguments, printing, prompts and git. What a format means is for the libraries to say.

mod advice;
mod brevity;
mod codes;
mod commands;
mod conflicts;
mod folder_args;
mod git;
mod named;
mod npm;
mod opened;
mod optimize_args;
mod progress;
mod reimported;
mod reply;
mod report;
mod selection;
mod selector_args;
mod shell;
mod stopped;
mod text;
mod windows;
mod write_args;

use std::process::ExitCode;

use awaken_assets::core::Error;
use awaken_toolkit::codes::USAGE;
use clap::Parser;

use crate::commands::Command;
use crate::shell::{GlobalArgs, Shell};

/// Migrating and merging make many small values on every thread. Huge pages are off: in a virtual machine, the first
/// touch of one can cost more than it saves.
#[cfg(unix)]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Keep an Awaken 3D game in git, merge a level, and know what will ship.
#[derive(Parser)]
#[command(name = "awaken", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: GlobalArgs,
}

const AFTER_HELP: &str = "\
Exit status: 0 fine; 1 findings, differences or conflicts; 2 the job could not be done.

Example:
  awaken ship game.awaken -o scene.awaken.json";

fn main() -> ExitCode {
    windows::with_usual_stack(run)
}

fn run() -> ExitCode {
    // Past a file-size limit the default is to die without a word. With a handler the write fails, and we tidy up.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
    let Cli { command, global } = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(mistake) if mistake.use_stderr() && std::env::args_os().any(|word| word == "--json") => {
            let message = mistake.render().to_string();
            let error = Error::new(USAGE, message.trim().trim_start_matches("error: "));
            return Shell::new(GlobalArgs::json()).finish(Err(error));
        }
        Err(mistake) => mistake.exit(),
    };
    let mut shell = Shell::new(global);
    let result = command.run(&mut shell);
    shell.finish(result)
}
