//! Writing a candidate in the user's script, word by word as the search found them.

use super::{Candidate, CandidateKind, Filter, Query};
use crate::decoder::Step;
use crate::lexicon::WordKey;
use crate::script::Script;

/// Words that are at least this likely a name, in log10 units, begin with a surname.
const MIN_NAME_SCORE: f32 = -6.0;

pub(super) struct InScript;

impl Filter for InScript {
    fn pass(&mut self, query: &Query, candidate: &mut Candidate) -> bool {
        let is_converted = matches!(candidate.kind, CandidateKind::Sentence | CandidateKind::Word);
        if query.options.script != Script::Simplified && is_converted {
            let shown =
                picked_form(query, &candidate.text).unwrap_or_else(|| show(query, candidate));
            candidate.text = unhidden_form(query, &candidate.text, shown).into();
        }
        true
    }
}

fn picked_form(query: &Query, word: &str) -> Option<String> {
    query.scorer.personal?.form(WordKey::of(word.chars())).map(str::to_owned)
}

fn show(query: &Query, candidate: &Candidate) -> String {
    let (lattice, steps) = (query.search.lattice(), Vec::from_iter(candidate.steps()));
    let mut words = vec![query.scorer.context.last_word_text.clone()];
    words.extend(steps.iter().map(|&step| lattice.text(query.scorer.lexicon(), step).collect()));
    words.push(String::new());
    let mut shown = String::new();
    for (at, [before, word, after]) in words.array_windows().enumerate() {
        // The form picked for a lone character says little about it in a sentence.
        let is_lone = word.chars().nth(1).is_none();
        if let Some(picked) = picked_form(query, word).filter(|_| !is_lone) {
            shown += &picked;
            continue;
        }
        let usual = query.options.script.show_word(query.forms(), [before, word, after]);
        let surname =
            own_form_of_surname(query, &steps[at..steps.len().min(at + 1 + usize::from(is_lone))]);
        shown.extend(surname.into_iter().chain(usual.chars().skip(usize::from(surname.is_some()))));
    }
    // Separators after letters that were left as typed.
    let rest = candidate.text.chars().skip(shown.chars().count());
    shown.extend(rest);
    shown
}

/// If `steps` are a name whose surname is a Traditional character as it stands (范, 余), that one.
fn own_form_of_surname(query: &Query, steps: &[Step]) -> Option<char> {
    let (lattice, mut glyphs) = (query.search.lattice(), Vec::new());
    steps.iter().for_each(|&step| lattice.push_glyphs(query.scorer.lexicon(), step, &mut glyphs));
    let first = glyphs.first()?.character;
    query.forms()?.of(first).find(|&form| form == first)?;
    let text = String::from_iter(glyphs.iter().map(|glyph| glyph.character));
    let reading: Vec<_> = glyphs.iter().map(|glyph| glyph.syllable).collect::<Option<_>>()?;
    let score = query.scorer.parts.tables.names.as_ref()?.score(&text, &reading);
    (lattice.is_name(steps[0]) || score? >= MIN_NAME_SCORE).then_some(first)
}

/// A character's form that the user hid gives way to its next one.
fn unhidden_form(query: &Query, simplified: &str, shown: String) -> String {
    let is_hidden =
        |text: &String| query.scorer.personal.is_some_and(|it| it.hides(WordKey::of(text.chars())));
    let (Some(forms), Ok(character)) =
        (query.forms().filter(|_| is_hidden(&shown)), simplified.parse())
    else {
        return shown;
    };
    let mut others =
        forms.of(character).map(|form| query.options.script.localise(character, form).to_string());
    others.find(|form| !is_hidden(form)).unwrap_or(shown)
}
