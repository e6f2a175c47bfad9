//! The next version, and the text that a release changes.

use anyhow::{Context, Result, ensure};
use semver::{Version, VersionReq};

const UNRELEASED: &str = "## Unreleased\n";

/// How far a release moves the version.
#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Level {
    Major,
    Minor,
    Patch,
    /// The version as it stands, if it has no tag yet
    Current,
}

impl Level {
    pub(super) fn apply(self, version: &Version) -> Version {
        match self {
            Level::Major => Version::new(version.major + 1, 0, 0),
            Level::Minor => Version::new(version.major, version.minor + 1, 0),
            Level::Patch => Version::new(version.major, version.minor, version.patch + 1),
            Level::Current => version.clone(),
        }
    }
}

/// Whether `cargo update` would move a user of `current` to `next`.
pub(super) fn is_compatible(current: &Version, next: &Version) -> bool {
    VersionReq::parse(&format!("^{current}")).is_ok_and(|requirement| requirement.matches(next))
}

/// Sets the workspace's version, and the one that its crates ask of each other, which stays exact if it was.
pub(super) fn manifest_with_version(manifest: &str, current: &Version, next: &Version) -> String {
    let mut edited = String::new();
    for line in manifest.split_inclusive('\n') {
        if line.starts_with("version = ") || line.contains("path = \"crates/") {
            edited += &line.replace(&format!("{current}\""), &format!("{next}\""));
        } else {
            edited += line;
        }
    }
    edited
}

/// Puts what stands under "Unreleased" under the version, and leaves that section empty.
pub(super) fn released_changelog(changelog: &str, version: &Version) -> Result<String> {
    let (head, rest) = changelog.split_once(UNRELEASED).context("CHANGELOG.md has no \"## Unreleased\" section")?;
    let entry = rest.trim_start();
    ensure!(!entry.is_empty() && !entry.starts_with("## "), "say what changed under \"Unreleased\" in CHANGELOG.md");
    Ok(format!("{head}{UNRELEASED}\n## {version}\n\n{entry}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_resets_the_parts_below_it() {
        let levels = [Level::Major, Level::Minor, Level::Patch, Level::Current];
        let next = levels.map(|level| level.apply(&Version::new(1, 2, 3)).to_string());
        assert_eq!(next, ["2.0.0", "1.3.0", "1.2.4", "1.2.3"]);
    }

    #[test]
    fn before_version_1_a_minor_release_may_break() {
        assert!(is_compatible(&Version::new(0, 1, 0), &Version::new(0, 1, 1)));
        assert!(!is_compatible(&Version::new(0, 1, 0), &Version::new(0, 2, 0)));
        assert!(is_compatible(&Version::new(1, 1, 0), &Version::new(1, 2, 0)));
    }

    #[test]
    fn only_our_own_versions_change_and_a_pin_stays() {
        let manifest = |ours| {
            let other = "b = { version = \"0.1.0\" }";
            format!("version = \"{ours}\"\na = {{ version = \"={ours}\", path = \"crates/a\" }}\n{other}\n")
        };
        let edited = manifest_with_version(&manifest("0.1.0"), &Version::new(0, 1, 0), &Version::new(0, 2, 0));
        assert_eq!(edited, manifest("0.2.0"));
    }

    #[test]
    fn each_release_needs_its_own_entry() {
        let released = released_changelog("# Log\n\n## Unreleased\n\n- New.\n", &Version::new(0, 2, 0)).unwrap();
        assert_eq!(released, "# Log\n\n## Unreleased\n\n## 0.2.0\n\n- New.\n");
        assert!(released_changelog(&released, &Version::new(0, 3, 0)).is_err());
    }
}
