//! What a browser downloads of the game.

use std::io::{self, Write};

use awaken_assets::ProjectBundle;
use awaken_assets::core::{Context, Result};
use awaken_assets::ship::{self, Savings, ShipFormat, ShipOptions, SizeChange};
use serde::Serialize;

/// The JSON form of the ship file, gzipped.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Download {
    /// Its [transfer size](ship::Transfer).
    pub bytes: u64,
    /// The size of the file itself, before gzip.
    pub file_bytes: u64,
    /// The transfer size by kind, without the export's steps and with them, the largest first.
    pub kinds: Vec<SizeChange>,
    /// What the steps did, if there were any.
    pub savings: Option<Savings>,
}

impl Download {
    pub(super) fn of(project: &ProjectBundle, options: &ShipOptions, context: &Context) -> Result<Download> {
        let format = ShipFormat::Json;
        let shipped = ship::export(project, options, context).value?;
        let _phase = context.phase("Measuring the download", 0);
        let after = shipped.file.transfer(format)?;
        let before = match &shipped.effects {
            Some(effects) => effects.before.transfer(format)?.by_kind,
            None => after.by_kind.clone(),
        };
        let kinds = SizeChange::between(&before, &after.by_kind);
        let mut file = ByteCount(0);
        shipped.file.write_to(format, &mut file)?;
        Ok(Download { bytes: after.bytes, file_bytes: file.0, kinds, savings: shipped.savings(format) })
    }
}

struct ByteCount(u64);

impl Write for ByteCount {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
