//! Which script an import loads, and when it is an error.

use awaken_assets::core::{Context, Json};
use awaken_assets::records::ScriptAsset;
use awaken_assets::validate::{ValidateOptions, validate_project};
use awaken_assets::{AssetId, ProjectBundle, Table};

use super::{graph, texts};

/// Each script has the last part of its id as its name.
fn with_scripts(scripts: &[(&str, &str)]) -> ProjectBundle {
    let mut project = ProjectBundle::new();
    for (id, source) in scripts {
        let record = Json::object([("name", id.rsplit('/').next().unwrap().into()), ("source", (*source).into())]);
        project.set_record(&AssetId::new(Table::Scripts, *id), record).unwrap();
    }
    project
}

fn errors(scripts: &[(&str, &str)]) -> Vec<String> {
    let findings = validate_project(&with_scripts(scripts), &ValidateOptions::default(), &Context::default());
    findings.into_iter().map(|found| found.text()).collect()
}

#[test]
fn an_import_that_runs_needs_its_script() {
    for source in [
        "import { a } from './gone.js'; a()",
        "import a, * as b from 'gone'; f(c ? d : b)",
        "import { a as b } from 'gone'; f({ key: b })",
        "import { a } from 'gone'; switch (x) { case 1: a() }",
        "import { A } from 'gone'; class B extends A<T> implements C {}",
        "import { a } from 'gone'; let x: T = a",
        "import { a } from 'gone'; let x: T\na()",
        "import { a } from 'gone'; f(x < a, y > z)",
        "import { a } from 'gone'; f((x): T => a)",
        "import { a } from 'gone'; f(`${x as T}${a}`)",
        "import { a } from 'gone'; export { a }",
        "import type from 'gone'; type()",
        "import 'gone'",
        "export * from './gone'",
        "export { a, type B } from './gone'",
        "/'/.test(x); await import(`./gone`)",
    ] {
        assert_eq!(
            texts(graph(&with_scripts(&[("main", source)])).missing()),
            ["scripts:main, line 1 imports scripts:gone"],
            "{source}"
        );
    }
}

#[test]
fn an_import_that_does_not_run_needs_nothing() {
    for source in [
        "// import 'gone'\n/* import 'gone' */ f(\"import 'gone'\", `import 'gone'`, /import 'gone'/, a.import('gone'))",
        "import type { A } from 'gone'; export type { A }; export type * from 'gone'; export { type B } from 'gone'",
        "import { type A, unused } from 'gone'; import {} from 'gone'; f(x.unused)",
        "import { A } from 'gone'; let a: B | A[] | undefined; function f(b?: A, { c }: { c: A } = d): Promise<A> {}",
        "import { A } from 'gone'; class B<T extends A> extends C<A> implements D, A { a!: A; b = new Map<string, A>(); }",
        "import { A } from 'gone'; interface I extends A { a: A } type T<U = A> = U extends A ? A : (a: A) => typeof A",
        "import { A } from 'gone'; f(x as A, y satisfies A, <A>z, { m(a): a is A {} }, c ? (a: A) => 1 : 2)",
        "let a: import('gone').A; declare module 'x' { import 'gone' }",
        "import { a } from '@awaken/core'; import 'awaken'; import 'https://example.com/a.js'; a(import.meta, import(b))",
    ] {
        assert_eq!(errors(&[("main", source)]), [""; 0], "{source}");
    }
}

#[test]
fn a_path_starts_in_its_importers_folder_and_then_gives_folders_up() {
    for (importer, path, target) in [
        ("enemy/main", "./config", "enemy/config"),
        ("enemy/main", "../player/config.js", "player/config"),
        ("main", "./src/player/config.ts", "player/config"),
        ("main", "./lib", "lib/index"),
        ("enemy/main", "./shared/util", "util"),
    ] {
        let source = format!("import '{path}'");
        let others = ["enemy/config", "player/config", "lib/index", "util"].map(|id| (id, ""));
        let graph = graph(&with_scripts(&[&[(importer, source.as_str())], &others[..]].concat()));
        let found: Vec<_> =
            graph.references().map(|it| (it.to.id.as_str(), it.kind.is_certain(), it.is_missing)).collect();
        assert_eq!(found, [(target, true, false)]);
    }
}

#[test]
fn an_import_that_could_load_the_wrong_script_is_an_error() {
    let player = "import './player/config';";
    let enemy = "import './enemy/config';";
    for (scripts, count, words) in [
        (&[("main", "import './lib'"), ("index", "")][..], 1, "imports scripts:lib, which is not there"),
        (&[("main", &format!("{player}{enemy}")), ("config", "")], 2, r#"both "enemy/config" and "player/config""#),
        (&[("main", "import './config'; import '../config'"), ("config", "")], 2, r#"both "../config" and "config""#),
        (&[("a", player), ("b", enemy), ("config", "")], 2, r#"both "enemy" and "player""#),
        (&[("main", "import './config'"), ("a/config", ""), ("b/config", "")], 1, "import one by its id"),
        (&[("main", "export { T } from 't'"), ("t", "export interface T {}")], 1, "write `export type`"),
        (
            &[("main", "import { T } from 't'; export { T }"), ("t", "type T = 1; export { T }")],
            1,
            "write `export type`",
        ),
    ] {
        let errors = errors(scripts);
        assert!(errors.len() == count && errors.iter().all(|error| error.contains(words)), "{errors:?}");
    }
    assert!(
        errors(&[("a", player), ("b", "import '../player/config'"), ("c", "import './config'"), ("config", "")])
            .is_empty()
    );
    assert!(errors(&[("main", "export { T } from 't'"), ("t", "export type T = 1; export const T = 1")]).is_empty());
}

#[test]
fn renaming_keeps_each_import_with_its_script() {
    let source = "import './b.js'; import type { T } from \"a/b\"; import '../c'; // b";
    for (old, new, importer, wanted) in [
        ("a/b", "it's", "a/main", "import '../it\\'s.js'; import type { T } from \"it\\'s\"; import '../c'; // b"),
        ("a/main", "main", "main", "import './a/b.js'; import type { T } from \"a/b\"; import '../c'; // b"),
    ] {
        let mut project = with_scripts(&[("a/main", source), ("a/b", ""), ("b", ""), ("c", "")]);
        project.rename(&AssetId::new(Table::Scripts, old), new, &Context::default()).unwrap();
        assert_eq!(project.get::<ScriptAsset>(importer).unwrap().source, wanted);
        assert_eq!(graph(&project).missing().count(), 0);
    }
}

#[test]
fn redirecting_an_import_spares_another_record_of_the_same_id() {
    let mut project = crate::common::project(
        r#"{"version": 15, "scripts": [
            {"id": "a", "name": "a", "source": "import './b'"},
            {"id": "a", "name": "a", "source": "let speed = 100; import './b'"},
            {"id": "b", "name": "b", "source": ""},
            {"id": "c", "name": "c", "source": ""}
        ]}"#,
    );
    let graph = graph(&project);
    let imports: Vec<_> = graph.references().filter(|it| it.import_path().is_some()).map(|it| (it, "c")).collect();
    assert_eq!(imports.len(), 2);
    project.redirect_imports(&imports).unwrap();
    let script = project.record(&AssetId::new(Table::Scripts, "a")).unwrap();
    assert_eq!(script.get("source").unwrap().as_str().unwrap(), "let speed = 100; import './c'");
}
