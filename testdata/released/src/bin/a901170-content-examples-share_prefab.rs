//! Copies a prefab, with all that it needs, from one project to another.
//!
//! `cargo run -p awaken-content --example share_prefab -- testdata/demo.awaken Coin other.awaken`

use std::path::Path;
use std::process::ExitCode;

use awaken_content::assets::core::{Context, Result};
use awaken_content::assets::{AssetId, ProjectBundle, Table};
use awaken_content::{ContentFile, ImportOptions, Incoming, OnClash, assemble_package, import};

fn main() -> Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [from, prefab, to] = arguments.as_slice() else {
        eprintln!("usage: share_prefab FROM.awaken PREFAB TO.awaken");
        return Ok(ExitCode::from(2));
    };
    let mut warnings = Vec::new();
    let selection = [AssetId::new(Table::Prefabs, prefab)];
    let package =
        assemble_package(&ProjectBundle::open(from)?, &selection, &Context::default())?.report_to(&mut warnings);

    let mut project = if Path::new(to).exists() { ProjectBundle::open(to)? } else { ProjectBundle::new() };
    let mut options = ImportOptions::default();
    options.on_clash = Some(OnClash::Rename);
    let files = [Incoming::from_content(from, &ContentFile::Package(package))?];
    let imported = import(&mut project, &files, &options)?.report_to(&mut warnings);
    project.save(to)?;

    imported.added.iter().for_each(|asset| println!("added {asset}"));
    warnings.iter().for_each(|warning| eprintln!("{}: {warning}", warning.severity));
    Ok(ExitCode::SUCCESS)
}
