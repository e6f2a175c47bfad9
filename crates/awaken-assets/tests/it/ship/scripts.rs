//! The steps for scripts. Conformance runs what they write.

use std::sync::Arc;

use awaken_assets::core::{Context, Json, JsonRef, Outcome, Severity};
use awaken_assets::records::ScriptAsset;
use awaken_assets::ship::steps::{Change, Game, MinifyScripts, Prepared, Step, StripSources, edit_each};
use awaken_assets::ship::{ScriptCompiler, ShipFormat, Shipped, codes};
use awaken_assets::typescript::TypeScriptCompiler;
use awaken_assets::validate::codes::SCRIPT_SYNTAX;
use awaken_assets::validate::{ValidateOptions, validate_ship_file};
use awaken_assets::{ProjectBundle, Result, SceneFile, ShipOptions, Table, bundle_to_scene_file};

use super::typescript::DEEP_SHAPES;
use crate::common::{codes as codes_of, demo, testdata};
use crate::graph::{texts, with_door};

fn minify() -> Arc<dyn Step> {
    Arc::new(MinifyScripts::default())
}

fn strip() -> Arc<dyn Step> {
    Arc::new(StripSources::default())
}

fn ship(project: &ProjectBundle, steps: &[Arc<dyn Step>]) -> Result<Outcome<Shipped>> {
    let mut options = ShipOptions::default();
    options.steps = steps.to_vec();
    bundle_to_scene_file(project, &options)
}

/// A game that runs the script `main`.
fn game(source: &str) -> ProjectBundle {
    let mut project = with_door(r#""Script":{"scripts":[{"name":"main"}]}"#, "");
    project.insert("main", &ScriptAsset { source: source.into(), ..Default::default() }).unwrap();
    project
}

/// Ships `module` as an app's compiler wrote it.
fn ship_module(module: &str, steps: &[Arc<dyn Step>]) -> Result<Outcome<SceneFile>> {
    let mut options = ShipOptions::default();
    options.compiler = Some(Arc::new(|source: &str| Ok(source.to_owned())));
    options.steps = steps.to_vec();
    Ok(bundle_to_scene_file(&game(module), &options)?.map(|shipped| shipped.file))
}

fn after(step: Arc<dyn Step>, module: &str) -> String {
    ship_module(module, &[step]).unwrap().value.compiled("main").unwrap().into_owned()
}

fn validate(file: &SceneFile) -> Vec<awaken_assets::core::Diagnostic> {
    let bytes = file.encode(ShipFormat::Json).unwrap();
    validate_ship_file(bytes, &ValidateOptions::default(), &Context::default()).unwrap()
}

#[test]
fn variables_get_short_names_and_licences_stay() {
    let module = "/*! MIT */\n// How fast.\nconst speed = 2;\n/** @license Zlib */\n\
                  export function walk(distance) { return distance / speed; }";
    assert_eq!(
        after(minify(), module),
        "const e=2;export function walk(t){return t/e}\n/*! MIT */\n/** @license Zlib */\n"
    );
}

#[test]
fn a_name_that_the_code_can_see_stays() {
    for module in [
        "function seen() {}",
        "f(class seen {});",
        "let seen = (() => {})",
        "var seen; var seen = class {}",
        "function f(seen = () => {}) {}",
        "function f(...[seen = () => {}]) {}",
        "try {} catch ({ a: seen = () => {} }) {}",
        "let seen; seen ??= function () {}",
        "let seen; [seen = () => {}] = []",
        "let seen; ({ seen = () => {} } = {})",
        "class A { #seen() {} }",
        "let seen; function f() { eval(code) }",
        "export const { a: seen } = b",
    ] {
        let module = format!("{module} // a comment");
        let minified = after(minify(), &module);
        assert!(
            minified.len() < module.len() && minified.contains("seen") && !minified.contains("seen:"),
            "{minified}"
        );
    }
}

#[test]
fn no_module_grows() {
    assert_eq!(after(minify(), "f()"), "f()");
}

#[test]
fn a_module_that_cannot_be_read_is_neither_minified_nor_stripped() {
    let deep = format!("{}1{} // secret", "(".repeat(100_000), ")".repeat(100_000));
    for module in ["let a = b |> f(%); // secret", &deep] {
        let shipped = ship_module(module, &[minify()]).unwrap();
        assert_eq!(codes_of(&shipped.diagnostics), ["not-minified"]);
        assert_eq!(shipped.value.compiled("main").unwrap(), module);
        assert_eq!(ship_module(module, &[strip()]).unwrap_err().kind(), codes::NOT_STRIPPED);
    }
    assert_eq!(after(strip(), "let a = b |> f(%);"), "let a = b |> f(%);");
}

#[test]
fn nesting_of_any_kind_is_minified_up_to_the_limit() {
    let mut shapes = 0;
    for [start, open, middle, close] in DEEP_SHAPES {
        let end = if start.ends_with('/') { "/" } else { "" };
        let module = |depth| format!("{start}{}{middle}{}{end}  ", open.repeat(depth), close.repeat(depth));
        let is_minified = |depth| ship_module(&module(depth), &[minify()]).unwrap().diagnostics.is_empty();
        // Those that are not JavaScript stop at once, and every other must stop.
        let deepest = (0..7).map(|power| 100 * 3_usize.pow(power)).position(|depth| !is_minified(depth));
        shapes += usize::from(deepest.unwrap() > 0);
    }
    assert!(shapes >= 16, "{shapes}");
}

#[test]
fn very_many_variables_and_scopes_keep_their_names() {
    let module: String = (0..6000).map(|n| format!("let count{n} = 0; {{ f(count{n}) }}\n")).collect();
    assert!(after(minify(), &module).starts_with("let count0=0;{f(count0)}let count1"));
}

#[test]
fn comments_go_and_the_code_means_the_same() {
    for (module, stripped) in [
        ("#!/bin/run\n// a\n/**\n * b\n */\nf(); // c\n\t// d\ng();\n", "f();\ng();\n"),
        ("let/**/a = b+/**/+c", "let a = b+ +c"),
        ("function f() { return /* a\n */1 }", "function f() { return\n1 }"),
        ("a // b\r\nc // d\u{2028}e", "a \r\nc \u{2028}e"),
        ("f('// a', `/* b */${c/* d */}`, /[//]/, {} / 1) // e", "f('// a', `/* b */${c }`, /[//]/, {} / 1) "),
        ("/*! MIT */\n// @license Zlib\n/* a */\nf()", "/*! MIT */\n// @license Zlib\nf()"),
        ("f()\n//# sourceMappingURL=data:,a\n", "f()\n"),
    ] {
        assert_eq!(after(strip(), module), stripped);
    }
}

/// `main` is TypeScript and `native` is C. Each names materials that its compiled form does not show.
fn secretive_game() -> ProjectBundle {
    let mut project = with_door(
        r#""Script":{"scripts":[{"name":"main"},{"name":"native"}]}"#,
        r#""materials":{"gold":{},"noted":{},"step1":{},"step2":{},"unused":{}},"scripts":{
            "main":{"source":"import type { Secret } from './types';\nimport { f } from './lib';\n/** A secret: 'noted' */\nf('gold' as Secret); // secret"},
            "lib":{"source":"export function f(name: string) { /* secret */ }"},
            "types":{"source":"export type Secret = string; export let n;"},
            "native":{"language":"c","source":"sprintf(secret, \"step%d\", n);"}}"#,
    );
    project
        .update("native", |script: &mut ScriptAsset| script.wasm = Some(b"\0asm\x01\0\0\0".to_vec().into()))
        .unwrap();
    project
}

#[test]
fn nothing_of_a_source_stays_and_validation_finds_nothing() {
    let text = |file: &SceneFile| String::from_utf8(file.encode(ShipFormat::Json).unwrap()).unwrap().to_lowercase();
    let whole = ship(&secretive_game(), &[]).unwrap().value.file;
    assert!(whole.compiled("main").unwrap().contains("secret"));
    for steps in [vec![strip()], vec![minify(), strip()]] {
        let Outcome { value: Shipped { file, .. }, diagnostics } = ship(&secretive_game(), &steps).unwrap();
        assert!(!text(&file).contains("secret"), "{}", text(&file));
        assert_eq!(file.get::<ScriptAsset>("native").unwrap().source, "");
        assert_eq!([diagnostics, validate(&file)], [[], []]);
    }
}

#[test]
fn a_script_that_is_not_compiled_keeps_its_source_with_a_warning() {
    let mut project = secretive_game();
    project.update("native", |script: &mut ScriptAsset| script.wasm = None).unwrap();
    let shipped = ship(&project, &[strip()]).unwrap();
    assert_eq!(codes_of(&shipped.diagnostics), ["not-compiled", "not-stripped"]);
    assert_eq!(shipped.value.file.get::<ScriptAsset>("native"), project.get("native"));
}

#[test]
fn a_stripped_game_becomes_a_project_that_ships_the_same() {
    let steps = [minify(), strip()];
    for (project, warnings) in [(secretive_game(), 2), (demo(), 1)] {
        let first = ship(&project, &steps).unwrap().value.file;
        let recovered = first.to_project(&Context::default()).unwrap();
        assert_eq!(codes_of(&recovered.diagnostics), vec!["no-source"; warnings]);
        let second = ship(&recovered.value, &steps).unwrap().value.file;
        assert_eq!(texts(second.assets()), texts(first.assets()));
        for key in ["scripts", "compiled"] {
            assert_eq!(second.as_json().get(key), first.as_json().get(key));
        }
    }
    let file = ship(&secretive_game(), &steps).unwrap().value.file;
    let mentions = |id: &str| file.as_json().pointer(&format!("/scripts/{id}/sourceMentions")).map(JsonRef::to_text);
    assert_eq!(mentions("main").unwrap(), r#"["noted","types"]"#);
    assert_eq!(mentions("native").unwrap(), r#"["step1","step2"]"#);
    assert_eq!(mentions("lib"), None);
}

#[test]
fn a_stored_stripped_game_keeps_its_code_and_what_only_its_source_named() {
    let file = SceneFile::open(testdata("stripped/game-v1.json")).unwrap();
    let again = ship(&file.to_project(&Context::default()).unwrap().value, &[]).unwrap().value.file;
    assert_eq!(texts(again.assets()), ["scripts:door", "materials:brass"]);
    assert!(again.compiled("door").unwrap().contains("e.open = true"));
}

#[test]
fn an_empty_script_is_not_taken_for_a_stripped_one() {
    let file = ship(&game(""), &[]).unwrap().value.file;
    let recovered = file.to_project(&Context::default()).unwrap();
    assert_eq!((recovered.diagnostics, recovered.value.get::<ScriptAsset>("main")), (vec![], game("").get("main")));
}

#[test]
fn comparisons_in_a_recovered_module_do_not_become_type_arguments() {
    for source in [
        "f((a < b), c > (d | e) * 2, a < b, c > 'x')",
        "f((a < b), c > (d, e))",
        "x = (a < b) > (c, d)",
        "[(a < b), [(c < d), e > (`${f}`)], g > (/h/)]",
        "f((a < b), (c < (d >> (e | 1))))",
    ] {
        for steps in [vec![strip()], vec![minify(), strip()]] {
            let first = ship(&game(source), &steps).unwrap().value.file;
            let second = ship(&first.to_project(&Context::default()).unwrap().value, &steps).unwrap().value.file;
            assert_eq!(second.compiled("main"), first.compiled("main"));
        }
    }
}

fn set_source(source: &'static str) -> Arc<dyn Step> {
    edit_each(move |_, script: &mut ScriptAsset| {
        script.source = source.into();
        Ok(())
    })
}

#[test]
fn a_source_that_a_step_changes_is_compiled_again() {
    let source = "export const debug: boolean = false;";
    let file = ship(&game("export const debug = true;"), &[set_source(source)]).unwrap().value.file;
    assert_eq!(file.compiled("main").unwrap(), TypeScriptCompiler::default().compile(source).unwrap());

    let error = ship(&game("f();"), &[set_source("f(;")]).unwrap_err();
    assert!(error.to_string().starts_with(r#"/scripts/main/source: script "main", line 1, column 3"#), "{error}");

    // A later step that leaves the empty source alone does not empty the module.
    let file = ship(&game("f();"), &[strip(), set_source("")]).unwrap().value.file;
    assert_eq!(file.compiled("main").unwrap(), "f();\n");
}

#[derive(Debug)]
struct SetModule(&'static str);

impl Step for SetModule {
    fn name(&self) -> &'static str {
        "Setting modules"
    }

    fn tables(&self) -> &[Table] {
        &[Table::Scripts]
    }

    fn prepare<'a>(&'a self, _: &'a Game<'a>) -> Result<Prepared<'a>> {
        Ok(Box::new(|_, _| {
            let mut change = Change::default();
            change.compiled = Some(self.0.to_owned());
            Ok(change)
        }))
    }
}

#[test]
fn a_module_with_a_syntax_error_passes_neither_a_step_nor_validation() {
    assert!(ship(&game("f();"), &[Arc::new(SetModule("g();"))]).is_ok());
    for module in ["f(;", "let a: number;", "export { missing };"] {
        let error = ship(&game("f();"), &[Arc::new(SetModule(module)), minify()]).unwrap_err();
        assert_eq!((error.kind(), error.diagnostic().pointer.as_str()), (SCRIPT_SYNTAX, "/compiled/main"));
        assert!(error.to_string().contains(r#"the module of script "main", line 1"#), "{error}");
    }

    let mut json = ship(&game("f();"), &[strip()]).unwrap().value.file.as_json().clone();
    json.set("compiled", Json::object([("main", "f(;".into())]));
    let findings = validate(&SceneFile::from_json(json, &Context::default()).unwrap().value);
    assert_eq!(
        findings.iter().map(|found| (found.code, found.severity)).collect::<Vec<_>>(),
        [(SCRIPT_SYNTAX, Severity::Error)]
    );
}
