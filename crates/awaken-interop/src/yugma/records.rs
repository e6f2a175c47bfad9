//! The records of a Yugma scene. Each keeps the fields that it does not know, and an absent field stays absent.

use std::collections::{BTreeMap, BTreeSet};

use awaken_assets::core::{Json, define_enum, define_record};

define_record! {
    /// Objects and their surroundings.
    pub struct Scene {
        /// The objects, by id.
        pub objects: BTreeMap<String, Object> => required(),
        /// Their ids, in the order in which they are listed.
        pub object_order: Vec<String>,
        /// Light, background and fog.
        pub environment: Environment,
    }
}

impl Scene {
    /// Adds an object under its id, last in the order, or replaces the one with that id.
    pub fn insert(&mut self, object: Object) {
        let id = object.id.clone();
        if self.objects.insert(id.clone(), object).is_none() {
            self.object_order.push(id);
        }
    }

    /// Every object once, with its key: first those that `object_order` lists, then the rest by key.
    pub fn ordered(&self) -> impl Iterator<Item = (&str, &Object)> {
        let listed = self.object_order.iter().filter_map(|id| self.objects.get_key_value(id));
        let mut seen = BTreeSet::new();
        let mut ordered = Vec::with_capacity(self.objects.len());
        for (id, object) in listed.chain(&self.objects) {
            if seen.insert(id) {
                ordered.push((id.as_str(), object));
            }
        }
        ordered.into_iter()
    }
}

define_record! {
    /// What a stored document says about its scene.
    pub struct Meta {
        /// What Yugma's editor calls the project. A conversion does not use it.
        pub name: String,
        /// The owner's account, which a share link therefore leaves out.
        pub owner_id: String,
    }
}

define_record! {
    /// A primitive or a model, placed in the world. Yugma has no empty object.
    pub struct Object {
        /// The same as its key in `objects`.
        pub id: String => required(),
        /// The name that people see.
        pub name: String,
        /// Decides which measures of `geometry` count.
        pub kind as "type": ObjectKind => required(),
        /// Whether it is drawn.
        pub visible: bool = true,
        /// Whether the editor refuses to move it.
        pub locked: bool,
        /// Whether it casts shadows.
        pub cast_shadow: bool = true,
        /// Whether shadows fall on it.
        pub receive_shadow: bool = true,
        /// Free labels.
        pub tags: Vec<String>,
        /// The object that it belongs to. Its transform does not depend on that one's.
        pub parent_id: Option<String>,
        /// Where it is in the world.
        pub transform: Transform,
        /// The surface of a primitive. A model has materials of its own.
        pub material: Material,
        /// The measures of its shape.
        pub geometry: Geometry,
        /// Anything that a user attached. Since 1.5.
        pub user_data: Option<BTreeMap<String, Json>>,
        /// What it is for, such as `wall` or `hero`. Since 1.5.
        pub semantic_role: Option<String>,
        /// How it relates to other objects. Since 1.5.
        pub relationships: Option<Relationships>,
        /// When it was made, in milliseconds since 1970.
        pub created_at: Option<f64>,
        /// When it was last changed, in milliseconds since 1970.
        pub updated_at: Option<f64>,
    }
}

define_enum! {
    /// The shape of an [`Object`].
    pub enum ObjectKind {
        /// Uses `width`, `height` and `depth`.
        Box = "box",
        /// Uses `radius`, `width_segments` and `height_segments`.
        Sphere = "sphere",
        /// Uses `radius_top`, `radius_bottom` and `cylinder_height`.
        Cylinder = "cylinder",
        /// Uses `radius` and `cylinder_height`.
        Cone = "cone",
        /// Uses `torus_radius`, `tube` and `torus_segments`.
        Torus = "torus",
        /// Uses `width` and `height`.
        Plane = "plane",
        /// Uses `radius` and `cylinder_height`.
        Capsule = "capsule",
        /// Uses `radius` and `detail`.
        Tetrahedron = "tetrahedron",
        /// Uses `radius` and `detail`.
        Dodecahedron = "dodecahedron",
        /// The model at `gltf_url`.
        CustomGltf = "custom_gltf",
    }
}

define_record! {
    /// A place in world space.
    pub struct Transform {
        /// In metres, with +Y up.
        pub position: [f64; 3],
        /// Degrees about X, Y and Z; the rotation is Rx·Ry·Rz.
        pub rotation: [f64; 3],
        /// A factor for each axis.
        pub scale: [f64; 3] = [1.0; 3],
    }
}

define_record! {
    /// A surface. Colours are sRGB, as `#rrggbb` or `#rgb`.
    pub struct Material {
        /// The base colour.
        pub color: String = "#ffffff".to_owned(),
        /// From 0 to 1.
        pub roughness: f64 = 1.0,
        /// From 0 to 1.
        pub metalness: f64,
        /// From 0 to 1.
        pub opacity: f64 = 1.0,
        /// Whether only edges are drawn.
        pub wireframe: bool,
        /// The colour that it gives off.
        pub emissive: String = "#000000".to_owned(),
        /// The factor of `emissive`, from 0 to 10.
        pub emissive_intensity: f64 = 1.0,
    }
}

define_record! {
    /// The measures of a shape; [`ObjectKind`] says which count. An absent one has three.js's default.
    pub struct Geometry {
        /// Along X.
        pub width: Option<f64>,
        /// Along Y.
        pub height: Option<f64>,
        /// Along Z.
        pub depth: Option<f64>,
        /// Of a round shape, or of the sphere through a polyhedron's corners.
        pub radius: Option<f64>,
        /// How many faces go round a sphere.
        pub width_segments: Option<f64>,
        /// How many faces go from pole to pole.
        pub height_segments: Option<f64>,
        /// Of a cylinder's upper end.
        pub radius_top: Option<f64>,
        /// Of a cylinder's lower end.
        pub radius_bottom: Option<f64>,
        /// Along Y, without a capsule's ends.
        pub cylinder_height: Option<f64>,
        /// From a torus's centre to the middle of its tube.
        pub torus_radius: Option<f64>,
        /// The radius of that tube.
        pub tube: Option<f64>,
        /// How many faces go round the ring.
        pub torus_segments: Option<f64>,
        /// How many points are added to each edge of a polyhedron.
        pub detail: Option<f64>,
        /// A path under the scene's folder, a data URI or a web address.
        pub gltf_url: Option<String>,
    }
}

define_record! {
    /// The ids of the objects that one is related to.
    pub struct Relationships {
        /// The objects whose `parent_id` is this one.
        pub parent_of: Option<Vec<String>>,
        /// The objects that stand beside it.
        pub next_to: Option<Vec<String>>,
        /// What rests on it.
        pub supports: Option<Vec<String>>,
        /// What it refers to: the ids of objects, or any other names.
        pub references: Option<Vec<String>>,
    }
}

impl Relationships {
    /// Each list of object ids, with its key in JSON. `references` may name anything.
    pub(super) fn id_lists(&self) -> impl Iterator<Item = (&'static str, &Vec<String>)> {
        let Relationships { parent_of, next_to, supports, .. } = self;
        [("parentOf", parent_of), ("nextTo", next_to), ("supports", supports)]
            .into_iter()
            .filter_map(|(key, ids)| Some((key, ids.as_ref()?)))
    }

    pub(super) fn lists_mut(&mut self) -> impl Iterator<Item = &mut Vec<String>> {
        [&mut self.parent_of, &mut self.next_to, &mut self.supports, &mut self.references].into_iter().flatten()
    }
}

define_record! {
    /// Light, background and fog.
    pub struct Environment {
        /// The surrounding image that lights the scene.
        pub hdri_preset: HdriPreset,
        /// An sRGB hex colour.
        pub background_color: String = "#1a1a2e".to_owned(),
        /// From 0 to 2.
        pub ambient_intensity: f64 = 0.4,
        /// Whether there is fog.
        pub fog_enabled: bool,
        /// An sRGB hex colour.
        pub fog_color: String = "#000000".to_owned(),
        /// The distance at which fog starts.
        pub fog_near: f64 = 10.0,
        /// The distance at which it hides everything.
        pub fog_far: f64 = 50.0,
    }
}

define_enum! {
    /// The surrounding image of an [`Environment`].
    pub enum HdriPreset {
        /// Streets by day.
        City = "city",
        /// A low evening sun.
        Sunset = "sunset",
        /// Early morning.
        Dawn = "dawn",
        /// A dark sky.
        Night = "night",
        /// Among trees.
        Forest = "forest",
        /// A photographer's lamps.
        Studio = "studio",
        /// A large hall.
        Warehouse = "warehouse",
        /// A living room.
        Apartment = "apartment",
    }
}
