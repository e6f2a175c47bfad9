//! What the names in a script stand for, where enums and namespaces are concerned.
//!
//! oxc resolves a name within the blocks around it. TypeScript also looks among the members that the other blocks of
//! the same enum or namespace declare, so those are gathered here, with the value of each constant.

use std::collections::{HashMap, HashSet};

use oxc_ast::ast::*;
use oxc_ast_visit::{VisitJs, walk_js};
use oxc_ecmascript::BoundNames;
use oxc_semantic::{Scoping, SymbolId};
use oxc_span::{GetSpan, Span};

use super::constant::{Budget, Constant, evaluate};
use super::limits;
use super::problem::Problem;

/// How many dots are followed in `Game.Enemy.Kind.Slime`. It bounds the work on a long chain of other members.
const MAX_DOTS: usize = 32;

/// A position in [`Names::items`].
pub(super) type ItemId = usize;

/// An enum, a namespace or a constant, or a member of one. Declarations that merge are one item.
#[derive(Default)]
pub(super) struct Item<'a> {
    members: HashMap<&'a str, ItemId>,
    /// What `import Alias = Target` stands for.
    target: Option<ItemId>,
    pub(super) value: Option<Constant>,
    /// It lives on the object of its enum or namespace alone, and has no variable.
    pub(super) is_property: bool,
    /// For a member of a const enum, where it is declared.
    pub(super) inlined_from: Option<u32>,
    pub(super) is_const_enum: bool,
    pub(super) is_namespace: bool,
    /// One of its declarations is not ambient.
    pub(super) is_emitted: bool,
}

/// The body of an enum or namespace that a walk is in.
pub(super) struct Block {
    pub(super) span: Span,
    pub(super) item: ItemId,
}

pub(super) struct Names<'a, 's> {
    scoping: &'s Scoping,
    /// The first is what `declare global` adds to.
    items: Vec<Item<'a>>,
    by_symbol: HashMap<SymbolId, ItemId>,
    /// The names of the namespaces that hold only types.
    type_namespaces: HashSet<&'a str>,
    /// Outermost first.
    pub(super) blocks: Vec<Block>,
}

impl<'a, 's> Names<'a, 's> {
    pub(super) fn of(program: &Program<'a>, scoping: &'s Scoping) -> Result<Names<'a, 's>, Problem> {
        let names = Names {
            scoping,
            items: vec![Item::default()],
            by_symbol: HashMap::new(),
            type_namespaces: HashSet::new(),
            blocks: Vec::new(),
        };
        let mut collector = Collector {
            names,
            is_ambient: false,
            for_enums: Budget::default(),
            for_variables: Budget::default(),
            problem: None,
        };
        if ["enum", "namespace", "module"].iter().any(|keyword| program.source_text.contains(keyword)) {
            collector.visit_program(program);
        }
        match collector.problem {
            Some(problem) => Err(problem),
            None => Ok(collector.names),
        }
    }

    pub(super) fn item(&self, id: ItemId) -> &Item<'a> {
        &self.items[id]
    }

    pub(super) fn declared_by(&self, binding: &BindingIdentifier<'_>) -> Option<ItemId> {
        self.by_symbol.get(&binding.symbol_id.get()?).copied()
    }

    pub(super) fn member(&self, owner: ItemId, name: &str) -> Option<ItemId> {
        self.items[self.without_alias(owner)].members.get(name).copied()
    }

    fn without_alias(&self, id: ItemId) -> ItemId {
        self.items[id].target.unwrap_or(id)
    }

    fn symbol_of(&self, name: &IdentifierReference<'_>) -> Option<SymbolId> {
        self.scoping.get_reference(name.reference_id.get()?).symbol_id()
    }

    /// What `name` stands for, and the position of the block on whose object it has to be looked up.
    pub(super) fn resolve(&self, name: &IdentifierReference<'_>) -> Option<(ItemId, Option<usize>)> {
        let symbol = self.symbol_of(name);
        let item = symbol.and_then(|symbol| self.by_symbol.get(&symbol)).copied();
        for (position, block) in self.blocks.iter().enumerate().rev() {
            let member = self.member(block.item, &name.name);
            if symbol.is_some_and(|symbol| block.span.contains_inclusive(self.scoping.symbol_span(symbol))) {
                let item = item?;
                let is_on_object = Some(item) == member && self.items[item].is_property;
                return Some((item, is_on_object.then_some(position)));
            }
            if let Some(member) = member {
                return Some((member, Some(position)));
            }
        }
        let item = if symbol.is_some() { item } else { self.member(0, &name.name) };
        Some((item?, None))
    }

    /// What `A`, `A.B` or `A["B"]` stands for.
    pub(super) fn resolve_path(&self, path: &Expression<'a>) -> Option<&Item<'a>> {
        Some(&self.items[self.without_alias(self.follow(path, MAX_DOTS)?)])
    }

    fn follow(&self, path: &Expression<'a>, dots: usize) -> Option<ItemId> {
        if let Expression::Identifier(name) = path {
            return Some(self.resolve(name)?.0);
        }
        let access = path.as_member_expression()?;
        self.member(self.follow(access.object(), dots.checked_sub(1)?)?, access.static_property_name()?)
    }

    /// What the right side of `import Alias = A.B` stands for.
    pub(super) fn resolve_alias(&self, reference: &TSModuleReference<'a>) -> Alias {
        let mut members = Vec::new();
        let root = match reference {
            TSModuleReference::IdentifierReference(root) => root,
            TSModuleReference::ExternalModuleReference(_) => return Alias::Unknown,
            TSModuleReference::QualifiedName(last) => {
                let mut name = &**last;
                loop {
                    members.push(name.right.name.as_str());
                    match &name.left {
                        TSTypeName::QualifiedName(left) => name = left,
                        TSTypeName::IdentifierReference(root) => break root,
                        TSTypeName::ThisExpression(_) => return Alias::Unknown,
                    }
                }
            }
        };
        let Some((mut item, _)) = self.resolve(root) else {
            return if self.type_namespaces.contains(root.name.as_str()) { Alias::Type } else { Alias::Unknown };
        };
        for name in members.into_iter().rev() {
            item = match self.member(item, name) {
                Some(member) => member,
                None if self.items[self.without_alias(item)].is_namespace => return Alias::Type,
                None => return Alias::Unknown,
            };
        }
        Alias::Item(self.without_alias(item))
    }
}

pub(super) enum Alias {
    Item(ItemId),
    Type,
    /// It is in another script.
    Unknown,
}

/// Whether a namespace holds more than types.
pub(super) fn has_values(namespace: &TSNamespaceDeclaration<'_>) -> bool {
    let is_value = |declaration: &Declaration<'_>| match declaration {
        Declaration::TSInterfaceDeclaration(_) | Declaration::TSTypeAliasDeclaration(_) => false,
        Declaration::TSNamespaceDeclaration(inner) => has_values(inner),
        _ => true,
    };
    match &namespace.body {
        TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => has_values(inner),
        TSNamespaceDeclarationBody::TSModuleBlock(block) => block.body.iter().any(|statement| match statement {
            Statement::ExportDeclaration(export) => is_value(&export.declaration),
            Statement::TSImportEqualsDeclaration(_) => false,
            _ => statement.as_declaration().is_none_or(is_value),
        }),
    }
}

struct Collector<'a, 's> {
    names: Names<'a, 's>,
    /// Inside `declare`, where every member is exported and nothing is emitted.
    is_ambient: bool,
    for_enums: Budget,
    /// A variable past its budget is no error: an enum that needs it reads it when it runs.
    for_variables: Budget,
    problem: Option<Problem>,
}

impl<'a> Collector<'a, '_> {
    fn new_item(&mut self) -> ItemId {
        self.names.items.push(Item::default());
        self.names.items.len() - 1
    }

    /// The item of a name that is declared here, which is new unless it merges with an earlier one.
    fn declare(&mut self, name: &'a str, symbol: Option<SymbolId>, is_exported: bool) -> ItemId {
        let is_member = is_exported || self.is_ambient;
        let owner = if is_member { self.names.blocks.last().map(|block| block.item) } else { None };
        let earlier = owner.and_then(|owner| self.names.member(owner, name));
        let earlier = earlier.or_else(|| self.names.by_symbol.get(&symbol?).copied());
        let id = match earlier {
            Some(id) => id,
            None => self.new_item(),
        };
        if let Some(owner) = owner {
            self.names.items[owner].members.insert(name, id);
        }
        if let Some(symbol) = symbol {
            self.names.by_symbol.insert(symbol, id);
        }
        id
    }

    fn bind(&mut self, binding: &BindingIdentifier<'a>, is_exported: bool) -> ItemId {
        self.declare(binding.name.as_str(), binding.symbol_id.get(), is_exported)
    }

    fn declaration(&mut self, declaration: &Declaration<'a>, is_exported: bool) {
        let is_member = !self.names.blocks.is_empty() && (is_exported || self.is_ambient);
        let was_ambient = self.is_ambient;
        match declaration {
            Declaration::VariableDeclaration(variables) => self.variables(variables, is_member),
            Declaration::FunctionDeclaration(_) | Declaration::ClassDeclaration(_) => {
                if is_member && let Some(name) = declaration.id() {
                    let id = self.bind(name, true);
                    self.names.items[id].is_property |= declaration.declare();
                }
                walk_js::walk_declaration(self, declaration);
            }
            Declaration::TSEnumDeclaration(declaration) => self.enumeration(declaration, is_member),
            Declaration::TSNamespaceDeclaration(declaration) => self.namespace(declaration, is_member),
            Declaration::TSImportEqualsDeclaration(alias) => {
                let target = match self.names.resolve_alias(&alias.module_reference) {
                    Alias::Item(target) => Some(target),
                    Alias::Unknown => None,
                    Alias::Type => return,
                };
                let id = self.bind(&alias.id, is_member);
                self.names.items[id].target = target;
                self.names.items[id].is_property = is_member;
            }
            Declaration::TSGlobalDeclaration(global) => {
                self.is_ambient = true;
                self.names.blocks.push(Block { span: global.body.span, item: 0 });
                self.visit_statements(&global.body.body);
                self.names.blocks.pop();
            }
            _ => {}
        }
        self.is_ambient = was_ambient;
    }

    fn variables(&mut self, variables: &VariableDeclaration<'a>, is_member: bool) {
        for variable in &variables.declarations {
            if is_member {
                variable.id.bound_names(&mut |name| {
                    let id = self.bind(name, true);
                    self.names.items[id].is_property = true;
                });
            }
            if variables.kind == VariableDeclarationKind::Const
                && variable.type_annotation.is_none()
                && let (BindingPattern::BindingIdentifier(name), Some(init)) = (&variable.id, &variable.init)
                && let Some(value) = value_of(init, &self.names, &mut self.for_variables)
            {
                let id = self.bind(name, is_member);
                self.names.items[id].value = Some(value);
            }
            self.visit_variable_declarator(variable);
        }
    }

    fn enumeration(&mut self, declaration: &TSEnumDeclaration<'a>, is_member: bool) {
        let item = self.bind(&declaration.id, is_member);
        let is_ambient = self.is_ambient || declaration.declare;
        self.names.items[item].is_emitted |= !is_ambient;
        self.names.items[item].is_const_enum = declaration.r#const;
        self.names.blocks.push(Block { span: declaration.body.span, item });
        // The members of an ambient enum have the numbers of one that is defined elsewhere.
        let is_counted = declaration.r#const || !is_ambient;
        let mut next = Some(0.0);
        for member in &declaration.body.members {
            let value = match &member.initializer {
                Some(initializer) => value_of(initializer, &self.names, &mut self.for_enums),
                None if is_counted => next.map(Constant::Number),
                None => None,
            };
            if self.for_enums.is_spent() && self.problem.is_none() {
                self.problem = Some(limits::too_many_constant_bytes(member.span.start));
            }
            next = if let Some(Constant::Number(number)) = value { Some(number + 1.0) } else { None };
            let name = member.id.static_name().as_str();
            let symbol =
                declaration.body.scope_id.get().and_then(|scope| self.names.scoping.get_binding(scope, name.into()));
            let id = self.declare(name, symbol, true);
            let inlined_from = declaration.r#const.then_some(if is_ambient { u32::MAX } else { member.span.start });
            self.names.items[id] = Item { value, is_property: true, inlined_from, ..Item::default() };
            if let Some(initializer) = &member.initializer {
                self.visit_expression(initializer);
            }
        }
        self.names.blocks.pop();
    }

    fn namespace(&mut self, declaration: &TSNamespaceDeclaration<'a>, is_member: bool) {
        if !has_values(declaration) {
            self.names.type_namespaces.insert(declaration.id.name.as_str());
            return;
        }
        let item = self.bind(&declaration.id, is_member);
        self.is_ambient |= declaration.declare;
        self.names.items[item].is_emitted |= !self.is_ambient;
        self.names.items[item].is_namespace = true;
        self.names.blocks.push(Block { span: declaration.body.span(), item });
        match &declaration.body {
            TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => self.namespace(inner, true),
            TSNamespaceDeclarationBody::TSModuleBlock(block) => self.visit_statements(&block.body),
        }
        self.names.blocks.pop();
    }
}

fn value_of<'a>(expression: &Expression<'a>, names: &Names<'a, '_>, budget: &mut Budget) -> Option<Constant> {
    evaluate(expression, &mut |path| match (names.resolve_path(path), path) {
        (Some(item), _) => budget.copy(item.value.as_ref()?),
        (None, Expression::Identifier(name)) if names.symbol_of(name).is_none() => match name.name.as_str() {
            "Infinity" => Some(Constant::Number(f64::INFINITY)),
            "NaN" => Some(Constant::Number(f64::NAN)),
            _ => None,
        },
        _ => None,
    })
}

impl<'a> VisitJs<'a> for Collector<'a, '_> {
    fn visit_declaration(&mut self, declaration: &Declaration<'a>) {
        self.declaration(declaration, false);
    }

    fn visit_export_declaration(&mut self, export: &ExportDeclaration<'a>) {
        self.declaration(&export.declaration, true);
    }
}
