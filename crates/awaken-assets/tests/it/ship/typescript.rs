//! The TypeScript compiler.

use std::sync::Arc;

use awaken_assets::records::ScriptAsset;
use awaken_assets::ship::ScriptCompiler;
use awaken_assets::typescript::TypeScriptCompiler;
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
    for wanted in
        [r#"import { award } from "score";"#, r#"import "setup";"#, r#"Gait["Running"] = 4"#, "this.pace = pace"]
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

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    let nested = |depth| format!("let a = {}1{};", "[".repeat(depth), "]".repeat(depth));
    let compiler = TypeScriptCompiler::default();
    assert!(compiler.compile(&nested(3000)).is_ok());
    assert!(compiler.compile(&format!("let a = {}1;", "!".repeat(20_000))).is_ok());
    assert_eq!(compiler.compile(&nested(1_000_000)).unwrap_err().kind(), codes::SCRIPT_SYNTAX);
}
