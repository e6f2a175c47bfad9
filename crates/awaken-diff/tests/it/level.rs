//! A scene whose entities have keys that a saved scene lacks, so that a test knows which is which.

use awaken_diff::core::{Context, Json, Registry, Scene, SceneEntity, Severity, validate_scene};
use awaken_diff::{Change, DiffOptions, MergeOptions, Merged, Side, diff_scenes, merge_scenes};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Thing {
    pub(crate) key: String,
    pub(crate) name: String,
    pub(crate) parent: Option<String>,
    /// A string `"@key"` in it is saved as that entity's id.
    pub(crate) components: Json,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Level(pub(crate) Vec<Thing>);

/// Each line is `parent/key {components}`. An entity's name is its key up to any `#`.
pub(crate) fn level(lines: &[&str]) -> Level {
    lines.iter().fold(Level::default(), |level, line| level.add(line))
}

/// The components of something that stands at `x`.
pub(crate) fn at(x: f64) -> String {
    format!(r#"{{"Transform":{{"position":{{"x":{x},"y":0,"z":0}}}},"MeshRenderer":{{"mesh":"coin"}}}}"#)
}

impl Level {
    pub(crate) fn position(&self, key: &str) -> usize {
        self.0.iter().position(|thing| thing.key == key).expect(key)
    }

    fn with(&self, key: &str, change: impl FnOnce(&mut Thing)) -> Level {
        let mut level = self.clone();
        change(&mut level.0[self.position(key)]);
        level
    }

    pub(crate) fn add(&self, line: &str) -> Level {
        self.insert(self.0.len(), line)
    }

    pub(crate) fn insert(&self, position: usize, line: &str) -> Level {
        let (path, components) = line.split_once(' ').unwrap_or((line, "{}"));
        let (parent, key) = path.split_once('/').map_or((None, path), |(parent, key)| (Some(parent.to_owned()), key));
        let name = key.split('#').next().unwrap().to_owned();
        let mut level = self.clone();
        level.0.insert(position, Thing { key: key.to_owned(), name, parent, components: components.parse().unwrap() });
        level
    }

    /// Sets the value at a path such as `Light/intensity`.
    pub(crate) fn set(&self, key: &str, path: &str, value: &str) -> Level {
        self.with(key, |thing| {
            let mut json = &mut thing.components;
            for segment in path.split('/') {
                if json.pointer(&format!("/{segment}")).is_none() {
                    json.set(segment, Json::NULL);
                }
                json = json.pointer_mut(&format!("/{segment}")).unwrap();
            }
            *json = value.parse().unwrap();
        })
    }

    pub(crate) fn rename(&self, key: &str, name: &str) -> Level {
        self.with(key, |thing| thing.name = name.to_owned())
    }

    pub(crate) fn reparent(&self, key: &str, parent: Option<&str>) -> Level {
        self.with(key, |thing| thing.parent = parent.map(str::to_owned))
    }

    pub(crate) fn reorder(&self, key: &str, position: usize) -> Level {
        let mut level = self.clone();
        let thing = level.0.remove(self.position(key));
        level.0.insert(position, thing);
        level
    }

    pub(crate) fn is_within(&self, key: &str, ancestor: &str) -> bool {
        std::iter::successors(Some(key), |key| self.0[self.position(key)].parent.as_deref()).any(|key| key == ancestor)
    }

    /// Removes an entity and its subtree.
    pub(crate) fn remove(&self, key: &str) -> Level {
        Level(self.0.iter().filter(|thing| !self.is_within(&thing.key, key)).cloned().collect())
    }

    pub(crate) fn scene(&self) -> Scene {
        let id = |key: &str| Json::from(self.0.iter().position(|thing| thing.key == key));
        Scene::new(self.0.iter().map(|thing| {
            let text = thing.components.to_string();
            let mut pieces = text.split("\"@");
            let start = pieces.next().unwrap().to_owned();
            let references = pieces.map(|piece| piece.split_once('"').unwrap());
            let components = references.fold(start, |text, (key, rest)| format!("{text}{}{rest}", id(key)));
            SceneEntity::from(Json::object([
                ("id", id(&thing.key)),
                ("name", thing.name.as_str().into()),
                ("parent", thing.parent.as_deref().map(id).into()),
                ("components", components.parse().unwrap()),
            ]))
        }))
    }
}

pub(crate) fn changes(old: &Scene, new: &Scene) -> Vec<Change> {
    diff_scenes(old, new, &DiffOptions::default(), &Context::default()).value
}

pub(crate) fn diff(old: &Level, new: &Level) -> Vec<String> {
    changes(&old.scene(), &new.scene()).iter().map(Change::to_string).collect()
}

pub(crate) fn preferring(side: Side) -> MergeOptions {
    let mut options = MergeOptions::default();
    options.prefer = Some(side);
    options
}

/// Merges, and checks that the result is valid and numbered by position.
pub(crate) fn merge_with([base, ours, theirs]: [&Level; 3], options: &MergeOptions) -> Merged<Scene> {
    let merged =
        merge_scenes(&base.scene(), &ours.scene(), &theirs.scene(), options, &Context::default()).unwrap().value;
    let mut errors = validate_scene(&merged.result, &Registry::default());
    errors.retain(|finding| finding.severity != Severity::Info && finding.code.name() != "unknown-component");
    assert_eq!(errors, []);
    assert!(merged.result.entities().zip(0..).all(|(entity, position)| entity.id().unwrap().id() == position));
    merged
}

pub(crate) fn merge(versions: [&Level; 3]) -> Merged<Scene> {
    merge_with(versions, &MergeOptions::default())
}

#[track_caller]
pub(crate) fn assert_clean(versions: [&Level; 3], expected: &Level) {
    let merged = merge(versions);
    assert_eq!(merged.conflicts, []);
    assert_eq!(merged.result, expected.scene());
}

/// The same, whichever side is ours.
#[track_caller]
pub(crate) fn assert_clean_both_ways([base, one, other]: [&Level; 3], expected: &Level) {
    assert_clean([base, one, other], expected);
    assert_clean([base, other, one], expected);
}

/// There is one conflict, which reads as `message`, and each side's taking it gives the level in `results`.
#[track_caller]
pub(crate) fn assert_conflict(versions: [&Level; 3], message: &str, results: [&Level; 2]) {
    let merged = merge(versions);
    let found: Vec<_> = merged.conflicts.iter().map(|it| format!("{}: {}", it.path, it.reason)).collect();
    assert_eq!(found, [message]);
    assert_eq!(merged.result, results[0].scene());

    let mut options = MergeOptions::default();
    options.take.insert(merged.conflicts[0].id.clone(), Side::Theirs);
    let taken = merge_with(versions, &options);
    assert_eq!(taken.conflicts, []);
    assert_eq!(taken.result, results[1].scene());
}

#[track_caller]
pub(crate) fn assert_conflicts_both_ways([base, one, other]: [&Level; 3]) {
    assert_ne!(merge([base, one, other]).conflicts, []);
    assert_ne!(merge([base, other, one]).conflicts, []);
}
