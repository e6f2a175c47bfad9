//! Finding a model's copies in a scene. Nothing marks one, since the editor places copies too, so they are known by
//! their meshes, their names and their shape.
//!
//! Invariant: no entity is in two copies. What draws a model's mesh and is in no whole copy is a [`Frame::Piece`], so an
//! entity that only borrows a mesh is never given the rest of the model.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::copy::{Copy, Frame};
use super::placement::common_placement;
use super::shape::{Children, Shape};
use crate::reimport::transform::{is_same_matrix, matrix_of};

/// The parts of a model's last export, in the project's terms.
pub(super) struct Pattern<'a> {
    pub(super) shape: Shape<'a>,
    /// The id of its prefab, which a copy may be named after.
    pub(super) name: String,
    /// How many parts have a [mark](Shape::mark).
    pub(super) marked: usize,
}

/// For each mark, and each mark with a name, the first part of each model that has it.
#[derive(Default)]
pub(super) struct Anchors {
    by_mark: HashMap<u64, Vec<(usize, usize)>>,
    by_name: HashMap<(u64, u64), Vec<(usize, usize)>>,
}

impl Anchors {
    pub(super) fn of(patterns: &[Pattern<'_>]) -> Anchors {
        let mut anchors = Anchors::default();
        for (model, Pattern { shape, .. }) in patterns.iter().enumerate() {
            for part in 0..shape.len() {
                let Some(mark) = shape.mark(part) else { continue };
                let by_name = anchors.by_name.entry((mark, shape.name(part))).or_default();
                for parts in [anchors.by_mark.entry(mark).or_default(), by_name] {
                    if parts.last().is_none_or(|&(last, _)| last != model) {
                        parts.push((model, part));
                    }
                }
            }
        }
        anchors
    }

    /// The models and parts that an entity may be. A mark that `is_shared` with another model is not enough alone.
    fn of_entity(&self, scene: &Shape<'_>, entity: usize, shared: &HashSet<u64>) -> &[(usize, usize)] {
        let Some(mark) = scene.mark(entity) else { return &[] };
        let by_mark = || self.by_mark.get(&mark).filter(|_| !shared.contains(&mark));
        self.by_name.get(&(mark, scene.name(entity))).or_else(by_mark).map_or(&[], Vec::as_slice)
    }
}

pub(super) struct Finder<'a> {
    scene: &'a Shape<'a>,
    patterns: &'a [Pattern<'a>],
    children: Children<'a>,
    copies: Vec<Copy>,
    /// For each entity, the copy that has it.
    holders: Vec<Option<usize>>,
    /// The entities that were tried as a part of a model, and the parents that hold no whole copy of one.
    tried: HashSet<(usize, usize, usize)>,
    hopeless: HashSet<(usize, Option<usize>)>,
}

impl<'a> Finder<'a> {
    /// The copies in a scene, which is the [home](Frame::Home) of at most one model.
    pub(super) fn copies(
        scene: &'a Shape<'a>,
        home_of: Option<usize>,
        patterns: &'a [Pattern<'a>],
        anchors: &Anchors,
        shared: &HashSet<u64>,
    ) -> Vec<Copy> {
        let mut finder = Finder {
            scene,
            patterns,
            children: Children::new(scene),
            copies: Vec::new(),
            holders: vec![None; scene.len()],
            tried: HashSet::default(),
            hopeless: HashSet::default(),
        };
        if let Some(model) = home_of {
            let mut copy = finder.start(model, Frame::Home);
            finder.match_under(&mut copy, patterns[model].shape.children(None), None);
            if !copy.entities.is_empty() || patterns[model].shape.len() == 0 || scene.len() == 0 {
                finder.copies.push(copy);
            }
        }
        let top_down: Vec<usize> = scene.tree.hierarchy().depth_first().map(|(entity, _)| entity).collect();
        for &entity in &top_down {
            for &(model, part) in anchors.of_entity(scene, entity, shared) {
                if finder.holders[entity].is_none() {
                    finder.try_whole(model, part, entity);
                }
            }
        }
        // For each entity, the copy of its nearest ancestor that is in one.
        let home = finder.copies.first().filter(|copy| copy.frame == Frame::Home).map(|_| 0);
        let mut around = vec![home; scene.len()];
        for &entity in &top_down {
            let parent = scene.parent(entity);
            around[entity] = parent.map_or(home, |parent| finder.holders[parent].or(around[parent]));
            if let (None, Some(&(model, part))) =
                (finder.holders[entity], anchors.of_entity(scene, entity, shared).first())
            {
                finder.take_stray(model, part, entity, around[entity]);
            }
        }
        finder.copies
    }

    fn start(&self, model: usize, frame: Frame) -> Copy {
        Copy { model, frame, entities: BTreeMap::new() }
    }

    /// Climbs from an entity that may be `part` to what would be the model's root, and takes the copy if it is whole.
    fn try_whole(&mut self, model: usize, mut part: usize, mut entity: usize) {
        let Pattern { shape, name, .. } = &self.patterns[model];
        loop {
            if self.holders[entity].is_some() || !self.tried.insert((model, part, entity)) {
                return;
            }
            let Some(above) = shape.parent(part) else { break };
            let Some(parent) = self.scene.parent(entity).filter(|_| shape.name(part) == self.scene.name(entity)) else {
                return;
            };
            (part, entity) = (above, parent);
        }
        let roots = shape.children(None);
        let holds_other_root = || {
            let own: HashSet<u64> = shape.children(Some(part)).iter().map(|&child| shape.name(child)).collect();
            let mut names = self.scene.children(Some(entity)).iter().map(|&child| self.scene.name(child));
            names.any(|name| !own.contains(&name) && shape.has_root_named(name))
        };
        let parent = self.scene.parent(entity);
        let mut copy;
        let top;
        if roots.len() == 1 || holds_other_root() {
            top = Some(entity);
            copy = self.start(model, Frame::Rooted(part));
            self.take(&mut copy, part, entity);
            let others: Vec<usize> = roots.iter().copied().filter(|&root| root != part).collect();
            self.match_under(&mut copy, &others, Some(entity));
        } else if self.hopeless.contains(&(model, parent)) {
            return;
        } else {
            top = parent;
            copy = self.start(model, Frame::Under(parent));
            self.match_under(&mut copy, roots, parent);
            if let Some((root, parent)) = parent.and_then(|parent| Some((self.root_above(&copy, parent)?, parent))) {
                copy.frame = Frame::Rooted(root);
                self.take(&mut copy, root, parent);
            }
        }
        let is_named = top.map(|top| self.scene.tree.entities()[top].name());
        let is_named =
            is_named.is_some_and(|it| it == *name || (roots.len() == 1 && it == shape.tree.entities()[part].name()));
        if self.is_whole(&copy, is_named) {
            self.copies.push(copy);
            return;
        }
        for &entity in copy.entities.values() {
            self.holders[entity] = None;
            self.children.forget(self.scene.parent(entity));
        }
        if top != Some(entity) {
            self.hopeless.insert((model, parent));
        }
    }

    /// The root that `parent` is, if the copy's other roots hang from that one.
    fn root_above(&self, copy: &Copy, parent: usize) -> Option<usize> {
        let shape = &self.patterns[copy.model].shape;
        let mut missing = shape.children(None).iter().filter(|root| !copy.entities.contains_key(root)).peekable();
        missing.peek().filter(|_| self.holders[parent].is_none())?;
        let free = self.scene.children(Some(parent)).iter().filter(|&&child| self.holders[child].is_none());
        let names: HashSet<u64> = free.map(|&child| self.scene.name(child)).collect();
        missing.copied().find(|&root| match shape.mark(root) {
            Some(mark) => self.scene.mark(parent) == Some(mark),
            None => shape.children(Some(root)).iter().any(|&child| names.contains(&shape.name(child))),
        })
    }

    /// Whether it has most of the model, much as the model has it. Pieces of a kit that were put together by hand have
    /// not. One that `is_named` as the model needs less.
    fn is_whole(&self, copy: &Copy, is_named: bool) -> bool {
        let Pattern { shape, marked, .. } = &self.patterns[copy.model];
        let matrix = |shape: &Shape<'_>, index: usize| matrix_of(&shape.tree.entities()[index]);
        let is_unmoved = |part: usize, entity: usize| match copy.frame {
            Frame::Rooted(root) if root == part => true,
            Frame::Rooted(root) if shape.parent(part).is_none() => {
                is_same_matrix(&matrix(shape, part), &(matrix(shape, root) * matrix(self.scene, entity)))
            }
            _ => is_same_matrix(&matrix(shape, part), &matrix(self.scene, entity)),
        };
        let mut found = 0;
        // Lights and groups tell too, where they have their names.
        let mut witnesses = 0;
        let mut unmoved = 0;
        for (&part, &entity) in &copy.entities {
            let is_top = copy.frame == Frame::Rooted(part);
            let is_drawn = shape.mark(part).is_some() && shape.mark(part) == self.scene.mark(entity);
            if is_drawn || (!is_top && shape.name(part) == self.scene.name(entity)) {
                found += usize::from(is_drawn);
                witnesses += 1;
                unmoved += usize::from(is_unmoved(part, entity));
            }
        }
        if is_named {
            return found * 2 >= *marked;
        }
        let was_moved_together = || common_placement(shape, self.scene, &copy.entities).is_some();
        found * 2 > *marked
            && (unmoved * 2 >= witnesses || (matches!(copy.frame, Frame::Under(_)) && was_moved_together()))
    }

    /// An entity that was moved within the copy `around` it is still that copy's. Any other is a piece.
    fn take_stray(&mut self, model: usize, mut part: usize, mut entity: usize, around: Option<usize>) {
        let shape = &self.patterns[model].shape;
        let lacks = |copy: &Copy, part| copy.model == model && !copy.entities.contains_key(&part);
        let is_its_part = shape.name(part) == self.scene.name(entity);
        let around = around.filter(|&it| is_its_part && lacks(&self.copies[it], part));
        let around = around.filter(|&it| !matches!(self.copies[it].frame, Frame::Piece(_)));
        while let Some((above, parent)) = shape.parent(part).zip(self.scene.parent(entity))
            && self.holders[parent].is_none()
            && shape.name(above) == self.scene.name(parent)
            && around.is_none_or(|it| lacks(&self.copies[it], above))
        {
            (part, entity) = (above, parent);
        }
        let number = around.unwrap_or(self.copies.len());
        let mut piece = self.start(model, Frame::Piece(part));
        self.take(&mut piece, part, entity);
        let Some(copy) = self.copies.get_mut(number) else { return self.copies.push(piece) };
        for (part, entity) in piece.entities {
            self.holders[entity] = (*copy.entities.entry(part).or_insert(entity) == entity).then_some(number);
        }
    }

    /// Pairs a part with an entity, and the parts under it with the entities under that.
    fn take(&mut self, copy: &mut Copy, part: usize, entity: usize) {
        copy.entities.insert(part, entity);
        self.holders[entity] = Some(self.copies.len());
        self.match_under(copy, self.patterns[copy.model].shape.children(Some(part)), Some(entity));
    }

    fn match_under(&mut self, copy: &mut Copy, parts: &[usize], parent: Option<usize>) {
        let shape = &self.patterns[copy.model].shape;
        let number = self.copies.len();
        let mut pending = vec![(parts, parent)];
        while let Some((parts, parent)) = pending.pop() {
            let holders = &mut self.holders;
            let claim = |entity: usize| holders[entity].is_none() && holders[entity].replace(number).is_none();
            for (part, entity) in self.children.pair(shape, parts, parent, claim) {
                copy.entities.insert(part, entity);
                pending.push((shape.children(Some(part)), Some(entity)));
            }
        }
    }
}
