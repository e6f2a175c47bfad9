//! TypeScript to JavaScript, with oxc.

use std::path::Path;
use std::thread;

use awaken_core::{Error, Position, Result};
use oxc_allocator::Allocator;
use oxc_codegen::Codegen;
use oxc_parser::Parser;
use oxc_semantic::SemanticBuilder;
use oxc_span::SourceType;
use oxc_transformer::{TransformOptions, Transformer};

use crate::ship::ScriptCompiler;
use crate::validate::codes::SCRIPT_SYNTAX;

/// oxc recurses as deep as the code nests, so its stack grows with the source. Only what is used takes memory.
const STACK_PER_SOURCE_BYTE: usize = 8 << 10;
const LEAST_STACK: usize = 8 << 20;
const MOST_STACK: usize = 1 << 30;
const DEEPEST_BRACKETS: usize = 10_000;

/// Removes types, and lowers enums, namespaces and parameter properties. It checks syntax, not types.
///
/// Import paths stay as written. An import that only names types is dropped, as `tsc` drops it.
///
/// ```
/// use awaken_assets::{ship::ScriptCompiler, typescript::TypeScriptCompiler};
///
/// assert_eq!(TypeScriptCompiler::default().compile("export let n: number = 1;")?, "export let n = 1;\n");
/// # Ok::<(), awaken_assets::core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TypeScriptCompiler;

impl ScriptCompiler for TypeScriptCompiler {
    fn compile(&self, source: &str) -> Result<String> {
        check_nesting(source)?;
        let stack = source.len().saturating_mul(STACK_PER_SOURCE_BYTE).clamp(LEAST_STACK, MOST_STACK);
        thread::scope(|scope| match thread::Builder::new().stack_size(stack).spawn_scoped(scope, || lower(source)) {
            Ok(worker) => worker.join().unwrap_or_else(|_| Err(syntax_error(source, "the compiler gave up", None))),
            // WebAssembly has no threads.
            Err(_) => lower(source),
        })
    }
}

fn check_nesting(source: &str) -> Result<()> {
    let mut depth = 0_usize;
    for (offset, byte) in source.bytes().enumerate() {
        match byte {
            b'(' | b'[' | b'{' if depth == DEEPEST_BRACKETS => {
                return Err(syntax_error(source, &format!("brackets nest more than {depth} deep"), Some(offset)));
            }
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(())
}

fn lower(source: &str) -> Result<String> {
    // A macro, because the type of oxc's diagnostics is in a crate that nothing else here needs.
    macro_rules! stop_at_first_error {
        ($stage:expr) => {
            if let Some(error) = $stage.diagnostics.errors().next() {
                let label = error.labels.iter().find(|label| label.primary()).or(error.labels.last());
                return Err(syntax_error(source, &error.message, label.map(|label| label.offset() as usize)));
            }
        };
    }
    let allocator = Allocator::default();
    let mut parsed = Parser::new(&allocator, source, SourceType::ts().with_module(true)).parse();
    stop_at_first_error!(parsed);
    let analysed = SemanticBuilder::new().with_check_syntax_error(true).with_enum_eval(true).build(&parsed.program);
    stop_at_first_error!(analysed);
    let scoping = analysed.semantic.into_scoping();
    let transformer = Transformer::new(&allocator, Path::new("script.ts"), &TransformOptions::default());
    let transformed = transformer.build_with_scoping(scoping, &mut parsed.program);
    stop_at_first_error!(transformed);
    Ok(Codegen::new().build(&parsed.program).code)
}

fn syntax_error(source: &str, cause: &str, offset: Option<usize>) -> Error {
    let error = Error::new(SCRIPT_SYNTAX, format!("{}; correct the script", cause.trim_end_matches('.')));
    match offset {
        Some(offset) => error.at_position(Position::in_text(source, offset)),
        None => error,
    }
}
