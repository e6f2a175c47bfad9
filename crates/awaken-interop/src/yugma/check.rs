//! The rules of a Yugma scene that its types do not hold.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

use awaken_assets::core::json::Place;
use awaken_assets::core::{Code, Diagnostic, Hierarchy, codes as core_codes};

use super::{Environment, Geometry, HdriPreset, Material, Object, ObjectKind, Scene, codes, material};

pub(super) fn scene(scene: &Scene, place: &Place<'_>) -> Vec<Diagnostic> {
    let mut findings = Findings(Vec::new());
    findings.order(scene, &place.key("objectOrder"));
    let objects = place.key("objects");
    for (id, object) in scene.ordered() {
        findings.object(id, object, &objects.key(id));
        findings.references(scene, object, &objects.key(id));
    }
    let ordered: Vec<_> = scene.ordered().collect();
    let (_, in_cycles) = object_tree(&ordered);
    for id in BTreeSet::from_iter(in_cycles.into_iter().map(|index| ordered[index].0)) {
        let message = format!("{id:?} is its own ancestor");
        findings.error(
            core_codes::PARENT_CYCLE,
            &objects.key(id).key("parentId"),
            message,
            "clear one parentId in the loop",
        );
    }
    findings.environment(&scene.environment, &place.key("environment"));
    findings.0
}

/// The tree that the `parentId`s of these objects make, and the one of each cycle that became a root.
pub(super) fn object_tree(objects: &[(&str, &Object)]) -> (Hierarchy, Vec<usize>) {
    let positions: HashMap<&str, usize> = objects.iter().enumerate().map(|(at, &(key, _))| (key, at)).collect();
    let parents = objects.iter().map(|(_, object)| positions.get(object.parent_id.as_deref()?).copied());
    Hierarchy::from_parents(parents.collect())
}

struct Findings(Vec<Diagnostic>);

impl Findings {
    fn error(&mut self, code: Code, place: &Place<'_>, message: String, remedy: &str) {
        self.0.push(Diagnostic::error(code, message).with_remedy(remedy).at(place));
    }

    fn order(&mut self, scene: &Scene, place: &Place<'_>) {
        let mut listed = BTreeSet::new();
        for (index, id) in scene.object_order.iter().enumerate() {
            let is_first = listed.insert(id);
            let fault = match (scene.objects.contains_key(id), is_first) {
                (false, _) => "is not in objects",
                (true, false) => "is listed twice",
                (true, true) => continue,
            };
            self.error(codes::OBJECT_ORDER, &place.index(index), format!("{id:?} {fault}"), "remove this entry");
        }
        for id in scene.objects.keys().filter(|id| !listed.contains(id)) {
            self.error(codes::OBJECT_ORDER, place, format!("the object {id:?} is not listed"), "add its id");
        }
    }

    fn object(&mut self, key: &str, object: &Object, place: &Place<'_>) {
        if object.id != key {
            let message = format!("the id {:?} is not the object's key {key:?}", object.id);
            self.error(codes::OBJECT_ORDER, &place.key("id"), message, "make them equal");
        }
        if let ObjectKind::Other(name) = &object.kind {
            self.unknown(name, "object type, so the object gets no mesh", &place.key("type"));
        }
        if object.kind == ObjectKind::CustomGltf && object.geometry.gltf_url.is_none() {
            let message = "a custom_gltf object has no gltfUrl".to_owned();
            self.error(core_codes::MISSING_FIELD, &place.key("geometry"), message, "name its model");
        }
        self.material(&object.material, &place.key("material"));
        self.geometry(&object.geometry, &place.key("geometry"));
    }

    fn references(&mut self, scene: &Scene, object: &Object, place: &Place<'_>) {
        let mut check = |id: &String, place: &Place<'_>| {
            if !scene.objects.contains_key(id) {
                let message = format!("no object has the id {id:?}");
                self.error(codes::DANGLING_OBJECT, place, message, "restore it or remove this reference");
            }
        };
        if let Some(id) = &object.parent_id {
            check(id, &place.key("parentId"));
        }
        let Some(relationships) = &object.relationships else { return };
        for (key, ids) in relationships.id_lists() {
            for (at, id) in ids.iter().enumerate() {
                check(id, &place.key("relationships").key(key).index(at));
            }
        }
    }

    fn material(&mut self, material: &Material, place: &Place<'_>) {
        self.color(&material.color, &place.key("color"));
        self.range(material.roughness, 0.0..=1.0, &place.key("roughness"));
        self.range(material.metalness, 0.0..=1.0, &place.key("metalness"));
        self.range(material.opacity, 0.0..=1.0, &place.key("opacity"));
        self.color(&material.emissive, &place.key("emissive"));
        self.range(
            material.emissive_intensity,
            0.0..=material::MAX_EMISSIVE_INTENSITY,
            &place.key("emissiveIntensity"),
        );
    }

    fn geometry(&mut self, geometry: &Geometry, place: &Place<'_>) {
        let minimums = [
            ("width", geometry.width, 0.0),
            ("height", geometry.height, 0.0),
            ("depth", geometry.depth, 0.0),
            ("radius", geometry.radius, 0.0),
            ("widthSegments", geometry.width_segments, 3.0),
            ("heightSegments", geometry.height_segments, 1.0),
            ("radiusTop", geometry.radius_top, 0.0),
            ("radiusBottom", geometry.radius_bottom, 0.0),
            ("cylinderHeight", geometry.cylinder_height, 0.0),
            ("torusRadius", geometry.torus_radius, 0.0),
            ("tube", geometry.tube, 0.0),
            ("torusSegments", geometry.torus_segments, 3.0),
            ("detail", geometry.detail, 0.0),
        ];
        for (key, value, min) in minimums {
            if let Some(value) = value {
                self.range(value, min..=f64::INFINITY, &place.key(key));
            }
        }
    }

    fn environment(&mut self, environment: &Environment, place: &Place<'_>) {
        if let HdriPreset::Other(name) = &environment.hdri_preset {
            self.unknown(name, "preset", &place.key("hdriPreset"));
        }
        self.color(&environment.background_color, &place.key("backgroundColor"));
        self.range(environment.ambient_intensity, 0.0..=2.0, &place.key("ambientIntensity"));
        self.color(&environment.fog_color, &place.key("fogColor"));
        self.range(environment.fog_near, 0.0..=f64::INFINITY, &place.key("fogNear"));
        self.range(environment.fog_far, environment.fog_near..=f64::INFINITY, &place.key("fogFar"));
    }

    fn range(&mut self, value: f64, range: RangeInclusive<f64>, place: &Place<'_>) {
        if !range.contains(&value) {
            let (min, max) = range.into_inner();
            let wanted = if max.is_finite() { format!("from {min} to {max}") } else { format!("of {min} or more") };
            self.error(
                codes::OUT_OF_RANGE,
                place,
                format!("{value} is out of range"),
                &format!("give a number {wanted}"),
            );
        }
    }

    fn color(&mut self, text: &str, place: &Place<'_>) {
        if material::parse_hex(text).is_none() {
            self.error(codes::BAD_COLOR, place, format!("{text:?} is not a hex colour"), "write #rrggbb or #rgb");
        }
    }

    fn unknown(&mut self, name: &str, what: &str, place: &Place<'_>) {
        let message = format!("{name:?} is not a known {what}");
        self.0
            .push(Diagnostic::warning(core_codes::UNKNOWN_VALUE, message).with_remedy("check its spelling").at(place));
    }
}
