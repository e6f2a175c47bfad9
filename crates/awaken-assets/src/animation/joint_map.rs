//! Which joint of one skeleton is which of another.

use std::collections::HashMap;
use std::hash::Hash;

use awaken_core::Hierarchy;

use crate::records::Skeleton;

/// For each joint of one skeleton, its index in another, if that has it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct JointMap {
    targets: Vec<Option<usize>>,
}

impl JointMap {
    /// The map that takes joint `i` to `targets[i]`.
    pub fn new(targets: Vec<Option<usize>>) -> JointMap {
        JointMap { targets }
    }

    /// Pairs joints one to one: by their exact names, then by their names without a namespace such as `mixamorig:` or
    /// `Armature|`.
    ///
    /// A repeated name is told apart by the joints below and above it. Joints with the same exact name and ancestors
    /// go by their places at rest, or else by their order if both skeletons have as many. Any other doubt leaves a
    /// joint without a partner.
    pub fn by_name(from: &Skeleton, to: &Skeleton) -> JointMap {
        let mut matcher = Matcher { sides: [from, to].map(Side::new) };
        matcher.pair_names();
        matcher.pair_twins([from, to]);
        for side in &mut matcher.sides {
            for name in &mut side.names {
                *name = without_namespace(name);
            }
        }
        matcher.pair_names();
        let [from, _] = matcher.sides;
        JointMap { targets: from.partners }
    }

    /// The new index of a joint; `None` if it is dropped, or past the end of the map.
    pub fn get(&self, joint: usize) -> Option<usize> {
        *self.targets.get(joint)?
    }

    /// What [`get`](Self::get) gives for each joint in turn.
    pub fn targets(&self) -> &[Option<usize>] {
        &self.targets
    }

    /// Whether every joint keeps its index.
    pub fn is_identity(&self) -> bool {
        self.targets.iter().enumerate().all(|(joint, &target)| target == Some(joint))
    }
}

fn without_namespace(name: &str) -> &str {
    name.rsplit([':', '|']).next().filter(|last| !last.is_empty()).unwrap_or(name)
}

struct Side<'a> {
    names: Vec<&'a str>,
    tree: Hierarchy,
    /// Each parent before its children.
    order: Vec<usize>,
    partners: Vec<Option<usize>>,
}

impl<'a> Side<'a> {
    fn new(skeleton: &'a Skeleton) -> Side<'a> {
        let tree = skeleton.tree();
        Side {
            names: skeleton.joints.iter().map(|joint| &*joint.name).collect(),
            order: tree.depth_first().map(|(joint, _)| joint).collect(),
            partners: vec![None; skeleton.joints.len()],
            tree,
        }
    }
}

/// What stands above a joint, in terms that both skeletons share.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Above {
    Nothing,
    /// A pair, by its index in the first skeleton.
    Pair(usize),
    /// A joint without a partner, by the number of its path.
    Path(usize),
}

struct Matcher<'a> {
    sides: [Side<'a>; 2],
}

impl<'a> Matcher<'a> {
    fn pair_names(&mut self) {
        self.pair_unique(self.sides.each_ref().map(|side| side.names.clone()));
        self.pair_parents();
        self.pair_unique(self.paths());
        self.pair_past_insertions();
        self.pair_unique(self.paths());
    }

    /// Pairs joints that only their places at rest or their order tell apart.
    fn pair_twins(&mut self, skeletons: [&Skeleton; 2]) {
        let paths = self.paths();
        self.pair_unique([0, 1].map(|side| {
            let places = skeletons[side].joints.iter().map(|joint| joint.position.to_array().map(f64::to_bits));
            paths[side].iter().zip(places).collect()
        }));
        for [ours, theirs] in groups(self.paths()) {
            if ours.len() == theirs.len() {
                for (from, to) in ours.into_iter().zip(theirs) {
                    self.pair(from, to);
                }
            }
        }
    }

    /// Pairs the joints whose key no other joint has.
    fn pair_unique<K: Eq + Hash>(&mut self, keys: [Vec<K>; 2]) {
        for [ours, theirs] in groups(keys) {
            if let (&[from], &[to]) = (&ours[..], &theirs[..]) {
                self.pair(from, to);
            }
        }
    }

    /// Pairs a child of a pair with the only joint of its name further down in the other skeleton.
    fn pair_past_insertions(&mut self) {
        let mut pairs = Vec::new();
        for [ours, theirs] in groups([0, 1].map(|side| self.names_under_pairs(side))) {
            let is_child =
                |side: &Side<'_>, joint| side.tree.parent(joint).is_none_or(|it| side.partners[it].is_some());
            if let (&[from], &[to]) = (&ours[..], &theirs[..])
                && (is_child(&self.sides[0], from) || is_child(&self.sides[1], to))
            {
                pairs.push((from, to));
            }
        }
        for (from, to) in pairs {
            self.pair(from, to);
        }
    }

    /// Pairs the parents of a pair, if they have one name.
    fn pair_parents(&mut self) {
        for joint in self.sides[0].order.clone().into_iter().rev() {
            let [from, to] = &self.sides;
            if let Some(ours) = from.tree.parent(joint)
                && let Some(theirs) = from.partners[joint].and_then(|partner| to.tree.parent(partner))
                && from.names[ours] == to.names[theirs]
            {
                self.pair(ours, theirs);
            }
        }
    }

    fn pair(&mut self, from: usize, to: usize) {
        if self.sides[0].partners[from].is_none() && self.sides[1].partners[to].is_none() {
            self.sides[0].partners[from] = Some(to);
            self.sides[1].partners[to] = Some(from);
        }
    }

    fn pair_of(&self, side: usize, joint: usize) -> Option<Above> {
        let partner = self.sides[side].partners[joint]?;
        Some(Above::Pair(if side == 0 { joint } else { partner }))
    }

    /// For each joint, its pair, or else the names on the way down to it from the nearest pair.
    fn paths(&self) -> [Vec<Above>; 2] {
        let mut numbers: HashMap<(Above, &str), usize> = HashMap::new();
        [0, 1].map(|side| {
            let Side { names, tree, order, .. } = &self.sides[side];
            let mut paths = vec![Above::Nothing; names.len()];
            for &joint in order {
                let above = tree.parent(joint).map_or(Above::Nothing, |parent| paths[parent]);
                let next = numbers.len();
                paths[joint] = match self.pair_of(side, joint) {
                    Some(pair) => pair,
                    None => Above::Path(*numbers.entry((above, names[joint])).or_insert(next)),
                };
            }
            paths
        })
    }

    /// For each joint, its name and the nearest pair above it.
    fn names_under_pairs(&self, side: usize) -> Vec<(Above, &'a str)> {
        let Side { names, tree, order, .. } = &self.sides[side];
        let mut keys: Vec<_> = names.iter().map(|&name| (Above::Nothing, name)).collect();
        for &joint in order {
            if let Some(parent) = tree.parent(joint) {
                keys[joint].0 = self.pair_of(side, parent).unwrap_or(keys[parent].0);
            }
        }
        keys
    }
}

/// The joints of both skeletons that have each key. No joint is in two groups, so their order does not matter.
fn groups<K: Eq + Hash>(keys: [Vec<K>; 2]) -> impl Iterator<Item = [Vec<usize>; 2]> {
    let mut groups: HashMap<K, [Vec<usize>; 2]> = HashMap::new();
    for (side, keys) in keys.into_iter().enumerate() {
        for (joint, key) in keys.into_iter().enumerate() {
            groups.entry(key).or_default()[side].push(joint);
        }
    }
    groups.into_values()
}
