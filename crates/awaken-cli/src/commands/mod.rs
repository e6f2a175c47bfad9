//! The commands. Each is one file with its `Args`, whose doc comment is its help, and `run`.

mod check;
mod completions;
mod convert;
mod dedupe;
mod delete;
mod deps;
mod diff;
mod export;
mod find;
mod fmt;
mod git_setup;
mod import;
mod info;
mod learn;
mod merge;
mod migrate;
mod new;
mod pack;
mod place;
mod prune;
mod reimport;
mod remove;
mod rename;
mod replace;
mod report;
mod resolve;
mod schema;
mod set;
mod ship;
mod snapshot;
mod sync;
mod unpack;
mod validate;

use awaken_assets::core::Result;

use crate::reply::Reply;
use crate::shell::Shell;

macro_rules! commands {
    ($($variant:ident => $module:ident,)*) => {
        #[derive(clap::Subcommand)]
        pub(crate) enum Command {
            $($variant($module::Args),)*
        }

        impl Command {
            pub(crate) fn run(self, shell: &mut Shell) -> Result<Reply> {
                match self {
                    $(Command::$variant(args) => $module::run(args, shell),)*
                }
            }
        }
    };
}

commands! {
    New => new,
    Info => info,
    Migrate => migrate,
    Ship => ship,
    Validate => validate,
    Deps => deps,
    Prune => prune,
    Rename => rename,
    Replace => replace,
    Dedupe => dedupe,
    Remove => remove,
    Find => find,
    Set => set,
    Place => place,
    Delete => delete,
    Import => import,
    Reimport => reimport,
    Export => export,
    Convert => convert,
    Unpack => unpack,
    Pack => pack,
    Check => check,
    Fmt => fmt,
    Sync => sync,
    Diff => diff,
    Merge => merge,
    Resolve => resolve,
    GitSetup => git_setup,
    Learn => learn,
    Report => report,
    Schema => schema,
    Completions => completions,
    Snapshot => snapshot,
}
