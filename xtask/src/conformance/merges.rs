//! Merges from real games' histories, scored against each entity's true identity.

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::suite::Suite;
use super::trial::Trial;
use crate::process::args;

/// For each form of the cases: the fewest right merges, and the most needless questions.
const FLOORS: [(&str, usize, Option<usize>); 3] =
    [("described", 198, Some(2)), ("plain", 180, Some(200)), ("bare-ids", 163, None)];

/// One side removed an entity and added a like one of its name, which leaves the same file as moving it does.
const UNKNOWABLE_CONFLICT: &str = "replay/18cf611fcf/329c2f";

/// The fewest fields that `learn` describes rightly.
const LEARN_FLOORS: [(&str, usize); 2] = [("ids", 70), ("numbers", 3500)];

/// The names of the cases, by verdict.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Score {
    /// Clean, with the true result.
    right: Vec<String>,
    /// Stopped, though the true merge is clean.
    needless: Vec<String>,
    /// Clean, with another result.
    wrong: Vec<String>,
    /// Clean, though there is a true conflict.
    missed: Vec<String>,
    needless_questions: usize,
}

/// What `learn` made of the fields that hold ids, and of those that hold other numbers.
#[derive(Deserialize)]
struct LearnScore {
    ids: Fields,
    numbers: Fields,
    wrong: Vec<String>,
}

#[derive(Deserialize)]
struct Fields {
    right: usize,
    undecided: usize,
}

pub(super) fn check(suite: &mut Suite) -> Result<()> {
    for (mode, min_right, max_questions) in FLOORS {
        suite.check("merge", "corpus", &format!("{mode}: at least {min_right} right, and none wrong"), |t| {
            let Score { right, wrong, mut missed, needless_questions, .. } = score(t, mode)?;
            missed.retain(|name| name != UNKNOWABLE_CONFLICT);
            ensure!(wrong.is_empty(), "merged cleanly to a wrong result: {}", wrong.join(" "));
            ensure!(missed.is_empty(), "merged a true conflict cleanly: {}", missed.join(" "));
            ensure!(right.len() >= min_right, "only {} are right", right.len());
            if let Some(max) = max_questions {
                ensure!(needless_questions <= max, "{needless_questions} needless questions, of {max} allowed");
            }
            Ok(())
        });
    }
    suite.check("merge", "corpus", "the score finds wrong merges of `git merge-file`", |t| {
        t.program("git")?;
        ensure!(!score(t, "git")?.wrong.is_empty(), "it found none");
        Ok(())
    });
    suite.check("learn", "corpus", "each game's history gives no wrong description", learns);
    Ok(())
}

fn learns(t: &Trial) -> Result<()> {
    t.program("git")?;
    let printed = t.oracle("learn-score.mjs", args![t.binary(), t.corpus("merges")?])?;
    let LearnScore { ids, numbers, wrong } = serde_json::from_value(printed.json()?)?;
    ensure!(wrong.is_empty(), "described wrongly: {}", wrong.join(", "));
    for ((name, min_right), Fields { right, undecided }) in LEARN_FLOORS.into_iter().zip([ids, numbers]) {
        println!("measured learn, {name}: {right} fields right, {undecided} undecided");
        ensure!(right >= min_right, "fewer than {min_right} fields of {name} are right");
    }
    Ok(())
}

/// Scores the cases in one form, and prints the figures.
fn score(t: &Trial, mode: &str) -> Result<Score> {
    let printed = t.oracle("merge-score.mjs", args![t.binary(), t.corpus("merges")?, mode])?;
    let score: Score = serde_json::from_value(printed.json()?)?;
    let [right, needless, wrong, missed] = [&score.right, &score.needless, &score.wrong, &score.missed].map(Vec::len);
    let figures = format!("{right} of {} right, {wrong} wrong, {missed} conflicts missed", right + needless + wrong);
    match mode {
        "git" => println!("measured git merge-file: {figures}"),
        _ => println!("measured merge, {mode}: {figures}, {} needless questions", score.needless_questions),
    }
    Ok(score)
}
