//! The TypeScript compiler.

use std::sync::Arc;

use awaken_assets::core::codes::LIMIT;
use awaken_assets::records::ScriptAsset;
use awaken_assets::ship::ScriptCompiler;
use awaken_assets::typescript::{TypeScriptCompiler, codes::SCRIPT_UNSUPPORTED};
use awaken_assets::validate::codes;

use super::ship;
use crate::common::demo;

#[test]
fn types_go_and_enums_and_parameter_properties_are_lowered() {
    let source = r#"
        import { type Api, award } from "score";
        import { Shape } from "./shapes";
        import "setup";
        export enum Gait { Still, Running = 4 }
        export class Walker<T> { constructor(readonly pace: number, shape?: Shape) { award(<T>pace); } }"#;
    let code = TypeScriptCompiler::default().compile(source).unwrap();
    for wanted in [r#"import { award } from "score";"#, r#"import "setup";"#, r#"["Running"] = 4"#, "this.pace = pace"]
    {
        assert!(code.contains(wanted), "{wanted} is not in {code}");
    }
    assert!(!["Api", "Shape", "readonly", "enum", "<T>"].iter().any(|gone| code.contains(gone)), "{code}");
}

#[test]
fn a_syntax_error_names_script_line_and_column() {
    for (source, place) in [("let é = 1;\r\nlet é2 = ;", "line 2, column 10"), ("let a;\nlet a;", "line 2, column 5")]
    {
        let mut project = demo();
        project.update("score", |script: &mut ScriptAsset| script.source = source.into()).unwrap();
        let error = ship(&project, |it| it.compiler = Some(Arc::new(TypeScriptCompiler::default()))).unwrap_err();
        assert_eq!(error.kind(), codes::SCRIPT_SYNTAX);
        assert!(
            error.to_string().starts_with(&format!(r#"/scripts/score/source: script "score", {place}: "#)),
            "{error}"
        );
    }
}

fn compile(source: &str) -> awaken_assets::Result<String> {
    TypeScriptCompiler::default().compile(source)
}

#[test]
fn what_cannot_run_as_after_tsc_is_refused_at_its_place() {
    for (source, code, words) in [
        ("class A {\n  @logged open() {} }", SCRIPT_UNSUPPORTED, "line 2, column 3: a decorator"),
        ("{ using r = null; }", SCRIPT_UNSUPPORTED, "line 1, column 3: `using`"),
        ("let a;\nexport = a;", SCRIPT_UNSUPPORTED, "line 2, column 1: `export =`"),
        ("import u = require('u'); u.f();", SCRIPT_UNSUPPORTED, "line 1, column 1: `import"),
        ("export const a = 1; export { a };", codes::SCRIPT_SYNTAX, "Duplicated export"),
        ("enum E { A }\n/(a/.test('');", codes::SCRIPT_SYNTAX, "line 2, column 2: Invalid regular expression"),
    ] {
        let error = compile(source).unwrap_err();
        assert!(error.kind() == code && error.to_string().starts_with(words), "{error}");
    }
}

#[test]
fn const_enums_namespaces_and_accessors_are_lowered() {
    for (source, wanted) in [
        ("f(K.B); const enum K { A = 1, B = A << 1 }", "f(2);"),
        ("declare const enum K { A = 'a' } f(K.A);", "f(\"a\");"),
        ("namespace Game { export let score = 0; score += 1; }", "Game$1.score += 1;"),
        ("namespace Cfg { export const a = 2; } namespace Cfg { f({ a }); }", "f({ a: Cfg$2.a });"),
        ("class A { accessor hp = 3; }", "#field$1 = 3;"),
    ] {
        let code = compile(source).unwrap();
        assert!(code.contains(wanted), "{wanted} is not in {code}");
    }
}

/// What goes before, what is repeated before and after the middle, and the middle.
pub(super) const DEEP_SHAPES: &[[&str; 4]] = &[
    ["x = ", "(", "1", ")"],
    ["x = ", "{ a() { return ", "1", "} }"],
    ["x = ", "class { a = ", "1", "}"],
    ["x = ", "`${", "1", "}`"],
    ["x = ", "a => ", "1", ""],
    ["x = ", "a ? b : ", "1", ""],
    ["x = ", "!", "1", ""],
    ["x = ", "a ** ", "1", ""],
    ["x = ", "a +\n", "1", ""],
    ["x = ", "", "a", ".b()"],
    ["x = ", "", "a", "``"],
    ["x = ", "", "a", "\n``"],
    ["x = ", "", "a", " as T"],
    ["x = /", "(", "a", ")"],
    ["", "if (a) b, c; else ", "d", ""],
    ["", "if (a) { b }\nelse ", "d", ""],
    ["", "for (;;)\n", "a", ""],
    ["", "namespace A { export ", "let a", "}"],
    ["namespace A", ".A", "{ export let a }", ""],
    ["let a: ", "keyof\n", "T", ""],
    ["let a: ", "{ a: ", "T", "}"],
    ["let a: ", "A<B, ", "T", ">"],
];

#[test]
fn nesting_of_any_kind_is_compiled_up_to_the_limit_and_refused_beyond() {
    for [start, open, middle, close] in DEEP_SHAPES {
        let end = if start.ends_with('/') { "/" } else { "" };
        let outcome = |depth| compile(&format!("{start}{}{middle}{}{end}", open.repeat(depth), close.repeat(depth)));
        let mut depth = 100;
        let refusal = loop {
            match outcome(depth) {
                Ok(_) => depth *= 3,
                Err(refusal) => break refusal,
            }
        };
        assert!(depth > 100 && refusal.kind() == LIMIT, "{open}{close} at {depth}: {refusal}");
    }
}

#[test]
fn what_takes_exponential_time_or_memory_is_refused() {
    let nested = |open: &str, close: &str| format!("x = {}1{}", open.repeat(40), close.repeat(40));
    let doubling: String = (0..40).map(|n| format!(", A{} = `${{A{n}}}` + A{n}", n + 1)).collect();
    for source in [
        nested("f<(a = ", ")"),
        nested("f<{ [", "]: T }"),
        nested("x as ({ a = ", "})"),
        nested("x as A extends infer B extends ", " ? 1 : 1").replace("x as A", "A").replace("x =", "type T ="),
        format!("enum E {{ A0 = 'x' {doubling} }}"),
        format!("const enum K {{ A = '{}' }} {}", "x".repeat(10_000), "f(K.A);".repeat(10_000)),
    ] {
        assert_eq!(compile(&source).unwrap_err().kind(), LIMIT, "{}", &source[..60]);
    }
}

#[test]
fn long_scripts_that_are_not_deep_are_compiled() {
    for (start, part, end) in [
        ("x = [", "':(', -1, a << b, a < b ? 1 : 2,", "]"),
        ("x = {", "a: [1 + 2], b() {},", "}"),
        ("", "a = f(b) < c /* ( */\n", ""),
        ("", "if (a) { b() } ", ""),
        ("switch (a) {", "case 1: f(); break;", "}"),
        ("class A {", "[m](): void {} static [n]: Map<A, B> = 1;", "}"),
    ] {
        compile(&format!("{start}{}{end}", part.repeat(13_000))).unwrap();
    }
}
