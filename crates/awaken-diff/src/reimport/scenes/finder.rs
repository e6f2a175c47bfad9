//! Finding a model's copies in a scene. Nothing marks one, since the editor places copies too, so they are known by
//! their meshes, their names and their shape.
//!
//! Invariant: no entity is in two copies. What draws a model's mesh and is in no whole copy is a [`Frame::Piece`], so an
//! entity that only borrows a mesh is never given the rest of the model.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::copy::{Copy, Frame};
use super::pattern::{Pattern, Verdict};
use super::shape::{Children, Shape};

/// A parent with this many times fewer children than a model has roots holds no copy of it, and is not searched.
const MAX_ROOTS_PER_CHILD: usize = 8;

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

    /// The models and parts that an entity may be.
    fn of_entity(&self, scene: &Shape<'_>, entity: usize) -> &[(usize, usize)] {
        let Some(mark) = scene.mark(entity) else { return &[] };
        self.by_name.get(&(mark, scene.name(entity))).or_else(|| self.by_mark.get(&mark)).map_or(&[], Vec::as_slice)
    }
}

#[derive(Default)]
pub(super) struct Found {
    pub(super) copies: Vec<Copy>,
    /// Each model, with the top of what is a copy of it or of another with the same meshes.
    pub(super) doubtful: Vec<(usize, usize)>,
}

pub(super) struct Finder<'a> {
    scene: &'a Shape<'a>,
    patterns: &'a [Pattern<'a>],
    children: Children<'a>,
    copies: Vec<Copy>,
    doubtful: Vec<(usize, usize)>,
    /// For each entity, the copy that has it.
    holders: Vec<Option<usize>>,
    /// The entities that were tried as a part of a model, and the parents that hold no whole copy of one.
    tried: HashSet<(usize, usize, usize)>,
    hopeless: HashSet<(usize, Option<usize>)>,
}

impl<'a> Finder<'a> {
    pub(super) fn new(scene: &'a Shape<'a>, patterns: &'a [Pattern<'a>]) -> Finder<'a> {
        Finder {
            scene,
            patterns,
            children: Children::new(scene),
            copies: Vec::new(),
            doubtful: Vec::new(),
            holders: vec![None; scene.len()],
            tried: HashSet::default(),
            hopeless: HashSet::default(),
        }
    }

    /// The copies in the scene, which is the [home](Frame::Home) of at most one model.
    pub(super) fn find(
        mut self,
        home_of: Option<usize>,
        anchors: &Anchors,
        may_be_here: impl Fn(usize) -> bool,
    ) -> Found {
        let scene = self.scene;
        let parts_of = |entity| anchors.of_entity(scene, entity).iter().filter(|&&(model, _)| may_be_here(model));
        if let Some(model) = home_of {
            let copy = self.home(model);
            if !copy.entities.is_empty() || self.patterns[model].shape.len() == 0 || scene.len() == 0 {
                self.copies.push(copy);
            }
        }
        let home = self.copies.first().map(|_| 0);
        let top_down: Vec<usize> = scene.tree.hierarchy().depth_first().map(|(entity, _)| entity).collect();
        for &entity in &top_down {
            for &(model, part) in parts_of(entity) {
                self.try_whole(model, part, entity);
            }
        }
        // For each entity, the copy of its nearest ancestor that is in one.
        let mut around = vec![home; scene.len()];
        for &entity in &top_down {
            around[entity] = scene.parent(entity).map_or(home, |parent| self.holders[parent].or(around[parent]));
            for &(model, part) in parts_of(entity) {
                if self.holders[entity].is_none() {
                    self.take_stray(model, part, entity, around[entity]);
                }
            }
        }
        self.doubtful.retain(|&(_, top)| self.holders[top].is_none());
        Found { copies: self.copies, doubtful: self.doubtful }
    }

    /// The model in its own prefab or scene.
    pub(super) fn home(&mut self, model: usize) -> Copy {
        let mut copy = self.start(model, Frame::Home);
        self.match_under(&mut copy, self.patterns[model].shape.children(None), None);
        copy
    }

    fn start(&self, model: usize, frame: Frame) -> Copy {
        Copy { model, frame, entities: BTreeMap::new() }
    }

    /// Climbs from an entity that may be `part` to what would be the model's root, and takes the copy if it is whole.
    fn try_whole(&mut self, model: usize, mut part: usize, mut entity: usize) {
        let pattern = &self.patterns[model];
        let shape = &pattern.shape;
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
        let has_room = |parent| roots.len() <= MAX_ROOTS_PER_CHILD * (self.scene.children(parent).len() + 1);
        if roots.len() == 1 || (has_room(Some(entity)) && holds_other_root()) {
            top = Some(entity);
            copy = self.start(model, Frame::Rooted(part));
            self.take(&mut copy, part, entity);
            let others: Vec<usize> = roots.iter().copied().filter(|&root| root != part).collect();
            self.match_under(&mut copy, &others, Some(entity));
        } else if !has_room(parent) || self.hopeless.contains(&(model, parent)) {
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
        match pattern.judge(&copy, top, self.scene) {
            Verdict::Copy => return self.copies.push(copy),
            Verdict::Doubtful => self.doubtful.push((model, top.unwrap_or(entity))),
            Verdict::NoCopy => {}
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

    /// An entity that was moved within the copy `around` it is still that copy's. Any other is a piece, unless its
    /// mesh is another model's too.
    fn take_stray(&mut self, model: usize, mut part: usize, mut entity: usize, around: Option<usize>) {
        let shape = &self.patterns[model].shape;
        let lacks = |copy: &Copy, part| copy.model == model && !copy.entities.contains_key(&part);
        let is_its_part = shape.name(part) == self.scene.name(entity);
        let around = around.filter(|&it| is_its_part && lacks(&self.copies[it], part));
        let around = around.filter(|&it| !matches!(self.copies[it].frame, Frame::Piece(_)));
        if around.is_none() && shape.mark(part).is_some_and(|mark| self.patterns[model].shared.contains(&mark)) {
            return;
        }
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
            for (part, entity) in self.children.pair(shape, parts, parent, &mut self.holders, number) {
                copy.entities.insert(part, entity);
                pending.push((shape.children(Some(part)), Some(entity)));
            }
        }
    }
}
