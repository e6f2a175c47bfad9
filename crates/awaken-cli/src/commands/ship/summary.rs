//! What `awaken ship` says that it did.

use std::fmt::Display;
use std::path::Path;

use awaken_assets::core::{Json, Result, format_size};
use awaken_assets::ship::{ContentEncoding, Saved, Savings, ShipFormat, Shipped, SizeChange, Transfer};
use awaken_assets::{SceneFile, Table};
use awaken_toolkit::AssetSize;

use crate::brevity::Brevity;
use crate::reply::{Reply, path_json};
use crate::text::count;
use crate::write_args::{DryRun, tell_backup};

pub(super) fn reply(shipped: &Shipped, saved: &Saved, output: &Path, write: DryRun, brevity: Brevity) -> Result<Reply> {
    let Shipped { file, left_out, .. } = shipped;
    let format = ShipFormat::for_path(output);
    let savings = shipped.savings(format);
    let mut reply = Reply::default();
    tell_heading(&mut reply, file, saved);
    tell_sizes(&mut reply, file, format, savings.as_ref(), saved.transfer.as_ref());
    if let Some(savings) = &savings {
        tell_losses(&mut reply, savings);
    }
    if !left_out.is_empty() {
        reply.lines(format_args!("\nLeft out, {}:", count(left_out.len(), "asset", "assets")));
        reply.list_by_table(left_out, brevity);
    }
    reply.line("");

    reply.set("bytes", saved.bytes);
    reply.set_serialized("assets", &AssetSize::all(file))?;
    reply.set_list("leftOut", left_out);
    if let Some(savings) = &savings {
        reply.set_serialized("savings", savings)?;
    }
    if let Some(Transfer { bytes, by_kind, .. }) = &saved.transfer {
        reply.set("transferBytes", *bytes);
        reply.set("transferByKind", Json::object(by_kind.iter().map(|(kind, bytes)| (kind, (*bytes).into()))));
    }
    if let Some(bytes) = brotli_bytes(saved) {
        reply.set("brotliBytes", bytes);
    }
    tell_files(&mut reply, saved, output, write);
    Ok(reply)
}

fn brotli_bytes(saved: &Saved) -> Option<u64> {
    saved.copies.iter().find(|copy| copy.encoding == ContentEncoding::Brotli).map(|copy| copy.bytes)
}

fn tell_heading(reply: &mut Reply, file: &SceneFile, saved: &Saved) {
    let title = if file.title().is_empty() { "The game".into() } else { file.title() };
    let entry = file.entry().map_or("the open scene".into(), |name| format!("{name:?}"));
    reply.line(format_args!("{title} starts with {entry}, and takes {}.", format_size(saved.bytes)));
    if let Some(transfer) = &saved.transfer {
        let mut sizes = format!("{} gzipped", format_size(transfer.bytes));
        if let Some(bytes) = brotli_bytes(saved) {
            sizes += &format!(", or {} with brotli", format_size(bytes));
        }
        reply.line(format_args!("The download is {sizes}."));
    }
    reply.line("");
}

fn tell_sizes(
    reply: &mut Reply,
    file: &SceneFile,
    format: ShipFormat,
    savings: Option<&Savings>,
    transfer: Option<&Transfer>,
) {
    let mut rows: Vec<(String, Vec<u64>)> = Vec::new();
    match savings {
        Some(savings) => {
            for SizeChange { kind, before, after, .. } in &savings.kinds {
                rows.push((kind.clone(), vec![*before, *after]));
            }
        }
        None => rows.extend(file.sizes_by_kind(format).into_iter().map(|(kind, bytes)| (kind, vec![bytes]))),
    }

    reply.line("Shipped (sizes before base64 or gzip):");
    let mut titles = if savings.is_some() { vec!["before", "after"] } else { vec!["size"] };
    titles.extend(transfer.map(|_| "download"));
    if titles.len() > 1 {
        reply.line(table_row("", "", titles));
    }
    for (kind, mut sizes) in rows {
        sizes.extend(transfer.map(|transfer| transfer.of_kind(&kind)));
        let records = Table::from_key(&kind).map(|table| file.records(table).count().to_string()).unwrap_or_default();
        reply.line(table_row(&kind, &records, sizes.into_iter().map(format_size)));
    }
}

fn table_row(kind: &str, records: &str, sizes: impl IntoIterator<Item = impl Display>) -> String {
    let mut row = format!("  {kind:<18}{records:>7}");
    for size in sizes {
        row += &format!("{size:>11}");
    }
    row
}

fn tell_losses(reply: &mut Reply, savings: &Savings) {
    let mut lines = Vec::new();
    if let Some(worst) = &savings.worst_clip {
        let percent = worst.error * 100.0;
        lines.push(format!("The worst clip error is {percent:.4}% of the skeleton's size, in {}.", worst.asset));
    }
    if let Some(worst) = &savings.worst_texture {
        lines.push(format!("The worst texture has a PSNR of {:.1} dB: {}.", worst.psnr, worst.asset));
    }
    if savings.merged > 0 {
        lines.push(format!("Merged {}.", count(savings.merged, "asset with an equal one", "assets with equal ones")));
    }
    if !lines.is_empty() {
        reply.line("");
    }
    for line in lines {
        reply.line(line);
    }
}

fn tell_files(reply: &mut Reply, saved: &Saved, output: &Path, write: DryRun) {
    reply.set("file", path_json(output));
    write.tell(reply, output, &saved.written);
    for copy in &saved.copies {
        write.tell(reply, &copy.path, &copy.written);
    }
    for (path, removal) in &saved.removed {
        reply.has_written |= !write.dry_run;
        let verb = write.verb("would remove", "removed");
        reply.line(format_args!(
            "{verb} {}, which a server would send in its place; --precompress writes it anew",
            path.display()
        ));
        tell_backup(reply, removal.backup.as_deref());
    }
    if saved.copies.is_empty() && saved.removed.is_empty() {
        return;
    }
    reply.set("copies", Json::array(saved.copies.iter().map(|copy| path_json(&copy.path))));
    reply.set("removed", Json::array(saved.removed.iter().map(|(path, _)| path_json(path))));
    let others = saved.copies.iter().map(|copy| &copy.written).chain(saved.removed.iter().map(|(_, removal)| removal));
    let backups: Vec<&Path> =
        [&saved.written].into_iter().chain(others).filter_map(|it| it.backup.as_deref()).collect();
    reply.set("backups", Json::array(backups.into_iter().map(path_json)));
}
