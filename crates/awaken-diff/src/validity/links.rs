//! The findings that a merge made between the parts of a project.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use super::repair::{Counterpart, pointer_in_holder, repair, value_of};
use crate::assets::graph::Referrer;
use crate::assets::validate::codes::WRONG_SKELETON;
use crate::assets::validate::{BrokenLink, missing_targets, unfit_targets};
use crate::assets::{AssetId, ProjectBundle, Table};
use crate::conflict::Conflict;
use crate::core::{Code, Context, Error, JsonRef, Result};
use crate::project::{locate_referrer, only_scripts};
use crate::resolver::ConflictResolver;
use crate::three_way::{Side, Three};

/// Each round goes one reference further from the conflicts.
const MAX_ROUNDS: usize = 1000;

/// The links that one conflict settles: all that are broken in one way by the same assets.
type Cause = (Code, Vec<AssetId>);

fn cause_of(link: &BrokenLink) -> Cause {
    (link.finding.code, link.targets.clone())
}

/// Mends the links of `merged` that are broken on neither side. `decided` has the assets over whose removal there was a
/// conflict already, with its winner; what follows from that is not asked again.
pub(crate) fn keep_links_valid(
    merged: &mut ProjectBundle,
    projects: Three<&ProjectBundle>,
    decided: &HashMap<AssetId, Side>,
    context: &Context,
    resolver: &mut ConflictResolver<'_>,
) -> Result<()> {
    let finder = Finder { projects, context, known: OnceCell::new() };
    let mut broken = finder.newly_broken(merged);
    let mut winners = HashMap::default();
    for of_holder in broken.chunk_by(|one, next| one.holder == next.holder) {
        let counterparts = OnceCell::new();
        for link in of_holder {
            winners.entry(cause_of(link)).or_insert_with(|| {
                if let Some(&winner) = link.targets.iter().find_map(|target| decided.get(target)) {
                    return winner;
                }
                let counterparts =
                    counterparts.get_or_init(|| projects.map(|it| Counterpart::of(merged, it, &link.holder, context)));
                contest(link, merged, counterparts, resolver)
            });
        }
    }
    // What a repair breaks in turn is mended for the same side. Ours comes last, and leaves nothing.
    for side in [Side::Theirs, Side::Ours] {
        for _ in 0..MAX_ROUNDS {
            let is_due = |link: &&BrokenLink| side == Side::Ours || winners.get(&cause_of(link)) != Some(&Side::Ours);
            let due: Vec<_> = broken.iter().filter(is_due).collect();
            if due.is_empty() || !repair(merged, projects.side(side), &due, context, &mut resolver.warnings)? {
                break;
            }
            broken = finder.newly_broken(merged);
        }
    }
    let Some(BrokenLink { finding, .. }) = broken.first() else { return Ok(()) };
    let cause = format!("the two sides' changes cannot be combined: {}", finding.message);
    Err(Error::new(finding.code, cause).with_remedy("make the sides agree on that first").at(&finding.pointer))
}

/// Refuses a project that has a broken link which it did not have `before` its models were imported again.
pub(crate) fn check_links(project: &ProjectBundle, before: &ProjectBundle, context: &Context) -> Result<()> {
    let projects = Three { base: before, ours: before, theirs: before };
    let broken = Finder { projects, context, known: OnceCell::new() }.newly_broken(project);
    // Following the joints has warned of a clip that is borrowed from another skeleton, and no longer fits.
    let first = broken.iter().find(|link| link.finding.code != WRONG_SKELETON);
    let Some(BrokenLink { finding, .. }) = first else { return Ok(()) };
    let cause = format!("nothing was imported, because the new export does not fit the project: {}", finding.message);
    Err(Error::new(finding.code, cause).with_remedy("change what is here first").at(&finding.pointer))
}

fn contest(
    link: &BrokenLink,
    merged: &ProjectBundle,
    counterparts: &Three<Counterpart>,
    resolver: &mut ConflictResolver<'_>,
) -> Side {
    let pointer = pointer_in_holder(link);
    let location = counterparts.ours.locate(&locate_referrer(merged, &link.holder), pointer);
    let shown = counterparts.as_ref().map(|counterpart| counterpart.at(pointer).map(JsonRef::to_json));
    let targets: Vec<_> = link.targets.iter().map(AssetId::to_string).collect();
    let name = format!("{}\n{}", link.finding.code, targets.join("\n"));
    resolver.decide_as(&name, Conflict::invalid(&location, &link.finding, shown))
}

struct Finder<'a> {
    projects: Three<&'a ProjectBundle>,
    context: &'a Context,
    /// What is broken on either side, by cause, with the holders.
    known: OnceCell<HashMap<Cause, HashSet<Referrer>>>,
}

impl Finder<'_> {
    fn newly_broken(&self, merged: &ProjectBundle) -> Vec<BrokenLink> {
        let mut broken = self.missing(merged);
        broken.extend(self.unfit(merged));
        broken.retain(|link| {
            let Some(holders) = self.known().get(&cause_of(link)) else { return true };
            // The open scene may be a copy of any other.
            link.holder != Referrer::OpenScene && !holders.contains(&link.holder)
        });
        broken.sort_by(|one, other| one.holder.cmp(&other.holder));
        broken
    }

    fn known(&self) -> &HashMap<Cause, HashSet<Referrer>> {
        self.known.get_or_init(|| {
            let mut known = HashMap::<_, HashSet<_>>::default();
            for side in self.sides() {
                for link in missing_targets(side, self.context).into_iter().chain(unfit_targets(side, |_| true)) {
                    known.entry(cause_of(&link)).or_default().insert(link.holder);
                }
            }
            known
        })
    }

    fn sides(&self) -> [&ProjectBundle; 2] {
        [self.projects.ours, self.projects.theirs]
    }

    /// While every name of either side still leads somewhere, only imports can break.
    fn missing(&self, merged: &ProjectBundle) -> Vec<BrokenLink> {
        let names = names_of(merged);
        if self.sides().iter().any(|side| !names_of(side).is_subset(&names)) {
            return missing_targets(merged, self.context);
        }
        if self.sides().iter().any(|side| have_same(&[Table::Scripts], side, merged)) {
            return Vec::new();
        }
        missing_targets(&only_scripts(merged), self.context)
    }

    /// A holder is passed over if one side has both it and all that it could fail to fit.
    fn unfit(&self, merged: &ProjectBundle) -> Vec<BrokenLink> {
        let same = |tables: &[Table]| self.sides().map(|side| have_same(tables, side, merged));
        let same_skeletons = same(&[Table::Skeletons]);
        let same_for_scenes = same(&[Table::Meshes, Table::Skins, Table::AnimGraphs, Table::Clips, Table::RigClips]);
        unfit_targets(merged, |holder| {
            let names_meshes = holder.asset().is_none_or(|it| it.table.holds_scenes() || it.table.is_companion());
            !self.sides().iter().enumerate().any(|(index, side)| {
                same_skeletons[index]
                    && (same_for_scenes[index] || !names_meshes)
                    && value_of(side, holder) == value_of(merged, holder)
            })
        })
    }
}

fn have_same(tables: &[Table], one: &ProjectBundle, other: &ProjectBundle) -> bool {
    tables.iter().all(|table| one.setting(table.key()) == other.setting(table.key()))
}

/// Each reference that an asset of the project satisfies.
fn names_of(project: &ProjectBundle) -> HashSet<AssetId> {
    let mut names = HashSet::default();
    for &table in Table::ALL {
        for (id, record) in project.records(table) {
            let asset = AssetId::new(table, id);
            names.extend(asset.alias(record));
            names.insert(asset);
        }
    }
    names
}
