//! A name from a file stays on its line.

use crate::common::Sandbox;

fn scene(component: &str) -> String {
    format!(r#"{{"version":4,"entities":[{{"id":0,"name":"x\nFORGED","components":{{{component}}}}}]}}"#)
}

#[test]
fn a_line_feed_in_a_name_is_printed_as_an_escape() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.json", r#"{"version":4,"entities":[]}"#);
    sandbox.write("a.json", scene(r#""MeshRenderer":{"mesh":"y\nFORGED"},"z\nFORGED":{}"#));
    sandbox.write("b.json", scene(r#""MeshRenderer":{"mesh":"b"}"#));
    sandbox.write("c.json", scene(r#""MeshRenderer":{"mesh":"c"}"#));
    sandbox.awaken(&["convert", "a.json", "a.awaken"]).exits(0);
    let commands: [&[&str]; 6] = [
        &["diff", "empty.json", "a.json"],
        &["diff", "--outline", "a.json"],
        &["merge", "b.json", "a.json", "c.json", "--dry-run"],
        &["info", "a.awaken", "--tree"],
        &["validate", "a.awaken"],
        &["deps", "a.awaken"],
    ];
    for command in commands {
        let run = sandbox.awaken(command);
        let text = run.stdout + &run.stderr;
        assert!(text.contains(r"\nFORGED") && !text.contains("\nFORGED"), "{command:?}: {text}");
    }
}
