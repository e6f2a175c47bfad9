//! The findings that a merge made inside one value.

use foldhash::HashMap;

use super::blend::Blend;
use crate::conflict::Conflict;
use crate::core::json::Place;
use crate::core::{Code, Diagnostic, Json, JsonRef, Severity};
use crate::location::Location;
use crate::resolver::ConflictResolver;
use crate::three_way::Three;

/// `merged`, without the findings of `check` that neither side has. Each place that has some is a conflict, whose loser
/// gives up just those changes that cause them.
pub(crate) fn keep_valid(
    location: &Location,
    values: Three<Option<JsonRef<'_>>>,
    mut merged: Json,
    check: impl Fn(JsonRef<'_>) -> Vec<Diagnostic>,
    resolver: &mut ConflictResolver<'_>,
) -> Json {
    let (Some(ours), Some(theirs)) = (values.ours, values.theirs) else { return merged };
    if merged.view() == ours || merged.view() == theirs {
        return merged;
    }
    let check = |value: JsonRef<'_>| {
        let mut findings = check(value);
        findings.retain(|found| found.severity > Severity::Info);
        findings
    };
    let findings = check(merged.view());
    if findings.is_empty() {
        return merged;
    }
    let known = Tally::of_sides(values.map(|value| Tally::of(&value.map(&check).unwrap_or_default())));
    let mut new = known.beyond(findings);
    while let Some(first) = new.first() {
        let topic = |found: &Diagnostic| (found.code, topic_of(&found.pointer, location));
        let (code, pointer) = topic(first);
        let place = location.descend(&pointer);
        let shown = values.map(|value| value?.pointer(&pointer).map(JsonRef::to_json));
        let name = format!("{place}\n{}\n{code}", place.pointer);
        let winner = resolver.decide_as(&name, Conflict::invalid(&place, first, shown));

        let mut allowed = known.clone();
        allowed.add(new.iter().filter(|found| topic(found) != topic(first)));
        let blend = Blend::of(location, winner.pick(ours, theirs), merged.view());
        merged = blend.most_that(|value| allowed.beyond(check(value)).is_empty());
        new = known.beyond(check(merged.view()));
    }
    merged
}

/// The pointer of the component, or else of the field or outermost list, that holds a finding.
fn topic_of(pointer: &str, location: &Location) -> String {
    let depth = if location.is_in_entity() { 2 } else { usize::MAX };
    let keys = Place::segments(pointer).take(depth).take_while(|segment| !is_index(segment));
    keys.map(|key| Place::ROOT.key(&key).to_string()).collect()
}

fn is_index(segment: &str) -> bool {
    segment.parse::<usize>().is_ok()
}

/// What a finding is, whichever item of a list it has moved to and whatever numbers it quotes.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Identity {
    code: Code,
    keys: Vec<String>,
    words: String,
}

impl Identity {
    fn of(finding: &Diagnostic) -> Identity {
        let keys = Place::segments(&finding.pointer).filter(|segment| !is_index(segment)).map(Into::into).collect();
        let mut words = String::new();
        let mut is_in_name = false;
        for character in finding.message.chars() {
            is_in_name ^= character == '"';
            if is_in_name || !matches!(character, '0'..='9' | '.' | '-') {
                words.push(character);
            }
        }
        Identity { code: finding.code, keys, words }
    }
}

/// How many findings there are of each identity.
#[derive(Clone, Default)]
struct Tally(HashMap<Identity, usize>);

impl Tally {
    fn of(findings: &[Diagnostic]) -> Tally {
        let mut tally = Tally::default();
        tally.add(findings.iter());
        tally
    }

    /// As many as the sides bring: each may have added its own.
    fn of_sides(tallies: Three<Tally>) -> Tally {
        let mut most = Tally::default();
        for identity in tallies.ours.0.keys().chain(tallies.theirs.0.keys()) {
            let [base, ours, theirs] = tallies.as_ref().map(|tally| tally.0.get(identity).copied().unwrap_or(0)).all();
            most.0.insert(identity.clone(), (ours + theirs).saturating_sub(base).max(ours).max(theirs));
        }
        most
    }

    fn add<'a>(&mut self, findings: impl Iterator<Item = &'a Diagnostic>) {
        for finding in findings {
            *self.0.entry(Identity::of(finding)).or_default() += 1;
        }
    }

    /// Those of `findings` that this does not account for.
    fn beyond(&self, mut findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let mut left = self.0.clone();
        findings.retain(|finding| match left.get_mut(&Identity::of(finding)) {
            Some(count @ 1..) => {
                *count -= 1;
                false
            }
            _ => true,
        });
        findings
    }
}
