//! TypeScript to JavaScript, with oxc.
//!
//! Invariant: what compiles runs as it would after `tsc` with target and module ES2022. oxc parses, removes the types
//! and prints. Enums, namespaces and `accessor`, which it lowers otherwise than `tsc` or not at all, are first
//! rewritten in the text.

pub mod codes;
mod constant;
mod edits;
mod limits;
mod lower;
#[cfg(feature = "minify")]
pub(crate) mod minify;
pub(crate) mod module;
mod names;
mod problem;

use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::thread;

use awaken_core::codes::LIMIT;
use awaken_core::{Error, Result};
use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_codegen::{Codegen, CodegenOptions};
use oxc_diagnostics::OxcDiagnostic;
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::{Scoping, SemanticBuilder};
use oxc_span::SourceType;
use oxc_transformer::{TransformOptions, Transformer};

use self::limits::Cost;
use self::problem::Problem;
use crate::script::ScriptCompiler;
use crate::validate::codes::SCRIPT_SYNTAX;

/// Without them, scripts must fit the caller's stack.
pub(crate) const HAS_THREADS: bool = !cfg!(target_family = "wasm");

/// Compiles one script to an ES2022 module that runs as the output of `tsc` does. It checks syntax, not types.
///
/// Import paths stay as written. An import that only names types is dropped, as `tsc` drops it. Decorators, `using`,
/// `export =` and `import = require` are errors, and so is a script that is too large or too deeply nested.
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
        within_limits(source, |cost| compile(source, cost))
    }
}

/// Runs a `job` that gives `source` to oxc, unless that is past a limit.
fn within_limits<T: Send>(source: &str, job: impl Fn(&Cost) -> Result<T, Problem> + Sync) -> Result<T> {
    /// Costly scripts take turns, so that the memory needed does not grow with the number of cores.
    static TURN: Mutex<()> = Mutex::new(());
    let cost = Cost::of(source, HAS_THREADS).map_err(|problem| problem.in_source(source))?;
    let _turn = if cost.is_high() { Some(TURN.lock().unwrap_or_else(PoisonError::into_inner)) } else { None };
    let job = || job(&cost).map_err(|problem| problem.in_source(source));
    if !HAS_THREADS {
        return job();
    }
    // oxc recurses as deep as the code nests, so it gets a stack of the size that this script needs.
    thread::scope(|scope| match thread::Builder::new().stack_size(cost.stack_bytes()).spawn_scoped(scope, job) {
        Ok(worker) => worker.join().unwrap_or_else(|_| {
            Err(Error::new(codes::SCRIPT_UNSUPPORTED, "the compiler failed on this script")
                .with_remedy("please report it"))
        }),
        Err(error) => {
            let remedy = "free some memory, or make its longest chain or deepest nesting shorter";
            Err(Error::new(LIMIT, format!("there is no room to compile this script ({error})"))
                .with_remedy(remedy)
                .caused_by(error))
        }
    })
}

fn compile(source: &str, cost: &Cost) -> Result<String, Problem> {
    let compiled = translate(source, cost)?;
    // TypeScript's grammar lets names repeat that a module may not have twice, as in two exports of one name.
    match analyse(&Allocator::default(), &compiled, SourceType::mjs()) {
        Ok(_) => Ok(compiled),
        Err(problem) => Err(Problem { offset: None, ..problem }),
    }
}

fn translate(source: &str, cost: &Cost) -> Result<String, Problem> {
    let typescript = SourceType::ts().with_module(true);
    let mut allocator = Allocator::default();
    let (mut program, scoping) = analyse(&allocator, source, typescript)?;
    let edits = lower::lower(&program, &scoping)?;
    if edits.is_empty() {
        return remove_types(&allocator, &mut program, scoping, cost);
    }
    drop(scoping);
    allocator.reset();
    let lowered = edits.apply(source);
    let compiled = analyse(&allocator, &lowered, typescript)
        .and_then(|(mut program, scoping)| remove_types(&allocator, &mut program, scoping, cost));
    compiled.map_err(|problem| Problem { offset: problem.offset.map(|offset| edits.offset_before(offset)), ..problem })
}

fn analyse<'a>(
    allocator: &'a Allocator,
    source: &'a str,
    language: SourceType,
) -> Result<(Program<'a>, Scoping), Problem> {
    let program = parse(allocator, source, language)?;
    let analysed = SemanticBuilder::new().with_check_syntax_error(true).build(&program);
    stop_at(analysed.diagnostics.errors().next())?;
    let scoping = analysed.semantic.into_scoping();
    Ok((program, scoping))
}

fn parse<'a>(allocator: &'a Allocator, source: &'a str, language: SourceType) -> Result<Program<'a>, Problem> {
    let options = ParseOptions { parse_regular_expression: true, ..ParseOptions::default() };
    let parsed = Parser::new(allocator, source, language).with_options(options).parse();
    stop_at(parsed.diagnostics.errors().next())?;
    Ok(parsed.program)
}

fn remove_types<'a>(
    allocator: &'a Allocator,
    program: &mut Program<'a>,
    scoping: Scoping,
    cost: &Cost,
) -> Result<String, Problem> {
    let transformer = Transformer::new(allocator, Path::new("script.ts"), &TransformOptions::default());
    // It only warns of what it cannot translate.
    stop_at(transformer.build_with_scoping(scoping, program).diagnostics.iter().next())?;
    let mut options = CodegenOptions::default();
    if !cost.can_indent() {
        options.indent_width = 0;
    }
    Ok(Codegen::new().with_options(options).build(program).code)
}

fn stop_at(error: Option<&OxcDiagnostic>) -> Result<(), Problem> {
    let Some(error) = error else { return Ok(()) };
    let label = error.labels.iter().find(|label| label.primary()).or(error.labels.last());
    Err(Problem {
        error: Error::new(SCRIPT_SYNTAX, error.message.trim_end_matches('.')).with_remedy("correct the script"),
        offset: label.map(|label| label.offset() as usize),
    })
}
