//! One generated file.

use std::any::TypeId;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use ts_rs::{Config, TS, TypeVisitor};

use super::layout::lay_out;

const HEADER: &str = "// Generated from the Rust definitions. Do not edit; after changing those, run\n\
                      // AWAKEN_UPDATE_TYPES=1 cargo test --workspace --all-features the_committed_types\n";

#[derive(Default)]
pub(super) struct Module {
    /// By name.
    declarations: BTreeMap<String, String>,
    visited: HashSet<TypeId>,
}

impl Module {
    /// Adds a type that implements `TS`, and those that it uses.
    pub(super) fn add<T: TS + 'static + ?Sized>(&mut self) {
        if !self.visited.insert(TypeId::of::<T>()) {
            return;
        }
        let config = Config::new().with_large_int("number");
        // Numbers, lists and the like have no declaration.
        if T::output_path().is_some() {
            self.declare(&T::ident(&config), &T::docs().unwrap_or_default(), &T::decl(&config));
        }
        T::visit_dependencies(self);
        T::visit_generics(self);
    }

    /// Adds a declaration as ts-rs writes one, after its comment if it has one.
    pub(super) fn declare(&mut self, name: &str, comment: &str, declaration: &str) {
        let text = lay_out(&format!("{comment}export {declaration}"));
        let earlier = self.declarations.entry(name.to_owned()).or_insert_with(|| text.clone());
        assert_eq!(*earlier, text, "two types are called {name}");
    }

    pub(super) fn to_text(&self) -> String {
        self.to_text_importing(&Module::default(), "")
    }

    /// Without what `other` declares too, which it imports from `path`.
    pub(super) fn to_text_importing(&self, other: &Module, path: &str) -> String {
        let mut body = String::new();
        for (name, text) in &self.declarations {
            match other.declarations.get(name) {
                Some(theirs) => assert_eq!(theirs, text, "two types are called {name}"),
                None => body += &format!("\n{text}\n"),
            }
        }
        let code = body.lines().filter(|line| !line.trim_start().starts_with(['/', '*']));
        let words = code.flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '"'));
        let imports: BTreeSet<&str> = words.filter(|word| other.declarations.contains_key(*word)).collect();
        if imports.is_empty() {
            return format!("{HEADER}{body}");
        }
        format!("{HEADER}\nimport type {{ {} }} from {path:?};\n{body}", Vec::from_iter(imports).join(", "))
    }
}

impl TypeVisitor for Module {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        self.add::<T>();
    }
}
