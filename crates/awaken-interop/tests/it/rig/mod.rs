//! Rig scenes.

mod convert;
mod layout;
mod spline;

use awaken_interop::rig::{
    Animation, Deformer, Joint, Mesh, MeshVertex, Object, RigFile, Scene, Skeleton, SkeletonAttachment,
    SkeletonBinding, SkinWeight, SkinWeights, Spline, Texture, Track, UvSet, VertexAttachment,
};

/// A default value, changed: the way to build a record that may gain fields.
fn with<T: Default>(change: impl FnOnce(&mut T)) -> T {
    let mut value = T::default();
    change(&mut value);
    value
}

/// A scene with a record of every kind, whose mesh quantizes without loss.
fn arm() -> RigFile {
    let vertex = |x, y| MeshVertex { position: [x, y, 0.0], normal: [0.0, 0.0, 1.0], uv: [x, y] };
    let mesh = Mesh { vertices: vec![vertex(0.0, 0.0), vertex(1.0, 0.0), vertex(0.0, 1.0)], faces: vec![[0, 1, 2]] };
    let shoulder =
        Joint { name: "shoulder".into(), color: [1.0, 0.0, 0.0, 1.0], children: vec![1], ..Joint::default() };
    let elbow = Joint { name: "elbow".into(), parent: Some(0), translation: [0.0, 0.7, 0.0], ..Joint::default() };
    let weight = SkinWeight { indices: [0, 1, -1, -1], weights: [0.25, 0.75, 0.0, 0.0] };
    let binding = SkeletonBinding { vertices: vec![VertexAttachment { bone_indices: [0, -1], t: [0.5, 0.0] }; 3] };
    let object = with(|it: &mut Object| {
        it.name = "arm".into();
        it.mesh = Some(0);
        it.skeleton = Some(0);
        it.weights = vec![0, 1];
        it.attachments = vec![0];
        it.uv_sets = vec![0];
        it.animations = vec![0];
        it.textures = vec![Texture { role: "albedo".into(), path: "skin.png".into() }];
        it.files = vec!["notes/arm.txt".into()];
        it.translation = [0.1, 0.2, 0.3];
        it.roughness = 0.3;
    });
    let mut rig = RigFile::default();
    rig.push(with(|it: &mut Scene| {
        it.name = "Arm".into();
        it.data_directory = "data".into();
        it.objects = vec![object];
    }));
    rig.push(mesh.clone());
    rig.push(Skeleton { joints: vec![shoulder, elbow] });
    rig.push(SkinWeights { name: "heat".into(), vertices: vec![weight; 3] });
    rig.push(SkinWeights {
        name: "rigid".into(),
        vertices: vec![SkinWeight { weights: [1.0, 0.0, 0.0, 0.0], ..weight }; 3],
    });
    rig.push(SkeletonAttachment { name: "projection".into(), mesh, binding });
    rig.push(with(|it: &mut UvSet| {
        it.name = "lightmap".into();
        it.uvs = vec![[0.5, 0.5]; 3];
    }));
    let track =
        Track { joint: 1, times: vec![0.0, 0.1], values: vec![0.0, 0.7, 0.0, 0.0, 0.9, 0.0], ..Track::default() };
    rig.push(with(|it: &mut Animation| {
        it.name = "reach".into();
        it.duration = 0.1;
        it.tracks = vec![track];
    }));
    rig.push(with(|it: &mut Deformer| {
        it.kind = "twist".into();
        it.target = Some(0);
        it.state = "{\"a\": 1.50}".into();
    }));
    rig.push(Spline::fit("path", &[[0.0, 0.0], [1.0, 1.0], [2.0, 0.0]], 0.1).unwrap());
    rig
}
