//! A diff as a comment, read back by a Markdown parser.

use awaken_toolkit::Input;
use awaken_toolkit::assets::{ProjectBundle, encode_project};
use awaken_toolkit::core::Context;
use awaken_toolkit::core::internal::escape_name;
use awaken_toolkit::diff::DiffOptions;
use awaken_toolkit::review::{MAX_COMMENT_BYTES, Review};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::{Map, Value, json};

fn input(document: &Value) -> Input {
    let context = Context::default();
    let project = ProjectBundle::from_json(document.to_string().parse().unwrap(), &context).unwrap().value;
    Input::from_bytes("game.awaken", encode_project(&project).unwrap(), &context)
}

fn comment(old: &Value, new: &Value) -> String {
    let review = Review::of(&input(old), &input(new), &DiffOptions::default(), &Context::default()).unwrap().value;
    let markdown = review.to_markdown("awaken diff a b");
    assert!(markdown.len() <= MAX_COMMENT_BYTES, "{} bytes", markdown.len());
    markdown
}

fn scene<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> Value {
    let entity = |(id, name): (usize, T)| json!({"id": id, "name": name.as_ref(), "parent": null, "components": {}});
    json!({"version": 4, "entities": Vec::from_iter(names.into_iter().enumerate().map(entity))})
}

fn script(source: &str) -> Value {
    json!({"name": "Script", "language": "typescript", "source": source})
}

/// What a reader sees. Anything but headings, lists, bold, code and our own folds fails the test.
#[derive(Debug, Default)]
struct Rendered {
    /// Outside code, where GitHub looks for mentions, issues, links, emoji and formulas.
    prose: String,
    spans: Vec<String>,
    blocks: Vec<String>,
    headings: usize,
    folds: usize,
}

fn render(markdown: &str) -> Rendered {
    let mut rendered = Rendered::default();
    let (mut is_in_block, mut is_folded) = (false, false);
    for event in Parser::new_ext(markdown, Options::all()) {
        match event {
            Event::Code(text) => rendered.spans.push(text.to_string()),
            Event::Text(text) if is_in_block => *rendered.blocks.last_mut().unwrap() += &text,
            Event::Text(text) => rendered.prose += &text,
            Event::Start(Tag::CodeBlock(_)) => {
                is_in_block = true;
                rendered.blocks.push(String::new());
            }
            Event::End(TagEnd::CodeBlock) => is_in_block = false,
            Event::Start(Tag::Heading { .. }) if !is_folded => rendered.headings += 1,
            Event::Html(html) if is_folded && &*html == "</details>\n" => is_folded = false,
            Event::Html(html) if !is_folded => {
                let summary = html.strip_prefix("<details><summary>").unwrap().strip_suffix("</summary>\n").unwrap();
                assert!(summary.split_once(" change").unwrap().0.parse::<usize>().is_ok(), "{html}");
                is_folded = true;
                rendered.folds += 1;
            }
            Event::Start(Tag::Paragraph | Tag::Strong | Tag::List(None) | Tag::Item | Tag::HtmlBlock) => {}
            Event::End(_) => {}
            other => panic!("{other:?} in:\n{markdown}"),
        }
    }
    assert!(!is_folded);
    rendered
}

/// Puts `text` wherever a project can have it.
fn render_with(text: &str) -> Rendered {
    let old = json!({"scenes": {text: scene([""; 0])}, "scripts": {"s": script("old\n")}, "dock": {"title": 1}});
    let source = format!("{text}\n").repeat(30);
    let new = json!({"scenes": {text: scene([text])}, "scripts": {"s": script(&source)}, "dock": {"title": text}});
    render(&comment(&old, &new))
}

#[test]
fn text_that_looks_like_markup_renders_as_itself() {
    let plain = render_with("plain");
    assert_eq!((plain.headings, plain.folds), (3, 1));
    let after_summary = |rendered: &Rendered| rendered.prose.split_once("Scene").unwrap().1.to_owned();
    let texts = [
        "`",
        "``a`",
        "` a `",
        "```",
        "````diff",
        "~~~",
        " a",
        "a ",
        " a ",
        "  ",
        "a | b",
        "|---|",
        "<b>x</b>",
        "</details>",
        "<!--",
        "<img src=x>",
        "&amp;",
        "@ann",
        "#123",
        "https://example.com",
        "[a](b)",
        "![a](b)",
        "[^1]",
        ":tada:",
        "$x$",
        "$`x`$",
        "$$",
        "*a* _b_ ~~c~~",
        "# a",
        "- [ ] a",
        "> [!NOTE]",
        "a\\",
        "\\`",
        "a\tb",
        "שלום",
        "👩‍🚀 門",
    ];
    for text in texts {
        let rendered = render_with(text);
        assert_eq!(after_summary(&rendered), after_summary(&plain), "{text}");
        assert_eq!((rendered.headings, rendered.folds), (plain.headings, plain.folds), "{text}");
        for expected in [text.to_owned(), escape_name(text), json!(text).to_string()] {
            assert!(rendered.spans.contains(&expected), "{expected:?} is not in {:?}", rendered.spans);
        }
        assert_eq!(rendered.blocks, [format!("@@ -1 +1,30 @@\n-old\n{}", format!("+{text}\n").repeat(30))]);
    }
}

#[test]
fn an_unchanged_fence_in_a_script_does_not_end_its_block() {
    let with = |last: &str| json!({"scripts": {"s": script(&format!("```\n\n````\r\n{last}\n"))}});
    assert_eq!(render(&comment(&with("a"), &with("@ann"))).blocks, ["@@ -1,4 +1,4 @@\n ```\n\n ````\n-a\n+@ann\n"]);
}

#[test]
fn hidden_characters_are_shown_as_escapes() {
    let long_run = "`".repeat(300);
    let cases =
        [("a\n\n# b", r"a\n\n# b"), ("a\rb", r"a\rb"), ("a\u{202e}b", r"a\u{202e}b"), ("\0\u{1b}", r"\u{0}\u{1b}")];
    for (text, shown) in cases {
        let rendered = render_with(text);
        assert!(rendered.spans.contains(&shown.to_owned()), "{shown} is not in {:?}", rendered.spans);
        let everything = rendered.spans.concat() + &rendered.blocks.concat();
        assert!(!everything.contains(['\r', '\0', '\u{1b}', '\u{202e}']));
        assert_eq!(rendered.headings, 3);
    }
    // GitHub's parser would not find the end of a span with a longer delimiter.
    let markdown = comment(&json!({"scenes": {}}), &json!({"scenes": {long_run.clone(): scene([""; 0])}}));
    assert!(!markdown.contains(&long_run[..80]));
    assert!(render(&markdown).spans.iter().any(|span| span.replace(r"\u{60}", "`") == long_run));
}

fn left_out(rendered: &Rendered) -> (usize, usize) {
    let words: Vec<&str> = rendered.prose.split_once("Too long for a comment: ").unwrap().1.split(' ').collect();
    (words[0].parse().unwrap(), words[2].parse().unwrap())
}

#[test]
fn a_long_diff_is_cut_at_whole_changes_and_evenly() {
    let many = |name: &str, count: usize| scene((0..count).map(|nth| format!("{name} 門 {nth:04}")));
    let empty = scene([""; 0]);
    let old =
        json!({"scenes": {"A": empty, "B": empty, "C": empty}, "scripts": {"big": script(""), "small": script("a\n")}});
    let new = json!({
        "scenes": {"A": many("a", 3000), "B": many("b", 1500), "C": many("c", 5)},
        "scripts": {"big": script(&"line\n".repeat(20_000)), "small": script("b\n")},
        "dock": {},
    });
    let markdown = comment(&old, &new);
    assert!(markdown.len() > MAX_COMMENT_BYTES - 200, "{} bytes", markdown.len());
    let rendered = render(&markdown);
    let [a, b, c] =
        ["a 門", "b 門", "c 門"].map(|name| rendered.spans.iter().filter(|it| it.starts_with(name)).count());
    assert!(a.abs_diff(b) <= 1 && c == 5, "{a}, {b}, {c}");
    assert_eq!(rendered.blocks[0].lines().count(), 40);
    assert!(rendered.prose.contains("40 of 20001 lines"));
    assert_eq!(rendered.blocks[1], "@@ -1 +1 @@\n-a\n+b\n");
    assert!(rendered.spans.contains(&"dock".to_owned()));
    assert!(rendered.prose.contains(&format!("{} not shown", 3000 - a)));
    assert_eq!(left_out(&rendered), (4508 - (a + b + c + 3), 4508));
    assert_eq!(rendered.spans.last().unwrap(), "awaken diff a b");
}

#[test]
fn thousands_of_scenes_or_a_huge_name_leave_room_for_the_rest() {
    let mut scenes: Map<String, Value> = (0..2000).map(|nth| (format!("Level {nth}"), scene([""; 0]))).collect();
    scenes.insert("A".repeat(100_000), scene([""; 0]));
    let rendered = render(&comment(&json!({"scenes": {}}), &json!({"scenes": scenes, "dock": {}})));
    assert!(rendered.spans.contains(&"dock".to_owned()));
    assert_eq!(left_out(&rendered), (2002 - rendered.prose.matches("Added").count(), 2002));
}

#[test]
fn a_rare_change_outlasts_thousands_of_alike_ones() {
    let with_flag = |coins: usize, flag: Value| {
        let mut level = scene((0..coins).map(|nth| format!("Coin {nth}")).chain(["Flag".to_owned()]));
        level["entities"][coins]["components"] = flag;
        json!({"scenes": {"A": level}})
    };
    let markdown = comment(&with_flag(0, json!({"Echo": {}})), &with_flag(5000, json!({})));
    assert!(left_out(&render(&markdown)).0 > 1000);
    assert!(markdown.contains("- Removed `Flag: Echo`"));
}

#[test]
fn a_field_that_was_unset_is_changed_and_not_added() {
    let mut new = json!({"scenes": {"A": scene(["Guide"])}});
    let old = new.clone();
    new["scenes"]["A"]["entities"][0]["active"] = json!(false);
    let markdown = comment(&old, &new);
    assert!(markdown.starts_with("**1 change:** 1 changed."), "{markdown}");
    assert!(markdown.contains("- Changed `Guide: active` from unset to `false`"), "{markdown}");
}
