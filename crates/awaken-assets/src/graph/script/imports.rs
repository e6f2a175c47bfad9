//! The imports of a TypeScript source, and which of them are left once it is compiled.

use std::collections::HashSet;
use std::ops::Range;

use super::literals::read_string;
use super::tokens::{Kind, Tokens};
use super::types::mark_types;

/// One `import`, `import()` or `export … from`.
#[derive(Debug)]
pub(in crate::graph) struct Import {
    pub(in crate::graph) path: String,
    /// Where the path stands in the source, between its quotes.
    pub(in crate::graph) range: Range<usize>,
    /// Whether it runs. As `tsc` does, the compiler drops one whose names are only used as types.
    pub(in crate::graph) runs: bool,
    /// The names of the other script that this one exports again, without saying `type`.
    pub(in crate::graph) passed_on: Vec<String>,
}

#[derive(Debug, Default)]
pub(in crate::graph) struct Module {
    /// In the order of the source.
    pub(in crate::graph) imports: Vec<Import>,
    /// The names that it exports as types and not as values.
    pub(in crate::graph) exported_types: HashSet<String>,
}

/// `name`, or `name as alias`, in an import or export.
#[derive(Clone, Copy)]
struct Specifier<'a> {
    name: &'a str,
    alias: &'a str,
    is_type: bool,
}

/// What follows `import` or `export`, where that is a list of names.
struct Clause<'a> {
    specifiers: Vec<Specifier<'a>>,
    /// The token of the path after `from`.
    path: Option<usize>,
    end: usize,
}

impl Module {
    pub(in crate::graph) fn of(source: &str) -> Module {
        if !source.contains("import") && !source.contains("export") {
            return Module::default();
        }
        let tokens = Tokens::of(source);
        let mut reader = Reader::default();
        let is_type = mark_types(&tokens);
        let mut index = 0;
        while index < tokens.len() {
            index = reader.read(&tokens, index, is_type[index]);
        }
        reader.into_module(&tokens)
    }
}

/// How a path comes to be loaded.
enum Usage<'a> {
    Never,
    Always,
    Import(Vec<Specifier<'a>>),
    Export(Vec<Specifier<'a>>),
}

#[derive(Default)]
struct Reader<'a> {
    paths: Vec<(usize, Usage<'a>)>,
    /// Every name in code that runs.
    used: HashSet<&'a str>,
    declared_types: HashSet<&'a str>,
    exports: Vec<Specifier<'a>>,
    exported_values: HashSet<&'a str>,
    declared_values: HashSet<&'a str>,
}

impl<'a> Reader<'a> {
    /// Notes what starts at `index`, and returns the index to go on from.
    fn read(&mut self, tokens: &Tokens<'a>, index: usize, is_type: bool) -> usize {
        if tokens.kind(index) != Kind::Word {
            return index + 1;
        }
        let word = tokens.text(index);
        let next = tokens.text(index + 1);
        let is_call =
            next == "(" && tokens.kind(index + 2) == Kind::String && [")", ","].contains(&tokens.code(index + 3));
        match word {
            "import" if is_call => self.paths.push((index + 2, if is_type { Usage::Never } else { Usage::Always })),
            "interface" | "type" if is_type && tokens.kind(index + 1) == Kind::Word => {
                self.declared_types.insert(next);
                if tokens.code(index.wrapping_sub(1)) == "export" {
                    self.exports.push(Specifier { name: next, alias: next, is_type: false });
                }
            }
            _ if is_type => {}
            "import" if tokens.kind(index + 1) == Kind::String => self.paths.push((index + 1, Usage::Always)),
            "import" if let Some(Clause { specifiers, path: Some(path), end }) = read_clause(tokens, index + 1) => {
                self.paths.push((path, Usage::Import(specifiers)));
                return end;
            }
            "export" if let Some(clause) = read_export(tokens, index + 1) => return self.note_export(clause),
            "const" | "let" | "var" | "function" | "class" | "enum" | "namespace" => {
                self.declared_values.insert(next);
            }
            _ => {
                self.used.insert(word);
            }
        }
        index + 1
    }

    fn note_export(&mut self, Clause { specifiers, path, end }: Clause<'a>) -> usize {
        for specifier in &specifiers {
            if specifier.is_type || path.is_none() {
                self.exports.push(*specifier);
            } else {
                self.exported_values.insert(specifier.alias);
            }
        }
        if let Some(path) = path {
            self.paths.push((path, Usage::Export(specifiers)));
        }
        end
    }

    fn into_module(mut self, tokens: &Tokens<'a>) -> Module {
        let mut module = Module::default();
        let mut passed_on = HashSet::new();
        for export in &self.exports {
            let is_only_a_type =
                self.declared_types.contains(export.name) && !self.declared_values.contains(export.name);
            if export.is_type || is_only_a_type {
                module.exported_types.insert(export.alias.to_owned());
            } else {
                self.exported_values.insert(export.alias);
                passed_on.insert(export.name);
            }
        }
        module.exported_types.retain(|name| !self.exported_values.contains(name.as_str()));

        for (token, usage) in &self.paths {
            let Some(path) = read_string(tokens.text(*token)) else { continue };
            let quoted = tokens.get(*token).range();
            let runs = matches!(usage, Usage::Always);
            let mut import = Import { path, range: quoted.start + 1..quoted.end - 1, runs, passed_on: Vec::new() };
            if let Usage::Import(specifiers) | Usage::Export(specifiers) = usage {
                for specifier in specifiers.iter().filter(|specifier| !specifier.is_type) {
                    let is_passed_on = matches!(usage, Usage::Export(_)) || passed_on.contains(specifier.alias);
                    import.runs |= is_passed_on || self.used.contains(specifier.alias);
                    if is_passed_on {
                        import.passed_on.push(specifier.name.to_owned());
                    }
                }
            }
            module.imports.push(import);
        }
        module
    }
}

fn read_export<'a>(tokens: &Tokens<'a>, index: usize) -> Option<Clause<'a>> {
    let first = if tokens.code(index) == "type" { index + 1 } else { index };
    if matches!(tokens.code(first), "{" | "*") { read_clause(tokens, index) } else { None }
}

/// Reads `[type] [name,] [* as name | { … }] [from "path"]`.
fn read_clause<'a>(tokens: &Tokens<'a>, mut index: usize) -> Option<Clause<'a>> {
    let is_from = |index: usize| tokens.code(index) == "from" && tokens.kind(index + 1) == Kind::String;
    let is_type = tokens.code(index) == "type" && tokens.code(index + 1) != "," && !is_from(index + 1);
    if is_type || (tokens.code(index) == "defer" && tokens.code(index + 1) == "*") {
        index += 1;
    }
    let mut specifiers = Vec::new();
    if tokens.kind(index) == Kind::Word {
        specifiers.push(Specifier { name: "default", alias: tokens.text(index), is_type });
        index += if tokens.code(index + 1) == "," { 2 } else { 1 };
    }
    if tokens.code(index) == "*" {
        let length = if tokens.code(index + 1) == "as" { 3 } else { 1 };
        specifiers.push(Specifier { name: "*", alias: tokens.text(index + length - 1), is_type });
        index += length;
    } else if tokens.code(index) == "{" {
        index += 1;
        while tokens.code(index) != "}" {
            let length = (0..=4).find(|length| matches!(tokens.code(index + length), "," | "}"))?;
            // `type a` and `type a as b` are the two forms of even length.
            let has_type = length % 2 == 0;
            let name = tokens.text(index + usize::from(has_type));
            specifiers.push(Specifier { name, alias: tokens.text(index + length - 1), is_type: is_type || has_type });
            index += length + usize::from(tokens.code(index + length) == ",");
        }
        index += 1;
    }
    let path = is_from(index).then_some(index + 1);
    Some(Clause { specifiers, path, end: if path.is_some() { index + 2 } else { index } })
}
