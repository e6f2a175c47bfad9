//! The workspace's own tasks, run as `cargo xtask NAME`.

mod conformance;
mod fixtures;
mod node;
mod process;
mod workspace;

use std::process::ExitCode;

use clap::Parser;

/// Tasks for people who work on this repository.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Write testdata/ with the reference codec
    Fixtures(fixtures::Args),
    /// Hold the awaken command against fixtures, outside files and independent readers
    Conformance(conformance::Args),
    /// Run eslint and tsc on the JavaScript
    LintJs,
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Fixtures(args) => fixtures::run(&args),
        Task::Conformance(args) => conformance::run(&args),
        Task::LintJs => node::lint(),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
