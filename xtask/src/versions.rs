//! `cargo xtask versions`: a format's version cannot rise without a migration step and a fixture.

use anyhow::{Result, ensure};
use awaken_assets::ship::{SCENE_CONTAINER_VERSION, SCENE_FILE_VERSION};
use awaken_assets::{PROJECT_UPGRADES, PROJECT_VERSION};
use awaken_content::CONTENT_VERSION;
use awaken_core::{SCENE_MIGRATIONS, SCENE_VERSION};
use awaken_interop::rig::RIG_VERSION;

use crate::workspace::testdata;

/// A format of ours, and what each of its versions must come with.
struct Format {
    constant: &'static str,
    current: u32,
    /// The version from which each of its migration steps starts. A format at version 1 has no table of steps yet.
    steps_from: Vec<u32>,
    /// A version's fixture under `testdata/`.
    fixture: fn(u32) -> String,
}

fn formats() -> [Format; 6] {
    [
        Format {
            constant: "SCENE_VERSION",
            current: SCENE_VERSION,
            steps_from: SCENE_MIGRATIONS.iter().map(|step| step.from).collect(),
            fixture: |version| format!("scenes/level-v{version}.json"),
        },
        Format {
            constant: "PROJECT_VERSION",
            current: PROJECT_VERSION,
            steps_from: PROJECT_UPGRADES.iter().map(|step| step.from).collect(),
            fixture: |version| format!("projects/demo-v{version:02}.awaken"),
        },
        Format {
            constant: "SCENE_FILE_VERSION",
            current: SCENE_FILE_VERSION,
            steps_from: Vec::new(),
            fixture: |version| format!("ship/demo-v{version}.json"),
        },
        Format {
            constant: "SCENE_CONTAINER_VERSION",
            current: SCENE_CONTAINER_VERSION,
            // Version 2 only allows more than version 1, so that step changes nothing.
            steps_from: vec![1],
            fixture: |version| format!("ship/demo-v{version}.awks"),
        },
        Format {
            constant: "CONTENT_VERSION",
            current: CONTENT_VERSION,
            steps_from: Vec::new(),
            fixture: |version| match version {
                1 => "content/embers.awakenfx".into(),
                _ => format!("content/embers-v{version}.awakenfx"),
            },
        },
        Format {
            constant: "RIG_VERSION",
            current: RIG_VERSION,
            steps_from: Vec::new(),
            fixture: |version| match version {
                1 => "released/files/a901170/level.rigscene".into(),
                _ => format!("rig/level-v{version}.rigscene"),
            },
        },
    ]
}

pub(crate) fn check() -> Result<()> {
    for format in formats() {
        format.check()?;
        println!("{} is {}, with its steps and fixtures", format.constant, format.current);
    }
    Ok(())
}

impl Format {
    fn check(&self) -> Result<()> {
        let Format { constant, current, .. } = self;
        for version in 1..*current {
            ensure!(self.steps_from.contains(&version), "{constant} is {current}, but no step starts from {version}");
        }
        for fixture in (1..=*current).map(self.fixture) {
            ensure!(testdata(&fixture).is_file(), "{constant} is {current}, but there is no testdata/{fixture}");
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_version_needs_both_a_step_and_a_fixture() {
        for mut format in formats() {
            format.check().unwrap();
            let last = format.current;
            format.current += 1;
            assert!(format.check().unwrap_err().to_string().ends_with(&format!("no step starts from {last}")));
            format.steps_from.push(last);
            assert!(format.check().unwrap_err().to_string().ends_with(&(format.fixture)(last + 1)));
        }
    }
}
