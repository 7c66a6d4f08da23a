//! Yinzi's own export: everything in a store, as tab-separated rows.

use super::escapes::unescape;
use super::limits::MAX_PHRASE_ROW_BYTES;
use super::options::Format;
use super::rows::{LineReader, Rows};
use crate::learning::{Entry, Phrase, PhraseKind, Snapshot};
use crate::learning::{Key, Kind, Record, Usage};
use crate::learning::{check_text, parse_spellings, spell};
use crate::{Error, ErrorKind, Result};
use std::io::{self, Write};

const TITLE: &str = "# Yinzi user data, version ";
const VERSION: u32 = 1;

/// The format that a comment at the top of a file names.
pub fn announced(comment: &str) -> Result<Option<Format>> {
    match comment.strip_prefix(TITLE).and_then(|version| version.parse::<u32>().ok()) {
        Some(version) if version > VERSION => {
            let message = format!("export version {version} is newer than {VERSION}; update Yinzi");
            Err(Error::new(ErrorKind::NewerVersion, message))
        }
        version => Ok(version.map(|_| Format::Yinzi)),
    }
}

/// The rows are sorted, so equal stores give equal files.
pub fn write(snapshot: &Snapshot, writer: &mut dyn Write) -> io::Result<()> {
    writeln!(writer, "{TITLE}{VERSION}")?;
    writeln!(writer, "# kind\tword\treading or previous word\tscore\tuses\tpicks\tage")?;
    let row = |record: &Record| {
        let Record { key, usage } = record;
        let (kind, detail) = match key {
            Key::Learned { reading, .. } => ("learned", spell(reading)),
            Key::Pair { previous, .. } => ("pair", previous.to_string()),
            Key::Form { shown, .. } => ("form", shown.to_string()),
            Key::Hidden { text } => return Some(format!("hidden\t{text}")),
            Key::Phrase { .. } => return Phrase::of_record(record).as_ref().map(phrase_row),
            Key::Added { .. } => return None,
        };
        let base = usage.base.map(|base| base.to_string()).unwrap_or_default();
        let (text, age) = (key.text(), snapshot.era() - usage.era);
        Some(format!("{kind}\t{text}\t{detail}\t{base}\t{}\t{}\t{age}", usage.uses, usage.picks))
    };
    let added = snapshot
        .added_words()
        .map(|it| format!("added\t{}\t{}\t{}", it.text, it.pinyin(), it.score));
    let mut rows: Vec<_> = added.chain(snapshot.records().filter_map(row)).collect();
    rows.sort_unstable();
    rows.iter().try_for_each(|row| writeln!(writer, "{row}"))
}

fn phrase_row(phrase: &Phrase) -> String {
    let Phrase { code, place, kind, .. } = phrase;
    format!("{}\t{}\t{code}\t{place}", kind.name(), phrase.escaped_text())
}

pub struct Reader;

impl LineReader for Reader {
    fn max_row_bytes(&self) -> usize {
        MAX_PHRASE_ROW_BYTES
    }

    fn read(&mut self, line: &str, number: usize, rows: &mut Rows) -> Result<()> {
        let fields: Vec<_> = line.trim().split('\t').collect();
        if let Some(entry) = entry(&fields) {
            rows.take_entry(number, entry)
        } else if let Some(record) = record(&fields) {
            rows.take_record(record)
        } else if let Some(phrase) = phrase(&fields) {
            rows.take_phrase(number, Ok(phrase))
        } else {
            rows.skip(number, "the row is not as Yinzi exports it")
        }
    }

    fn finish(&mut self, _: &mut Rows) -> Result<Format> {
        Ok(Format::Yinzi)
    }
}

fn entry(fields: &[&str]) -> Option<Entry> {
    let ["added", text, reading, score] = *fields else { return None };
    Some(Entry {
        text: text.into(),
        reading: parse_spellings(reading, text)?,
        score: score.parse().ok()?,
    })
}

fn phrase(fields: &[&str]) -> Option<Phrase> {
    let [kind, text, code, place] = *fields else { return None };
    let kind = PhraseKind::ALL.into_iter().find(|known| known.name() == kind)?;
    Some(Phrase { code: code.into(), text: unescape(text)?, place: place.parse().ok()?, kind })
}

fn record(fields: &[&str]) -> Option<Record> {
    check_text(fields.get(1)?).ok()?;
    if let ["hidden", text] = *fields {
        return Some(Record { key: Key::Hidden { text: text.into() }, usage: Usage::default() });
    }
    let [kind, text, detail, base, uses, picks, age] = *fields else { return None };
    let kind = match kind {
        "learned" => Kind::Learned,
        "pair" => Kind::Pair,
        "form" => Kind::Form,
        _ => return None,
    };
    let key = Key::from_parts(kind, text, detail)?;
    let usage = Usage {
        uses: uses.parse().ok()?,
        picks: picks.parse().ok()?,
        base: if base.is_empty() { None } else { Some(base.parse().ok()?) },
        era: -i64::from(age.parse::<u32>().ok()?),
    };
    usage.is_plausible().then_some(Record { key, usage })
}
