//! Sets of assets that one place refers to as a whole: those whose id starts with `"step"`, or the clips of a skeleton.
//!
//! Invariant: a set is stored once, however many places refer to it, and a [`Reference`] for each pair is only made
//! when a caller asks for it. So the graph grows with the project, and not with places times assets.

use std::collections::{BTreeMap, HashMap};
use std::sync::OnceLock;

use super::index::Index;
use super::reference::Reference;
use super::script::literals::Part;
use crate::info::ClipInfo;
use crate::located::Located;
use crate::{AssetId, Table};

/// What the members of a group have in common.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Selector {
    /// This text is that part of their ids.
    Name(Part, String),
    /// They are the clips of the skeleton with this id.
    ClipsOf(String),
}

/// One place that refers to each member of a group.
#[derive(Clone, Debug)]
struct GroupUse {
    /// The group's position in [`Groups`].
    group: usize,
    /// Its `to` is a placeholder.
    template: Reference,
    references: OnceLock<Vec<Reference>>,
}

#[derive(Clone, Debug)]
struct Group {
    members: Vec<AssetId>,
    /// Positions in [`Groups::uses`].
    uses: Vec<usize>,
    /// For each member, the references of all uses but the first.
    later_references: Vec<OnceLock<Vec<Reference>>>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Groups {
    groups: Vec<Group>,
    uses: Vec<GroupUse>,
    /// For each asset, its groups and its position in each.
    memberships: BTreeMap<AssetId, Vec<(usize, usize)>>,
}

impl Groups {
    pub(super) fn group_of(&self, usage: usize) -> usize {
        self.uses[usage].group
    }

    /// The references that one use stands for.
    pub(super) fn references_of(&self, usage: usize) -> &[Reference] {
        let GroupUse { group, template, references } = &self.uses[usage];
        references.get_or_init(|| self.groups[*group].members.iter().map(|member| aimed_at(template, member)).collect())
    }

    /// The references to `asset` through its groups. The first of each group costs nothing for the group's other uses.
    pub(super) fn references_to(&self, asset: &AssetId) -> impl Iterator<Item = &Reference> + use<'_> {
        self.memberships.get(asset).into_iter().flatten().flat_map(move |&(group, position)| {
            let Group { members, uses, later_references } = &self.groups[group];
            let later = move || {
                let of_use = |&usage: &usize| aimed_at(&self.uses[usage].template, &members[position]);
                later_references[position].get_or_init(|| uses[1..].iter().map(of_use).collect())
            };
            std::iter::once(&self.references_of(uses[0])[position]).chain(std::iter::once_with(later).flatten())
        })
    }
}

fn aimed_at(template: &Reference, target: &AssetId) -> Reference {
    Reference { to: target.clone(), ..template.clone() }
}

/// Makes each group the first time that a place refers to it.
pub(super) struct GroupsBuilder<'a> {
    index: &'a Index<'a>,
    clips_by_skeleton: HashMap<String, Vec<AssetId>>,
    /// `None` for a selector that selects nothing.
    positions: HashMap<Selector, Option<usize>>,
    pub(super) built: Groups,
}

impl<'a> GroupsBuilder<'a> {
    pub(super) fn new(index: &'a Index<'a>, records: &[Located<'_>]) -> GroupsBuilder<'a> {
        let mut clips_by_skeleton: HashMap<String, Vec<AssetId>> = HashMap::new();
        for clip in records.iter().filter(|stored| matches!(stored.asset.table, Table::Clips | Table::RigClips)) {
            if let Some(skeleton) = ClipInfo::new(clip.record).skeleton() {
                clips_by_skeleton.entry(skeleton.into_owned()).or_default().push(clip.asset.clone());
            }
        }
        GroupsBuilder { index, clips_by_skeleton, positions: HashMap::new(), built: Groups::default() }
    }

    /// Returns the number of the use, unless the group is empty.
    pub(super) fn add_use(&mut self, selector: Selector, template: Reference) -> Option<usize> {
        let group = match self.positions.get(&selector) {
            Some(known) => *known,
            None => {
                let group = self.add_group(&selector);
                self.positions.insert(selector, group);
                group
            }
        }?;
        let usage = self.built.uses.len();
        self.built.groups[group].uses.push(usage);
        self.built.uses.push(GroupUse { group, template, references: OnceLock::new() });
        Some(usage)
    }

    fn add_group(&mut self, selector: &Selector) -> Option<usize> {
        let members = match selector {
            Selector::Name(part, text) => self.index.with_part(*part, text).collect(),
            Selector::ClipsOf(skeleton) => self.clips_by_skeleton.remove(skeleton)?,
        };
        if members.is_empty() {
            return None;
        }
        let group = self.built.groups.len();
        for (position, member) in members.iter().enumerate() {
            self.built.memberships.entry(member.clone()).or_default().push((group, position));
        }
        let later_references = vec![OnceLock::new(); members.len()];
        self.built.groups.push(Group { members, uses: Vec::new(), later_references });
        Some(group)
    }
}
