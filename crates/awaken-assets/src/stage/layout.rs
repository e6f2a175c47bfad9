//! Where each entity of a scene stands.
//!
//! Invariant: a rig's owner comes before everything that uses the rig in a depth-first walk, so one such walk gives
//! every matrix. A change only drops the matrices, so any number of changes cost one walk.

use std::sync::{Arc, OnceLock};

use awaken_core::components::{Animator, Joint, MeshRenderer, Transform};
use awaken_core::{Component, Diagnostic, Field, Hierarchy, Matrix, Outcome, SceneEntity, codes};

use super::cache::Cache;
use super::rigs::{Posed, Rig, RigFinder, SharedSkeleton};
use super::rows::Rows;
use crate::info::SkinInfo;
use crate::{AssetId, Document, Table};

/// Where each entity of a scene stands. It decodes skeletons, and no mesh.
///
/// An entity is named by its position in the scene's list, and one past its end is inactive, at the origin, and has no rig.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    hierarchy: Hierarchy,
    nodes: Vec<Node>,
    rigs: Vec<Rig>,
    placed: OnceLock<Vec<Placed>>,
}

/// The joint that an entity's Transform is relative to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attachment {
    /// A position in [`Layout::rigs`].
    pub rig: usize,
    /// An index that the rig's skeleton has.
    pub joint: usize,
}

#[derive(Clone, Debug)]
struct Node {
    local: Matrix,
    is_active: bool,
    attachment: Option<Attachment>,
    animator_rig: Option<usize>,
    skin_rig: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
struct Placed {
    matrix: Matrix,
    is_active: bool,
}

impl Layout {
    /// Lays out the entities of the scene that stands at `pointer` in `document`, with every skeleton at rest.
    ///
    /// What is missing gets a warning. A Transform, Joint or skeleton that cannot be read counts as absent, and gets a
    /// diagnostic with the severity of an error.
    pub fn new(document: &Document, entities: &[SceneEntity], pointer: &str) -> Outcome<Layout> {
        let Outcome { value: (rows, hierarchy), mut diagnostics } = Rows::of_scene(entities, pointer);
        let layout = Layout::read(document, &rows, hierarchy, &mut Cache::default(), &mut diagnostics);
        Outcome::new(layout, diagnostics)
    }

    pub(super) fn read(
        document: &Document,
        rows: &Rows<'_>,
        hierarchy: Hierarchy,
        skeletons: &mut Cache<SharedSkeleton>,
        found: &mut Vec<Diagnostic>,
    ) -> Layout {
        let mut reader = Reader { document, rows, skeletons, found, finder: RigFinder::default() };
        let mut nodes: Vec<Node> = (0..rows.all.len()).map(|index| reader.node(index)).collect();
        for (index, depth) in hierarchy.depth_first() {
            reader.finder.visit(depth);
            nodes[index].attachment = reader.attachment(index, hierarchy.parent(index));
            nodes[index].animator_rig = reader.animator_rig(index, depth);
            nodes[index].skin_rig = reader.skin_rig(index);
        }
        Layout { hierarchy, nodes, rigs: reader.finder.rigs, placed: OnceLock::new() }
    }

    /// A forest, whatever the entities say.
    pub fn hierarchy(&self) -> &Hierarchy {
        &self.hierarchy
    }

    /// From an entity's space to the world's.
    pub fn world_matrix(&self, index: usize) -> Matrix {
        self.placed().get(index).map_or(Matrix::IDENTITY, |placed| placed.matrix)
    }

    /// Whether an entity and all its ancestors are active.
    pub fn is_active(&self, index: usize) -> bool {
        self.placed().get(index).is_some_and(|placed| placed.is_active)
    }

    /// Every copy of a skeleton: one for each Animator, and for each Joint or skin that has no Animator above it.
    pub fn rigs(&self) -> &[Rig] {
        &self.rigs
    }

    /// The joint that an entity follows.
    pub fn attachment(&self, index: usize) -> Option<Attachment> {
        self.nodes.get(index)?.attachment
    }

    /// The position in [`rigs`](Self::rigs) of the one that an entity's Animator moves.
    pub fn animator_rig(&self, index: usize) -> Option<usize> {
        self.nodes.get(index)?.animator_rig
    }

    /// The position in [`rigs`](Self::rigs) of the one that an entity's skin follows.
    pub fn skin_rig(&self, index: usize) -> Option<usize> {
        self.nodes.get(index)?.skin_rig
    }

    /// From the space of a rig's joint and skin matrices to the world's: the matrix of its [owner](Rig::owner) here.
    pub fn rig_matrix(&self, rig: &Rig) -> Matrix {
        rig.owner.map_or(Matrix::IDENTITY, |owner| self.world_matrix(owner))
    }

    pub(super) fn is_active_itself(&self, index: usize) -> bool {
        self.nodes[index].is_active
    }

    pub(super) fn set_local(&mut self, index: usize, local: Matrix) {
        self.nodes[index].local = local;
        self.placed.take();
    }

    pub(super) fn set_posed(&mut self, rig: usize, posed: Option<Arc<Posed>>) {
        self.rigs[rig].posed = posed;
        self.placed.take();
    }

    fn placed(&self) -> &[Placed] {
        self.placed.get_or_init(|| {
            let scene = Placed { matrix: Matrix::IDENTITY, is_active: true };
            let mut placed = vec![scene; self.nodes.len()];
            for (index, _) in self.hierarchy.depth_first() {
                let node = &self.nodes[index];
                let at = |entity: Option<usize>| entity.map_or(scene, |entity| placed[entity]);
                let parent = at(self.hierarchy.parent(index));
                let outer = match node.attachment {
                    Some(Attachment { rig, joint }) => {
                        at(self.rigs[rig].owner).matrix * self.rigs[rig].joint_matrices()[joint]
                    }
                    None => parent.matrix,
                };
                placed[index] = Placed { matrix: outer * node.local, is_active: parent.is_active && node.is_active };
            }
            placed
        })
    }
}

struct Reader<'a> {
    document: &'a Document,
    rows: &'a Rows<'a>,
    skeletons: &'a mut Cache<SharedSkeleton>,
    found: &'a mut Vec<Diagnostic>,
    finder: RigFinder,
}

impl Reader<'_> {
    fn node(&mut self, index: usize) -> Node {
        let local = self.rows.get(index, self.found).as_ref().map_or(Matrix::IDENTITY, Transform::matrix);
        Node { local, is_active: self.rows.all[index].is_active, attachment: None, animator_rig: None, skin_rig: None }
    }

    fn skeleton(&mut self, id: &str) -> Option<Arc<SharedSkeleton>> {
        self.skeletons.get_with(self.document, (Table::Skeletons, id), self.found, |resolver| {
            Ok(resolver.asset(id)?.map(|skeleton| SharedSkeleton::new(id, skeleton)))
        })
    }

    fn attachment(&mut self, index: usize, parent: Option<usize>) -> Option<Attachment> {
        let Joint { skeleton: id, joint, .. } = self.rows.get(index, self.found)?;
        let skeleton = self.skeleton(&id)?;
        if joint as usize >= skeleton.skeleton.joints.len() {
            let message = format!("skeletons:{id} has no joint {joint}, so the entity follows its parent");
            let warning = Diagnostic::warning(codes::NOT_FOUND, message).with_remedy("name a joint that it has");
            self.found.push(warning.at(self.rows.pointer_to(index)));
            return None;
        }
        Some(Attachment { rig: self.finder.of_joint(&skeleton, parent), joint: joint as usize })
    }

    /// Reads only the fields that place things. The rest of the component is for whoever uses it to report.
    fn text<C: Component>(&self, index: usize, field: &str) -> Option<String> {
        String::read(self.rows.all[index].json::<C>()?.get(field)?).ok()
    }

    fn animator_rig(&mut self, index: usize, depth: usize) -> Option<usize> {
        let skeleton = self.skeleton(&self.text::<Animator>(index, "skeleton")?)?;
        let rig = self.finder.add(&skeleton, index, depth);
        self.finder.rigs[rig].graph = self.text::<Animator>(index, "graph").unwrap_or_default();
        Some(rig)
    }

    fn skin_rig(&mut self, index: usize) -> Option<usize> {
        let id = self.text::<MeshRenderer>(index, "skin").filter(|id| !id.is_empty())?;
        let record = self.document.record(&AssetId::new(Table::Skins, id))?;
        let skeleton = self.skeleton(&SkinInfo::new(record).skeleton()?)?;
        Some(self.finder.of_skin(&skeleton, index))
    }
}
