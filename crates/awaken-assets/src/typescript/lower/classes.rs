//! The members of a class that oxc does not lower as `tsc` does.

use oxc_ast::ast::{AccessorProperty, AccessorPropertyType, Class, FormalParameter, MethodDefinition, Statement};
use oxc_span::GetSpan;

use super::Lowering;

impl<'a> Lowering<'a, '_> {
    /// Parameter properties are set after `super(…)`, which oxc only finds among the constructor's own statements.
    pub(super) fn check_super_call(&mut self, method: &MethodDefinition<'a>) {
        let Some(body) = &method.value.body else { return };
        let calls_super = |statement: &Statement<'a>| match statement {
            Statement::ExpressionStatement(call) => call.expression.is_super_call_expression(),
            _ => false,
        };
        if method.value.params.items.iter().any(FormalParameter::has_modifier)
            && !body.statements.iter().any(calls_super)
        {
            let cause = "a constructor with parameter properties must call `super(…)` in a statement of its own";
            self.refuse(method.span, cause, "move the call out of its block, or assign the fields yourself");
        }
    }

    /// `accessor hp = 3` becomes a getter, a setter and a private field.
    pub(super) fn accessor(&mut self, accessor: &AccessorProperty<'a>, class: &Class<'a>) {
        let key = accessor.key.span();
        let modifiers = &self.source[accessor.span.start as usize..key.start as usize];
        if accessor.r#type == AccessorPropertyType::TSAbstractAccessorProperty {
            return;
        }
        if modifiers.split_whitespace().any(|word| word == "declare") {
            return self.remove(accessor.span);
        }
        if accessor.computed {
            let cause = "an `accessor` with a computed name cannot be compiled";
            return self.refuse(accessor.span, cause, "write a getter and a setter");
        }
        // A subclass has no private field of its own, so a static one is read from the class that declares it.
        let (modifier, holder) = match &class.id {
            _ if !accessor.r#static => ("", "this"),
            Some(name) => ("static ", name.name.as_str()),
            None => return self.refuse(accessor.span, "a static `accessor` needs a class with a name", "give it one"),
        };
        let name = key.source_text(self.source);
        let field = self.fresh_name("#field");
        let value = self.fresh_name("value");
        let getter = format!("{modifier}get {name}() {{ return {holder}.{field}; }}");
        let setter = format!("{modifier}set {name}({value}) {{ {holder}.{field} = {value}; }}");
        self.edits.replace(accessor.span.start, key.end, format!(";{getter} {setter} {modifier}{field}"));
    }
}
