//! A compiled module in fewer bytes.
//!
//! Invariant: only white space, comments, the spelling of literals and the names of variables change. No statement is
//! rewritten, moved or dropped, and a name stays wherever the running code can see it.

use awaken_core::Result;
use oxc_allocator::Allocator;
use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, Program};
use oxc_codegen::{Codegen, CodegenOptions, LegalComment};
use oxc_mangler::{MangleOptions, Mangler};
use oxc_semantic::{Scoping, SemanticBuilder};
use oxc_span::SourceType;

use super::module::check_syntax;
use super::problem::Problem;
use super::{parse, stop_at, within_limits};

/// The mangler keeps a bit for each pair of a scope and a short name, and goes through them.
const MAX_SCOPES_TIMES_NAMES: u64 = 1 << 25;
/// It walks up from each scope, and from each use of a variable.
const MAX_SCOPE_DEPTH: u32 = 64;

/// The comments of a licence move to the end. An error says that `module` cannot be read.
pub(crate) fn minify(module: &str) -> Result<String> {
    let minified = within_limits(module, |_| print(module))?;
    check_syntax(&minified)?;
    Ok(minified)
}

fn print(module: &str) -> Result<String, Problem> {
    let allocator = Allocator::default();
    let program = parse(&allocator, module, SourceType::mjs())?;
    let scoping = with_short_names(&program)?;
    let mut options = CodegenOptions::minify();
    options.comments.legal = LegalComment::Eof;
    Ok(Codegen::new().with_options(options).with_scoping(scoping).build(&program).code)
}

/// The mangler itself keeps the names of exports, and those that a direct `eval` can see.
fn with_short_names(program: &Program<'_>) -> Result<Option<Scoping>, Problem> {
    let builder = SemanticBuilder::new().with_check_syntax_error(true).with_build_nodes(true);
    let mut analysed = builder.build(program);
    stop_at(analysed.diagnostics.errors().next())?;
    if is_too_costly(analysed.semantic.scoping()) {
        return Ok(None);
    }
    // Its own `keep_names` misses the defaults of parameters, and a `var` that is declared twice.
    let visible = analysed.semantic.nodes().iter().filter_map(|node| function_name(node.kind()));
    // `{ __proto__ }` makes a property, and `{ __proto__: a }` sets the prototype.
    let reserved = visible.chain(["__proto__"]).map(Into::into).collect();
    let mangler = Mangler::new().with_options(MangleOptions { reserved, ..MangleOptions::default() });
    // The short names of private members are not used, since a private method has a `name` too.
    mangler.build_with_semantic(&mut analysed.semantic, program);
    Ok(Some(analysed.semantic.into_scoping()))
}

/// The variable whose name becomes the `name` of a function or class here.
fn function_name(node: AstKind<'_>) -> Option<&str> {
    let (name, value): (&str, &Expression<'_>) = match node {
        AstKind::Function(function) => return Some(function.id.as_ref()?.name.as_str()),
        AstKind::Class(class) => return Some(class.id.as_ref()?.name.as_str()),
        AstKind::VariableDeclarator(it) => (it.id.get_binding_identifier()?.name.as_str(), it.init.as_ref()?),
        AstKind::FormalParameter(it) => (it.pattern.get_binding_identifier()?.name.as_str(), it.initializer.as_ref()?),
        AstKind::AssignmentPattern(it) => (it.left.get_binding_identifier()?.name.as_str(), &it.right),
        AstKind::AssignmentExpression(it) => (it.left.get_identifier_name()?, &it.right),
        AstKind::AssignmentTargetWithDefault(it) => (it.binding.get_identifier_name()?, &it.init),
        AstKind::AssignmentTargetPropertyIdentifier(it) => (it.binding.name.as_str(), it.init.as_ref()?),
        _ => return None,
    };
    value.without_parentheses().is_anonymous_function_definition().then_some(name)
}

fn is_too_costly(scoping: &Scoping) -> bool {
    // For each scope, its depth and how many variables it can see. The most of those is how many names are needed.
    let mut scopes: Vec<(u32, u64)> = Vec::new();
    for (scope, bindings) in scoping.iter_bindings() {
        let parent = scoping.scope_parent_id(scope).and_then(|parent| scopes.get(parent.index()));
        let (depth, outer) = parent.copied().unwrap_or_default();
        let variables = outer + bindings.len() as u64;
        if depth > MAX_SCOPE_DEPTH || variables * scoping.scopes_len() as u64 > MAX_SCOPES_TIMES_NAMES {
            return true;
        }
        scopes.push((depth + 1, variables));
    }
    false
}
