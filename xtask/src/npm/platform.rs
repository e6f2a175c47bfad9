//! The package that holds the `awaken` binary for one platform.
//!
//! `bin/awaken.js` of `awaken-toolkit`, and `awaken git-setup`, rely on its name and on the binary's place in it.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;

use anyhow::{Result, bail};
use semver::Version;
use serde_json::json;

use super::TOOLKIT;
use crate::notices;
use crate::workspace::{read, write};

/// A Rust target, in the words of `package.json`.
pub(super) struct Platform {
    target: String,
    os: &'static str,
    cpu: &'static str,
    libc: Option<&'static str>,
}

impl Platform {
    pub(super) fn of_target(target: &str) -> Result<Platform> {
        let (cpu, system) = match target.split_once('-') {
            Some(("x86_64", system)) => ("x64", system),
            Some(("aarch64", system)) => ("arm64", system),
            _ => bail!("there is no npm package for the processor of {target}"),
        };
        let (os, libc) = match system {
            "unknown-linux-gnu" => ("linux", Some("glibc")),
            "unknown-linux-musl" | "alpine-linux-musl" => ("linux", Some("musl")),
            "apple-darwin" => ("darwin", None),
            "pc-windows-msvc" | "pc-windows-gnu" => ("win32", None),
            _ => bail!("there is no npm package for the system of {target}"),
        };
        Ok(Platform { target: target.to_owned(), os, cpu, libc })
    }

    pub(super) fn package_name(&self) -> String {
        let suffix = if self.libc == Some("musl") { "-musl" } else { "" };
        format!("{TOOLKIT}-{}-{}{suffix}", self.os, self.cpu)
    }

    pub(super) fn stage(&self, folder: &Path, binary: &Path, version: &Version) -> Result<()> {
        let (name, binary) = (self.package_name(), read(binary)?);
        // It has no `bin`, which would compete with that of `awaken-toolkit`.
        let mut manifest = json!({
            "name": name,
            "version": version.to_string(),
            "description": format!("The awaken command of {TOOLKIT}, for {}", self.target),
            "license": env!("CARGO_PKG_LICENSE"),
            "os": [self.os],
            "cpu": [self.cpu],
            // Yarn would otherwise keep the binary in a zip file.
            "preferUnplugged": true,
        });
        let mut readme = format!(
            "# {name}\n\nThe `awaken` command for {}. Install `{TOOLKIT}`, which depends on this package.\n",
            self.target
        );
        if let Some(libc) = self.libc {
            manifest["libc"] = json!([libc]);
        }
        if let Some(glibc) = min_glibc(&binary) {
            readme += &format!("\nIt needs glibc {glibc} or later.\n");
            manifest["minGlibc"] = json!(glibc);
        }
        write(folder.join("package.json"), format!("{manifest:#}\n"))?;
        write(folder.join("README.md"), readme)?;
        write(folder.join(format!("bin/awaken{EXE_SUFFIX}")), binary)?;
        notices::write_into(folder, "awaken-cli", &self.target)
    }
}

/// The latest of the symbol versions, such as `GLIBC_2.34`, in the string table of an ELF file.
fn min_glibc(binary: &[u8]) -> Option<String> {
    let versions = binary.split(|&byte| byte == 0).filter_map(|text| text.strip_prefix(b"GLIBC_2."));
    let minors = versions.filter_map(|rest| str::from_utf8(rest).ok()?.split('.').next()?.parse::<u32>().ok());
    minors.max().map(|minor| format!("2.{minor}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_is_named_as_node_names_the_platform() {
        let name = |target| Platform::of_target(target).ok().map(|it| it.package_name());
        assert_eq!(name("x86_64-pc-windows-msvc").unwrap(), "awaken-toolkit-win32-x64");
        assert_eq!(name("aarch64-apple-darwin").unwrap(), "awaken-toolkit-darwin-arm64");
        assert_eq!(name("x86_64-unknown-linux-musl").unwrap(), "awaken-toolkit-linux-x64-musl");
        assert_eq!(name("aarch64-linux-android"), None);
    }

    #[test]
    fn the_latest_symbol_version_is_the_one_needed() {
        assert_eq!(min_glibc(b"\0GLIBC_2.2.5\0GLIBC_2.34\0GLIBC_2.9\0GCC_4.2.0\0").unwrap(), "2.34");
        assert_eq!(min_glibc(b"\0GLIBC_PRIVATE\0"), None);
    }
}
