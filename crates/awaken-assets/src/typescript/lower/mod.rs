//! The walk that rewrites what oxc would get wrong, and refuses what cannot run as it does after `tsc`.

mod classes;
mod enums;
mod namespaces;

use std::collections::HashSet;

use oxc_ast::ast::*;
use oxc_ast_visit::{VisitJs, walk_js};
use oxc_semantic::{Scoping, SymbolId};
use oxc_span::{GetSpan, Span};

use super::codes::SCRIPT_UNSUPPORTED;
use super::constant::Budget;
use super::edits::Edits;
use super::names::{Block, ItemId, Names};
use super::problem::Problem;

/// The edits after which `program` has no enum, namespace or `accessor` left that needs code.
pub(super) fn lower<'a>(program: &Program<'a>, scoping: &Scoping) -> Result<Edits, Problem> {
    let source = program.source_text;
    let number_at = |(dollar, _)| source[dollar + 1..].split(|next: char| !next.is_ascii_digit()).next()?.parse().ok();
    let mut lowering = Lowering {
        source,
        scoping,
        names: Names::of(program, scoping)?,
        exported: exported_names(program),
        objects: Vec::new(),
        variables: HashSet::new(),
        taken_numbers: source.match_indices('$').filter_map(number_at).collect(),
        last_number: 0,
        may_export: true,
        statement_start: u32::MAX,
        budget: Budget::default(),
        edits: Edits::default(),
        problem: None,
    };
    lowering.visit_program(program);
    match lowering.problem {
        Some(problem) => Err(problem),
        None => Ok(lowering.edits),
    }
}

/// The names that `export { … }` and `export default` give.
fn exported_names<'a>(program: &Program<'a>) -> HashSet<&'a str> {
    let mut names = HashSet::new();
    for statement in &program.body {
        match statement {
            Statement::ExportNamedDeclaration(export) => {
                names.extend(export.specifiers.iter().map(|specifier| specifier.local.name().as_str()));
            }
            Statement::ExportDefaultDeclaration(export) => {
                if let ExportDefaultDeclarationKind::Identifier(name) = &export.declaration {
                    names.insert(name.name.as_str());
                }
            }
            _ => {}
        }
    }
    names
}

struct Lowering<'a, 's> {
    source: &'a str,
    scoping: &'s Scoping,
    names: Names<'a, 's>,
    exported: HashSet<&'a str>,
    /// For each of the blocks of `names`, the parameter that holds its object.
    objects: Vec<String>,
    /// The symbols that have their variable, which a later block of the same name must not declare again.
    variables: HashSet<SymbolId>,
    /// The numbers that follow a `$` anywhere in the source.
    taken_numbers: HashSet<usize>,
    last_number: usize,
    /// Whether the next statement is directly in the script or in a namespace.
    may_export: bool,
    /// Where the latest expression statement starts.
    statement_start: u32,
    budget: Budget,
    edits: Edits,
    problem: Option<Problem>,
}

/// The statement that a declaration is, or is part of.
#[derive(Clone, Copy)]
struct Site {
    span: Span,
    is_exported: bool,
}

/// The function that the body of an enum or namespace becomes.
struct Wrapper {
    before: String,
    after: String,
    /// The parameter that holds the object to fill.
    object: String,
}

impl<'a> Lowering<'a, '_> {
    /// Only the first refusal is reported.
    fn refuse(&mut self, span: Span, cause: &str, remedy: &str) {
        if self.problem.is_none() {
            self.problem = Some(Problem::new(SCRIPT_UNSUPPORTED, cause, remedy, span.start as usize));
        }
    }

    fn remove(&mut self, statement: Span) {
        self.edits.replace(statement.start, statement.end, ";");
    }

    /// A name like `Gait$1` that the source does not have.
    fn fresh_name(&mut self, like: &str) -> String {
        /// A name is repeated at every use, so a long one must not be.
        const MAX_BYTES: usize = 24;
        self.last_number += 1;
        while self.taken_numbers.contains(&self.last_number) {
            self.last_number += 1;
        }
        format!("{}${}", &like[..like.floor_char_boundary(MAX_BYTES)], self.last_number)
    }

    /// The object of the namespace that a statement here is exported from.
    fn owner(&self, site: Site) -> Option<String> {
        if site.is_exported { self.objects.last().cloned() } else { None }
    }

    /// Enters the body of an enum or namespace, and returns the code that goes around it.
    fn open_block(&mut self, name: &BindingIdentifier<'a>, item: ItemId, body: Span, site: Site) -> Wrapper {
        let owner = self.owner(site);
        let symbol = name.symbol_id();
        let name = name.name.as_str();
        let is_top_level = self.scoping.symbol_scope_id(symbol) == self.scoping.root_scope_id();
        let is_first_block = self.variables.insert(symbol);
        let variable = match (is_first_block, is_top_level) {
            (false, _) => String::new(),
            (true, true) if site.is_exported => format!("export var {name}"),
            (true, true) => format!("var {name}"),
            (true, false) => format!("let {name}"),
        };
        let argument = match owner {
            Some(owner) => format!("{name} = {owner}.{name} || ({owner}.{name} = {{}})"),
            None => format!("{name} || ({name} = {{}})"),
        };
        let object = self.fresh_name(name);
        let before = format!("{variable}; (function ({object}) {{");
        self.names.blocks.push(Block { span: body, item });
        self.objects.push(object.clone());
        Wrapper { before, after: format!("}})({argument});"), object }
    }

    fn close_block(&mut self) {
        self.names.blocks.pop();
        self.objects.pop();
    }

    fn declaration(&mut self, declaration: &Declaration<'a>, site: Site) {
        let is_ambient = declaration.declare();
        match declaration {
            Declaration::TSEnumDeclaration(declaration) => self.enumeration(declaration, site),
            Declaration::TSNamespaceDeclaration(declaration) => self.namespace(declaration, site),
            Declaration::TSImportEqualsDeclaration(alias) => self.alias(alias, site),
            Declaration::TSGlobalDeclaration(_) | Declaration::TSExternalModuleDeclaration(_) => {}
            _ if let Some(owner) = self.owner(site) => self.member(declaration, &owner, site.span),
            _ if is_ambient => {}
            _ => walk_js::walk_declaration(self, declaration),
        }
        if matches!(declaration, Declaration::FunctionDeclaration(_) | Declaration::ClassDeclaration(_)) && !is_ambient
        {
            self.variables.extend(declaration.id().map(BindingIdentifier::symbol_id));
        }
    }

    /// `name` as a member of the object that it lives on, if it has no variable here.
    fn qualified(&self, name: &IdentifierReference<'a>) -> Option<String> {
        let block = self.names.resolve(name)?.1?;
        Some(format!("{}.{}", self.objects[block], name.name))
    }

    fn qualified_binding(&self, name: &BindingIdentifier<'a>) -> Option<String> {
        let object = self.objects.last()?;
        self.names.item(self.names.declared_by(name)?).is_property.then(|| format!("{object}.{}", name.name))
    }

    /// Turns `{ name }` into `{ name: name }`, so that the value can be rewritten.
    fn write_key(&mut self, name: Span) {
        self.edits.insert(name.start, format!("{}: ", name.source_text(self.source)));
    }
}

impl<'a> VisitJs<'a> for Lowering<'a, '_> {
    fn visit_statement(&mut self, statement: &Statement<'a>) {
        let span = statement.span();
        let may_export = std::mem::replace(&mut self.may_export, false);
        match statement {
            _ if statement.is_module_declaration() && !may_export => {
                self.refuse(span, "an import or export cannot stand in a block", "move it to the top level");
            }
            Statement::ExportDeclaration(export) => {
                self.declaration(&export.declaration, Site { span, is_exported: true })
            }
            Statement::TSExportAssignment(_) => {
                self.refuse(span, "`export =` does not run in a module", "write `export default`, or export each name")
            }
            _ if statement.is_module_declaration() && !self.objects.is_empty() => {
                self.refuse(span, "a namespace can only export declarations", "move this to the top level");
            }
            // `tsc` drops these, and oxc would load the script.
            Statement::ImportDeclaration(import)
                if import.specifiers.as_ref().is_some_and(|names| names.is_empty()) =>
            {
                self.remove(span);
            }
            Statement::ExportFromDeclaration(export) if export.specifiers.is_empty() => self.remove(span),
            Statement::ExportDefaultDeclaration(export) => {
                let name = match &export.declaration {
                    ExportDefaultDeclarationKind::FunctionDeclaration(function) => function.id.as_ref(),
                    ExportDefaultDeclarationKind::ClassDeclaration(class) => class.id.as_ref(),
                    _ => None,
                };
                self.variables.extend(name.map(BindingIdentifier::symbol_id));
                walk_js::walk_statement(self, statement);
            }
            _ if let Some(declaration) = statement.as_declaration() => {
                self.declaration(declaration, Site { span, is_exported: false });
            }
            _ => walk_js::walk_statement(self, statement),
        }
        self.may_export = may_export;
    }

    fn visit_export_named_declaration(&mut self, export: &ExportNamedDeclaration<'a>) {
        for specifier in &export.specifiers {
            let name = specifier.local.name();
            if export.export_kind.is_value()
                && specifier.export_kind.is_value()
                && self.scoping.get_root_binding(name.as_str().into()).is_none()
            {
                self.refuse(specifier.span, &format!("{name} is exported but not declared"), "declare or import it");
            }
        }
    }

    fn visit_expression_statement(&mut self, statement: &ExpressionStatement<'a>) {
        self.statement_start = statement.span.start;
        walk_js::walk_expression_statement(self, statement);
    }

    fn visit_expression(&mut self, expression: &Expression<'a>) {
        if expression.is_member_expression() {
            let was_inlined = self.inline_member(expression);
            if was_inlined {
                return;
            }
        }
        walk_js::walk_expression(self, expression);
    }

    fn visit_identifier_reference(&mut self, name: &IdentifierReference<'a>) {
        if let Some(qualified) = self.qualified(name) {
            self.edits.replace(name.span.start, name.span.end, qualified);
        }
    }

    fn visit_binding_identifier(&mut self, name: &BindingIdentifier<'a>) {
        if let Some(qualified) = self.qualified_binding(name) {
            self.edits.replace(name.span.start, name.span.end, qualified);
        }
    }

    fn visit_object_property(&mut self, property: &ObjectProperty<'a>) {
        if let Expression::Identifier(name) = &property.value
            && property.shorthand
            && self.qualified(name).is_some()
        {
            self.write_key(name.span);
        }
        walk_js::walk_object_property(self, property);
    }

    fn visit_assignment_target_property_identifier(&mut self, property: &AssignmentTargetPropertyIdentifier<'a>) {
        if self.qualified(&property.binding).is_some() {
            self.write_key(property.binding.span);
        }
        walk_js::walk_assignment_target_property_identifier(self, property);
    }

    fn visit_binding_property(&mut self, property: &BindingProperty<'a>) {
        if let Some(name) = property.value.get_binding_identifier()
            && property.shorthand
            && self.qualified_binding(name).is_some()
        {
            self.write_key(name.span);
        }
        walk_js::walk_binding_property(self, property);
    }

    fn visit_class(&mut self, class: &Class<'a>) {
        walk_js::walk_class(self, class);
        for element in &class.body.body {
            match element {
                ClassElement::AccessorProperty(accessor) => self.accessor(accessor, class),
                ClassElement::MethodDefinition(method) if class.heritage.is_some() => self.check_super_call(method),
                _ => {}
            }
        }
    }

    fn visit_decorator(&mut self, decorator: &Decorator<'a>) {
        self.refuse(
            decorator.span,
            "a decorator cannot be compiled",
            "remove it, and call its function where the class is defined",
        );
    }

    fn visit_variable_declaration(&mut self, variables: &VariableDeclaration<'a>) {
        if variables.kind.is_using() {
            self.refuse(
                variables.span,
                "`using` cannot be compiled",
                "declare it with `const`, and dispose of it in `try … finally`",
            );
        }
        walk_js::walk_variable_declaration(self, variables);
    }
}
