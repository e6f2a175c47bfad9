//! Checks of the installed `awaken` command.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::TOOLKIT;
use super::install::Install;
use crate::process::{Finished, Run};
use crate::workspace::{read, read_text, testdata, write};

type Check = fn(&Checker<'_>) -> Result<()>;

const CHECKS: &[(&str, Check)] = &[
    ("npm ci installs from the lock file, and no package has a script", clean_install),
    ("npx awaken gives the binary's output and exit statuses", same_as_binary),
    ("it reads standard input", standard_input),
    ("it says how to install a binary that is missing, of another version, or cannot run", failures),
    #[cfg(unix)]
    ("it ends quietly at a closed pipe", unix::closed_pipe),
    #[cfg(unix)]
    ("a signal ends the binary, and then it", unix::signals),
    #[cfg(unix)]
    ("git merges a level after git-setup and a move, without Node on the PATH", unix::git_merge),
];

/// Runs every check, and leaves `node_modules` as it was. `binary` is what was packed into the package `platform`.
pub(super) fn run(install: &Install, platform: &str, binary: &Path) -> Result<()> {
    let checker = Checker { install, platform, binary };
    let mut failed = 0;
    for (claim, check) in CHECKS {
        write(checker.path("game.awaken"), read(testdata("demo.awaken"))?)?;
        match check(&checker) {
            Ok(()) => println!("ok       {claim}"),
            Err(error) => {
                println!("FAILED   {claim}\n{error:#}");
                failed += 1;
            }
        }
    }
    println!("{} passed, {failed} failed", CHECKS.len() - failed);
    ensure!(failed == 0, "the installed command failed its checks");
    Ok(())
}

struct Checker<'a> {
    install: &'a Install,
    platform: &'a str,
    binary: &'a Path,
}

impl Checker<'_> {
    fn path(&self, name: &str) -> PathBuf {
        self.install.folder.join(name)
    }

    fn package(&self, name: &str) -> PathBuf {
        self.path("node_modules").join(name)
    }

    fn npx(&self, args: &[&str]) -> Command {
        let mut command = self.install.command("npx");
        command.arg("awaken").args(args);
        command
    }

    /// The script that npx runs, without npx between.
    fn script(&self, args: &[&str]) -> Command {
        let mut command = self.install.command("node");
        command.arg(self.package(TOOLKIT).join("bin/awaken.js")).args(args);
        command
    }

    fn native(&self, args: &[&str]) -> Result<Finished> {
        Command::new(self.binary).args(args).current_dir(&self.install.folder).capture()
    }

    /// Requires exit status 2, with `words` on standard error, and under `--json` in the error's message.
    fn fails_saying(&self, words: &str) -> Result<()> {
        let Finished { stdout, stderr, .. } = self.script(&["--version"]).capture()?.exited(2)?;
        ensure!(stdout.is_empty() && stderr.contains(words), "it does not say {words:?}:\n{stderr}{stdout}");
        let reply = self.script(&["info", "--json"]).capture()?.exited(2)?.json()?;
        ensure!(reply["error"]["message"].as_str().is_some_and(|it| it.contains(words)), "its JSON is {reply}");
        Ok(())
    }

    /// Runs `body` while `path` is elsewhere, and tells it where.
    fn with_moved(&self, path: &Path, body: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        let aside = self.install.home().join("moved");
        fs::rename(path, &aside)?;
        let result = body(&aside);
        fs::rename(aside, path)?;
        result
    }

    fn with_field(&self, package: &str, key: &str, value: Value, body: impl FnOnce() -> Result<()>) -> Result<()> {
        let file = self.package(package).join("package.json");
        let original = read(&file)?;
        let mut manifest: Value = serde_json::from_slice(&original)?;
        manifest[key] = value;
        write(&file, manifest.to_string())?;
        let result = body();
        write(file, original)?;
        result
    }
}

fn clean_install(it: &Checker<'_>) -> Result<()> {
    it.install.command("npm").arg("ci").quietly()?;
    ensure!(!read_text(it.path("package-lock.json"))?.contains("hasInstallScript"), "a package has an install script");
    let notices = read_text(it.package(it.platform).join("THIRD-PARTY-NOTICES"))?;
    ensure!(notices.contains("\nclap ") && !notices.contains("\ninsta "), "the notices are not of the linked crates");
    Ok(())
}

fn same_as_binary(it: &Checker<'_>) -> Result<()> {
    it.native(&["new", "empty.awaken"])?.exited(0)?;
    let cases: [(&[&str], i32); 3] = [
        (&["--version"], 0),
        (&["diff", "empty.awaken", "game.awaken", "--json"], 1),
        (&["info", "it's \"not\" $HERE é*"], 2),
    ];
    for (args, status) in cases {
        let (ours, native) = (it.npx(args).capture()?.exited(status)?, it.native(args)?.exited(status)?);
        let is_same = ours.stdout == native.stdout && ours.stderr == native.stderr;
        ensure!(is_same, "for {args:?} it prints\n{}{}", ours.stderr, ours.stdout);
    }
    Ok(())
}

const PLACE_FROM_INPUT: [&str; 6] = ["place", "game.awaken", "--scene", "Level 1", "--from", "-"];

fn standard_input(it: &Checker<'_>) -> Result<()> {
    write(it.path("list.json"), r#"[{"name":"Piped"}]"#)?;
    let placed = it.npx(&PLACE_FROM_INPUT).stdin(fs::File::open(it.path("list.json"))?).output()?;
    ensure!(placed.status.success(), "{}", String::from_utf8_lossy(&placed.stderr));
    ensure!(it.native(&["find", "game.awaken", "Piped"])?.stdout.contains("Piped"), "nothing was placed");
    Ok(())
}

fn failures(it: &Checker<'_>) -> Result<()> {
    it.with_moved(&it.package(it.platform), |_| {
        it.fails_saying("npm install --include=optional")?;
        let others = json!({ "awaken-toolkit-aix-ppc64": "1.0.0" });
        it.with_field(TOOLKIT, "optionalDependencies", others, || {
            it.fails_saying("for aix-ppc64, but not for")?;
            it.fails_saying("cargo install")
        })
    })?;
    it.with_field(it.platform, "version", json!("0.0.1"), || it.fails_saying("is 0.0.1; install the same version"))?;
    it.with_moved(&it.package(it.platform).join("bin"), |_| it.fails_saying("cannot be started"))?;
    if cfg!(all(target_os = "linux", target_env = "gnu")) {
        let manifest = read_text(it.package(it.platform).join("package.json"))?;
        ensure!(manifest.contains(r#""minGlibc": "2."#), "the package does not say which glibc it needs");
        it.with_field(it.platform, "minGlibc", json!("2.100"), || it.fails_saying("needs glibc 2.100"))?;
    }
    Ok(())
}

#[cfg(unix)]
mod unix {
    use std::io::{self, Write};
    use std::os::unix::process::ExitStatusExt;
    use std::process::Stdio;

    use anyhow::Context;

    use super::*;

    pub(super) fn closed_pipe(it: &Checker<'_>) -> Result<()> {
        let (_, writer) = io::pipe()?;
        let ended = it.script(&["info", "game.awaken", "--tree"]).stdout(writer).output()?;
        ensure!(ended.status.success() && ended.stderr.is_empty(), "it ended with {ended:?}");
        Ok(())
    }

    pub(super) fn signals(it: &Checker<'_>) -> Result<()> {
        for (name, number) in [("INT", 2), ("TERM", 15), ("HUP", 1)] {
            let mut script = it.script(&PLACE_FROM_INPUT).stdin(Stdio::piped()).spawn()?;
            let mut input = script.stdin.take().context("there is no pipe")?;
            // More than a pipe holds, so this returns only once the binary is reading.
            input.write_all(&vec![b' '; 4 << 20])?;
            Command::new("sh").args(["-c", &format!("kill -{name} {}", script.id())]).quietly()?;
            let status = script.wait()?;
            ensure!(status.signal() == Some(number), "at SIG{name} it ended with {status}");
            ensure!(input.write_all(b" ").is_err(), "the binary outlived SIG{name}");
        }
        Ok(())
    }

    pub(super) fn git_merge(it: &Checker<'_>) -> Result<()> {
        let sh = |folder: &Path, script: &str| {
            let mut sh = it.install.command("sh");
            sh.args(["-ec", script]).arg(it.binary).current_dir(folder).capture()?.exited(0)
        };
        let branches = r#"
            git init -qb main; git config user.name Tester; git config user.email tester@example.com
            printf '%s\n' node_modules '*.bak*' > .gitignore
            npx awaken git-setup; git add -A; git commit -qm Base
            git checkout -qb other; "$0" place game.awaken --scene 'Level 1' --name Hat; git commit -qam Hat
            git checkout -q main; "$0" place game.awaken --scene 'Level 1' --name Crab; git commit -qam Crab
            mkdir .git/path; ln -s "$(command -v git)" "$(command -v sh)" .git/path"#;
        sh(&it.install.folder, branches)?;
        it.with_moved(&it.install.folder, |moved| {
            let merged = sh(moved, "PATH=$PWD/.git/path; git merge -q other; git diff main~2 main")?;
            let has_both = ["Level 1/Hat added", "Level 1/Crab added"].iter().all(|it| merged.stdout.contains(it));
            ensure!(has_both && merged.stderr.is_empty(), "git printed\n{}{}", merged.stderr, merged.stdout);
            Ok(())
        })
    }
}
