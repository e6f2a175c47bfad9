//! The bytes of a rig file, flexible parsing, and the rules between records.

use awaken_interop::assets::core::{Code, Position, Severity, codes as core_codes};
use awaken_interop::rig::{self, codes, *};

use super::{arm, with};

fn size(count: u64) -> Vec<u8> {
    count.to_le_bytes().into()
}

fn ints(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn text(text: &str) -> Vec<u8> {
    block(&[text.into()])
}

fn block(parts: &[Vec<u8>]) -> Vec<u8> {
    [size(parts.concat().len() as u64), parts.concat()].concat()
}

fn chunk(tag: &str, parts: &[Vec<u8>]) -> Vec<u8> {
    [tag.into(), block(parts)].concat()
}

fn file(chunks: &[Vec<u8>]) -> Vec<u8> {
    [b"RIGS\x01\0\0\0".into(), chunks.concat()].concat()
}

/// What [`arm`] must be stored as, assembled without the writer.
#[rustfmt::skip]
fn arm_by_hand() -> Vec<u8> {
    let vertex = |x, y| floats(&[x, y, 0., 0., 0., 1., x, y]);
    let mesh = [size(3), vertex(0., 0.), vertex(1., 0.), vertex(0., 1.), size(1), ints(&[0, 1, 2])].concat();
    let weights = |a, b| [ints(&[0, 1, -1, -1]), floats(&[a, b, 0., 0.])].concat().repeat(3);
    let only_first = [size(1), ints(&[0])].concat();
    let unturned = floats(&[0., 0., 0., 1., 1., 1., 1.]);
let third = 1. / 3.;
let handle = (2_f64.sqrt() / 3.) as f32;
let before = (1. - 2_f64.sqrt() / 3.) as f32;
let after = 1. + handle;
    file(&[
        chunk("SCNE", &[text("Arm"), text("data"), size(1), block(&[
            text("arm"), ints(&[0, 0]), size(2), ints(&[0, 1]), only_first.repeat(3),
            size(1), text("albedo"), text("skin.png"), size(1), text("notes/arm.txt"),
            ints(&[-1, -1]), floats(&[0.1, 0.2, 0.3]), unturned.clone(), vec![1], floats(&[1., 1., 1., 1., 0.3, 0.]),
            floats(&[0.; 3]), text("opaque"), floats(&[0.5]), vec![0],
        ])]),
        chunk("MESH", std::slice::from_ref(&mesh)),
        chunk("SKEL", &[
            size(2),
            text("shoulder"), floats(&[1., 0., 0., 1.]), ints(&[-1]), floats(&[0.; 3]), unturned.clone(), size(1), ints(&[1]),
            text("elbow"), floats(&[1.; 4]), ints(&[0]), floats(&[0., 0.7, 0.]), unturned, size(0),
        ]),
        chunk("WGHT", &[text("heat"), size(3), weights(0.25, 0.75)]),
        chunk("WGHT", &[text("rigid"), size(3), weights(1., 0.)]),
        chunk("ATCH", &[text("projection"), mesh, size(3), [ints(&[0, -1]), floats(&[0.5, 0.])].concat().repeat(3)]),
        chunk("UVST", &[text("lightmap"), size(3), floats(&[0.5; 6])]),
        chunk("ANIM", &[
            text("reach"), floats(&[0.1]), size(1), ints(&[1]), text("position"), text("linear"),
            size(2), floats(&[0., 0.1]), size(6), floats(&[0., 0.7, 0., 0., 0.9, 0.]),
        ]),
        chunk("DFRM", &[text("twist"), ints(&[0]), vec![1], text("{\"a\": 1.50}")]),
        chunk("SPLN", &[
            text("path"), vec![2], size(3), floats(&[0., 0., 0., 1., 1., 0., 2., 0., 0.]), floats(&[0.1]), size(2),
            floats(&[0., 0., 0., third, third, 0., before, 1., 0., 1., 1., 0.]),
            floats(&[1., 1., 0., after, 1., 0., 5. / 3., third, 0., 2., 0., 0.]),
        ]),
    ])
}

#[test]
fn a_file_assembled_by_hand_pins_the_layout() {
    let read = RigFile::decode(&arm_by_hand()).unwrap();
    assert_eq!((read.value, read.diagnostics), (arm(), vec![]));
    assert_eq!(arm().encode().unwrap(), arm_by_hand());
    assert!(rig::sniff(&arm_by_hand()) && !rig::sniff(b"RIFF...."));
}

#[test]
fn absent_chunks_and_trailing_fields_take_their_defaults() {
    let old =
        file(&[chunk("SCNE", &[text("Old"), text(""), size(1), block(&[text("a")])]), chunk("DFRM", &[text("bend")])]);
    let rig = RigFile::decode(&old).unwrap().value;
    assert_eq!(rig.scene().unwrap().objects, [with(|it: &mut Object| it.name = "a".into())]);
    let deformer = rig.iter::<Deformer>().next().unwrap();
    assert_eq!((&*deformer.kind, deformer.target, deformer.enabled, &*deformer.state), ("bend", None, true, "{}"));
    assert_eq!(RigFile::decode(&file(&[])).unwrap().value, RigFile::default());
}

#[test]
fn unknown_chunks_trailing_bytes_and_a_newer_version_survive_a_save() {
    let mut newer = arm();
    newer.version = 7;
    newer.iter_mut::<Scene>().next().unwrap().objects[0].trailing = b"more".into();
    let extra = [chunk("CLTH", &[vec![1, 2, 3]]), chunk("UVST", &[text("a"), size(0), vec![9]])];
    let bytes = [newer.encode().unwrap(), extra.concat()].concat();
    let read = RigFile::decode(&bytes).unwrap();
    let found: Vec<_> = read.diagnostics.iter().map(|found| (found.code, found.severity)).collect();
    assert_eq!(found, [(core_codes::NEWER_VERSION, Severity::Warning), (codes::UNKNOWN_CHUNK, Severity::Info)]);
    assert_eq!(read.value.encode().unwrap(), bytes);
}

#[test]
fn a_record_travels_alone_as_a_part() {
    let mut rig = arm();
    let part = rig.chunks[3].export().unwrap();
    assert!(part.starts_with(b"RIGS\x01\0\0\0WGHT"));
    assert_eq!(rig.import(&part).unwrap().value, 2);
    assert_eq!(rig.chunks.last(), Some(&rig.chunks[3]));
    assert_eq!(rig.import(&arm_by_hand()).unwrap_err().kind(), core_codes::WRONG_KIND);
}

#[test]
fn a_file_cut_inside_a_chunk_says_so_and_where() {
    let whole = arm_by_hand();
    let mut ends = vec![8];
    for chunk in arm().chunks {
        ends.push(ends[ends.len() - 1] + chunk.export().unwrap().len() - 8);
    }
    for length in 1..whole.len() {
        match RigFile::decode(&whole[..length]) {
            Ok(_) => assert!(ends.contains(&length), "{length} bytes were accepted"),
            Err(error) => {
                assert_eq!(error.kind(), core_codes::CUT_SHORT, "{error}");
                assert!(matches!(error.diagnostic().position, Some(Position::Byte(offset)) if offset <= length));
            }
        }
    }
}

#[test]
fn bad_values_are_refused_at_their_offset() {
    let cases = [
        (chunk("MESH", &[size(u64::MAX)]), core_codes::CUT_SHORT, 20),
        (chunk("MESH", &[size(2), vec![0; 63]]), core_codes::CUT_SHORT, 20),
        (chunk("UVST", &[block(&[vec![b'a', 0xff]])]), codes::BAD_VALUE, 29),
        (chunk("DFRM", &[text(""), ints(&[0]), vec![2]]), codes::BAD_VALUE, 32),
    ];
    for (chunk, code, offset) in cases {
        let error = RigFile::decode(&file(&[chunk])).unwrap_err();
        assert_eq!((error.kind(), error.diagnostic().position), (code, Some(Position::Byte(offset))), "{error}");
    }
}

#[test]
fn parents_and_children_must_agree_depth_first() {
    let encode = |joints: &[(Option<u32>, &[u32])]| {
        let joint = |&(parent, children): &(_, &[u32])| Joint { parent, children: children.into(), ..Joint::default() };
        Chunk::from(Skeleton { joints: joints.iter().map(joint).collect() }).export().map_err(|error| error.kind())
    };
    assert!(encode(&[(None, &[1, 3]), (Some(0), &[2]), (Some(1), &[]), (Some(0), &[]), (None, &[])]).is_ok());
    let breadth_first = encode(&[(None, &[1, 2]), (Some(0), &[3]), (Some(0), &[]), (Some(1), &[])]);
    let unlisted = encode(&[(None, &[]), (Some(0), &[])]);
    let disowned = encode(&[(None, &[1]), (None, &[])]);
    for refused in [breadth_first, unlisted, disowned, encode(&[(None, &[0])]), encode(&[(Some(0), &[])])] {
        assert_eq!(refused, Err(codes::BAD_SKELETON));
    }
    let own_parent = chunk("SKEL", &[size(1), text(""), floats(&[0.; 4]), ints(&[0]), floats(&[0.; 10]), size(0)]);
    assert_eq!(RigFile::decode(&file(&[own_parent])).unwrap_err().kind(), codes::BAD_SKELETON);
}

#[test]
fn records_that_disagree_are_reported_with_their_place() {
    fn check<R: RecordKind>(change: impl Fn(&mut R), code: Code, pointer: &str) {
        let mut rig = arm();
        change(rig.iter_mut().next().unwrap());
        let found = RigFile::decode(&rig.encode().unwrap()).unwrap().diagnostics;
        assert_eq!(found.iter().map(|it| (it.code, &*it.pointer)).collect::<Vec<_>>(), [(code, pointer)]);
        assert!(found[0].position.is_some());
    }
    let object = "/scenes/0/objects/0";
    check(|it: &mut Mesh| it.faces[0][2] = 3, codes::BAD_INDEX, "/meshes/0");
    check(|it: &mut Mesh| it.vertices[0].uv[0] = f32::NAN, codes::BAD_VALUE, "/meshes/0");
    check(|it: &mut Scene| it.objects[0].mesh = Some(1), codes::BAD_INDEX, object);
    check(|it: &mut SkinWeights| it.vertices[0].indices[0] = 2, codes::BAD_INDEX, object);
    check(|it: &mut SkinWeights| it.vertices.clear(), codes::COUNT_MISMATCH, object);
    check(|it: &mut UvSet| it.uvs.clear(), codes::COUNT_MISMATCH, object);
    check(|it: &mut SkeletonAttachment| it.binding.vertices.clear(), codes::COUNT_MISMATCH, "/attachments/0");
    check(|it: &mut Animation| it.tracks[0].values.clear(), codes::COUNT_MISMATCH, "/animations/0");
    check(|it: &mut Deformer| it.state = "{".into(), codes::BAD_VALUE, "/deformers/0");
    check(|it: &mut Deformer| it.target = Some(1), codes::BAD_INDEX, "/deformers/0");
}
