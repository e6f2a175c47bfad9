//! `awaken export`

use std::path::PathBuf;

use awaken_assets::AssetId;
use awaken_assets::core::{Error, Result};
use awaken_assets::files::{self, Backup, Transaction};
use awaken_content::ContentKind;
use awaken_toolkit::codes::USAGE;
use awaken_toolkit::export_content;

use crate::opened::Opened;
use crate::reply::{Reply, path_json};
use crate::shell::Shell;
use crate::write_args::DryRun;

/// Write one asset as its content file, or any selection with all that it needs as a package
#[derive(clap::Args)]
#[command(after_help = "Example:\n  awaken export game.awaken sparks -o sparks.awakenfx\n  \
                        awaken export game.awaken prefabs:Coin 'sounds:step*' -o coin.awakenpkg")]
pub(crate) struct Args {
    /// The project, as a file or an unpacked folder
    project: PathBuf,
    /// What to export, as table:id or a bare id; `*` stands for any text
    #[arg(required = true, value_name = "ASSET")]
    assets: Vec<String>,
    /// The file to write: .awakenfx, .awakenprefab, .awakenscript, .awakenanimgraph, .awakenmat or .awakenpkg
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    write: DryRun,
}

pub(super) fn run(args: Args, shell: &mut Shell) -> Result<Reply> {
    let kind = output_kind(&args).map_err(|error| error.in_file(&args.output))?;
    let opened = Opened::open(&args.project, shell)?;
    let file = shell.take(&args.project, export_content(&opened.project, &args.assets, kind, &opened.context))?;
    let bytes = file.encode()?;
    let assets: Vec<AssetId> = file.to_bundle()?.assets().collect();
    // People edit these files by hand, so one that is there may be more than an earlier export.
    let mut transaction = Transaction::new(&opened.context).dry_run(args.write.dry_run);
    let written = transaction.write(&args.output, Backup::Always, &bytes)?;
    transaction.commit()?;

    let mut reply = Reply::default();
    reply.list_assets("exported", &assets, shell.brevity());
    args.write.tell(&mut reply, &args.output, &written);
    reply.set("file", path_json(&args.output));
    reply.set("bytes", bytes.len());
    reply.set_list("assets", assets);
    Ok(reply)
}

fn output_kind(args: &Args) -> Result<ContentKind> {
    if files::is_same(&args.output, &args.project) {
        let refusal = Error::new(USAGE, "this is the input, which would lose its other assets");
        return Err(refusal.with_remedy("pick another name"));
    }
    ContentKind::for_path(&args.output).ok_or_else(|| {
        let endings: Vec<String> = ContentKind::ALL.iter().map(|kind| format!(".{}", kind.extension())).collect();
        Error::new(USAGE, "the name does not say what to write")
            .with_remedy(format!("end it in one of {}", endings.join(", ")))
    })
}
