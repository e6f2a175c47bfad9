//! Compiled scripts against the real `tsc`: each case runs as it does after that, or is refused at its place.
//! It must also do so minified, stripped, and when the project that such a file gives is shipped again.

use std::ffi::OsStr;

use anyhow::{Context, Result, ensure};

use super::suite::Suite;
use super::trial::Trial;
use crate::process::{Finished, args};
use crate::workspace::write;

const CASES: &str = include_str!("../../oracles/scripts-cases.txt");

/// So that a compiler cannot pass by refusing, nor the cases be marked as refused one by one.
const MIN_CASES_THAT_RUN: usize = 35;

/// The ship files that [`ship`] writes.
const GAMES: [&str; 4] = ["game", "stripped", "small", "again"];

struct Case {
    name: &'static str,
    /// `LINE` or `LINE:COLUMN`.
    refused_at: Option<&'static str>,
    /// Each with its name.
    scripts: Vec<(&'static str, &'static str)>,
}

pub(super) fn check(suite: &mut Suite) -> Result<()> {
    let cases: Vec<Case> = CASES.split("\n==== ").skip(1).map(read_case).collect::<Result<_>>()?;
    // One run of the oracle serves all cases, since loading tsc takes longer than they do.
    let trial = suite.trial()?;
    let runs: Vec<Result<Finished>> = cases.iter().map(|case| ship(&trial, case)).collect();
    let results = trial.oracle("scripts-tsc.mjs", args!["."])?.json()?;
    let mut agreed = 0;
    for (case, run) in cases.iter().zip(runs) {
        if let Some(place) = case.refused_at {
            suite.check("scripts", "", &format!("{} is refused at its place", case.name), |_| is_refused(run?, place));
            continue;
        }
        suite.check("scripts", "", &format!("{} runs as after tsc", case.name), |_| {
            run?.exited(0)?;
            let tsc = &results[case.name]["tsc"];
            let has_result = tsc.as_str().is_some_and(|text| text != "undefined" && !text.starts_with("throws"));
            ensure!(has_result, "the case has no result after tsc: {tsc}");
            for game in GAMES {
                let shipped = &results[case.name][game];
                ensure!(tsc == shipped, "after tsc: {tsc}\n{game}.json: {shipped}");
            }
            agreed += 1;
            Ok(())
        });
    }
    suite.check("scripts", "", &format!("at least {MIN_CASES_THAT_RUN} cases run"), |_| {
        ensure!(agreed >= MIN_CASES_THAT_RUN, "only {agreed} do");
        Ok(())
    });
    for (name, source, is_accepted) in extreme_scripts() {
        let claim = format!("{name} is {} in 256 MiB", if is_accepted { "compiled" } else { "refused" });
        suite.check("limits", "", &claim, |t| ends_within_limits(t, &source, is_accepted));
    }
    Ok(())
}

/// Each with whether it compiles.
fn extreme_scripts() -> [(&'static str, String, bool); 13] {
    let nested = |open: &str, close: &str, depth| format!("let a = {}1{};", open.repeat(depth), close.repeat(depth));
    let doubling: String = (0..30).map(|n| format!(", A{} = A{n} + A{n}", n + 1)).collect();
    [
        ("a chain of 20,000 else if", format!("let a; {} {{}}", "if (a == 1) a++; else ".repeat(20_000)), true),
        ("a sum of 24,000 terms", nested("1 + ", "", 24_000), true),
        ("a nest of 3,000 parentheses", nested("(", ")", 3000), true),
        ("a table of 100,000 strings", format!("let a = [{}];", "\":(\", ".repeat(100_000)), true),
        ("a list of 20,000 variables and blocks", (0..20_000).map(|n| format!("let a{n}; {{}}")).collect(), true),
        ("a nest of 40 assignments", nested("(a = ", ")", 40), true),
        ("a nest of 100,000 parentheses", nested("(", ")", 100_000), false),
        ("a run of 3 million negations", nested("!", "", 3_000_000), false),
        ("a sum of 200,000 strings", nested("\"x\" + ", "", 200_000), false),
        ("a chain of 20,000 comparisons", nested("a < ", "", 20_000), false),
        ("a nest of a million type arguments", nested("A<", ">", 1_000_000), false),
        ("a nest of 40 defaults in type arguments", nested("f<(a = ", ")", 40), false),
        ("an enum that doubles 30 times", format!("enum E {{ A0 = \"xxxxxxxx\" {doubling} }}"), false),
    ]
}

/// The processor time leaves room for a build without optimization.
fn ends_within_limits(t: &Trial, source: &str, is_accepted: bool) -> Result<()> {
    write(t.path("main.ts"), source)?;
    t.awaken(args!["new", "game.awaken"])?;
    t.awaken(args!["import", "game.awaken", "main.ts"])?;
    for flags in [&[][..], &["--optimize", "--strip-sources"]] {
        let words = [&["ship", "game.awaken", "--keep", "scripts:main"], flags].concat();
        let run = t.awaken_limited("ulimit -t 10; ulimit -v 262144", &words)?;
        let said = run.exited(if is_accepted { 0 } else { 2 })?.stderr;
        ensure!(is_accepted || said.contains("error[limit]"), "the error is not about a limit: {said}");
    }
    Ok(())
}

fn read_case(text: &'static str) -> Result<Case> {
    let (heading, text) = text.split_once('\n').context("a case has no script")?;
    let (name, refused_at) = heading.split_once(" refused ").map_or((heading, None), |(name, at)| (name, Some(at)));
    let mut parts = text.split("\n---- ");
    let mut scripts = vec![("main", parts.next().context("a case has no script")?)];
    scripts.extend(parts.filter_map(|part| part.split_once('\n')));
    Ok(Case { name, refused_at, scripts })
}

fn ship(t: &Trial, Case { name, scripts, .. }: &Case) -> Result<Finished> {
    let project = format!("{name}/game.awaken");
    for (script, source) in scripts {
        write(t.path(format!("{name}/{script}.ts")), source)?;
    }
    t.awaken(args!["new", project])?;
    for (script, _) in scripts.iter().rev() {
        t.awaken(args!["import", project, format!("{name}/{script}.ts")])?;
    }
    let ship = |project: &str, game: &str, flags: &[&str]| {
        let output = format!("{name}/{game}.json");
        let words = ["ship", project, "--keep", "scripts:main", "--strict", "-o", &output];
        t.try_awaken(&words.iter().chain(flags).map(OsStr::new).collect::<Vec<_>>())
    };
    let run = ship(&project, "game", &[])?;
    if run.status.success() {
        ship(&project, "stripped", &["--strip-sources"])?.exited(0)?;
        let small = ship(&project, "small", &["--optimize", "--strip-sources"])?.exited(0)?;
        ensure!(small.stderr.is_empty(), "{}", small.stderr);
        let recovered = format!("{name}/recovered.awaken");
        t.awaken(args!["convert", format!("{name}/small.json"), recovered])?;
        ship(&recovered, "again", &["--optimize"])?.exited(0)?;
    }
    Ok(run)
}

fn is_refused(run: Finished, place: &str) -> Result<()> {
    let said = run.exited(2)?.stderr;
    let place = format!("line {}", place.replace(':', ", column "));
    let has_place = [':', ' '].iter().any(|end| said.contains(&format!("{place}{end}")));
    ensure!(said.contains("main") && has_place, "the error does not name main, {place}: {said}");
    Ok(())
}
