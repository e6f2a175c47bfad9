//! Makes the text of ts-rs readable: a member on each line, and comments without rustdoc's markup.
//!
//! The formatter that ts-rs offers would add a TypeScript parser to every test build.

const MAX_WIDTH: usize = 120;

/// A declaration whose members end with commas, and its comments.
pub(super) fn lay_out(declaration: &str) -> String {
    let mut lines = Lines::default();
    // For each open bracket, whether it holds members on lines of their own.
    let mut open: Vec<bool> = Vec::new();
    let declaration = declaration.replace("[key in string]", "[key: string]");
    let mut rest = declaration.as_str();
    while let Some(next) = rest.chars().next() {
        if let Some(comment) = rest.strip_prefix("/**") {
            let (text, after) = comment.split_once("*/").unwrap();
            lines.add_comment(text);
            rest = after;
            continue;
        }
        let is_quote = matches!(next, '"' | '`');
        let (token, after) = rest.split_at(if is_quote { rest[1..].find(next).unwrap() + 2 } else { next.len_utf8() });
        rest = after;
        match next {
            '{' if !rest.starts_with(" [key") && !rest.starts_with('}') => {
                open.push(true);
                lines.end_with("{");
                lines.depth += 1;
            }
            '{' | '[' | '(' | '<' => {
                open.push(false);
                lines.add(token);
            }
            '}' | ']' | ')' | '>' => {
                if open.pop().unwrap() {
                    lines.end_with(if lines.current.is_empty() { "" } else { ";" });
                    lines.depth -= 1;
                }
                lines.add(token);
            }
            ',' if open.last() == Some(&true) => lines.end_with(";"),
            _ => lines.add(token),
        }
    }
    lines.end_with("");
    lines.done.join("\n")
}

#[derive(Default)]
struct Lines {
    done: Vec<String>,
    current: String,
    depth: usize,
}

impl Lines {
    fn add(&mut self, token: &str) {
        if !self.current.is_empty() || !token.trim().is_empty() {
            self.current += token;
        }
    }

    fn end_with(&mut self, token: &str) {
        let current = std::mem::take(&mut self.current);
        let line = if token == ";" { format!("{};", current.trim_end()) } else { current + token };
        match line.split_once(" = ") {
            Some((name, union)) if line.len() > MAX_WIDTH && union.contains(" | ") => {
                self.push(&format!("{name} ="));
                for choice in union.split(" | ") {
                    self.push(&format!("  | {choice}"));
                }
            }
            _ if line.is_empty() => {}
            _ => self.push(&line),
        }
    }

    fn push(&mut self, line: &str) {
        self.done.push(format!("{}{}", "  ".repeat(self.depth), line.trim_end()));
    }

    /// Keeps the first paragraph, since the others speak to Rust programmers, and any tags.
    fn add_comment(&mut self, comment: &str) {
        let lines = comment.trim().lines().map(|line| line.trim().trim_start_matches('*').trim());
        let (tags, prose): (Vec<&str>, Vec<&str>) = lines.partition(|line| line.starts_with('@'));
        let summary = prose.split(|line| line.is_empty()).next().unwrap_or_default().join(" ");
        let summary = without_links(&summary).replace("`None`", "`null`");
        let mut lines = wrap(&summary, MAX_WIDTH - 2 * self.depth - "/**  */".len());
        lines.extend(tags.into_iter().map(String::from));
        match &lines[..] {
            [] => {}
            [line] => self.push(&format!("/** {line} */")),
            _ => {
                self.push("/**");
                for line in lines {
                    self.push(&format!(" * {line}"));
                }
                self.push(" */");
            }
        }
    }
}

fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < width => *line += &format!(" {word}"),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

/// Leaves the text of each link. Brackets in code are no link.
fn without_links(text: &str) -> String {
    let mut plain = String::new();
    let mut is_code = false;
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        is_code ^= letter == '`';
        match letter {
            '[' if !is_code => {}
            ']' if !is_code => {
                if letters.peek() == Some(&'(') {
                    letters.find(|&letter| letter == ')');
                }
            }
            _ => plain.push(letter),
        }
    }
    plain
}
