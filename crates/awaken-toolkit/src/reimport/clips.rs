//! Reading a file of clips again, for a skeleton whose joints may have been renamed since.

use awaken_assets::core::{Context, Outcome, Result};
use awaken_assets::records::Skeleton;
use awaken_assets::sources::ImportSource;
use awaken_assets::{ClipData, ProjectBundle};
use awaken_diff::NewExport;

use super::sources::{Sources, read_again};

/// A file may have the joints' old names or their new ones, so it is read both ways, and the better fit is taken.
pub(super) fn read_clips(
    sources: &Sources,
    wanted: &[&(String, ImportSource)],
    project: &ProjectBundle,
    context: &Context,
) -> Result<Outcome<Vec<NewExport>>> {
    let remembered = if wanted.is_empty() { Default::default() } else { project.import_sources()? };
    let mut wanted: Vec<(String, ImportSource)> = wanted.iter().map(|&it| it.clone()).collect();
    for (key, source) in &mut wanted {
        if let Some(now) = remembered.get(key) {
            source.former_joint_names.clone_from(&now.former_joint_names);
        }
    }
    let (plain, renamed): (Vec<_>, Vec<_>) = wanted.iter().partition(|(_, it)| it.former_joint_names.is_empty());
    let mut all = read_again(sources, &plain, project, context)?;
    for entry in renamed {
        let by_new_names = read_again(sources, &[entry], project, context);
        let by_old_names = read_again(sources, &[entry], &with_former_names(project, &entry.1)?, context);
        let best = if channels(&by_old_names) > channels(&by_new_names) { by_old_names } else { by_new_names };
        all.value.extend(best?.report_to(&mut all.diagnostics));
    }
    Ok(all)
}

fn with_former_names(project: &ProjectBundle, source: &ImportSource) -> Result<ProjectBundle> {
    let mut project = project.clone();
    _ = project.update(source.skeleton.as_deref().unwrap_or_default(), |skeleton: &mut Skeleton| {
        for joint in &mut skeleton.joints {
            if let Some(former) = source.former_joint_names.get(&joint.name) {
                joint.name.clone_from(former);
            }
        }
    })?;
    Ok(project)
}

fn channels(read: &Result<Outcome<Vec<NewExport>>>) -> usize {
    let clips = read.iter().flat_map(|read| &read.value).flat_map(|export| export.model.iter::<ClipData>());
    clips.flatten().map(|(_, clip)| clip.channels.len()).sum()
}
