//! What is to be placed, and reading a list of that from JSON.

use std::path::Path;
use std::sync::Arc;

use awaken_core::internal::parallel;
use awaken_core::json::{Kind, Place, locate_error, parse_file};
use awaken_core::{Context, Error, Field, JsonRef, Outcome, Result, Vec3, codes, typo_hint};

use crate::SceneId;

const KEYS: [&str; 7] = ["prefab", "scene", "at", "rotate", "scale", "parent", "name"];
const AXES: [&str; 3] = ["x", "y", "z"];

/// One copy of a prefab, or one empty entity. Start from `default()` and change a field.
///
/// The prefab is scaled, turned and moved as a whole, so its root's own Transform still counts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Placement {
    /// The prefab to copy; `None` for an entity with only a Transform.
    pub prefab: Option<String>,
    /// Where it goes. It may be left out if `parent` starts with its scene or is in only one, or the project has only one.
    pub scene: Option<SceneId>,
    /// In metres, from its parent.
    pub at: Vec3,
    /// In degrees, as for [`Quat::from_euler_degrees`](awaken_core::Quat::from_euler_degrees).
    pub rotate: Vec3,
    /// A factor for each axis.
    pub scale: Vec3,
    /// The name or path of exactly one entity, which an earlier placement may have added.
    pub parent: Option<String>,
    /// The name of its root, in place of the one in the prefab.
    pub name: Option<String>,
    /// The list that it was read from, and its position there.
    source: Option<(Arc<Path>, usize)>,
}

impl Default for Placement {
    fn default() -> Placement {
        Placement {
            prefab: None,
            scene: None,
            at: Vec3::ZERO,
            rotate: Vec3::ZERO,
            scale: Vec3::ONE,
            parent: None,
            name: None,
            source: None,
        }
    }
}

impl Placement {
    /// Reads a JSON list of objects whose keys are the fields' names. An absent key has its value in `defaults`.
    ///
    /// `file` is the name by which errors call it, also those of placing one of its items.
    pub fn read_list(
        bytes: &[u8],
        file: &Path,
        defaults: &Placement,
        context: &Context,
    ) -> Result<Outcome<Vec<Placement>>> {
        let _phase = context.phase("Reading placements", 0);
        let parsed = parse_file(bytes, &context.limits).map_err(|error| error.in_file(file))?;
        let placements = read_items(parsed.value.view(), &file.into(), defaults)
            .map_err(|error| locate_error(bytes, error).in_file(file))?;
        Ok(Outcome::new(placements, parsed.diagnostics).in_file(file))
    }

    /// Reads `X,Y,Z`, which may be in square brackets.
    pub fn parse_vector(text: &str) -> Result<Vec3> {
        let inside = text.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        let numbers: Option<Vec<f64>> = inside.unwrap_or(text).split(',').map(parse_number).collect();
        match numbers.as_deref() {
            Some(&[x, y, z]) => Ok(Vec3::new(x, y, z)),
            _ => Err(Error::new(codes::WRONG_TYPE, format!("expected three numbers, found {text:?}"))
                .with_remedy("write them as in 1,0,-2.5")),
        }
    }

    /// Reads `X,Y,Z`, or one number for all three.
    pub fn parse_scale(text: &str) -> Result<Vec3> {
        match parse_number(text) {
            Some(factor) => Ok(Vec3::splat(factor)),
            None => Placement::parse_vector(text).map_err(|_| {
                Error::new(codes::WRONG_TYPE, format!("expected one number or three, found {text:?}"))
                    .with_remedy("write them as in 2 or 1,0.5,1")
            }),
        }
    }

    /// Points an error at `key` in the list that this came from, unless it is about a place in the project.
    pub(super) fn blame(&self, key: &str, error: Error) -> Error {
        match &self.source {
            Some((file, index)) if error.diagnostic().pointer.is_empty() => {
                error.at(Place::ROOT.index(*index).key(key)).in_file(file)
            }
            _ => error,
        }
    }

    fn set(&mut self, key: &str, value: JsonRef<'_>) -> Result<()> {
        match key {
            "prefab" => self.prefab = Field::read(value)?,
            "scene" => self.scene = Some(SceneId::Library(Field::read(value)?)),
            "at" => self.at = read_vector(value, Vec3::ZERO)?,
            "rotate" => self.rotate = read_vector(value, Vec3::ZERO)?,
            "scale" => self.scale = read_scale(value)?,
            "parent" => self.parent = Field::read(value)?,
            "name" => self.name = Field::read(value)?,
            _ => return Err(unknown_key(key, &KEYS)),
        }
        Ok(())
    }
}

fn read_items(list: JsonRef<'_>, file: &Arc<Path>, defaults: &Placement) -> Result<Vec<Placement>> {
    const EXAMPLE: &str = r#"write it as in [{"prefab": "Coin", "at": [1, 0, 2]}]"#;
    if list.kind() != Kind::Array {
        let cause = format!("expected a list of placements, found {}", list.summary());
        return Err(Error::new(codes::WRONG_KIND, cause).with_remedy(EXAMPLE));
    }
    let placements = parallel::map(&Vec::from_iter(list.items().enumerate()), |&(index, item)| {
        let place = Place::ROOT.index(index);
        if item.kind() != Kind::Object {
            let cause = format!("expected a placement, found {}", item.summary());
            return Err(Error::new(codes::WRONG_TYPE, cause).with_remedy(EXAMPLE).at(place));
        }
        let mut placement = Placement { source: Some((Arc::clone(file), index)), ..defaults.clone() };
        for (key, value) in item.members() {
            placement.set(&key, value).map_err(|error| error.at(place.key(&key)))?;
        }
        Ok(placement)
    });
    placements.into_iter().collect()
}

fn read_scale(value: JsonRef<'_>) -> Result<Vec3> {
    match value.as_str() {
        Some(text) => Placement::parse_scale(&text),
        None if value.kind() == Kind::Number => f64::read(value).map(Vec3::splat),
        None => read_vector(value, Vec3::ONE),
    }
}

/// An axis that an object leaves out has its value in `absent`.
fn read_vector(value: JsonRef<'_>, absent: Vec3) -> Result<Vec3> {
    if let Some(text) = value.as_str() {
        return Placement::parse_vector(&text);
    }
    if value.kind() != Kind::Object {
        return <[f64; 3]>::read(value).map(Vec3::from);
    }
    let mut vector = absent.to_array();
    for (key, number) in value.members() {
        let at_key = |error: Error| error.at(Place::ROOT.key(&key));
        let axis = AXES.iter().position(|axis| *axis == key).ok_or_else(|| at_key(unknown_key(&key, &AXES)))?;
        vector[axis] = f64::read(number).map_err(at_key)?;
    }
    Ok(vector.into())
}

fn parse_number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

fn unknown_key(key: &str, known: &[&str]) -> Error {
    let remedy = typo_hint(key, known).unwrap_or_else(|| format!("the keys are {}", known.join(", ")));
    Error::new(codes::MISSPELT_FIELD, format!("the key {key:?} is not known")).with_remedy(remedy)
}
