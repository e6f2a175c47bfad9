//! The workspace's own tasks, run as `cargo xtask NAME`.

mod api;
mod bench;
mod cargo;
mod conformance;
mod diagnostics;
mod dist;
mod features;
mod fixtures;
mod fuzz;
mod node;
mod notices;
mod npm;
mod process;
mod release;
mod released;
mod toolchain;
mod versions;
mod windows;
mod workspace;

use std::process::ExitCode;

use clap::Parser;

/// Tasks for people who work on this repository.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Write testdata/ with the reference codec
    Fixtures(Generate),
    /// Test the awaken command against fixtures, outside files and independent readers
    Conformance(conformance::Args),
    /// Run eslint and tsc on the JavaScript
    LintJs,
    /// Time the awaken command beside the JavaScript codec
    Bench(bench::Args),
    /// Fuzz the parsers, starting from testdata/
    Fuzz(fuzz::Args),
    /// Write docs/diagnostics.md from the crates' codes
    Diagnostics(Generate),
    /// Write the listings of the public API in xtask/api/
    Api(Generate),
    /// Check that each format version has its migration step and its fixture
    Versions,
    /// Check each crate alone, and each interop feature alone
    Features,
    /// Check the workspace for Windows, from any machine
    Windows,
    /// Build and run the programs that past releases documented
    Released(released::Args),
    /// Build and run the programs of today's README and docs/
    Manual,
    /// Pack the npm packages into target/dist/npm/
    Npm(npm::Args),
    /// Check, package and tag the next version
    Release(release::Args),
}

#[derive(clap::Args)]
struct Generate {
    /// Write nothing, and fail if a file would change
    #[arg(long)]
    check: bool,
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Fixtures(args) => fixtures::update(args.check),
        Task::Conformance(args) => conformance::run(&args),
        Task::LintJs => node::lint(),
        Task::Bench(args) => bench::run(&args),
        Task::Fuzz(args) => fuzz::run(&args),
        Task::Diagnostics(args) => diagnostics::update(args.check),
        Task::Api(args) => api::update(args.check),
        Task::Versions => versions::check(),
        Task::Features => features::check(),
        Task::Windows => windows::check(),
        Task::Released(args) => released::run(&args),
        Task::Manual => released::manual::check(),
        Task::Npm(args) => npm::run(&args),
        Task::Release(args) => release::run(&args),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
