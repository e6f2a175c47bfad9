//! The two forms of the protocol, and the components that have the synchronous one.

use std::task::Poll;

use awaken_interop::MemoryFiles;
use awaken_interop::assets::core::{Bytes, Color, Vec3, codes};
use awaken_interop::bg2::*;

use super::*;

fn restored<C: Serializable + Default>(data: &SceneData) -> Result<C> {
    let mut component = C::default();
    component.deserialize(data).map(|()| component)
}

fn serialized(component: &impl Serializable) -> SceneData {
    let mut data = SceneData::new();
    component.serialize(&mut data).unwrap();
    data
}

fn light_with(key: &str, value: &str) -> Result<Light> {
    let mut light = data(LIGHT);
    light.set(key, &json(value))?;
    restored(&light)
}

#[test]
fn a_light_writes_the_protocols_keys_in_its_order() {
    let expected = r#"{"lightType":"kTypeSpot","ambient":[0.1,0.1,0.1,1],"diffuse":[1,0.5,0.25,1],"specular":[1,1,1,1],
        "intensity":2,"spotCutoff":40,"spotExponent":10,"shadowStrength":0,
        "projection":[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1],"castShadows":false,"shadowBias":0.5}"#;
    let written = serialized(&restored::<Light>(&data(LIGHT)).unwrap());
    assert_eq!(written.as_json().to_string(), json(expected).to_string());
}

#[test]
fn whatever_javascript_calls_false_becomes_a_lights_default() {
    for falsy in ["0", "-0", "null", "false", r#""""#] {
        assert_eq!(light_with("intensity", falsy).unwrap().intensity, 1.0);
        assert_eq!(light_with("spotCutoff", falsy).unwrap().spot_cutoff, 20.0);
        assert_eq!(light_with("spotExponent", falsy).unwrap().spot_exponent, 30.0);
    }
    assert_eq!(light_with("intensity", "-3").unwrap().intensity, -3.0);
    let mut light = Light::default();
    light.intensity = 0.0;
    light.spot_cutoff = 0.0;
    light.spot_exponent = 0.0;
    light.shadow_bias = 0.0;
    let written = ["intensity", "spotCutoff", "spotExponent", "shadowBias"].map(|key| serialized(&light).require(key));
    assert_eq!(written, [1.0, 20.0, 30.0, 0.0029].map(Ok));
}

#[test]
fn only_a_spot_reads_its_shadow_bias_and_an_unknown_type_stays_directional() {
    let read = |name| light_with("lightType", name).map(|light| (light.light_type, light.shadow_bias)).unwrap();
    assert_eq!(read(r#""kTypeSpot""#), (LightType::Spot, 0.5));
    assert_eq!(read(r#""kTypePoint""#), (LightType::Point, 0.00002));
    assert_eq!(read(r#""kTypeArea""#), (LightType::Directional, 0.00002));
}

#[test]
fn a_light_needs_no_type_and_no_shadow_fields() {
    let mut light = data(LIGHT);
    for key in ["lightType", "shadowStrength", "castShadows"] {
        light.remove(key);
    }
    let light = restored::<Light>(&light).unwrap();
    assert_eq!((light.light_type, light.shadow_strength, light.cast_shadows), (LightType::Directional, 0.7, false));
}

#[test]
fn a_missing_mandatory_field_is_named() {
    for key in ["ambient", "diffuse", "specular", "projection"] {
        let mut light = data(LIGHT);
        light.remove(key);
        let error = restored::<Light>(&light).unwrap_err();
        assert_eq!((error.kind(), &error.diagnostic().pointer), (codes::MISSING_FIELD, &format!("/{key}")));
        assert!(error.diagnostic().message.contains(key));
    }
}

#[test]
fn typed_arrays_read_in_numeric_order_and_nan_is_refused() {
    let members: Vec<_> = (0..16).rev().map(|index| format!(r#""{index}":{index}"#)).collect();
    let light = light_with("projection", &format!("{{{}}}", members.join(","))).unwrap();
    assert_eq!(light.projection.0, std::array::from_fn(|index| index as f64));
    assert_eq!(light_with("diffuse", r#"{"0":1,"1":0,"2":0}"#).unwrap().diffuse, Color::new(1.0, 0.0, 0.0, 1.0));
    assert_eq!(light_with("diffuse", r#"{"0":1,"1":0,"3":0}"#).unwrap_err().kind(), codes::WRONG_TYPE);
    assert_eq!(SceneData::new().set("x", &f64::NAN).unwrap_err().kind(), codes::NOT_FINITE);
}

#[test]
fn a_transform_strategy_wins_over_the_matrix_until_the_matrix_changes() {
    let quarter = std::f64::consts::FRAC_PI_2;
    for (order, expected) in [("XYZ", [5.0, 2.0, 0.0]), ("YXZ", [5.0, 0.0, -2.0])] {
        let mut data = data(&format!(
            r#"{{"transformMatrix":[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1],"transformStrategy":{{"type":"TRSTransformStrategy",
            "translate":[5,0,0],"rotateX":{quarter},"rotateY":{quarter},"rotationOrder":"kOrder{order}","scale":[2,1,1]}}}}"#
        ));
        let point = restored::<Transform>(&data).unwrap().matrix.transform_point(Vec3::new(1.0, 0.0, 0.0));
        assert_eq!(point.to_array().map(f64::round), expected);
        Transform::default().serialize(&mut data).unwrap();
        assert_eq!(restored(&data), Ok(Transform::default()));
    }
}

#[test]
fn cameras_fill_in_their_defaults_and_write_every_field() {
    let camera = |method: &str| restored::<Camera>(&data(&format!(r#"{{"projectionMethod":{method}}}"#))).unwrap();
    assert_eq!(camera(r#"{"type":"Fisheye","far":3}"#), Camera::default());
    let optical = camera(r#"{"type":"OpticalProjectionMethod","near":0,"far":null}"#);
    assert_eq!((optical.near, optical.far), (0.0, 1000.0));
    assert!((optical.projection.vertical_fov().unwrap() - 38.58).abs() < 0.01);
    let written = serialized(&camera(r#"{"type":"OrthographicProjectionStrategy"}"#)).require("projectionMethod");
    assert_eq!(written, Ok(data(r#"{"type":"OrthographicProjectionStrategy","near":0.1,"far":1000,"viewWidth":100}"#)));
}

/// Builds on [`Texture`], and so has its form.
#[derive(Clone, Debug, Default, PartialEq)]
struct Decal {
    image: Texture,
    opacity: f64,
}

impl Protocol for Decal {
    type Form = <Texture as Protocol>::Form;
}

impl Component for Decal {
    const TYPE: &'static str = "Decal";
}

impl AsyncSerializable for Decal {
    async fn serialize(&self, data: &mut SceneData, writer: &mut dyn Writer) -> Result<()> {
        data.set("opacity", &self.opacity)?;
        self.image.serialize(data, writer).await
    }

    async fn deserialize(&mut self, data: &SceneData, loader: &dyn Loader) -> Result<()> {
        self.opacity = data.require("opacity")?;
        self.image.deserialize(data, loader).await
    }
}

/// Answers only after another thread has woken it.
struct SlowLoader(MemoryFiles);

impl Loader for SlowLoader {
    fn load<'a>(&'a self, path: &'a str) -> Pending<'a, Option<Bytes>> {
        let mut asked = false;
        let wait = std::future::poll_fn(move |task| {
            if std::mem::replace(&mut asked, true) {
                return Poll::Ready(());
            }
            let waker = task.waker().clone();
            std::thread::spawn(move || waker.wake());
            Poll::Pending
        });
        Box::pin(async move {
            wait.await;
            self.0.load(path).await
        })
    }
}

#[test]
fn a_users_asynchronous_component_round_trips_through_memory() {
    let decal = Decal { image: Texture::new("decals/mud.png", vec![1, 2, 3].into()), opacity: 0.75 };
    let mut wall = Node::new("Wall");
    wall.components.push(AnyComponent::new_async(decal.clone()));
    let mut files = MemoryFiles::default();
    let text = block_on(Scene::new(vec![wall]).save(&mut files)).unwrap();
    let expected = r#"{"type":"Decal","opacity":0.75,"texturePath":"decals/mud.png"}"#;
    assert_eq!(json(&text), json(&scene_file(&[node("Wall", &[expected], &[])])));
    assert_eq!(load(&text, &files).unwrap().nodes[0].get::<Decal>(), None);

    let mut registry = Registry::default();
    let loader = SlowLoader(files);
    let context = Context::default();
    let loading = Scene::load(text.as_bytes(), registry.register_async::<Decal>(), &loader, &context);
    let scene = std::thread::scope(|scope| scope.spawn(|| block_on(loading)).join()).unwrap().unwrap().value;
    assert_eq!(scene.nodes[0].get(), Some(&decal));
}
