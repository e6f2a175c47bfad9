//! A scene as a renderer needs it. What does not change between frames crosses once, as JSON, and the rest as numbers.

pub mod buffers;
pub mod contents;
mod poses;
pub mod stored;

use awaken_assets::SceneId;
use awaken_assets::{Document, SceneFile, stage};
use awaken_toolkit::Format;
use awaken_toolkit::core::components::{Camera, Transform};
use awaken_toolkit::core::{self, Context, Diagnostic, Entity, Matrix, Outcome, Scene, SceneTree};
use wasm_bindgen::prelude::*;

use self::contents::StageContents;
use crate::json_text::{Result, reply, usage, write};
use crate::source::Source;

/// A [`stage::Stage`] with the document that it shows.
#[wasm_bindgen]
pub struct Stage {
    name: String,
    document: Document,
    context: Context,
    stage: stage::Stage,
    shown: (SceneId, Scene),
    /// The shown scene's tree, once an entity has been asked for by its path.
    tree: Option<SceneTree>,
    /// The position in the scene of each entry of the draw list.
    drawn: Vec<usize>,
    /// Those of opening, until the first scene is loaded.
    warnings: Vec<Diagnostic>,
}

#[wasm_bindgen]
impl Stage {
    /// An empty stage for a project, ship file, scene or content file.
    #[wasm_bindgen(constructor)]
    pub fn new(source: Source) -> Result<Stage> {
        let context = &source.context()?;
        let input = source.input(context)?;
        let Outcome { value: document, diagnostics: warnings } = match (input.format()?, &source.file) {
            // As a project, its textures would be encoded anew.
            (Format::Ship, Some(file)) => {
                let game = SceneFile::decode(file.clone(), context).map_err(|error| error.in_file(&source.name))?;
                game.in_file(&source.name).map(|game| Document::clone(&game))
            }
            _ => input.open(context)?.map(|project| Document::clone(&project)),
        };
        let (stage, shown) = (stage::Stage::new(&document), (SceneId::Open, Scene::default()));
        Ok(Stage {
            name: source.name,
            document,
            context: context.clone(),
            stage,
            shown,
            tree: None,
            drawn: Vec::new(),
            warnings,
        })
    }

    /// Shows nothing.
    #[wasm_bindgen(unchecked_return_type = "JsonText<Reply<T.StageContents>>")]
    pub fn clear(&mut self) -> Result<String> {
        self.show(SceneId::Open, Scene::default())
    }

    /// Shows a scene or prefab.
    #[wasm_bindgen(unchecked_return_type = "JsonText<Reply<T.StageContents>>")]
    pub fn load(&mut self, scene: Option<String>) -> Result<String> {
        let (id, scene) = self.named(self.document.choose_scene(scene.as_deref()))?;
        self.show(id, scene)
    }

    /// Shows an asset by itself; `None`, and no change, if it is of a kind that is not drawn.
    #[wasm_bindgen(unchecked_return_type = "JsonText<Reply<T.StageContents>> | undefined")]
    pub fn preview(&mut self, asset: &str) -> Result<Option<String>> {
        let asset = self.named(self.document.find(asset))?;
        let Some(scene) = self.named(self.document.preview(&asset))? else { return Ok(None) };
        self.show(SceneId::of(&asset).unwrap_or(SceneId::Open), scene).map(Some)
    }

    /// The id of the one entity with this name or path.
    pub fn find(&mut self, path: &str) -> Result<f64> {
        let (id, scene) = &self.shown;
        let tree = self.tree.get_or_insert_with(|| SceneTree::of(scene).value);
        let position = awaken_assets::edit::find_entity(id, tree, path);
        let entity = self.stage.world_matrices().nth(self.named(position)?);
        Ok(entity.map_or(Entity::NONE, |(entity, _)| entity).id() as f64)
    }

    /// Poses every Animator in its graph's entry state.
    #[wasm_bindgen(unchecked_return_type = "JsonText<T.Diagnostic[]>")]
    pub fn animate(&mut self, time: f64) -> Result<String> {
        write(&Outcome::new((), self.stage.animate(time)).in_file(&self.name).diagnostics)
    }

    /// Moves an entity on the stage alone. The ten numbers are as one joint's in a pose.
    #[wasm_bindgen(js_name = setTransform)]
    pub fn set_transform(&mut self, entity: f64, transform: &[f64]) -> Result<()> {
        let [transform]: [Transform; 1] =
            poses::read(transform)?.joints.try_into().map_err(|_| usage("a transform is ten numbers"))?;
        let moved = self.stage.set_transform(read_entity(entity)?, &transform);
        self.named(moved)
    }

    /// Sixteen numbers for each entry of the draw list.
    #[wasm_bindgen(js_name = drawMatrices)]
    pub fn draw_matrices(&self) -> Vec<f32> {
        self.stage.draws().flat_map(|draw| draw.matrix.to_f32()).collect()
    }

    /// Sixteen numbers for each joint of the rig with this index.
    #[wasm_bindgen(js_name = skinMatrices)]
    pub fn skin_matrices(&self, rig: usize) -> Vec<f32> {
        self.stage
            .layout()
            .rigs()
            .get(rig)
            .iter()
            .flat_map(|rig| rig.skin_matrices())
            .flat_map(Matrix::to_f32)
            .collect()
    }

    /// For each camera, its world, view and projection matrices.
    #[wasm_bindgen(js_name = cameraMatrices)]
    pub fn camera_matrices(&self, aspect: f64) -> Vec<f32> {
        let of = |placed: stage::Placed<'_, Camera>| {
            [placed.matrix, Camera::view(&placed.matrix), placed.component.projection(aspect)]
        };
        self.stage.cameras().flat_map(of).flat_map(|matrix| matrix.to_f32()).collect()
    }

    /// For each light, its world matrix.
    #[wasm_bindgen(js_name = lightMatrices)]
    pub fn light_matrices(&self) -> Vec<f32> {
        self.stage.lights().flat_map(|light| light.matrix.to_f32()).collect()
    }

    /// `None` if the entity is not on the stage.
    #[wasm_bindgen(js_name = worldMatrix)]
    pub fn world_matrix(&self, entity: f64) -> Result<Option<Vec<f32>>> {
        Ok(self.stage.world_matrix(read_entity(entity)?).map(|matrix| matrix.to_f32().to_vec()))
    }

    /// The box of one entity with what is under it, or else of the scene.
    #[wasm_bindgen(unchecked_return_type = "JsonText<T.Bounds | null>")]
    pub fn bounds(&self, entity: Option<f64>) -> Result<String> {
        match entity {
            Some(entity) => write(&self.stage.entity_bounds(read_entity(entity)?)),
            None => write(&self.stage.bounds()),
        }
    }
}

impl Stage {
    fn show(&mut self, id: SceneId, scene: Scene) -> Result<String> {
        let _phase = self.context.phase("Placing entities", 0);
        let mut warnings = std::mem::take(&mut self.warnings);
        warnings.extend(self.stage.load_at(&scene, &self.document.pointer_to_scene(&id)));
        let is_drawn = |&at: &usize| self.stage.layout().is_active(at) && self.stage.draw_at(at).is_some();
        self.drawn = (0..scene.entity_count()).filter(is_drawn).collect();
        self.shown = (id, scene);
        self.tree = None;
        reply(Outcome::new(StageContents::of(&self.stage, &self.drawn), warnings).in_file(&self.name))
    }

    fn named<T>(&self, result: core::Result<T>) -> Result<T> {
        Ok(result.map_err(|error| error.in_file(&self.name))?)
    }
}

fn read_entity(id: f64) -> Result<Entity> {
    if id.fract() != 0.0 {
        return Err(usage("an entity is given by its id, which is a whole number"));
    }
    Ok(Entity::from_id(id as i64))
}
