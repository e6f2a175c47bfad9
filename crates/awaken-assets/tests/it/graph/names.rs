//! Names that a script builds.

use awaken_assets::{AssetId, Table};

use super::{graph, texts};
use crate::common::project;

#[test]
fn a_literal_at_either_end_or_in_the_middle_keeps_the_ids_that_it_fits() {
    for (source, kept) in [
        ("play('wood' + kind)", &["wood_hit", "wood_hit2"][..]),
        ("play(kind + '_hit')", &["iron_hit", "wood_hit"]),
        ("play(`${kind}_hit`)", &["iron_hit", "wood_hit"]),
        ("play(`${kind}_hit${n}`)", &["iron_hit", "wood_hit", "wood_hit2"]),
        ("play(`${kind}_${n}`); play('_hit')", &[]),
    ] {
        let sounds = r#""sounds":{"wood_hit":{},"wood_hit2":{},"iron_hit":{},"hit":{}}"#;
        let graph = graph(&project(&format!(r#"{{"scripts":{{"s":{{"source":"{source}"}}}},{sounds}}}"#)));
        let reach = graph.reach([AssetId::new(Table::Scripts, "s")]);
        assert_eq!(texts(reach.assets().skip(1).map(|asset| &asset.id)), kept, "{source}");
    }
}

#[test]
fn a_walk_passes_a_built_name_once_however_many_scripts_build_it() {
    let table = |entry: fn(usize) -> String| (0..50).map(entry).collect::<Vec<_>>().join(",");
    let scripts = table(|n| format!(r#""s{n}":{{"source":"play('step' + n)"}}"#));
    let project =
        project(&format!(r#"{{"scripts":{{{scripts}}},"sounds":{{{}}}}}"#, table(|n| format!(r#""step{n}":{{}}"#))));
    let graph = graph(&project);
    let step = AssetId::new(Table::Sounds, "step7");
    assert_eq!(graph.reach(project.assets()).references().count(), 50);
    assert_eq!(graph.references().count(), 50 * 50);
    assert!(graph.references_to(&step).eq(graph.references().filter(|reference| reference.to == step)));
    let chain = graph.reach([AssetId::new(Table::Scripts, "s9")]).chain(&step).unwrap();
    assert_eq!(texts(chain), ["scripts:s9, line 1 may build the name of sounds:step7"]);
}
