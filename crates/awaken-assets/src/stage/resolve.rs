//! Which assets a reference stands for.
//!
//! Invariant: an asset that is missing or unrecognised is an [`Omission`], and one that cannot be decoded is an error.

use awaken_core::components::MeshRenderer;
use awaken_core::{Diagnostic, Error, Result, Severity, codes as core_codes};

use crate::codes::UNRECOGNISED_RECORD;
use crate::graph::is_built_in;
use crate::records::{MeshMaterial, Skeleton};
use crate::{Asset, AssetId, Document, MeshData, SkinData, Table, primitives};

/// An asset that a scene names and must do without.
#[derive(Clone, Debug)]
pub struct Omission {
    /// What the scene names.
    pub asset: AssetId,
    /// The code, the cause, and the place in the document.
    pub why: Diagnostic,
}

impl From<Omission> for Diagnostic {
    fn from(Omission { asset, mut why }: Omission) -> Diagnostic {
        why.message = format!("{asset} is left out: {}", why.message);
        why
    }
}

/// The materials of a renderer. Each exists, and is the renderer's own or else its mesh's in `meshMaterials`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MaterialIds {
    /// The hook material, if that is what applies.
    pub hook: Option<String>,
    /// The plain material, which stands in for any hook material; `None` for plain white.
    pub plain: Option<String>,
}

/// Follows references into a document, for a converter or a renderer with a cache of its own.
#[derive(Debug)]
pub struct Resolver<'a> {
    document: &'a Document,
    /// What was asked for and cannot be had, each as a warning.
    pub omissions: Vec<Omission>,
}

impl<'a> Resolver<'a> {
    /// Starts with no omissions.
    pub fn new(document: &'a Document) -> Resolver<'a> {
        Resolver { document, omissions: Vec::new() }
    }

    /// Whether the document has this asset in a form that we know. If not, an id that is not empty is an omission.
    pub fn has(&mut self, table: Table, id: &str) -> bool {
        if id.is_empty() {
            return false;
        }
        let asset = AssetId::new(table, id);
        let why = match self.document.record(&asset) {
            Some(record) if table.recognises(record) => return true,
            Some(_) => Diagnostic::warning(UNRECOGNISED_RECORD, "its record lacks the fields that we expect")
                .at(self.document.pointer_to(&asset)),
            None => Diagnostic::warning(core_codes::NOT_FOUND, "the project has no such asset")
                .with_remedy("add it, or change the reference"),
        };
        self.omissions.push(Omission { asset, why });
        false
    }

    /// The asset that a reference names; `None` for an empty id, and for an omission.
    pub fn asset<T: Asset>(&mut self, id: &str) -> Result<Option<T>> {
        if !self.has(T::TABLE, id) {
            return Ok(None);
        }
        match self.document.try_get(id) {
            Err(error) if error.kind() == UNRECOGNISED_RECORD => {
                self.omit(error, AssetId::new(T::TABLE, id));
                Ok(None)
            }
            read => read,
        }
    }

    /// Whether there is such a mesh, in the document or built in.
    pub fn has_mesh(&mut self, id: &str) -> bool {
        self.is_left_to_engine(Table::Meshes, id) || self.has(Table::Meshes, id)
    }

    /// Whether the engine has this asset built in, and the document none of its own, which would go first.
    pub(super) fn is_left_to_engine(&self, table: Table, id: &str) -> bool {
        is_built_in(table, id) && !self.document.contains(&AssetId::new(table, id))
    }

    /// The document's mesh with this id, or else the built-in one. Its arrays and indices agree.
    pub fn mesh(&self, id: &str) -> Result<MeshData> {
        if self.is_left_to_engine(Table::Meshes, id)
            && let Some(built_in) = primitives::built_in(id)
        {
            return Ok(built_in);
        }
        let mesh: MeshData = self.document.get(id)?;
        mesh.check().map_err(|error| error.at(self.document.pointer_to(&AssetId::new(Table::Meshes, id))))?;
        Ok(mesh)
    }

    /// The materials that a renderer is drawn with.
    pub fn materials(&mut self, renderer: &MeshRenderer) -> Result<MaterialIds> {
        let mut ids = MaterialIds::default();
        self.offer(&renderer.material, &mut ids);
        if ids.plain.is_none()
            && self.document.contains(&AssetId::new(MeshMaterial::TABLE, &renderer.mesh))
            && let Some(MeshMaterial(default)) = self.asset(&renderer.mesh)?
        {
            self.offer(&default, &mut ids);
        }
        Ok(ids)
    }

    /// Whether the skin with this id fits a mesh and a skeleton. If not it is an omission, and the mesh goes unskinned.
    pub fn skin_fits(&mut self, id: &str, skin: &SkinData, mesh: &MeshData, skeleton: &Skeleton) -> bool {
        let Err(error) = skin.check_fits(mesh.positions.len(), skeleton.joints.len()) else { return true };
        let asset = AssetId::new(Table::Skins, id);
        self.omit(error.at(self.document.pointer_to(&asset)), asset);
        false
    }

    fn omit(&mut self, error: Error, asset: AssetId) {
        self.omissions.push(Omission { asset, why: Diagnostic::from(error).with_severity(Severity::Warning) });
    }

    /// A plain material goes before a hook material with the same id.
    fn offer(&mut self, id: &str, ids: &mut MaterialIds) {
        let contains = |table| self.document.contains(&AssetId::new(table, id));
        if !contains(Table::Materials) && contains(Table::Shaders) {
            ids.hook.get_or_insert_with(|| id.to_owned());
        } else if self.has(Table::Materials, id) {
            ids.plain = Some(id.to_owned());
        }
    }
}
