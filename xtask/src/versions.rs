//! `cargo xtask versions`: a format's version cannot rise without a migration step and a fixture.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::workspace::{sources, testdata};

/// A format of ours, and what each of its versions must come with.
struct Format {
    constant: &'static str,
    /// A version's fixture under `testdata/`.
    fixture: fn(u32) -> String,
    /// The file or folder under `crates/` that holds its table of steps.
    steps_in: &'static str,
    /// How the row of the step that leads to a version starts.
    step: fn(u32) -> String,
    /// The first version from which on each needs a step.
    steps_from: u32,
}

fn step_from_previous(version: u32) -> String {
    format!("from: {},", version - 1)
}

const FORMATS: &[Format] = &[
    Format {
        constant: "SCENE_VERSION",
        fixture: |version| format!("scenes/level-v{version}.json"),
        steps_in: "awaken-core/src/scene/migrate.rs",
        step: step_from_previous,
        steps_from: 2,
    },
    Format {
        constant: "PROJECT_VERSION",
        fixture: |version| format!("projects/demo-v{version:02}.awaken"),
        steps_in: "awaken-assets/src/project/upgrade.rs",
        step: |version| format!("before: {version},"),
        // Some earlier versions only added a table.
        steps_from: 13,
    },
    Format {
        constant: "SCENE_FILE_VERSION",
        fixture: |version| format!("ship/demo-v{version}.json"),
        steps_in: "awaken-assets/src/ship",
        step: step_from_previous,
        steps_from: 2,
    },
    Format {
        constant: "CONTENT_VERSION",
        fixture: |version| match version {
            1 => "content/embers.awakenfx".into(),
            _ => format!("content/embers-v{version}.awakenfx"),
        },
        steps_in: "awaken-content/src",
        step: step_from_previous,
        steps_from: 2,
    },
];

pub(crate) fn check() -> Result<()> {
    let sources = sources()?;
    for format in FORMATS {
        let version = format.check(&sources, |fixture| testdata(fixture).is_file())?;
        println!("{} is {version}, with its steps and fixtures", format.constant);
    }
    Ok(())
}

impl Format {
    fn check(&self, sources: &[(PathBuf, String)], has_fixture: impl Fn(&str) -> bool) -> Result<u32> {
        let Format { constant, steps_in, .. } = self;
        let declared = sources.iter().find_map(|(_, text)| text.split_once(&format!("const {constant}: u32 = ")));
        let current = declared.and_then(|(_, rest)| rest.split_once(';')?.0.parse().ok());
        let current = current.with_context(|| format!("found no `const {constant}: u32 = NUMBER;`"))?;
        let has_step =
            |row: &str| sources.iter().any(|(path, text)| Path::starts_with(path, steps_in) && text.contains(row));
        for version in 1..=current {
            if version >= self.steps_from {
                let row = (self.step)(version);
                ensure!(has_step(&row), "{constant} is {current}, but crates/{steps_in} has no step `{row}`");
            }
            let fixture = (self.fixture)(version);
            ensure!(has_fixture(&fixture), "{constant} is {current}, but there is no testdata/{fixture}");
        }
        Ok(current)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_version_needs_both_a_step_and_a_fixture() {
        let scene = &FORMATS[0];
        let check = |steps: &str, last_fixture: &str| {
            let source = [(scene.steps_in.into(), format!("pub const SCENE_VERSION: u32 = 3; {steps}"))];
            scene.check(&source, |fixture| fixture <= last_fixture).map_err(|error| error.to_string())
        };
        assert_eq!(check("from: 1, from: 2,", "scenes/level-v3.json"), Ok(3));
        assert!(check("from: 1,", "scenes/level-v3.json").unwrap_err().ends_with("no step `from: 2,`"));
        assert!(check("from: 1, from: 2,", "scenes/level-v2.json").unwrap_err().ends_with("level-v3.json"));
    }
}
