//! A diff as a comment.

use awaken_assets::core::{Code, Context, Outcome, Result, format_size};
use awaken_assets::ship::{self, ShipFormat, ShipOptions};
use awaken_diff::{Change, DiffOptions, Op, Version, diff};

use super::item::{op_for_people, verb};
use super::markdown::code;
use super::sections::{self, count};
use crate::compare::open_and;
use crate::input::Input;

/// The most that [`Review::to_markdown`] gives.
///
/// GitHub refuses a comment of more than "65536 characters". Bytes of UTF-8 are within that however characters are
/// counted, and the rest is room for a line of the caller's own.
pub const MAX_COMMENT_BYTES: usize = 65_000;
/// A longer command is not worth its room.
const MAX_COMMAND_BYTES: usize = 1000;
const ABSENT_NOTE: &str = "\n**One version has nothing at this path.** If the project was moved or unpacked, its edits are \
    not shown here; compare it with its old path.\n";

/// A diff with what it does to the size of the game.
#[derive(Clone, Debug)]
pub struct Review {
    changes: Vec<Change>,
    /// Before and after: the bytes, or the code of what stops the export. `None` for files that are no game.
    downloads: Option<[Result<u64, Code>; 2]>,
    has_absent_version: bool,
    has_tolerance: bool,
}

impl Review {
    /// [`diff_inputs`](crate::diff_inputs), which also exports both versions. It is no error if one cannot ship.
    pub fn of(old: &Input, new: &Input, options: &DiffOptions, context: &Context) -> Result<Outcome<Review>> {
        open_and(Review::of_versions, [old, new], options, context)
    }

    fn of_versions(old: &Version, new: &Version, options: &DiffOptions, context: &Context) -> Result<Outcome<Review>> {
        Ok(diff(old, new, options, context)?.map(|changes| {
            let downloads = download(old, context).and_then(|before| Some([before, download(new, context)?]));
            let has_absent_version = [old, new].iter().any(|version| matches!(version, Version::Absent));
            Review { changes, downloads, has_absent_version, has_tolerance: options.tolerance > 0.0 }
        }))
    }

    /// Every change, even those that a comment has no room for.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// The [transfer size](ship::Transfer) of the JSON ship file with the default options, before and after. `None` for
    /// a version that is no game, or cannot ship.
    pub fn transfer_bytes(&self) -> [Option<u64>; 2] {
        self.downloads.map_or([None; 2], |both| both.map(Result::ok))
    }

    /// GitHub Flavored Markdown of at most [`MAX_COMMENT_BYTES`]. If changes are left out, it says that `command` lists
    /// them all.
    pub fn to_markdown(&self, command: &str) -> String {
        let summary = self.summary();
        let command = Some(code(command)).filter(|command| command.len() <= MAX_COMMAND_BYTES);
        let footer = |left_out: usize| {
            let changes = count(self.changes.len(), "change", "changes");
            let command = command.as_deref().unwrap_or("A plain diff");
            format!(
                "\n**Too long for a comment:** {left_out} of {changes} cannot be shown. {command} lists them all.\n"
            )
        };
        let room = MAX_COMMENT_BYTES - summary.len() - footer(self.changes.len()).len();
        let (body, left_out) = sections::write(&self.changes, room);
        if left_out == 0 { summary + &body } else { summary + &body + &footer(left_out) }
    }

    fn summary(&self) -> String {
        let [before, after] = self.transfer_bytes();
        let counts = match self.changes.len() {
            0 if self.has_tolerance => "**No changes** beyond the tolerance.".to_owned(),
            0 if before == after => return "**No changes.**\n".to_owned(),
            // A texture that is only encoded anew is no change.
            0 => "**No changes** but in how it is stored.".to_owned(),
            all => format!("**{}:** {}.", count(all, "change", "changes"), counts_by_op(&self.changes)),
        };
        let size = self.downloads.map(|both| format!(" **Shipped size,** gzipped: {}.", size_change(both)));
        let absent = if self.has_absent_version { ABSENT_NOTE } else { "" };
        format!("{counts}{}\n{absent}", size.unwrap_or_default())
    }
}

fn download(version: &Version, context: &Context) -> Option<Result<u64, Code>> {
    let transfer = match version {
        Version::Project(project) if !project.is_package() => {
            let shipped = ship::export(project, &ShipOptions::default(), context).value;
            shipped.and_then(|shipped| shipped.file.transfer(ShipFormat::Json))
        }
        Version::Ship(file) => file.transfer(ShipFormat::Json),
        Version::Absent => return Some(Ok(0)),
        _ => return None,
    };
    Some(transfer.map(|transfer| transfer.bytes).map_err(|error| error.kind()))
}

fn counts_by_op(changes: &[Change]) -> String {
    let mut counts = Vec::new();
    for op in [Op::Add, Op::Remove, Op::Change, Op::Move, Op::Rename, Op::Reorder] {
        let number = changes.iter().filter(|change| op_for_people(change) == op).count();
        if number > 0 {
            counts.push(format!("{number} {}", verb(op).to_lowercase()));
        }
    }
    counts.join(", ")
}

fn size_change(downloads: [Result<u64, Code>; 2]) -> String {
    let [before, after] = downloads.map(|download| match download {
        Ok(bytes) => format_size(bytes),
        Err(cause) => format!("cannot ship ({})", code(cause.name())),
    });
    match downloads {
        [Ok(old), Ok(new)] if old == new => format!("{after}, as before"),
        [Ok(old), Ok(new)] => {
            format!("{before} → {after} ({}{})", if new > old { '+' } else { '−' }, format_size(new.abs_diff(old)))
        }
        _ => format!("{before} → {after}"),
    }
}
