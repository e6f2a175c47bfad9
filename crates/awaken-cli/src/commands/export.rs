//! `awaken export`

use std::collections::BTreeSet;
use std::path::PathBuf;

use awaken_assets::core::{Error, Outcome, Result};
use awaken_assets::files::{self, Backup, Transaction};
use awaken_assets::{AssetId, Pattern, ProjectBundle};
use awaken_content::{ContentFile, ContentKind, assemble_package};

use crate::codes;
use crate::opened::{DryRun, Opened};
use crate::reply::{Reply, path_json};
use crate::shell::Shell;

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
    let file = shell.take(&args.project, export(&opened, &args.assets, kind))?;
    let bytes = file.encode()?;
    let assets: Vec<AssetId> = file.to_bundle()?.assets().collect();
    // People edit these files by hand, so one that is there may be more than an earlier export.
    let mut transaction = Transaction::new(&opened.context).dry_run(args.write.dry_run);
    let written = transaction.write(&args.output, Backup::Always, &bytes)?;
    transaction.commit()?;

    let mut reply = Reply::default();
    assets.iter().for_each(|asset| reply.line(format_args!("exported {asset}")));
    args.write.tell(&mut reply, &args.output, &written);
    reply.set("file", path_json(&args.output));
    reply.set("bytes", bytes.len());
    reply.set_list("assets", assets);
    Ok(reply)
}

fn output_kind(args: &Args) -> Result<ContentKind> {
    if files::is_same(&args.output, &args.project) {
        return Err(Error::new(
            codes::USAGE,
            "this is the input, which would lose its other assets; pick another name",
        ));
    }
    ContentKind::for_path(&args.output).ok_or_else(|| {
        let endings: Vec<String> = ContentKind::ALL.iter().map(|kind| format!(".{}", kind.extension())).collect();
        Error::new(
            codes::USAGE,
            format!("the name does not say what to write; end it in one of {}", endings.join(", ")),
        )
    })
}

fn export(opened: &Opened, names: &[String], kind: ContentKind) -> Result<Outcome<ContentFile>> {
    let selection = select(&opened.project, names, kind)?;
    if kind == ContentKind::Package {
        return Ok(assemble_package(&opened.project, &selection, &opened.context)?.map(ContentFile::Package));
    }
    let [asset] = selection.as_slice() else {
        let message =
            format!("{} assets are selected, but {kind} is one; export them as an .awakenpkg", selection.len());
        return Err(Error::new(codes::USAGE, message));
    };
    match ContentKind::for_table(asset.table) {
        Some(own) if own != kind => {
            let message = format!("{asset} is {own}, but the output is named as {kind}; change the output's extension");
            Err(Error::new(awaken_assets::core::codes::WRONG_KIND, message))
        }
        _ => ContentFile::from_asset(&opened.project, asset),
    }
}

/// The output's kind settles a bare id that several tables have.
fn select(project: &ProjectBundle, names: &[String], kind: ContentKind) -> Result<Vec<AssetId>> {
    let mut selection = BTreeSet::new();
    for name in names {
        match kind.table().map(|table| AssetId::new(table, name)).filter(|asset| project.contains(asset)) {
            Some(asset) => _ = selection.insert(asset),
            None => selection.extend(project.select(&Pattern::new(name))?),
        }
    }
    Ok(selection.into_iter().collect())
}
