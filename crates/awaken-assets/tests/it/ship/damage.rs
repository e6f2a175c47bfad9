//! The demo game, damaged at random: whatever ships has no error that validation finds.

use awaken_assets::core::json::Place;
use awaken_assets::core::{Bytes, Context, Json};
use awaken_assets::ship::ShipFormat;
use awaken_assets::validate::{ValidateOptions, validate_ship_file};
use awaken_assets::{decode_project, encode_project};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::*;

const VALUES: &[&str] = &[
    "null",
    "true",
    "-1",
    "0",
    "1",
    "2",
    "7",
    "0.5",
    "70000",
    "1e999",
    r#""""#,
    r#""gone""#,
    r#""align""#,
    r#""coin""#,
    r#""AAAA""#,
    r#""not base64!""#,
    "[]",
    "{}",
    "[1,0.5]",
    r#"{"x":9}"#,
];

#[derive(Clone, Debug)]
enum Damage {
    Replace(Index, Index),
    Remove(Index),
    /// Puts the value of a field with the same name there, which is of the right type and often a reference.
    Copy(Index, Index),
    FlipInSpan(Index, Index, u8),
    CutSpan(Index, Index),
    FlipInFile(Index, u8),
}

fn damage() -> impl Strategy<Value = Damage> {
    let two = || any::<(Index, Index)>();
    prop_oneof![
        4 => two().prop_map(|(place, value)| Damage::Replace(place, value)),
        2 => any::<Index>().prop_map(Damage::Remove),
        2 => two().prop_map(|(to, from)| Damage::Copy(to, from)),
        2 => (two(), 1..=255_u8).prop_map(|((span, at), bits)| Damage::FlipInSpan(span, at, bits)),
        1 => two().prop_map(|(span, at)| Damage::CutSpan(span, at)),
        1 => (any::<Index>(), 1..=255_u8).prop_map(|(at, bits)| Damage::FlipInFile(at, bits)),
    ]
}

/// `None` if the result is past opening.
fn damaged(project: &ProjectBundle, damage: &Damage) -> Option<ProjectBundle> {
    let mut root = project.as_json().clone();
    let mut places = Vec::new();
    let mut spans = Vec::new();
    project.as_json().view().descend(&Place::ROOT, &mut |value, place| {
        spans.extend(
            value.as_bytes().filter(|bytes| !bytes.is_empty()).map(|bytes| (place.to_string(), bytes.to_vec())),
        );
        places.extend(Some(place.to_string()).filter(|pointer| !pointer.is_empty()));
        true
    });
    match damage {
        Damage::Replace(place, value) => {
            *root.pointer_mut(place.get::<String>(&places))? = value.get(VALUES).parse().ok()?
        }
        Damage::Remove(place) => {
            let (holder, key) = place.get(&places).rsplit_once('/')?;
            let holder = root.pointer_mut(holder)?;
            match holder.as_array_mut() {
                Some(items) => _ = items.remove(key.parse().ok()?),
                None => _ = holder.remove(key),
            }
        }
        Damage::Copy(to, from) => {
            let to = to.get(&places);
            let alike: Vec<_> = places.iter().filter(|it| it.rsplit('/').next() == to.rsplit('/').next()).collect();
            *root.pointer_mut(to)? = project.as_json().pointer(from.get::<&String>(&alike))?.to_json();
        }
        Damage::FlipInSpan(span, at, _) | Damage::CutSpan(span, at) => {
            let (pointer, mut bytes) = span.get(&spans).clone();
            let at = at.index(bytes.len());
            match damage {
                Damage::FlipInSpan(.., bits) => bytes[at] ^= bits,
                _ => bytes.truncate(at),
            }
            *root.pointer_mut(&pointer)? = Json::from(Bytes::from(bytes));
        }
        Damage::FlipInFile(at, bits) => {
            let mut file = encode_project(project).ok()?;
            *at.get_mut(&mut file) ^= bits;
            return decode_project(file).ok();
        }
    }
    ProjectBundle::from_json(root, &Context::default()).ok().map(|read| read.value)
}

#[test]
fn no_damage_ships_with_an_error() {
    let cases = std::env::var("PROPTEST_CASES").map_or(1200, |cases| cases.parse().unwrap());
    let config = Config { cases, rng_seed: RngSeed::Fixed(14), failure_persistence: None, ..Config::default() };
    let demo = demo();
    let counts = std::cell::Cell::new((0, 0));
    let run = |(damages, entry_only, as_json): (Vec<Damage>, bool, bool)| {
        let Some(project) = damages.iter().try_fold(demo.clone(), |project, damage| damaged(&project, damage)) else {
            return Ok(());
        };
        let shipped = ship(&project, |options| {
            options.entry_only = entry_only;
            options.compiler = ShipOptions::default().compiler.or(options.compiler.take());
        });
        let format = if as_json { ShipFormat::Json } else { ShipFormat::Container };
        let (passed, refused) = counts.get();
        let Ok(file) = shipped.and_then(|shipped| shipped.value.file.encode(format)) else {
            counts.set((passed, refused + 1));
            return Ok(());
        };
        counts.set((passed + 1, refused));
        let findings = validate_ship_file(file, &ValidateOptions::default(), &Context::default());
        let errors: Vec<_> = findings.unwrap().into_iter().filter(|found| found.severity == Severity::Error).collect();
        prop_assert!(errors.is_empty(), "{errors:#?}");
        Ok(())
    };
    let strategy = (prop::collection::vec(damage(), 1..3), any::<bool>(), any::<bool>());
    TestRunner::new(config).run(&strategy, run).unwrap();
    let (passed, refused) = counts.get();
    assert!(passed > cases / 5 && refused > cases / 5, "{passed} shipped, and {refused} were refused");
}
