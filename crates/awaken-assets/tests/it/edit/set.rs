//! Setting fields.

use awaken_assets::core::{Context, FieldSpec, FieldType, Json};
use awaken_assets::edit::{Assignment, Selector, SetOptions};
use awaken_assets::{ProjectBundle, Result};

use crate::common::{demo, project};

/// `target` is a selector, `asset PATTERN` or `settings`. A failure must leave the project as it was.
fn set_with(project: &mut ProjectBundle, target: &str, words: &[&str], options: &SetOptions) -> Result<usize> {
    let mut context = Context::default();
    let params = [("target", FieldType::EntityRefOr(-1)), ("lives", FieldType::Number)];
    context.registry.register_script("chase", params.map(|(name, of)| FieldSpec::new(name, of, 3.into())).into());
    let assignments = words.iter().map(|word| word.parse()).collect::<Result<Vec<Assignment>>>()?;
    let before = project.as_json().to_string();
    let changed = match target.strip_prefix("asset ") {
        Some(pattern) => {
            project.set_on_assets(&pattern.into(), &assignments, options, &context).map(|it| it.value.len())
        }
        None if target == "settings" => {
            project.set_on_settings(&assignments, options, &context).map(|it| it.value.len())
        }
        None => {
            project.set_on_entities(&Selector::new(target), &assignments, options, &context).map(|it| it.value.len())
        }
    };
    assert_eq!(project.as_json().to_string() != before, changed.as_ref().is_ok_and(|&count| count > 0), "{words:?}");
    changed
}

fn set(project: &mut ProjectBundle, target: &str, words: &[&str]) -> Result<usize> {
    set_with(project, target, words, &SetOptions::default())
}

const ENTITY: &str = r#"{"id":7,"name":"A","layer":1.0,"components":{"Transform":{"position":{"x":1.50,"y":0.1,"z":0,"pin":1}},"Light":{"glow":2},"Camera":{"follow":3},"MeshRenderer":{"mesh":"lost"},"Door":{"order":1,"code":"x","a.b":1,"at":{"x":0,"y":0,"z":0}},"Script":{"scripts":[{"name":"mover","params":{"speed":1}},{"name":"chase"},{"name":"gone"}]}}}"#;

fn level(version: u32, entity: &str) -> ProjectBundle {
    let others = r#"{"id":3,"name":"B"},{"id":4,"name":"C","parent":7},{"id":5,"name":"C"}"#;
    project(&format!(
        r#"{{"scripts":{{"mover":{{"source":""}},"chase":{{"source":""}}}},
            "scenes":{{"L":{{"version":{version},"entities":[{entity},{others}]}}}}}}"#
    ))
}

#[test]
fn only_the_text_that_was_asked_for_changes() {
    let cases: &[(&[&str], &str, &str)] = &[
        (&["Transform.position.y+=0.2"], "0.1", "0.3"),
        (&["Transform.position=1.5,2,0"], "0.1", "2"),
        (&["Transform.position=[1.5,2.0,0]"], "0.1", "2"),
        (&["Transform.position-=0,1,0"], "0.1", "-0.9"),
        (&["Transform.scale.y*=2"], r#""pin":1}"#, r#""pin":1},"scale":{"x":1,"y":2,"z":1}"#),
        (&["Transform.rotation=0,180,0"], r#""pin":1}"#, r#""pin":1},"rotation":{"x":0,"y":1,"z":0,"w":0}"#),
        (&["Transform.rotation=[0,180,0]"], r#""pin":1}"#, r#""pin":1},"rotation":{"x":0,"y":1,"z":0,"w":0}"#),
        (&["Transform.scale=2"], r#""pin":1}"#, r#""pin":1},"scale":{"x":2,"y":2,"z":2}"#),
        (&["Light.color=#ff0000"], r#""glow":2"#, r#""glow":2,"color":[1,0,0,1]"#),
        (&["Light.color=#00FF0033"], r#""glow":2"#, r#""glow":2,"color":[0,1,0,0.2]"#),
        (&["Light.color.b=0.5"], r#""glow":2"#, r#""glow":2,"color":[1,1,0.5,1]"#),
        (&["Light.intensity*=3"], r#""glow":2"#, r#""glow":2,"intensity":3"#),
        (&["Light.color[2]=0"], r#""glow":2"#, r#""glow":2,"color":[1,0,1,1]"#),
        (&[r#"Light={"type":"spot"}"#], r#""glow":2"#, r#""glow":2,"type":"spot""#),
        (&["Light=null"], r#""Light":{"glow":2},"#, ""),
        (&["Light.glow=null"], r#""glow":2"#, ""),
        (&["UINode={}", "UINode.text=true"], "]}}", r#"]},"UINode":{"text":"true"}}"#),
        (&["Camera.follow=A/C"], r#""follow":3"#, r#""follow":4"#),
        (&["Camera.follow=null"], r#""follow":3"#, r#""follow":null"#),
        (&["MeshRenderer.mesh=cube"], "lost", "cube"),
        (&["name=123"], r#""A""#, r#""123""#),
        (&["parent=B", "active=false"], r#""components""#, r#""parent":3,"active":false,"components""#),
        (&["layer=2"], "1.0", "2"),
        (&["Door.order=2"], r#""order":1"#, r#""order":2"#),
        (&["Door.code=42"], r#""code":"x""#, r#""code":"42""#),
        (&["Door.a.b=2"], r#""a.b":1"#, r#""a.b":2"#),
        (&["Door.at=0,5,0"], r#""y":0,"#, r#""y":5,"#),
        (&["Script.scripts[mover].params.speed=4"], r#""speed":1"#, r#""speed":4"#),
        (&["Script.scripts.0.params.loop=true"], r#""speed":1"#, r#""speed":1,"loop":true"#),
        (&["Script.scripts[2].params.lives-=1"], r#""chase""#, r#""chase","params":{"lives":2}"#),
        (&["Script.scripts[chase].params.target=B"], r#""chase""#, r#""chase","params":{"target":3}"#),
        (&["Script.scripts[chase].params.target=null"], r#""chase""#, r#""chase","params":{"target":-1}"#),
        (&["Script.scripts[chase]=null"], r#"{"name":"chase"},"#, ""),
        (&[r#"Script.scripts+={"name":"mover","refs":{"to":"B"}}"#], "}]", r#"},{"name":"mover","refs":{"to":3}}]"#),
        (&["Transform.position.x=1.5", "active=true", "parent=null", "Light={}", "Joint=null"], "", ""),
        (&["Door.order+=1", "Door.order-=1"], "", ""),
    ];
    for (words, old, new) in cases {
        let mut project = level(4, ENTITY);
        set(&mut project, "A", words).unwrap();
        assert_eq!(project.as_json().to_string(), level(4, &ENTITY.replacen(old, new, 1)).as_json().to_string());
    }
}

#[test]
fn mistakes_are_refused_with_their_cause() {
    let mut listing = String::new();
    let mut refuse = |project: &mut ProjectBundle, target: &str, word: &str| {
        let error = set(project, target, &[word]).expect_err(word);
        listing += &format!("{target} {word}\n  {}: {error}\n", error.kind());
    };
    for word in [
        "Transform",
        "Transform..x=1",
        "Light.range/=2",
        "Trasnform.position.y=1",
        "position.y=1",
        "Transform.positon.y=1",
        "Transform.position=1,2",
        "Transform.position.x=high",
        "Transform.position.x=1e999",
        "Transform.position.x*=1.5e308",
        "Transform.position.x.y=1",
        "Transform.rotation.w=2",
        "Ligth={}",
        "Light=3",
        "Light={type:point}",
        r#"Light={"intensty":2}"#,
        "Light.type=pont",
        "Light.range+=1",
        "AudioSource.loop=true",
        "Camera.follow=99",
        "Camera.follow=C",
        "Camera.follow+=1",
        "MeshRenderer.mesh=lots",
        "Door.ordr=2",
        "Door.order=two",
        "Script.scripts[0].enabled=false",
        "Script.scripts[movr].enabled=false",
        "Script.scripts[mover].params.sped=2",
        "Script.scripts[chase].params.lives=many",
        "Script.enabled=false",
        "parent=A/C",
        "parent=99",
        "active=maybe",
        "id=1",
    ] {
        refuse(&mut level(4, ENTITY), "A", word);
    }
    for (target, word) in [
        ("Lantern", "Joint.joint=99"),
        ("Guide", "MeshRenderer.mesh=coin"),
        ("settings", "entry=Level 3"),
        ("settings", "title=Hop"),
        ("settings", "meshes=null"),
        ("asset gold", "albedo=cheker"),
        ("asset gold", "id=brass"),
        ("asset embers", "rate=-1"),
        ("asset guide-moves", "entry=Fly"),
        ("asset guide-bones", "joints[2]=null"),
        ("asset meshes:coin", "vertexCount=3"),
        ("asset meshes:coin", "positions=[0,4]"),
        ("asset meshes:coin", "positions=null"),
        ("asset scripts:pickup", "source=let ="),
        ("asset prefabs:Coin", "version=3"),
    ] {
        refuse(&mut demo(), target, word);
    }
    insta::assert_snapshot!(listing);
}

#[test]
fn one_entity_that_fails_stops_all() {
    let error = set(&mut demo(), "Level 1/*", &["static=true", "Light.intensity=2"]).unwrap_err();
    assert!(error.to_string().starts_with("Level 1/Player: Light.intensity=2: the entity has no Light"), "{error}");
}

#[test]
fn what_is_not_described_can_be_added_on_request() {
    let mut options = SetOptions::default();
    options.allow_unknown = true;
    let mut project = level(4, ENTITY);
    set_with(&mut project, "B", &["Lights={}", r#"Light={"ranges":1,"type":"area"}"#], &options).unwrap();
    set(&mut project, "B", &[r#"Health={"max":3}"#, "Door={}", "Light.ranges=2"]).unwrap();
    let expected: Json =
        r#"{"Lights":{},"Light":{"ranges":2,"type":"area"},"Health":{"max":3},"Door":{}}"#.parse().unwrap();
    assert_eq!(project.as_json().pointer("/scenes/L/entities/1/components"), Some(expected.view()));
}

#[test]
fn a_scene_of_another_version_gets_none_of_todays_shapes() {
    // The Script that is no object keeps it at version 3.
    let mut old = level(3, r#"{"id":7,"name":"A","components":{"Script":1,"Collider":{"shape":"sphere","radius":1}}}"#);
    let mut newer = level(5, r#"{"id":7,"name":"A","components":{"Collider":{"radius":1}}}"#);
    for project in [&mut old, &mut newer] {
        for word in [r#"Collider={"shapes":[]}"#, "Collider.shapes=[]", "Collider.radius=[1]"] {
            assert_eq!(set(project, "A", &[word]).unwrap_err().kind().name(), "unknown-shape");
        }
        assert_eq!(set(project, "A", &["Collider.radius*=2", "active=false"]), Ok(1));
    }
    assert_eq!(set(&mut old, "A", &["Transform.position.y=1"]), Ok(1));
    assert!(set(&mut newer, "A", &["Transform.position.y=1"]).is_err());
    assert_eq!(old.scene("L").unwrap().version(), Some(3));
}

#[test]
fn records_and_settings_change_in_place() {
    let mut project = demo();
    assert_eq!(set(&mut project, "asset materials:*", &["doubleSided=false", "name=7"]), Ok(5));
    assert_eq!(set(&mut project, "asset meshMaterials:island", &["material=stone"]), Ok(1));
    assert_eq!(set(&mut project, "asset sounds:jump", &["name=Hop"]), Ok(1));
    assert_eq!(set(&mut project, "settings", &["entry=Level 2", "appSettings.title=1984", "dock=null"]), Ok(3));
    assert_eq!(set(&mut project, "settings", &["entry=Level 2"]), Ok(0));
    let text = |pointer| project.as_json().pointer(pointer).map(|value| value.to_string());
    assert_eq!(text("/materials/gold/name").unwrap(), r#""7""#);
    assert_eq!(text("/meshMaterials/island").unwrap(), r#""stone""#);
    assert_eq!(text("/appSettings/title").unwrap(), r#""1984""#);
    assert_eq!(text("/dock"), None);
    for kept in ["/sounds/jump/data", "/appSettings/images"] {
        assert!(project.as_json().pointer(kept).is_some_and(|it| Some(it) == demo().as_json().pointer(kept)));
    }
}

#[test]
fn a_near_miss_is_told_what_to_write() {
    for (word, advice) in [
        ("Script.scripts[mover].params.speed=1,5", "with a point"),
        ("Script.scripts.3.enabled=false", "the last item is .2 or [3]"),
        ("MeshRenderer.mesh=meshes:cube", "without its table"),
        ("Transform.position=2", "expected"),
    ] {
        let error = set(&mut level(4, ENTITY), "A", &[word]).unwrap_err().to_string();
        assert!(error.contains(advice), "{error}");
    }
}
