//! Rig files to projects and back.

use awaken_interop::assets::core::components::{Animator, Joint, MeshRenderer, Transform};
use awaken_interop::assets::core::{Context, Outcome, Severity, World};
use awaken_interop::assets::records::{self, Material, SkeletonJoint};
use awaken_interop::assets::{
    ClipData, MeshData, ProjectBundle, SkinData, TextureData, decode_project, encode_project, image,
};
use awaken_interop::codes::{MISSING_FILE, NOT_CONVERTED, OUTSIDE_FOLDER};
use awaken_interop::rig::{self, Animation, Deformer, Mesh, Record, RigFile, Scene, Skeleton, SkinWeights};
use awaken_interop::{ExportOptions, Files, MemoryFiles};

use super::arm;

fn data() -> MemoryFiles {
    let png = image::encode_png(1, 1, &[9, 8, 7, 255]).unwrap();
    MemoryFiles::from_iter([("data/skin.png", png), ("data/notes/arm.txt", b"bend it".into())])
}

fn import(rig: &RigFile, files: &MemoryFiles) -> Outcome<ProjectBundle> {
    let converted = rig::to_project(&rig.encode().unwrap(), "main", files, &Context::default()).unwrap();
    converted.map(|project| decode_project(encode_project(&project).unwrap()).unwrap())
}

fn export(project: &ProjectBundle) -> Outcome<(RigFile, MemoryFiles)> {
    RigFile::from_project(project, &ExportOptions::default(), &Context::default()).unwrap()
}

fn edit(project: &mut ProjectBundle, change: impl FnOnce(&mut World)) {
    let mut world = World::load(&project.open_scene().unwrap()).unwrap();
    change(&mut world);
    project.set_open_scene(world.save());
}

#[test]
fn a_rig_becomes_entities_and_assets() {
    let Outcome { value: project, diagnostics } = import(&arm(), &data());
    assert_eq!(diagnostics, []);
    let entity = project.open_scene().unwrap().entities().next().unwrap();
    let renderer: MeshRenderer = entity.get().unwrap().unwrap();
    let skin: SkinData = project.get(&renderer.skin).unwrap();
    assert_eq!((skin.joints[0], skin.weights[0]), ([0, 1, 0, 0], [0.25, 0.75, 0.0, 0.0]));
    assert_eq!(entity.get::<Animator>().unwrap().unwrap().skeleton, skin.skeleton);
    let elbow = &project.get::<records::Skeleton>(&skin.skeleton).unwrap().joints[1];
    assert_eq!((elbow.parent, elbow.inverse_bind[13]), (0, (-0.7_f32).into()));
    assert_eq!(project.get::<ClipData>("main/reach").unwrap().skeleton, skin.skeleton);
    let albedo = project.get::<Material>(&renderer.material).unwrap().albedo;
    assert_eq!(project.get::<TextureData>(&albedo).unwrap().pixels, [9, 8, 7, 255]);
}

#[test]
fn there_and_back_keeps_every_record_file_and_unknown_byte() {
    let mut rig = arm();
    rig.push(Record::Unknown(*b"CLTH"));
    for chunk in &mut rig.chunks {
        chunk.trailing = b"later".into();
    }
    let back = export(&import(&rig, &data()).value);
    assert_eq!((back.value, back.diagnostics), ((rig, data()), vec![]));
}

#[test]
fn each_part_goes_there_and_back() {
    for chunk in arm().chunks.split_off(1) {
        let part = RigFile::decode(&chunk.export().unwrap()).unwrap().value;
        assert_eq!(export(&import(&part, &MemoryFiles::default()).value).value.0, part);
    }
}

#[test]
fn absent_files_are_warnings_and_their_names_stay() {
    for (directory, code) in [("elsewhere", MISSING_FILE), ("../data", OUTSIDE_FOLDER)] {
        let mut rig = arm();
        for scene in rig.iter_mut::<Scene>() {
            scene.data_directory = directory.into();
        }
        let converted = import(&rig, &data());
        let found: Vec<_> = converted.diagnostics.iter().map(|it| (it.code, &*it.pointer)).collect();
        assert_eq!(found, [(code, "/scenes/0/objects/0/textures/0"), (code, "/scenes/0/objects/0/files/0")]);
        assert_eq!(export(&converted.value).value, (rig, MemoryFiles::default()));
    }
}

#[test]
fn edits_in_the_project_win() {
    let mut project = import(&arm(), &data()).value;
    project.update("main/skeleton", |it: &mut records::Skeleton| it.joints[1].position.y = 2.0).unwrap();
    project.update("main/arm", |it: &mut MeshData| it.positions[1][0] = 4.0).unwrap();
    project.update("main/skin", |it: &mut TextureData| it.pixels[0] = 1).unwrap();
    project.remove::<ClipData>("main/reach");
    edit(&mut project, |world| {
        let arm = world.find("arm").unwrap();
        world.update(arm, |it: &mut Transform| it.position.x = 3.0).unwrap();
        world.update(arm, |it: &mut MeshRenderer| it.skin = "main/rigid".into()).unwrap();
    });
    let (rig, files) = export(&project).value;
    let object = &rig.scene().unwrap().objects[0];
    let joints = &rig.iter::<Skeleton>().next().unwrap().joints;
    assert_eq!((object.translation[0], &object.weights, &object.animations), (3.0, &vec![1, 0], &vec![]));
    assert_eq!((joints[1].translation[1], joints[0].color), (2.0, [1.0, 0.0, 0.0, 1.0]));
    assert_eq!(rig.iter::<Mesh>().next().unwrap().vertices[1].position[0], 4.0);
    assert_eq!(rig.iter::<Animation>().next(), Some(&Animation::default()));
    assert_eq!(image::decode(&files.read("data/skin.png").unwrap(), &Default::default()).unwrap().pixels[0], 1);
    assert_eq!(rig.check(), []);
}

#[test]
fn a_deformer_follows_its_object_and_says_when_that_is_gone() {
    let mut project = import(&arm(), &data()).value;
    let scene = project.open_scene().unwrap();
    let mut first = scene.entities().next().unwrap();
    first.set_id(awaken_interop::assets::core::Entity::from_id(7));
    first.remove_component("rig");
    let target = |rig: &RigFile| rig.iter::<Deformer>().next().unwrap().target;
    project.set_scene("main", scene.with_entities([first.clone()].into_iter().chain(scene.entities()))).unwrap();
    assert_eq!(target(&export(&project).value.0), Some(1));
    project.set_scene("main", scene.with_entities([first])).unwrap();
    let back = export(&project);
    assert!(target(&back.value.0).is_none() && back.diagnostics[0].message.contains("twist"));
}

#[test]
fn joints_in_any_order_are_stored_depth_first_and_come_back_in_theirs() {
    let mut project = import(&arm(), &data()).value;
    let joint = |name: &str, parent| SkeletonJoint { name: name.into(), parent, ..Default::default() };
    let mut joints = vec![joint("hand", 2), joint("prop", -1), joint("root", -1)];
    joints[0].inverse_bind[12] = 0.5;
    project.update("main/skeleton", |it: &mut records::Skeleton| it.joints.clone_from(&joints)).unwrap();
    edit(&mut project, |world| {
        let glove = world.spawn("glove", world.find("arm")).unwrap();
        world.insert(glove, &Joint { skeleton: "main/skeleton".into(), joint: 0, ..Default::default() }).unwrap();
    });
    let (rig, files) = export(&project).value;
    let names: Vec<_> = rig.iter::<Skeleton>().flat_map(|it| &it.joints).map(|joint| &*joint.name).collect();
    assert_eq!((names, rig.scene().unwrap().objects[1].joint), (vec!["prop", "root", "hand"], Some(2)));
    assert_eq!(rig.iter::<SkinWeights>().next().unwrap().vertices[0].indices[..2], [2, 0]);
    assert_eq!(rig.iter::<Animation>().next().unwrap().tracks[0].joint, 0);

    let again = import(&rig, &files).value;
    assert_eq!(again.get::<records::Skeleton>("main/skeleton").unwrap().joints, joints);
    assert_eq!(again.get::<SkinData>("main/heat").unwrap(), project.get("main/heat").unwrap());
    assert_eq!(again.get::<ClipData>("main/reach").unwrap(), project.get("main/reach").unwrap());
    assert_eq!(again.open_scene().unwrap().entities().last().unwrap().get::<Joint>().unwrap().unwrap().joint, 0);
}

#[test]
fn a_game_keeps_its_skin_and_is_told_what_is_left_out() {
    let game = ProjectBundle::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../../testdata/demo.awaken")).unwrap();
    let Outcome { value: (rig, files), diagnostics } = export(&game);
    for lost in ["Checkpoint", "Level 2", "scripts", "banner", "pebble"] {
        assert!(
            diagnostics.iter().any(|it| it.code == NOT_CONVERTED && it.message.contains(lost)),
            "{lost}: {diagnostics:?}"
        );
    }
    let again = import(&rig, &files);
    assert_eq!(again.diagnostics, []);
    let (before, after): (SkinData, SkinData) =
        (game.get("guide-skin").unwrap(), again.value.get("main/guide-skin").unwrap());
    assert_eq!(
        (before.joints, before.weights, again.value.iter::<ClipData>().count()),
        (after.joints, after.weights, 3)
    );
}

#[test]
fn after_any_flipped_bit_a_file_is_refused_or_saves_unchanged_and_converts_safely() {
    let whole = arm().encode().unwrap();
    let files = data();
    let context = Context::default();
    const SCENE_LENGTH: usize = 12;
    const OBJECT_LENGTH: usize = 51;
    let alpha_mode_length = whole.windows(6).position(|text| text == b"opaque").unwrap() - 8;
    let mut refused = 0;
    let mut converted = 0;
    for at in 0..whole.len() {
        let mut bytes = whole.clone();
        bytes[at] ^= [0x01, 0x80, 0x40][at % 3];
        let Ok(read) = RigFile::decode(&bytes) else {
            refused += 1;
            continue;
        };
        let mut expected = bytes.clone();
        if at == alpha_mode_length {
            // The string takes one byte more, so the object ends before its last field, which a save writes out.
            let object_end = alpha_mode_length + 8 + "opaque".len() + 4 + 1;
            expected.insert(object_end, 0);
            expected[SCENE_LENGTH] += 1;
            expected[OBJECT_LENGTH] += 1;
        }
        assert_eq!(read.value.encode().unwrap(), expected, "byte {at}");
        match read.value.to_project("main", &files, &context) {
            Ok(project) => converted += export(&project.value).value.0.encode().map(|_| 1).unwrap(),
            Err(_) => assert!(rig::validate(&bytes, &files, &context).iter().any(|it| it.severity == Severity::Error)),
        }
    }
    assert!(refused > 100 && converted > 100, "{refused} refused, {converted} converted");
}
