//! Running other programs, with errors that show the command and what it said.

use std::process::{Command, ExitStatus, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// A list of arguments of mixed types: `args!["migrate", file, "-o", out]`.
macro_rules! args {
    ($($arg:expr),* $(,)?) => {
        &[$(::std::convert::AsRef::<::std::ffi::OsStr>::as_ref(&$arg)),*]
    };
}
pub(crate) use args;

/// Ways to run a command to its end.
pub(crate) trait Run {
    /// Lets it print, and requires success.
    fn run(&mut self) -> Result<()>;

    /// Keeps what it prints, whatever its exit status.
    fn capture(&mut self) -> Result<Finished>;

    /// Requires success, and shows what it printed only on failure.
    fn quietly(&mut self) -> Result<()> {
        self.capture()?.exited(0).map(drop)
    }
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let status = self.status().with_context(|| format!("cannot start `{}`", command_line(self)))?;
        ensure!(status.success(), "`{}` ended with {status}", command_line(self));
        Ok(())
    }

    fn capture(&mut self) -> Result<Finished> {
        let command = command_line(self);
        let output = self.stdin(Stdio::null()).output().with_context(|| format!("cannot start `{command}`"))?;
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ok(Finished { command, status: output.status, stdout: text(&output.stdout), stderr: text(&output.stderr) })
    }
}

fn command_line(command: &Command) -> String {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}

/// A program that has ended.
pub(crate) struct Finished {
    command: String,
    pub(crate) status: ExitStatus,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Finished {
    /// Requires this exit status.
    pub(crate) fn exited(self, code: i32) -> Result<Finished> {
        let Finished { command, status, stdout, stderr } = &self;
        ensure!(status.code() == Some(code), "`{command}` ended with {status}, not {code}\n{stderr}{stdout}");
        Ok(self)
    }

    /// Its standard output, as JSON.
    pub(crate) fn json(&self) -> Result<Value> {
        let Finished { command, stdout, stderr, .. } = self;
        serde_json::from_str(stdout).with_context(|| format!("`{command}` printed no JSON\n{stderr}{stdout}"))
    }
}
