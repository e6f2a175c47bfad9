use awaken_content::assets::core::{Context, Result};
use awaken_content::assets::{ProjectBundle, effect::ParticleEffect};
use awaken_content::{ContentFile, ImportOptions, Incoming, assemble_package, import};

fn main() -> Result<()> {
    let context = Context::default();
    let text = r#"{"awaken": "particleEffect", "version": 1, "id": "smoke", "effect": {"drag": -1}}"#;
    let read = ContentFile::decode(text.as_bytes(), &context)?;
    assert_eq!(
        read.diagnostics[0].to_string(),
        "line 1, column 78: /effect/drag: -1 counts as 0, because this must be 0 or more"
    );

    let mut project = ProjectBundle::new();
    let files = [Incoming::from_content("smoke.awakenfx", &read.value)?];
    let imported = import(&mut project, &files, &ImportOptions::default())?.value;
    assert_eq!(project.get::<ParticleEffect>("smoke")?.rate, 10.0);

    let package = assemble_package(&project, &imported.added, &context)?.value;
    assert!(package.encode()?.starts_with(b"AWKN"));
    Ok(())
}
