//! The workflow of `docs/pull-requests.md`: linted, and its scripts run on pull requests in a scratch repository.

use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::suite::Suite;
use super::trial::{Trial, on_path};
use crate::process::{Finished, Run, args};
use crate::workspace::{root, testdata, write};

const LEVEL: &str = "origin/game/scenes/Level 1.json";

pub(super) fn check(suite: &mut Suite) -> Result<()> {
    let manual = fs::read_to_string(root().join("docs/pull-requests.md"))?;
    let block = manual.split_once("```yaml\n").and_then(|(_, rest)| rest.split_once("```"));
    let (yaml, _) = block.context("the manual has no workflow")?;
    suite.check("workflow", "", "passes actionlint", |t| {
        write(t.path("game.yml"), yaml)?;
        t.program("actionlint")?.arg("game.yml").quietly()
    });
    suite
        .check("workflow", "", "keeps one comment up to date, and fails only on an error", |t| follows_pushes(t, yaml));
    suite.check("workflow", "", "takes a new project, and one in Git LFS", |t| takes_lfs(t, yaml));
    Ok(())
}

fn follows_pushes(t: &Trial, yaml: &str) -> Result<()> {
    let hub = Hub::new(t, yaml, "game")?;
    t.awaken(args!["unpack", testdata("demo.awaken"), "origin/game"])?;
    hub.merge_to_base()?;
    let level = fs::read_to_string(t.path(LEVEL))?;

    write(t.path("origin/README"), "Not the game.")?;
    hub.push()?.expect([0, 0], "**No changes.**", 0)?;

    write(t.path(LEVEL), level.replace("\"Player\"", "\"Hero\""))?;
    hub.push()?.expect([0, 0], "Renamed `Hero` from `\"Player\"`", 1)?;

    write(t.path(LEVEL), level.replace("\"mesh\": \"capsule\"", "\"mesh\": \"gone\""))?;
    let job = hub.push()?;
    job.expect([1, 0], "cannot ship (`missing-asset`)", 1)?;
    ensure!(job.validate.stdout.starts_with("::error file=game/scenes/Level 1.json,line="), "{}", job.validate.stdout);

    write(t.path(LEVEL), "{")?;
    hub.push()?.expect([1, 1], "could not be compared", 1)?;

    write(t.path(LEVEL), level)?;
    hub.push()?.expect([0, 0], "**No changes.**", 1)
}

fn takes_lfs(t: &Trial, yaml: &str) -> Result<()> {
    on_path("git-lfs")?;
    let hub = Hub::new(t, yaml, "art/my game.awaken")?;
    hub.git("origin", &["lfs", "install", "--skip-repo"])?;
    write(t.path("origin/.gitattributes"), "*.awaken filter=lfs -text\n")?;
    fs::create_dir(t.path("origin/art"))?;
    let project = t.path("origin/art/my game.awaken");
    fs::copy(testdata("demo.awaken"), &project)?;
    hub.push()?.expect([0, 0], "gzipped: 0 B → ", 1)?;

    hub.merge_to_base()?;
    t.awaken(args!["rename", project, "sounds:wind", "breeze"])?;
    hub.push()?.expect([0, 0], "Renamed `sounds:breeze`", 1)
}

/// Plays GitHub's part: the repository `origin` with one pull request, its comments, and a runner.
struct Hub<'a> {
    t: &'a Trial<'a>,
    yaml: &'a str,
    project: &'a str,
}

impl<'a> Hub<'a> {
    fn new(t: &'a Trial<'a>, yaml: &'a str, project: &'a str) -> Result<Hub<'a>> {
        t.unix_program("bash")?;
        on_path("jq")?;
        let hub = Hub { t, yaml, project };
        write(t.path(".gitconfig"), "[user]\nname = A\nemail = a@example.com\n")?;
        fs::create_dir(t.path("bin"))?;
        fs::copy(root().join("xtask/oracles/workflow-gh.sh"), t.path("bin/gh"))?;
        t.program("ln")?.arg("-s").arg(t.binary()).arg("bin/awaken").quietly()?;
        write(t.path("comments.json"), hub.others_comments().to_string())?;
        hub.git(".", &["init", "--initial-branch=base", "origin"])?;
        hub.git("origin", &["commit", "--allow-empty", "--message=Start"])?;
        hub.git("origin", &["switch", "--create", "work"])?;
        Ok(hub)
    }

    /// A person quotes the marker, and another workflow has commented.
    fn others_comments(&self) -> Value {
        json!([
            {"id": 1, "user": {"login": "ann"}, "body": format!("<!-- awaken diff {} -->", self.project)},
            {"id": 2, "user": {"login": "github-actions[bot]"}, "body": "Coverage is 90%."},
        ])
    }

    fn command(&self, program: &str, folder: &str) -> Result<Command> {
        let path = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths([self.t.path("bin")].into_iter().chain(env::split_paths(&path)))?;
        let mut command = self.t.program(program)?;
        command.current_dir(self.t.path(folder)).env_clear().env("PATH", path).env("HOME", self.t.path(""));
        Ok(command)
    }

    fn git(&self, folder: &str, args: &[&str]) -> Result<()> {
        self.command("git", folder)?.args(args).quietly()
    }

    fn commit(&self) -> Result<()> {
        self.git("origin", &["add", "--all"])?;
        self.git("origin", &["commit", "--allow-empty", "--message=Work"])
    }

    fn merge_to_base(&self) -> Result<()> {
        self.commit()?;
        self.git("origin", &["branch", "--force", "base"])
    }

    /// Commits the work, and runs the job on its merge into the base.
    fn push(&self) -> Result<Job> {
        let t = self.t;
        self.commit()?;
        self.git("origin", &["switch", "--force-create", "merge", "base"])?;
        self.git("origin", &["merge", "--no-ff", "--no-edit", "work"])?;
        self.git("origin", &["switch", "work"])?;
        if t.path("runner").exists() {
            fs::remove_dir_all(t.path("runner"))?;
        }
        fs::create_dir(t.path("runner"))?;
        let depth = self.yaml.lines().find_map(|line| line.trim().strip_prefix("fetch-depth: ")).unwrap_or("1");
        let origin = format!("file://{}", t.path("origin").display());
        self.git("runner", &["clone", "--depth", depth, "--branch=merge", &origin, "checkout"])?;

        let validate = self.step("Validate")?;
        let compare = self.step("Compare")?;
        self.step("Comment")?.exited(0)?;
        let mut comments: Vec<Value> = serde_json::from_slice(&fs::read(t.path("comments.json"))?)?;
        let ours = comments.split_off(2);
        ensure!(Value::from(comments) == self.others_comments(), "somebody else's comment was edited");
        Ok(Job { validate, compare, summary: fs::read_to_string(t.path("runner/summary"))?, comments: ours })
    }

    /// Runs a step's script as `shell: bash` does.
    fn step(&self, name: &str) -> Result<Finished> {
        let t = self.t;
        let (_, rest) = self.yaml.split_once(&format!("- name: {name}\n")).context("no such step")?;
        let step = rest.split("\n\n").next().unwrap_or(rest);
        let (keys, script) = step.split_once("run: ").context("the step runs nothing")?;
        ensure!(!script.contains("${{"), "an expression in a script could make code of a stranger's text");

        let mut bash = self.command("bash", "runner/checkout")?;
        bash.args(["--noprofile", "--norc", "-eo", "pipefail", "-c", script.trim_start_matches('|')]);
        bash.env("PROJECT", self.project).env("GITHUB_REPOSITORY", "team/game").env("RUNNER_TEMP", t.path("runner"));
        bash.env("GITHUB_OUTPUT", t.path("runner/output")).env("GITHUB_STEP_SUMMARY", t.path("runner/summary"));
        bash.env("COMMENTS", t.path("comments.json"));
        for line in keys.split_once("env:\n").map_or("", |(_, lines)| lines).trim().lines() {
            let (key, expression) = line.trim().split_once(": ").context("no variable")?;
            bash.env(key, self.evaluate(expression)?);
        }
        bash.capture()
    }

    fn evaluate(&self, expression: &str) -> Result<String> {
        match expression {
            "${{ github.token }}" => Ok("token".to_owned()),
            "${{ github.event.pull_request.number }}" => Ok("7".to_owned()),
            "${{ steps.compare.outputs.status }}" => {
                let output = fs::read_to_string(self.t.path("runner/output"))?;
                Ok(output.trim().strip_prefix("status=").context("no status")?.to_owned())
            }
            _ => bail!("cannot evaluate {expression}"),
        }
    }
}

/// What one run of the workflow left.
struct Job {
    validate: Finished,
    compare: Finished,
    summary: String,
    comments: Vec<Value>,
}

impl Job {
    /// Requires the statuses of validating and comparing, and `text` in the summary and in so many comments.
    fn expect(&self, statuses: [i32; 2], text: &str, comments: usize) -> Result<()> {
        for (step, status) in [&self.validate, &self.compare].into_iter().zip(statuses) {
            ensure!(
                step.status.code() == Some(status),
                "{}, not {status}\n{}{}",
                step.status,
                step.stdout,
                step.stderr
            );
        }
        ensure!(
            self.summary.contains(text),
            "{text:?} is not in the summary:\n{}{}",
            self.summary,
            self.compare.stdout
        );
        ensure!(self.comments.len() == comments, "there are {} comments, not {comments}", self.comments.len());
        for comment in &self.comments {
            ensure!(comment["body"].as_str().is_some_and(|body| body.ends_with(&self.summary)), "stale: {comment}");
        }
        Ok(())
    }
}
