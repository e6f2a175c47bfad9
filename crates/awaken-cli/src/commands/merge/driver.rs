//! `awaken merge` as git's merge driver. Git keeps every version, so the result just replaces its copy of ours.

use std::borrow::Cow;
use std::ffi::OsString;
use std::path::Path;

use awaken_assets::core::internal::is_lfs_pointer;
use awaken_assets::core::{Bytes, Json, Result};
use awaken_assets::{files, folder};
use awaken_diff::{MergeBase, MergeOptions, MergePlan, Version};

use crate::commands::git_setup::is_check_on;
use crate::conflicts;
use crate::git::{self, Git, lfs, virtual_base};
use crate::reply::Reply;
use crate::shell::Shell;
use crate::text::shell_word;

pub(super) struct Driver<'a> {
    /// The file that is merged, from the top of the work tree, where git runs a driver.
    pub(super) path: &'a Path,
    /// Git's temporary copies of the base, ours and theirs.
    pub(super) files: [&'a Path; 3],
}

/// The three versions as git stores them.
struct Blobs {
    git: Git,
    stored: [Bytes; 3],
}

impl Driver<'_> {
    /// `labels` are git's names for our version and theirs.
    pub(super) fn merge(&self, labels: &[OsString], shell: &mut Shell) -> Result<Reply> {
        let context = shell.context_near(self.path)?;
        let blobs = self.read()?;
        let [base, ours, theirs] = blobs.contents()?;
        let base = shell.take(self.path, virtual_base::decode(&blobs.git, base, &context))?;
        let ours = shell.take(self.path, Version::decode(ours, &context))?;
        let theirs = shell.take(self.path, Version::decode(theirs, &context))?;
        let holder = self.holder();
        if let Some(folder) = holder {
            let check = is_check_on(&blobs.git);
            shell.warn(check.diagnostics);
            let labels: Vec<_> = labels.iter().map(|label| label.to_string_lossy()).collect();
            if let Some(refusal) = self.refuse_renamed(folder, &labels, &base, [&ours, &theirs])
                && !(check.value && labels.last().is_some_and(|theirs| git::will_be_known(&blobs.git, theirs)))
            {
                return Ok(refusal);
            }
        }
        let plan = MergePlan::new(ours).and(base, theirs);
        let merged = shell.take(self.path, plan.run(&MergeOptions::default(), |_| None, &context))?;
        std::fs::write(self.files[1], blobs.to_store(merged.result.encode()?)?)?;

        let mut reply = conflicts::reply_of(&merged.conflicts, &[], ["ours", "theirs"], shell.brevity())?;
        if holder.is_some() {
            // The merge of the whole project, which settles them, gives them other ids.
            let lines = reply.text.split_inclusive('\n');
            let id_end = |line: &str| line.starts_with('[').then(|| line.find("] ")).flatten();
            reply.text = lines.map(|line| id_end(line).map_or(line, |end| &line[end + 2..])).collect();
        }
        if reply.has_findings {
            let (path, target) = (self.path.display(), shell_word(holder.unwrap_or(self.path)));
            reply.line(format_args!("{path} holds our side of each; to choose, run `awaken resolve {target}`"));
        }
        Ok(reply)
    }

    /// Git takes whatever this leaves for the base, so a conflict here is passed on to the merge that follows.
    pub(super) fn merge_ancestors(&self, shell: &Shell) -> Result<Reply> {
        let context = shell.context_near(self.path)?;
        let blobs = self.read()?;
        let [older, one, other] = blobs.contents()?.map(|file| virtual_base::decode(&blobs.git, file, &context));
        let base = older?.value.merge_ancestors(&one?.value, &other?.value, &context)?;
        std::fs::write(self.files[1], blobs.to_store(virtual_base::encode(&blobs.git, &base)?)?)?;
        Ok(Reply::default())
    }

    fn read(&self) -> Result<Blobs> {
        let [base, ours, theirs] = self.files.map(files::read);
        Ok(Blobs { git: Git::in_folder(Path::new(".")), stored: [base?, ours?, theirs?] })
    }

    /// The unpacked folder of which the file is a part.
    fn holder(&self) -> Option<&Path> {
        let folder = folder::holding(self.path)?;
        folder::may_be_part(self.path.strip_prefix(folder).unwrap_or(self.path).to_str()?).then_some(folder)
    }

    /// Git takes a removed file and a similar new one for one renamed, and would put an edit into another asset. Only
    /// the whole project can tell, unless the name is all that changed. So this stops what the hook will not see.
    ///
    /// After a rename, each label is a branch, a colon and that side's path.
    fn refuse_renamed(
        &self,
        folder: &Path,
        labels: &[Cow<'_, str>],
        base: &MergeBase,
        sides: [&Version; 2],
    ) -> Option<Reply> {
        let (name, path) = (self.path.file_name()?.to_str()?, self.path.display());
        let renamed = sides.get(labels.iter().position(|label| label.ends_with(&format!(":{path}")))?)?;
        let has_this_name = |label: &str| label.ends_with(&format!("/{name}")) || label.ends_with(&format!(":{name}"));
        let (_, other) = labels.iter().find(|label| !has_this_name(label))?.rsplit_once(':')?;
        if base.versions().all(|base| without_name(base) == without_name(renamed)) {
            return None;
        }
        let mut reply = Reply { has_findings: true, ..Reply::default() };
        reply.line(format_args!("git takes {path} for {other} under a new name, and both sides changed it"));
        reply.line(format_args!("to merge the whole project, run `awaken resolve {}`", shell_word(folder)));
        Some(reply)
    }
}

impl Blobs {
    /// Git gives a driver the pointers of a file that is in Git LFS.
    fn contents(&self) -> Result<[Bytes; 3]> {
        let mut objects = lfs::Objects::new(&self.git);
        let [base, ours, theirs] = self
            .stored
            .each_ref()
            .map(|blob| if is_lfs_pointer(blob) { objects.content(blob) } else { Ok(blob.clone()) });
        Ok([base?, ours?, theirs?])
    }

    /// The result as git is to store it. A side that moved the file into or out of Git LFS decides.
    fn to_store(&self, content: Vec<u8>) -> Result<Vec<u8>> {
        let [base, ours, theirs] = self.stored.each_ref().map(|blob| is_lfs_pointer(blob));
        let is_in_lfs = if ours == base { theirs } else { ours };
        if is_in_lfs { lfs::store(&self.git, &content) } else { Ok(content) }
    }
}

fn without_name(record: &Version) -> Option<Json> {
    let Version::Json(record) = record else { return None };
    let mut record = record.clone();
    for key in ["id", "name"] {
        record.remove(key);
    }
    Some(record)
}
