//! Two commands at once on one project.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::thread;

use crate::common::{Run, Sandbox};

/// A command with `P` for the project and `#` for its number in the pair, and what is true of the game once it landed.
struct Writer {
    command: &'static str,
    has: &'static str,
    lacks: &'static str,
}

const fn writer(command: &'static str, has: &'static str, lacks: &'static str) -> Writer {
    Writer { command, has, lacks }
}

const WRITERS: &[Writer] = &[
    writer("import P new#.awakenfx", "added#", ""),
    writer("rename P particleEffects:name# renamed#", "renamed#", ""),
    writer("remove P particleEffects:doomed#", "", "doomed#"),
    writer("prune P", "", "sounds:unused"),
    writer("merge base.awaken P theirs#.awaken", "merged#", ""),
    writer("migrate P", "", ""),
    writer("sync g.awaken", "", ""),
    writer("pack g", "", ""),
    writer("unpack g.awaken", "", ""),
];

fn effect(id: &str) -> String {
    format!(r#"{{"awaken":"particleEffect","id":"{id}","effect":{{}}}}"#)
}

fn run(sandbox: &Sandbox, line: &str) -> Run {
    sandbox.awaken(&Vec::from_iter(line.split(' ')))
}

fn files_under(root: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(root).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            files.extend(files_under(&entry.path()).into_iter().map(|(path, bytes)| (format!("{name}/{path}"), bytes)));
        } else {
            files.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    files
}

fn template() -> BTreeMap<String, Vec<u8>> {
    let sandbox = Sandbox::new();
    run(&sandbox, "new g.awaken").exits(0);
    sandbox.write(
        "unused.wav",
        b"RIFF\x28\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\x04\0\0\0abcd",
    );
    run(&sandbox, "import g.awaken unused.wav").exits(0);
    for id in ["name0", "name1", "doomed0", "doomed1"] {
        sandbox.write("e.awakenfx", effect(id));
        run(&sandbox, "import g.awaken e.awakenfx").exits(0);
    }
    for number in 0..2 {
        sandbox.write(&format!("new{number}.awakenfx"), effect(&format!("added{number}")));
        sandbox.write("e.awakenfx", effect(&format!("merged{number}")));
        run(&sandbox, &format!("import g.awaken e.awakenfx -o theirs{number}.awaken")).exits(0);
    }
    sandbox.write("base.awaken", sandbox.read("g.awaken"));
    run(&sandbox, "unpack g.awaken").exits(0);
    files_under(&sandbox.path(""))
}

#[test]
fn every_pair_of_writers_loses_no_change_that_it_reported() {
    let template = template();
    for project in ["g.awaken", "g"] {
        for (index, first) in WRITERS.iter().enumerate() {
            for second in &WRITERS[index..] {
                let sandbox = Sandbox::new();
                for (path, bytes) in &template {
                    sandbox.write(path, bytes);
                }
                race(&sandbox, project, [first, second]);
            }
        }
    }
}

fn race(sandbox: &Sandbox, project: &str, writers: [&Writer; 2]) {
    let fill = |text: &str, number: usize| text.replace('P', project).replace('#', &number.to_string());
    let lines = [0, 1].map(|number| fill(writers[number].command, number));
    let runs = thread::scope(|scope| {
        lines.each_ref().map(|line| scope.spawn(|| run(sandbox, line))).map(|it| it.join().unwrap())
    });
    // The lock makes one wait for the other, so neither has a reason to fail.
    assert!(runs.iter().all(|run| run.status == Some(0)), "{lines:?}: {runs:?}");

    let game = run(sandbox, &format!("deps {project} --json")).exits(0).stdout;
    let files = files_under(&sandbox.path(""));
    for (number, writer) in writers.into_iter().enumerate() {
        let (has, lacks) = (fill(writer.has, number), fill(writer.lacks, number));
        if game.contains(&has) && (lacks.is_empty() || !game.contains(&lacks)) {
            continue;
        }
        // Asked to overwrite the side that has just changed, these two do, and say where the change is kept.
        let other = &runs[1 - number];
        let overwrites = if project == "g" { "unpack" } else { "pack" };
        assert!(lines[1 - number].starts_with(overwrites), "{lines:?} lost a change: {runs:?}");
        assert!(other.stderr.contains("changes-backed-up"), "{lines:?}: {other:?}");
        let is_backup = |path: &String| path.contains(".bak") || path.contains(".sync/backups");
        assert!(files.iter().any(|(path, bytes)| is_backup(path) && String::from_utf8_lossy(bytes).contains(&has)));
    }
    assert_eq!(files.keys().filter(|path| path.contains(".awaken-") || path.contains("staging")).count(), 0);
}

#[test]
fn of_two_new_projects_under_one_name_one_is_refused() {
    for _ in 0..10 {
        let sandbox = &Sandbox::new();
        let new = |scene: &str| run(sandbox, &format!("new g.awaken --scene {scene}")).status;
        let statuses =
            thread::scope(|scope| ["A", "B"].map(|scene| scope.spawn(move || new(scene))).map(|it| it.join().unwrap()));
        let winner = match statuses {
            [Some(0), Some(2)] => "A",
            [Some(2), Some(0)] => "B",
            other => panic!("{other:?}"),
        };
        run(sandbox, "info g.awaken").prints(&format!("starts with \"{winner}\""));
    }
}

/// A pipe holds the import up between its reading and its writing.
#[cfg(unix)]
#[test]
fn a_save_by_a_program_that_takes_no_lock_stops_the_run() {
    for (project, saved) in [("g.awaken", "g.awaken"), ("g", "g/scenes/Main.json")] {
        let sandbox = &Sandbox::new();
        run(sandbox, "new g.awaken").exits(0);
        run(sandbox, "new other.awaken --scene Other").exits(0);
        run(sandbox, "unpack g.awaken").exits(0);
        Run::of(sandbox.command("mkfifo").arg("slow.awakenfx")).exits(0);
        let work = if project == "g" {
            br#"{"version":4,"entities":[{"id":0}]}"#.to_vec()
        } else {
            sandbox.read("other.awaken")
        };
        let import = thread::scope(|scope| {
            let import = scope.spawn(|| run(sandbox, &format!("import {project} slow.awakenfx")));
            let mut pipe = fs::File::create(sandbox.path("slow.awakenfx")).unwrap();
            sandbox.write(saved, &work);
            std::io::Write::write_all(&mut pipe, effect("a").as_bytes()).unwrap();
            drop(pipe);
            import.join().unwrap()
        });
        import.exits(2).complains(&format!("error[changed-meanwhile]: {saved}"));
        assert_eq!(sandbox.read(saved), work);
    }
}
