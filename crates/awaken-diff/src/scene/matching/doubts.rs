//! Looking over a finished matching for pairs that another reading would explain as well.

use foldhash::{HashMap, HashSet};

use super::{Matcher, Print};

/// Something that makes an entity look like another. A parent is always the old one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Likeness {
    Name(u64),
    NameAndContent(u64, u64),
    Namesake(Option<usize>, u64),
    Content(Option<usize>, u64),
    Transform(Option<usize>, u64),
    Rest(Option<usize>, u64),
    RestAnywhere(u64),
}

/// The entities of one version that have no partner, by what they look like.
#[derive(Default)]
struct Strays(HashMap<Likeness, Vec<usize>>);

impl Strays {
    fn add(&mut self, entity: usize, print: &Print, parent: Option<Option<usize>>) {
        use Likeness::*;
        let anywhere = [Name(print.name), NameAndContent(print.name, print.content), RestAnywhere(print.rest)];
        let beside = parent.map(|it| {
            [Namesake(it, print.name), Content(it, print.content), Transform(it, print.transform), Rest(it, print.rest)]
        });
        for likeness in anywhere.into_iter().chain(beside.into_iter().flatten()) {
            self.0.entry(likeness).or_default().push(entity);
        }
    }

    fn has(&self, likeness: &Likeness) -> bool {
        self.0.contains_key(likeness)
    }
}

/// What a stray would have to look like to be a better partner for `entity` than `partner` is.
fn better_than(partner: &Print, entity: &Print, parent: Option<usize>) -> Vec<Likeness> {
    let mut better = Vec::new();
    if entity.content != partner.content {
        better
            .extend([Likeness::NameAndContent(entity.name, entity.content), Likeness::Content(parent, entity.content)]);
    }
    if entity.transform != partner.transform && entity.rest != partner.rest {
        better.extend([Likeness::Transform(parent, entity.transform), Likeness::Rest(parent, entity.rest)]);
    }
    better
}

impl Matcher<'_> {
    pub(super) fn raise_doubts(&mut self, contested: &[(usize, usize)]) {
        let [removed, added] = self.unpaired();
        let (mut old_strays, mut new_strays) = (Strays::default(), Strays::default());
        removed.iter().for_each(|&old| old_strays.add(old, &self.old.prints[old], Some(self.old.tree.parent(old))));
        for new in added {
            let parent = self.new.tree.parent(new).map_or(Some(None), |parent| self.found.to_old[parent].map(Some));
            new_strays.add(new, &self.new.prints[new], parent);
        }

        let mut suspects = Vec::new();
        for &(old, new) in contested {
            [Some(old), self.found.to_old[new]].into_iter().flatten().for_each(|old| self.doubt(old));
            suspects.push(Likeness::Name(self.new.prints[new].name));
        }
        for old in removed {
            self.found.is_doubtful[old] |= self.may_live_on(old, &new_strays);
        }
        self.doubt_weak_pairs(&old_strays, &new_strays, &mut suspects);
        suspects.iter().filter_map(|likeness| old_strays.0.remove(likeness)).flatten().for_each(|old| self.doubt(old));
        self.doubt_the_copied(&new_strays);
        self.doubt_the_succeeded(&new_strays);
        self.doubt_the_replaced();
        for parent in self.old.tree.parents() {
            self.doubt_shuffled_namesakes(parent);
            self.doubt_slid_rows(parent);
        }
        self.hand_doubts_down();
    }

    /// Whether a removed entity may be one of the added ones, changed too much to be paired.
    fn may_live_on(&self, old: usize, added: &Strays) -> bool {
        let (print, parent) = (&self.old.prints[old], self.old.tree.parent(old));
        let near = [Likeness::Name(print.name), Likeness::Rest(parent, print.rest)];
        let far = [Likeness::RestAnywhere(print.rest), Likeness::Transform(parent, print.transform)];
        near.iter().chain(far.iter().filter(|_| self.old.is_distinctive(old))).any(|likeness| added.has(likeness))
    }

    /// Doubts a pair when an added or removed entity fits one of the two better, or took over the children.
    fn doubt_weak_pairs(&mut self, removed: &Strays, added: &Strays, suspects: &mut Vec<Likeness>) {
        let weak: Vec<_> = self.found.pairs().filter(|&(old, _)| !self.is_anchor[old]).collect();
        for (old, new) in weak {
            let (before, after, parent) = (&self.old.prints[old], &self.new.prints[new], self.old.tree.parent(old));
            let rivals: Vec<_> = better_than(before, after, parent).into_iter().filter(|it| removed.has(it)).collect();
            let lost_children = self.heir_of_children(old).is_some_and(|heir| {
                let other = &self.new.prints[heir];
                let is_double = self.found.to_old[heir].is_none() || other.name == before.name;
                heir != new && is_double && other.content == before.content && self.new.tree.parent(heir) != Some(new)
            });
            let is_outdone = better_than(after, before, parent).iter().any(|likeness| added.has(likeness));
            // A twin that came from elsewhere, or went there, would shift all of its like here by one.
            let may_be_shifted =
                [(removed, after, added), (added, before, removed)].iter().any(|(far, print, near)| {
                    far.has(&Likeness::NameAndContent(print.name, print.content))
                        && near.has(&Likeness::Namesake(parent, print.name))
                });
            self.found.is_doubtful[old] |= lost_children || is_outdone || may_be_shifted || !rivals.is_empty();
            suspects.extend(rivals);
        }
    }

    /// A copy under another name that stands before its original may be the original, renamed to make room.
    fn doubt_the_copied(&mut self, added: &Strays) {
        let added_content = added.0.values().flatten().map(|&new| self.new.prints[new].content);
        let mut holders: HashMap<u64, usize> = added_content.map(|content| (content, 0)).collect();
        self.old.prints.iter().for_each(|print| _ = holders.entry(print.content).and_modify(|count| *count += 1));
        for (old, print) in self.old.prints.iter().enumerate() {
            let Some(new) = self.found.to_new[old] else { continue };
            let Some(copies) = added.0.get(&Likeness::Content(self.old.tree.parent(old), print.content)) else {
                continue;
            };
            self.found.is_doubtful[old] |= holders[&print.content] == 1
                && self.old.is_distinctive(old)
                && copies.iter().any(|&copy| copy < new && self.new.prints[copy].name != print.name);
        }
    }

    /// An edited entity may have been renamed too, if a new sibling has all that it had but its name and Transform.
    fn doubt_the_succeeded(&mut self, added: &Strays) {
        let mut has_stranger = HashMap::default();
        let is_edited = |&(old, new): &(usize, usize)| self.old.prints[old].content != self.new.prints[new].content;
        for (old, _) in self.found.pairs().filter(is_edited).collect::<Vec<_>>() {
            let (print, parent) = (&self.old.prints[old], self.old.tree.parent(old));
            let Some(alike) = added.0.get(&Likeness::Rest(parent, print.rest)) else { continue };
            let has_new_name = *has_stranger.entry((parent, print.rest)).or_insert_with(|| {
                let known: HashSet<_> =
                    self.old.tree.children(parent).iter().map(|&it| self.old.prints[it].name).collect();
                alike.iter().any(|&new| !known.contains(&self.new.prints[new].name))
            });
            self.found.is_doubtful[old] |= has_new_name && self.old.is_distinctive(old);
        }
    }

    /// An entity that seems to have moved may have stayed, if one of its name took its place or left the one it took.
    fn doubt_the_replaced(&mut self) {
        let (old, new, found) = (self.old, self.new, &self.found);
        let old_slot = |entity| Some((found.new_parent(old.tree.parent(entity))?, old.prints[entity].name));
        let new_slot = |entity| (new.tree.parent(entity), new.prints[entity].name);
        let has_moved = |pair: &(usize, usize)| !self.is_anchor[pair.0] && !found.keeps_parent(self.trees(), *pair);
        let moved: Vec<_> = found.pairs().filter(has_moved).collect();
        if moved.is_empty() {
            return;
        }
        let [removed, added] = self.unpaired();
        let vacated: HashSet<_> = removed.into_iter().chain(moved.iter().map(|it| it.0)).filter_map(old_slot).collect();
        let entered: HashSet<_> = added.into_iter().chain(moved.iter().map(|it| it.1)).map(new_slot).collect();
        let is_suspect = |&(from, to): &(usize, usize)| {
            vacated.contains(&new_slot(to)) || old_slot(from).is_some_and(|slot| entered.contains(&slot))
        };
        let suspects: Vec<_> = moved.into_iter().filter(is_suspect).collect();
        let slots: HashSet<_> =
            suspects.iter().flat_map(|&(from, to)| [old_slot(from), Some(new_slot(to))]).flatten().collect();
        let is_near =
            |&entity: &usize| !self.is_anchor[entity] && old_slot(entity).is_some_and(|it| slots.contains(&it));
        let doubtful: Vec<_> = (0..old.tree.len()).filter(is_near).chain(suspects.iter().map(|it| it.0)).collect();
        doubtful.into_iter().for_each(|entity| self.doubt(entity));
    }

    /// Siblings of one name that seem to have changed places may instead have been edited where they stood.
    fn doubt_shuffled_namesakes(&mut self, parent: Option<usize>) {
        if self.old.tree.children(parent).len() < 2 {
            return;
        }
        let mut weak = self.found.staying_children(self.trees(), parent);
        weak.retain(|&(old, ..)| !self.is_anchor[old]);
        let mut last_of_name = HashMap::default();
        let mut shuffled = HashSet::default();
        for &(old, new, kept_order) in &weak {
            let name = self.old.prints[old].name;
            let overtook = last_of_name.insert(name, new).is_some_and(|last| last > new);
            if overtook || (!kept_order && self.old.tree.has_namesake_sibling(old)) {
                shuffled.insert(name);
            }
        }
        for (old, ..) in weak {
            self.found.is_doubtful[old] |= shuffled.contains(&self.old.prints[old].name);
        }
    }

    fn hand_doubts_down(&mut self) {
        for &old in &self.old.tree.top_down {
            let inherits = self.old.tree.parent(old).is_some_and(|parent| self.found.is_doubtful[parent]);
            self.found.is_doubtful[old] |= inherits && !self.is_anchor[old];
        }
    }
}
