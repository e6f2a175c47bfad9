//! `awaken resolve -o`: the result of a stopped merge, written elsewhere.

use std::path::Path;

use awaken_assets::core::{Context, Error, Json, Result};
use awaken_assets::files::{self, Backup, FileSystem};
use awaken_assets::folder;
use awaken_diff::Version;
use awaken_toolkit::codes::USAGE;
use awaken_toolkit::{DescribedComponents, save_version_in};

use crate::git::Kind;
use crate::reply::{Reply, path_json};
use crate::shell::Shell;
use crate::stopped::Stopped;
use crate::write_args::DryRun;

pub(super) fn write(
    stopped: &Stopped<'_>,
    result: &Version,
    output: &Path,
    write: DryRun,
    context: &Context,
    shell: &mut Shell,
    reply: &mut Reply,
) -> Result<()> {
    let scope = stopped.scope;
    if files::is_same(output, &scope.shown) {
        return Err(Error::new(USAGE, "-o names what is being merged").with_remedy("leave -o out to write there"));
    }
    // Without `-o` that write would be finished first, and the result could be another.
    if scope.target.is_folder {
        folder::check_not_interrupted(&scope.shown)?;
    }
    let described = shell.with_given_components(DescribedComponents::near(&FileSystem::DISK, &scope.shown)?)?;
    reply.set("components", described.text()?.map_or(Json::NULL, Json::from));
    reply.set("versions", stopped.versions());
    reply.set("committed", scope.operation.is_some_and(|operation| operation.kind == Kind::Committed));
    reply.set("file", path_json(output));

    let mut transaction = files::Transaction::new(context).dry_run(write.dry_run);
    let written = shell.take(output, save_version_in(&mut transaction, result, output, None, Backup::Always))?;
    transaction.commit()?;
    write.tell(reply, output, &written);
    if reply.has_findings {
        reply.line("it holds our side of each conflict that is left");
    }
    Ok(())
}
