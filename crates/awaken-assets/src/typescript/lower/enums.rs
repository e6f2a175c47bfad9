//! An enum becomes an object, and a member of a const enum becomes its value.
//!
//! A const enum keeps its object too, for the scripts that import it.

use oxc_ast::ast::{Expression, TSEnumDeclaration, TSEnumMember, TSEnumMemberName};
use oxc_ast_visit::VisitJs;
use oxc_span::GetSpan;

use super::{Lowering, Site, Wrapper};
use crate::typescript::constant::Constant;
use crate::typescript::limits::too_many_constant_bytes;
use crate::typescript::names::ItemId;

impl<'a> Lowering<'a, '_> {
    pub(super) fn enumeration(&mut self, declaration: &TSEnumDeclaration<'a>, site: Site) {
        let Some(item) = self.names.declared_by(&declaration.id) else { return };
        // Other scripts cannot inline its members, so an exported one needs its object even if it is only declared.
        let is_exported = site.is_exported || self.exported.contains(declaration.id.name.as_str());
        if declaration.declare && !(declaration.r#const && is_exported) {
            return self.ambient(Some(item), site);
        }
        let Wrapper { before, after, object } = self.open_block(&declaration.id, item, declaration.body.span, site);
        // What lies between the initializers that stay is replaced by `code`.
        let mut start = site.span.start;
        let mut code = before;
        // The member before this one, unless that is a string.
        let mut previous_number: Option<String> = None;
        for member in &declaration.body.members {
            let key = self.key_of(member);
            let slot = format!("{object}[{key}]");
            match (self.value_of(item, member), &member.initializer) {
                (Some(text @ Constant::String(_)), _) => code += &format!("{slot} = {};", text.to_source()),
                (Some(number), _) => code += &format!("{object}[{slot} = {}] = {key};", number.to_source()),
                (None, Some(initializer)) => {
                    self.edits.replace(start, initializer.span().start, format!("{code}{slot} = "));
                    self.visit_expression(initializer);
                    // `tsc` would know whether a constant of another script is a string, which has no way back.
                    code = format!("; if (typeof {slot} !== \"string\") {object}[{slot}] = {key};");
                    start = initializer.span().end;
                }
                (None, None) => match &previous_number {
                    Some(previous) => code += &format!("{object}[{slot} = {previous} + 1] = {key};"),
                    None => self.refuse(member.span, "this member follows one that is no number", "give it a value"),
                },
            }
            previous_number = match self.value_of(item, member) {
                Some(Constant::String(_)) => None,
                _ => Some(slot),
            };
        }
        self.edits.replace(start, site.span.end, code + &after);
        self.close_block();
    }

    fn value_of(&self, enumeration: ItemId, member: &TSEnumMember<'a>) -> Option<&Constant> {
        self.names.item(self.names.member(enumeration, &member.id.static_name())?).value.as_ref()
    }

    /// The member's name as a JavaScript string.
    fn key_of(&self, member: &TSEnumMember<'a>) -> String {
        match &member.id {
            TSEnumMemberName::Identifier(name) => format!("\"{}\"", name.name),
            quoted => quoted.span().source_text(self.source).to_owned(),
        }
    }

    /// Puts its value in the place of `access`, if that is a member of a const enum.
    pub(super) fn inline_member(&mut self, access: &Expression<'a>) -> bool {
        let span = access.span();
        let Some(member) = self.names.resolve_path(access) else { return false };
        let Some(declared_at) = member.inlined_from else { return false };
        let Some(value) = &member.value else {
            if span.start < declared_at {
                let cause = "the value of this const enum member is not known here";
                self.refuse(span, cause, "give it a literal value, or define the enum before this line");
            }
            return false;
        };
        let Some(value) = self.budget.copy(value) else {
            self.problem.get_or_insert_with(|| too_many_constant_bytes(span.start));
            return false;
        };
        let text = value.to_source();
        // The spaces keep it apart from a keyword or a dot. A statement that starts with `(` would call the line before.
        let text = if !text.starts_with('-') {
            format!(" {text} ")
        } else if span.start == self.statement_start {
            format!("0, ({text})")
        } else {
            format!("({text})")
        };
        self.edits.replace(span.start, span.end, text);
        true
    }
}
