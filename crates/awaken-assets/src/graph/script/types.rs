//! Which tokens belong to types, and so are gone when the script runs.
//!
//! What is in doubt counts as code. An import is then taken for one that runs, which at worst asks for `import type`.

use super::tokens::{Bracket, Kind, Tokens};

/// These bound the work that one `<` can cause.
const MAX_TYPE_ARGUMENT_TOKENS: usize = 128;
const MAX_TYPE_ARGUMENT_DEPTH: usize = 8;

/// For each token, whether it is part of a type.
pub(super) fn mark_types(tokens: &Tokens<'_>) -> Vec<bool> {
    let mut is_type = vec![false; tokens.len()];
    let mut index = 0;
    while index < tokens.len() {
        let end = end_of_types_at(tokens, index).unwrap_or(index).min(tokens.len());
        is_type[index..end].fill(true);
        index = end.max(index + 1);
    }
    is_type
}

/// Where the types end that the token at `index` introduces.
fn end_of_types_at(tokens: &Tokens<'_>, index: usize) -> Option<usize> {
    let follows_operand = tokens.get(index.wrapping_sub(1)).ends_operand;
    let is_named = tokens.kind(index + 1) == Kind::Word && !tokens.get(index + 1).starts_line;
    match tokens.code(index) {
        ":" if tokens.kind(index) == Kind::Annotation => Some(skip_type(tokens, index + 1)),
        "as" | "satisfies" if follows_operand => Some(skip_type(tokens, index + 1)),
        "implements" if is_named => Some(skip_body_head(tokens, index)),
        "interface" if is_named => Some(skip_group(tokens, skip_body_head(tokens, index))),
        "declare" if matches!(tokens.code(index + 1), "module" | "namespace" | "global" | "class") => {
            Some(skip_group(tokens, skip_body_head(tokens, index)))
        }
        "type" if is_named && matches!(tokens.code(index + 2), "=" | "<") => {
            let equals = skip_angles(tokens, index + 2).unwrap_or(index + 2);
            if tokens.code(equals) == "=" { Some(skip_type(tokens, equals + 1)) } else { None }
        }
        "<" => {
            let end = skip_angles(tokens, index)?;
            // `a < b > c` compares. After type arguments no operand can follow but the brackets of a call or a body.
            let compares = matches!(tokens.kind(end), Kind::Word | Kind::Literal) && !tokens.get(end).starts_line;
            let is_shift = tokens.code(end) == ">" || tokens.code(end) == "=";
            let is_heritage = matches!(tokens.code(end), "extends" | "implements");
            let is_operator = follows_operand && !is_heritage && (compares || is_shift);
            if is_operator { None } else { Some(end) }
        }
        _ => None,
    }
}

/// The `{` that ends the head of a declaration.
fn skip_body_head(tokens: &Tokens<'_>, mut index: usize) -> usize {
    loop {
        index = match tokens.kind(index) {
            Kind::Open(_) | Kind::Close(_) | Kind::End => return index,
            _ if tokens.code(index) == ";" => return index,
            _ => skip_angles(tokens, index).unwrap_or(index + 1),
        };
    }
}

/// The index after the bracket that closes the one at `index`, or `index` if none opens there.
fn skip_group(tokens: &Tokens<'_>, mut index: usize) -> usize {
    let mut depth = 0_usize;
    loop {
        match tokens.kind(index) {
            Kind::Open(_) => depth += 1,
            Kind::Close(_) if depth == 1 => return index + 1,
            Kind::Close(_) if depth > 1 => depth -= 1,
            Kind::End => return index,
            _ if depth == 0 => return index,
            _ => {}
        }
        index += 1;
    }
}

/// The index after the `>` that closes the `<` at `start`, if all between them can be types.
fn skip_angles(tokens: &Tokens<'_>, start: usize) -> Option<usize> {
    if tokens.code(start) != "<" {
        return None;
    }
    let mut angles = 0_usize;
    let mut brackets = 0_usize;
    for index in start..start + MAX_TYPE_ARGUMENT_TOKENS {
        match (tokens.kind(index), tokens.code(index)) {
            (Kind::Open(_), _) => brackets += 1,
            (Kind::Close(_), _) => brackets = brackets.checked_sub(1)?,
            (Kind::Operator, "<") if angles < MAX_TYPE_ARGUMENT_DEPTH => angles += 1,
            (Kind::Operator, ">") if angles == 1 => return (brackets == 0).then_some(index + 1),
            (Kind::Operator, ">") => angles -= 1,
            (Kind::Operator, "," | "." | "|" | "&" | "=>" | "=" | "..." | "?" | ":" | "-") => {}
            (Kind::Operator, ";") if brackets > 0 => {}
            (Kind::Operator | Kind::Regex | Kind::End, _) => return None,
            _ => {}
        }
    }
    None
}

/// The index after the type that starts at `index`.
fn skip_type(tokens: &Tokens<'_>, mut index: usize) -> usize {
    // The `?` and `:` that conditional types have yet to show.
    let mut separators = 0_usize;
    loop {
        while matches!(
            tokens.code(index),
            "|" | "&" | "-" | "keyof" | "typeof" | "readonly" | "infer" | "new" | "abstract"
        ) || (tokens.code(index) == "asserts" && tokens.kind(index + 1) == Kind::Word)
        {
            index += 1;
        }
        index = skip_angles(tokens, index).unwrap_or(index);
        let is_parameters = tokens.kind(index) == Kind::Open(Bracket::Round);
        index = match tokens.kind(index) {
            Kind::Open(Bracket::Template) => {
                while tokens.kind(index) == Kind::Open(Bracket::Template) {
                    index = skip_group(tokens, index);
                }
                index + 1
            }
            Kind::Open(_) => skip_group(tokens, index),
            Kind::Word if tokens.code(index) == "import" => skip_group(tokens, index + 1),
            Kind::Word | Kind::String | Kind::Literal => index + 1,
            _ => return index,
        };
        index = skip_type_suffixes(tokens, index);
        match tokens.code(index) {
            "|" | "&" | "is" => {}
            "=>" if is_parameters => {}
            "extends" => separators += 2,
            "?" | ":" if separators > 0 => separators -= 1,
            _ => return index,
        }
        index += 1;
    }
}

fn skip_type_suffixes(tokens: &Tokens<'_>, mut index: usize) -> usize {
    loop {
        index = match tokens.code(index) {
            "." => index + 2,
            "[" if !tokens.get(index).starts_line => skip_group(tokens, index),
            "<" if let Some(end) = skip_angles(tokens, index) => end,
            _ => return index,
        };
    }
}
