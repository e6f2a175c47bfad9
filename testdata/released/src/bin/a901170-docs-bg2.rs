// The page shows a fragment with no imports and no inputs. It stands unchanged between the two marks.
use awaken_interop::assets::core::{Context, Result};
use awaken_interop::bg2::{
    AnyComponent, AsyncSerializable, Component, Loader, Node, Protocol, Registry, Scene, SceneData, Texture, Writer,
    block_on,
};
use awaken_interop::{Folder, MemoryFiles};

fn main() -> Result<()> {
    block_on(fragment())
}

async fn fragment() -> Result<()> {
let mut files = MemoryFiles::default();
let mut wall = Node::new("Wall");
let image = Texture::new("mud.png", std::fs::read("level-data/checker.png")?.into());
wall.components.push(AnyComponent::new_async(Decal { image, opacity: 0.75 }));
let written = Scene::new(vec![wall]).save(&mut MemoryFiles::default()).await?;
let file = written.clone().into_bytes();
std::fs::create_dir("level")?;
std::fs::copy("level-data/checker.png", "level/mud.png")?;

// ---- start
#[derive(Default)]
struct Decal { image: Texture, opacity: f64 }

impl Protocol for Decal { type Form = <Texture as Protocol>::Form; }
impl Component for Decal { const TYPE: &'static str = "Decal"; }

impl AsyncSerializable for Decal {
    async fn serialize(&self, data: &mut SceneData, writer: &mut dyn Writer) -> Result<()> {
        data.set("opacity", &self.opacity)?;
        self.image.serialize(data, writer).await
    }

    async fn deserialize(&mut self, data: &SceneData, loader: &dyn Loader) -> Result<()> {
        self.opacity = data.require("opacity")?; // an error that names the field, if it is absent
        self.image.deserialize(data, loader).await
    }
}

let mut registry = Registry::default();
registry.register_async::<Decal>();
let scene = Scene::load(&file, &registry, &Folder::new("level"), &Context::default()).await?.value;
let text = scene.save(&mut files).await?;
// ---- end

assert_eq!(scene.nodes[0].get::<Decal>().map(|decal| decal.opacity), Some(0.75));
assert_eq!(text, written);
Ok(())
}
