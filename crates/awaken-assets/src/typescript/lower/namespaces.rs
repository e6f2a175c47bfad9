//! A namespace becomes a function that fills an object. Its exported variables live on that object alone.

use oxc_ast::ast::*;
use oxc_ast_visit::{VisitJs, walk_js};
use oxc_span::{GetSpan, Span};

use super::{Lowering, Site, Wrapper};
use crate::typescript::names::{Alias, ItemId, has_values};

impl<'a> Lowering<'a, '_> {
    pub(super) fn namespace(&mut self, declaration: &TSNamespaceDeclaration<'a>, site: Site) {
        let has_code = !declaration.declare && has_values(declaration);
        let item = match self.names.declared_by(&declaration.id) {
            Some(item) if has_code => item,
            item => return self.ambient(item, site),
        };
        let body = declaration.body.span();
        let Wrapper { before, after, .. } = self.open_block(&declaration.id, item, body, site);
        match &declaration.body {
            TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => {
                self.edits.replace(site.span.start, body.start, before);
                self.namespace(inner, Site { span: body, is_exported: true });
                self.edits.insert(body.end, after);
            }
            TSNamespaceDeclarationBody::TSModuleBlock(block) => {
                self.edits.replace(site.span.start, body.start + 1, before);
                self.may_export = true;
                self.visit_statements(&block.body);
                self.edits.replace(body.end - 1, body.end, after);
            }
        }
        self.close_block();
    }

    /// An enum or namespace without code. At the top level oxc removes it, together with its name in `export { … }`.
    pub(super) fn ambient(&mut self, item: Option<ItemId>, site: Site) {
        if !self.objects.is_empty() || item.is_some_and(|item| self.names.item(item).is_emitted) {
            self.remove(site.span);
        }
    }

    /// A variable, function, class or type that `statement` exports from the namespace whose object is `owner`.
    pub(super) fn member(&mut self, declaration: &Declaration<'a>, owner: &str, statement: Span) {
        let has_code = match declaration {
            Declaration::FunctionDeclaration(function) => function.body.is_some(),
            other => matches!(other, Declaration::VariableDeclaration(_) | Declaration::ClassDeclaration(_)),
        };
        if declaration.declare() || !has_code {
            return self.remove(statement);
        }
        if let Declaration::VariableDeclaration(variables) = declaration {
            return self.exported_variables(variables, statement);
        }
        self.edits.replace(statement.start, declaration.span().start, ";");
        walk_js::walk_declaration(self, declaration);
        if let Some(BindingIdentifier { name, .. }) = declaration.id() {
            self.edits.insert(statement.end, format!(" {owner}.{name} = {name};"));
        }
    }

    /// `export let a = 1, { b } = c` becomes `(N.a = 1, { b: N.b } = c)`.
    fn exported_variables(&mut self, variables: &VariableDeclaration<'a>, statement: Span) {
        let (Some(first), Some(last)) = (variables.declarations.first(), variables.declarations.last()) else { return };
        self.edits.replace(statement.start, first.span.start, ";(");
        for variable in &variables.declarations {
            let Some(init) = &variable.init else {
                self.edits.replace(variable.span.start, variable.span.end, "void 0");
                continue;
            };
            self.visit_binding_pattern(&variable.id);
            self.edits.replace(variable.id.span().end, init.span().start, " = ");
            self.visit_expression(init);
        }
        self.edits.replace(last.span.end, statement.end, ");");
    }

    /// `import Alias = A.B`.
    pub(super) fn alias(&mut self, alias: &TSImportEqualsDeclaration<'a>, site: Site) {
        let name = alias.id.name;
        let target = alias.module_reference.span();
        let is_used =
            site.is_exported || self.scoping.get_resolved_references(alias.id.symbol_id()).any(|it| it.is_value());
        if matches!(alias.module_reference, TSModuleReference::ExternalModuleReference(_)) {
            if is_used && alias.import_kind.is_value() {
                let cause = "`import … = require(…)` does not run in a module";
                self.refuse(alias.span, cause, "write `import * as name from \"…\"`");
            }
            return;
        }
        let has_code = match self.names.resolve_alias(&alias.module_reference) {
            Alias::Item(item) => !self.names.item(item).is_const_enum || self.names.item(item).is_emitted,
            Alias::Type => false,
            Alias::Unknown => true,
        };
        if self.objects.is_empty() {
            if !has_code {
                self.edits.replace(alias.span.start, alias.span.end, format!("type {name} = unknown;"));
            }
        } else if has_code && is_used {
            let variable = self.owner(site).map_or_else(|| format!("var {name}"), |owner| format!("{owner}.{name}"));
            self.edits.replace(site.span.start, target.start, format!(";{variable} = "));
            self.visit_ts_module_reference(&alias.module_reference);
            self.edits.replace(target.end, site.span.end, ";");
        } else {
            self.remove(site.span);
        }
    }
}
