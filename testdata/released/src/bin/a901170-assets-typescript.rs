fn main() -> Result<(), impl std::fmt::Debug> {
use awaken_assets::{ship::ScriptCompiler, typescript::TypeScriptCompiler};

assert_eq!(TypeScriptCompiler::default().compile("export let n: number = 1;")?, "export let n = 1;\n");
Ok::<(), awaken_assets::core::Error>(())
}
