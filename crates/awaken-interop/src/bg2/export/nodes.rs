//! Entities as nodes.

use awaken_assets::core::{Field, Matrix, Result, components as awaken};

use super::exposure::Exposure;
use super::placed::{Draw, Placed};
use super::{Exporter, as_bg2_saves};
use crate::bg2::mapping::{restored, write_camera, write_light};
use crate::bg2::preserved::image_names;
use crate::bg2::{AnyComponent, Camera, Component, Drawable, Light, Node, SceneData, Serializable, Transform};

/// Each level of nodes is two of JSON; the rest of the default depth limit is left to components.
const MAX_LEVELS: usize = 112;

impl Exporter<'_> {
    /// The tree. What nests too deep for a file hangs from the deepest node that does not, and stays where it was.
    pub(super) fn nodes(&mut self, placed: &[Placed]) -> Result<Vec<Node>> {
        let phase = self.source.context.phase("Converting entities", placed.len());
        let mut roots = Vec::new();
        let mut open = Vec::new();
        let mut too_deep: Vec<(Matrix, bool)> = Vec::new();
        let mut has_camera = placed.iter().any(|each| had::<Camera>(each) && each.entity.component("Camera").is_some());
        let mut new_lights = Vec::new();
        for each in placed.iter().filter(|each| !had::<Light>(each)) {
            new_lights.extend(self.source.get::<awaken::Light>(each.index)?);
        }
        let exposure = Exposure::of(&new_lights);
        for warning in exposure.warnings() {
            self.notes.push(warning);
        }
        for each in placed {
            too_deep.truncate(each.depth.saturating_sub(MAX_LEVELS));
            let mut local = each.local;
            let mut enabled = each.entity.is_active();
            if let Some(&(outer, is_enabled)) = too_deep.last() {
                local = outer * local;
                enabled &= is_enabled;
                self.notes.leave_out("the parents, which nest too deep for a file, of", &each.entity.name());
            }
            if each.depth >= MAX_LEVELS {
                too_deep.push((local, enabled));
            }
            close_to(each.depth.min(MAX_LEVELS), &mut open, &mut roots);
            let components = self.components(each, local, &exposure, &mut has_camera)?;
            open.push(Node {
                enabled,
                steady: each.entity.is_static(),
                components: components.into_iter().map(AnyComponent::from).collect(),
                rest: each.preserved.fields.clone().unwrap_or_default(),
                ..Node::new(each.entity.name())
            });
            phase.advance();
        }
        close_to(0, &mut open, &mut roots);
        Ok(roots)
    }

    fn components(
        &mut self,
        placed: &Placed,
        local: Matrix,
        exposure: &Exposure,
        has_camera: &mut bool,
    ) -> Result<Vec<SceneData>> {
        let mut components = placed.preserved.components.clone().unwrap_or_default();
        self.write_preserved(components.iter().flat_map(image_names))?;
        let is_placed = local != Matrix::IDENTITY || had::<Transform>(placed) || placed.preserved.components.is_none();
        patch::<Transform, _>(&mut components, is_placed.then_some(Transform::new(local)), |transform, data| {
            let is_same = had::<Transform>(placed) && restored(data).as_ref() == Ok(transform);
            if is_same { Ok(()) } else { transform.serialize(data) }
        })?;
        let mut light = self.source.get::<awaken::Light>(placed.index)?;
        if let Some(light) = &mut light
            && !had::<Light>(placed)
        {
            exposure.apply(light);
        }
        patch::<Light, _>(&mut components, light, write_light)?;
        patch::<Camera, awaken::Camera>(&mut components, self.source.get(placed.index)?, |camera, data| {
            if camera.follow.is_some() {
                self.notes.leave_out("what is followed by the cameras", &placed.entity.name());
            }
            if !had::<Camera>(placed) {
                Camera::default().serialize(data)?;
            }
            write_camera(&awaken::Camera { follow: None, ..camera.clone() }, data)?;
            if !*has_camera {
                *has_camera = true;
                data.put("isMain", true);
            }
            Ok(())
        })?;
        // A Drawable whose model was missing on the way in has nothing to be compared with, and stays.
        if placed.preserved.model.is_some() || !placed.draws.is_empty() {
            patch::<Drawable, _>(&mut components, self.model_file(placed)?, |name, data| data.set("name", name))?;
        }
        Ok(components)
    }

    /// Writes the model that a node draws, unless an equal one is written, and gives its name.
    fn model_file(&mut self, placed: &Placed) -> Result<Option<String>> {
        let Some(first) = placed.draws.first() else { return Ok(None) };
        let key =
            placed.draws.iter().map(Draw::key).collect::<String>() + &placed.preserved.model.to_json()?.to_string();
        if let Some(name) = self.models.get(&key) {
            return Ok(Some(name.clone()));
        }
        let lists = Vec::from_iter(placed.draws.iter().map(|draw| (draw.clone(), Matrix::IDENTITY)));
        let model = self.model(&lists, placed.preserved.model.as_ref())?;
        let drawable = placed.preserved.components.iter().flatten().rfind(|data| data.type_name() == Drawable::TYPE);
        let wanted = drawable.and_then(|data| data.find("name")).unwrap_or_else(|| first.mesh.clone());
        let name = self.model_names.unique_file_stem(&as_bg2_saves(&wanted));
        let is_bg2 = placed.preserved.model.as_ref().is_some_and(|model| model.is_bg2 == Some(true));
        self.beside.insert(format!("{name}.{}", if is_bg2 { "bg2" } else { "vwglb" }), model.encode()?);
        self.models.insert(key, name.clone());
        Ok(Some(name))
    }
}

/// Whether the node that the entity was made of had a component of this type.
fn had<C: Component>(placed: &Placed) -> bool {
    placed.preserved.components.iter().flatten().any(|data| data.type_name() == C::TYPE)
}

/// Writes `value` into the last component of type `C`, or into a new one; without a value, removes that type.
fn patch<C: Component, T>(
    components: &mut Vec<SceneData>,
    value: Option<T>,
    write: impl FnOnce(&T, &mut SceneData) -> Result<()>,
) -> Result<()> {
    let Some(value) = value else {
        components.retain(|data| data.type_name() != C::TYPE);
        return Ok(());
    };
    match components.iter_mut().rfind(|data| data.type_name() == C::TYPE) {
        Some(data) => write(&value, data),
        None => write(&value, components.push_mut(SceneData::of_type(C::TYPE))),
    }
}

/// Ends the open nodes until `depth` are left, each becoming a child of the one before it.
fn close_to(depth: usize, open: &mut Vec<Node>, roots: &mut Vec<Node>) {
    while open.len() > depth
        && let Some(node) = open.pop()
    {
        match open.last_mut() {
            Some(parent) => parent.children.push(node),
            None => roots.push(node),
        }
    }
}
