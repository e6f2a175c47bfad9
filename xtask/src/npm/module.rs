//! The ES module of `awaken-toolkit`: four WebAssembly modules, and the TypeScript that loads them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use wasm_bindgen_cli_support::Bindgen;

use super::{BINDING, WASM_TARGET};
use crate::dist::hide_local_paths;
use crate::node::tool;
use crate::process::Run;
use crate::toolchain::Toolchain;
use crate::workspace::{read, read_text, target, write};

/// Each is a feature of the binding, and a row in the package's `loading.ts`.
const MODULES: [&str; 4] = ["base", "edit", "convert", "ship"];
/// The one that every page fetches.
const FIRST_MODULE: &str = "base";
const PROFILE: &str = "wasm";
/// The stack lies first in memory, so that an overflow traps. The package then sets its pointer back.
const LINKER_FLAGS: [&str; 3] = ["-zstack-size=8388608", "--stack-first", "--export=__stack_pointer"];
/// What the binding's `unchecked_param_type` and `unchecked_return_type` name.
const TYPE_IMPORTS: &str = r#"import type { Filler, Host, JsonText, Reply, Sink } from "../boundary.js";
import type * as T from "../generated/results.js";"#;

/// Builds the module in a copy of `npm/awaken-toolkit`. What `files` in its `package.json` names is then packed.
pub(super) fn build(package: &Path) -> Result<()> {
    let toolchain = Toolchain::with_target(WASM_TARGET)?;
    for name in MODULES {
        let compiled = compile(&toolchain, name)?;
        bind(&compiled, name, package).with_context(|| format!("cannot make the bindings of the module {name}"))?;
    }
    // The declarations keep their comments, and the code that a page fetches does not.
    for only in [&["--emitDeclarationOnly"][..], &["--declaration", "false", "--removeComments", "--noCheck"]] {
        tool("typescript/bin/tsc")?.args(only).current_dir(package).run()?;
    }
    Ok(())
}

fn compile(toolchain: &Toolchain, name: &str) -> Result<PathBuf> {
    let mut cargo = toolchain.cargo();
    hide_local_paths(&mut cargo)?;
    cargo.args(["rustc", "--locked", "--package", BINDING, "--features", name, "--crate-type", "cdylib"]);
    cargo.args(["--target", WASM_TARGET, "--profile", PROFILE, "--"]);
    cargo.args(LINKER_FLAGS.map(|flag| format!("-Clink-arg={flag}"))).run()?;
    Ok(target().join(WASM_TARGET).join(PROFILE).join(BINDING.replace('-', "_")).with_extension("wasm"))
}

/// wasm-bindgen's ES modules keep one instance in a variable of their own. Its plain script can be put in a function,
/// which then makes the glue for any number of instances.
fn bind(compiled: &Path, name: &str, package: &Path) -> Result<()> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(compiled).out_name(name).no_modules(true)?.omit_default_module_path(true).typescript(true);
    // With `debug`, the glue checks the types of its arguments.
    bindgen.debug(true).keep_lld_exports(true).remove_name_section(name != FIRST_MODULE).remove_producers_section(true);
    let generated = tempfile::tempdir()?;
    bindgen.generate(generated.path())?;
    let script = read_text(generated.path().join(format!("{name}.js")))?;
    let declarations = read_text(generated.path().join(format!("{name}.d.ts")))?;

    let function = "export default function createExports()";
    let module = generated.path().join(format!("{name}_bg.wasm"));
    if name == FIRST_MODULE {
        shrink(&module)?;
    }
    write(package.join(format!("dist/wasm/{name}.wasm")), read(module)?)?;
    write(package.join(format!("dist/wasm/{name}.js")), format!("{function} {{\n{script}return wasm_bindgen;\n}}\n"))?;
    let types = format!("{TYPE_IMPORTS}\n{declarations}\n{function}: typeof wasm_bindgen;\n");
    write(package.join(format!("src/wasm/{name}.d.ts")), types)
}

/// In the order of their names, the copies of a generic function stand side by side, where gzip finds them.
fn shrink(module: &Path) -> Result<()> {
    let mut wasm_opt = tool("binaryen/bin/wasm-opt")?;
    wasm_opt.arg(module).args(["-Os", "--reorder-functions-by-name", "--strip-debug", "--output"]).arg(module).quietly()
}
