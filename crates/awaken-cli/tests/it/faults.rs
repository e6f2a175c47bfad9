//! A save that is killed, or that runs out of disk, leaves the old file or the new one.
#![cfg(unix)]

use std::process::Stdio;

use awaken_assets::records::Sound;
use awaken_assets::{ProjectBundle, encode_project};

use crate::common::{AWAKEN, Run, Sandbox};

const SAVE: [&str; 4] = ["migrate", "new.awaken", "-o", "game.awaken"];

/// Writes `game.awaken` and `new.awaken`, and returns the bytes of each.
fn two_projects(sandbox: &Sandbox, size: usize) -> [Vec<u8>; 2] {
    [("game.awaken", 1), ("new.awaken", 2)].map(|(name, fill)| {
        let mut project = ProjectBundle::new();
        project.insert("noise", &Sound { data: vec![fill; size].into(), ..Default::default() }).unwrap();
        let file = encode_project(&project).unwrap();
        sandbox.write(name, &file);
        file
    })
}

#[test]
fn a_full_disk_is_an_error_and_leaves_the_old_file() {
    let sandbox = Sandbox::new();
    let [old, _] = two_projects(&sandbox, 1 << 20);
    for blocks in [0, 1, 500, 1000] {
        let limited = format!("ulimit -f {blocks}; exec \"$@\"");
        let run = Run::of(sandbox.command("sh").args(["-c", &limited, "sh", AWAKEN]).args(SAVE));
        run.exits(2).complains("error[io]: game.awaken: ").complains("free some space");
        assert!(sandbox.read("game.awaken") == old);
        assert_eq!(sandbox.names(), ["game.awaken", "new.awaken"]);
    }
}

#[test]
fn a_killed_save_leaves_a_whole_file_and_the_next_leaves_no_litter() {
    const SIZE: usize = 24 << 20;
    let sandbox = Sandbox::new();
    let [old, new] = two_projects(&sandbox, SIZE);
    let written_so_far = || {
        let temporary = sandbox.names().into_iter().find(|name| name.ends_with(".tmp"))?;
        sandbox.path(&temporary).metadata().ok().map(|file| file.len() as usize)
    };
    let mut interrupted = 0;
    for tenths in 0..=10 {
        sandbox.write("game.awaken", &old);
        let mut save = sandbox.command(AWAKEN).args(SAVE).stdout(Stdio::null()).spawn().unwrap();
        while written_so_far().is_none_or(|length| length < SIZE / 10 * tenths) && save.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        save.kill().unwrap();
        save.wait().unwrap();
        interrupted += usize::from(written_so_far().is_some());
        let found = sandbox.read("game.awaken");
        assert!(found == old || found == new, "killed at {tenths} tenths");

        sandbox.awaken(&SAVE).exits(0);
        assert!(sandbox.read("game.awaken") == new);
        let (backups, others): (Vec<_>, Vec<_>) = sandbox.names().into_iter().partition(|name| name.contains(".bak"));
        assert_eq!(others, ["game.awaken", "new.awaken"]);
        assert!(!backups.is_empty());
        for backup in backups {
            assert!(sandbox.read(&backup) == old);
            std::fs::remove_file(sandbox.path(&backup)).unwrap();
        }
    }
    assert!(interrupted > 0, "no kill came before the save ended");
}
