//! A model's materials, which come in three spellings: generic (Phong), PBR 1.4 and PBR 2.

use std::collections::BTreeSet;

use awaken_assets::core::{Color, Field, FieldType, Json, JsonRef, Result};

use crate::bg2::SceneData;

/// The keys that may hold a file name, besides those that end in `Texture` or `Mask`.
const TEXTURE_KEYS: &[&str] = &[
    "ambientOcclussion",
    "diffuse",
    "fresnel",
    "height",
    "lightEmission",
    "lightmap",
    "metallic",
    "normal",
    "normalMap",
    "roughness",
    "texture",
];

/// A material in any of bg2's spellings, with every key that it came with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Material(SceneData);

/// An image of a [`Surface`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Map {
    /// The file, relative to the model.
    pub file: String,
    /// Where one channel is read: 0 for red to 3 for alpha.
    pub channel: u8,
    /// Which of a list's texture coordinates place it.
    pub uv_set: u8,
}

impl Map {
    /// The red channel, or the whole, of `file`, placed by set 0.
    pub fn new(file: impl Into<String>) -> Map {
        Map { file: file.into(), ..Map::default() }
    }
}

/// What a [`Material`] means, whatever its spelling. A map multiplies its factor.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// The base colour.
    pub color: Color,
    /// From 0 to 1.
    pub metalness: f64,
    /// From 0 to 1.
    pub roughness: f64,
    /// The light that it gives off.
    pub emission: Color,
    /// Of the base colour.
    pub color_map: Option<Map>,
    /// Of the metalness.
    pub metalness_map: Option<Map>,
    /// Of the roughness.
    pub roughness_map: Option<Map>,
    /// Of normals, in tangent space.
    pub normal_map: Option<Map>,
    /// Of the emission.
    pub emission_map: Option<Map>,
    /// Of ambient occlusion, or a generic material's light map.
    pub occlusion_map: Option<Map>,
    /// Whether alpha blends.
    pub transparent: bool,
    /// Alpha below this is not drawn.
    pub alpha_cutoff: f64,
    /// Whether back faces are drawn.
    pub double_sided: bool,
    /// Whether it is drawn at all.
    pub visible: bool,
    /// How often the colour map repeats.
    pub uv_scale: [f64; 2],
    /// How far the colour map is shifted.
    pub uv_offset: [f64; 2],
}

impl Default for Surface {
    fn default() -> Surface {
        Material(SceneData::new()).surface()
    }
}

impl Material {
    /// A material in both PBR spellings, so that either engine shows it.
    pub fn new(name: &str, surface: &Surface) -> Result<Material> {
        let mut material = Material(SceneData::new());
        material.set_name(name);
        material.respell(surface)?;
        Ok(material)
    }

    /// The stored keys, including those that a [`Surface`] has no place for.
    pub fn data(&self) -> &SceneData {
        &self.0
    }

    /// [`data`](Self::data), for changing.
    pub fn data_mut(&mut self) -> &mut SceneData {
        &mut self.0
    }

    /// The name by which lists refer to it.
    pub fn name(&self) -> String {
        self.0.find("name").unwrap_or_default()
    }

    /// Sets its name, and no reference to it.
    pub fn set_name(&mut self, name: &str) {
        self.0.put("name", name);
    }

    /// Every image file that it names, whether or not its [`Surface`] has a place for it.
    pub fn textures(&self) -> BTreeSet<String> {
        self.texture_fields().map(|(_, file)| file).collect()
    }

    pub(in crate::bg2) fn rename_textures(&mut self, rename: impl Fn(&str) -> String) {
        for (key, file) in Vec::from_iter(self.texture_fields()) {
            if rename(&file) != file {
                self.0.put(&key, rename(&file));
            }
        }
    }

    fn texture_fields(&self) -> impl Iterator<Item = (String, String)> {
        let names_a_file = |key: &str| TEXTURE_KEYS.contains(&key) || key.ends_with("Texture") || key.ends_with("Mask");
        let fields = self.0.as_json().members().filter(move |(key, _)| names_a_file(key));
        fields.filter_map(|(key, value)| Some((key.into(), value.as_str().filter(|file| !file.is_empty())?.into())))
    }

    /// What it looks like. A value of the wrong type counts as absent.
    pub fn surface(&self) -> Surface {
        let data = &self.0;
        let is_pbr_2 = data.type_name() == "pbr"
            || data.as_json().members().any(|(key, _)| key.starts_with("albedo") || key.starts_with("metalness"));
        if is_pbr_2 {
            self.pbr_2()
        } else if data.has("diffuseR") || data.find::<String>("class").is_some_and(|class| class == "GenericMaterial") {
            self.generic()
        } else {
            self.pbr_1()
        }
    }

    /// Changes what it looks like. If that is a change, it gets both PBR spellings; its other keys stay.
    pub fn set_surface(&mut self, surface: &Surface) -> Result<()> {
        if self.surface() == *surface { Ok(()) } else { self.respell(surface) }
    }

    fn number(&self, key: &str, default: f64) -> f64 {
        self.0.find(key).unwrap_or(default)
    }

    /// The map whose file is under `key`, and whose other keys start with `stem`.
    fn map(&self, key: &str, stem: &str, default_set: u8) -> Option<Map> {
        Some(Map {
            file: self.0.find(key).filter(|file: &String| !file.is_empty())?,
            channel: self.0.find(&format!("{stem}Channel")).filter(|channel| *channel < 4).unwrap_or(0),
            uv_set: self.0.find(&format!("{stem}UV")).unwrap_or(default_set),
        })
    }

    /// One key holds either a value or a file, which then replaces the value.
    fn pbr_1(&self) -> Surface {
        let data = &self.0;
        let map = |key| self.map(key, key, 0);
        let color = data.find("diffuse").unwrap_or_default();
        Surface {
            color,
            metalness: self.number("metallic", if map("metallic").is_some() { 1.0 } else { 0.0 }),
            roughness: self.number("roughness", 1.0),
            emission: self.emission(color, map("lightEmission").is_some()),
            color_map: map("diffuse"),
            metalness_map: map("metallic"),
            roughness_map: map("roughness"),
            normal_map: map("normal"),
            emission_map: map("lightEmission"),
            occlusion_map: self.map("ambientOcclussion", "ambientOcclussion", 1),
            transparent: data.find("isTransparent").unwrap_or(false),
            alpha_cutoff: self.number("alphaCutoff", 0.5),
            double_sided: data.find("cullFace") == Some(false),
            // bg2 1.4's writer misspells the key.
            visible: data.find("visible").or_else(|| data.find("vislble")).unwrap_or(true),
            uv_scale: data.find("diffuseScale").unwrap_or([1.0; 2]),
            uv_offset: data.find("diffuseOffset").unwrap_or([0.0; 2]),
        }
    }

    fn pbr_2(&self) -> Surface {
        let map = |stem| self.map(&format!("{stem}Texture"), stem, 0);
        let color = self.0.find("albedo").unwrap_or_default();
        Surface {
            color,
            metalness: self.number("metalness", 0.0),
            emission: self.emission(color, false),
            color_map: map("albedo"),
            metalness_map: map("metalness"),
            roughness_map: map("roughness"),
            normal_map: map("normal"),
            emission_map: map("lightEmission"),
            uv_scale: self.0.find("albedoScale").unwrap_or([1.0; 2]),
            ..self.pbr_1()
        }
    }

    fn generic(&self) -> Surface {
        let color = Color::from(["diffuseR", "diffuseG", "diffuseB", "diffuseA"].map(|key| self.number(key, 1.0)));
        let map = |key| self.map(key, key, 0);
        // A surface cannot say that a mask is inverted.
        let mask = |key, invert_key| if self.0.find(invert_key) == Some(true) { None } else { map(key) };
        Surface {
            color,
            metalness: self.number("reflectionAmount", 0.0),
            roughness: (2.0 / (self.number("shininess", 0.0).max(0.0) + 2.0)).sqrt(),
            emission: self.emission(color, false),
            color_map: map("texture"),
            metalness_map: mask("reflectionMask", "invertReflectionMask"),
            roughness_map: None,
            normal_map: map("normalMap"),
            emission_map: mask("lightEmissionMask", "invertLightEmissionMask"),
            occlusion_map: self.map("lightmap", "lightmap", 1),
            transparent: color.a < 1.0,
            uv_scale: ["textureScaleX", "textureScaleY"].map(|key| self.number(key, 1.0)),
            uv_offset: ["textureOffsetX", "textureOffsetY"].map(|key| self.number(key, 0.0)),
            ..self.pbr_1()
        }
    }

    /// A colour, or a number that scales the base colour.
    fn emission(&self, base: Color, replaced_by_map: bool) -> Color {
        let amount = self.number("lightEmission", if replaced_by_map { 1.0 } else { 0.0 });
        let scaled = Color::new(base.r * amount, base.g * amount, base.b * amount, 1.0);
        self.0.find("lightEmission").unwrap_or(scaled)
    }

    /// Where the two spellings share a key, PBR 2's wins: bg2 2.x throws on the other.
    fn respell(&mut self, surface: &Surface) -> Result<()> {
        let data = &mut self.0;
        data.put("class", "PBRMaterial");
        data.put("type", "pbr");
        data.set("albedo", &surface.color.to_array())?;
        data.set("diffuse", &surface.color.to_array())?;
        data.set("metalness", &surface.metalness)?;
        data.set("metallic", &surface.metalness)?;
        data.set("roughness", &surface.roughness)?;
        data.set("lightEmission", &surface.emission.to_array())?;
        data.set("isTransparent", &surface.transparent)?;
        data.set("alphaCutoff", &surface.alpha_cutoff)?;
        data.set("cullFace", &!surface.double_sided)?;
        data.set("visible", &surface.visible)?;
        if data.has("diffuseOffset") || surface.uv_offset != [0.0; 2] {
            data.set("diffuseOffset", &surface.uv_offset)?;
        }
        data.set("albedoScale", &surface.uv_scale)?;
        data.set("diffuseScale", &surface.uv_scale)?;
        data.remove("normal");
        if data.find::<f64>("heightScale").is_some() {
            data.remove("heightScale");
        }
        self.respell_maps(surface)
    }

    fn respell_maps(&mut self, surface: &Surface) -> Result<()> {
        let maps = [
            (&surface.color_map, "albedoTexture", Some("diffuse")),
            (&surface.metalness_map, "metalnessTexture", Some("metallic")),
            (&surface.roughness_map, "roughnessTexture", None),
            (&surface.normal_map, "normalTexture", Some("normal")),
            (&surface.emission_map, "lightEmissionTexture", None),
            (&surface.occlusion_map, "ambientOcclussion", None),
        ];
        for (map, key, older_key) in maps {
            let Some(map) = map else {
                self.0.remove(key);
                continue;
            };
            for key in [key].into_iter().chain(older_key) {
                let stem = key.trim_end_matches("Texture");
                self.0.set(key, &map.file)?;
                self.0.set(&format!("{stem}Channel"), &map.channel)?;
                self.0.set(&format!("{stem}UV"), &map.uv_set)?;
                if map.uv_set == 0 && !self.0.has(&format!("{stem}Scale")) {
                    self.0.set(&format!("{stem}Scale"), &surface.uv_scale)?;
                }
            }
        }
        Ok(())
    }
}

impl Field for Material {
    fn field_type() -> FieldType {
        SceneData::field_type()
    }

    fn read(json: JsonRef<'_>) -> Result<Material> {
        SceneData::read(json).map(Material)
    }

    fn write(&self, previous: Option<JsonRef<'_>>) -> Result<Json> {
        self.0.write(previous)
    }
}
