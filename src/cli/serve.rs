//! `yinzi serve`.

use crate::Result;
use crate::sessions::{SessionArgs, parse_key};
use serde_json::{Map, Value, json};
use std::io::{self, BufRead, Read, Write};
use yinzi::session::{Choice, Field, Key, Offset, Session, View, ViewSegment};

const MAX_LINE_BYTES: usize = 16 << 20;
const COMMANDS: &str =
    "key, keysym, select, syllable, page, highlight, click, set, field or action";

/// Keeps an input method on standard input and output, for an editor.
///
/// Each line is a JSON object, such as {"key": "n"}, {"key": "space"} or {"select": 1}. It is
/// answered by one with the text to commit, the preedit and the candidates, or with an error.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    sessions: SessionArgs,
}

pub fn run(args: Args) -> Result {
    let mut session = args.sessions.open(&[])?.start()?;
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    while input.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut line)? > 0 {
        let answer = if line.len() == MAX_LINE_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            json!({ "error": format!("the line is longer than {} MiB", MAX_LINE_BYTES >> 20) })
        } else {
            answer(&mut session, &line)
        };
        writeln!(io::stdout(), "{answer}")?;
        line.clear();
    }
    Ok(())
}

fn answer(session: &mut Session, line: &[u8]) -> Value {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    let mut request = match serde_json::from_slice(line) {
        Ok(Value::Object(request)) => request,
        Ok(_) => return json!({ "error": "a request is a JSON object" }),
        Err(error) => return json!({ "error": format!("the line is not JSON: {error}") }),
    };
    let id = request.remove("id");
    let mut answer = match perform(session, request) {
        Ok(handled) => describe(session.view(), handled),
        Err(error) => json!({ "error": error.to_string() }),
    };
    if let Some(id) = id {
        answer["id"] = id;
    }
    answer
}

/// Returns whether the request was handled, which only a key or a move may not be.
fn perform(session: &mut Session, mut request: Map<String, Value>) -> Result<bool> {
    let (context, modifiers) = (request.remove("context"), request.remove("modifiers"));
    if request.len() > 1 || (modifiers.is_some() && !request.contains_key("keysym")) {
        return Err(format!("a request has one of {COMMANDS}; modifiers go with keysym").into());
    }
    if let Some(context) = context {
        session.set_context(text("context", &context)?);
    }
    let Some((command, value)) = request.iter().next() else { return Ok(true) };
    match command.as_str() {
        "key" => {
            let key = parse_key(text(command, value)?)?;
            let is_handled = session.press(key);
            session.press(key.released());
            return Ok(is_handled);
        }
        "keysym" => {
            let modifiers = modifiers.map_or(Ok(0), |bits| number("modifiers", &bits))?;
            return Ok(session.press(Key { keysym: number(command, value)?, modifiers }));
        }
        "page" => return Ok(session.turn_page(is_forward(command, value)?)),
        "highlight" => return Ok(session.move_highlight(is_forward(command, value)?)),
        "select" => session.select(number(command, value)?)?,
        "syllable" if value == "undo" => return Ok(session.unselect_syllable()),
        "syllable" => {
            let index = number(command, value).map_err(|error| format!("{error}, or undo"))?;
            session.select_syllable(index)?
        }
        "click" => session.click_preedit(number(command, value)?)?,
        "set" => {
            for (name, value) in value.as_object().ok_or("set takes an object of options")? {
                let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                session.set_option(name, &value)?;
            }
        }
        "field" => session.set_field(match value.as_str() {
            Some("normal") => Field::Normal,
            Some("private") => Field::Private,
            Some("password") => Field::Password,
            _ => return Err("field takes normal, private or password".into()),
        }),
        "action" => match value.as_str() {
            Some("commit") => session.commit(),
            Some("focus_out") => session.focus_out(),
            Some("reset") => session.reset(),
            _ => return Err("action takes commit, focus_out or reset".into()),
        },
        _ => return Err(format!("unknown request; the requests are {COMMANDS}").into()),
    }
    Ok(true)
}

// Serde's own messages for a wrong type would quote the value, which may be typed text.
fn text<'a>(name: &str, value: &'a Value) -> Result<&'a str> {
    Ok(value.as_str().ok_or_else(|| format!("{name} takes a string"))?)
}

fn number<T: TryFrom<u64>>(name: &str, value: &Value) -> Result<T> {
    let number = value.as_u64().and_then(|number| number.try_into().ok());
    Ok(number.ok_or_else(|| format!("{name} takes a whole number from 0"))?)
}

fn is_forward(name: &str, value: &Value) -> Result<bool> {
    match value.as_str() {
        Some("next") => Ok(true),
        Some("previous") => Ok(false),
        _ => Err(format!("{name} takes next or previous").into()),
    }
}

fn kind_name(kind: impl std::fmt::Debug) -> String {
    format!("{kind:?}").to_lowercase()
}

fn offset(at: Offset) -> Value {
    json!({ "bytes": at.bytes, "characters": at.characters })
}

fn segment(it: &ViewSegment) -> Value {
    json!({ "kind": kind_name(it.kind), "start": offset(it.start), "end": offset(it.end) })
}

fn candidate(Choice { label, text, comment, kind, .. }: &Choice) -> Value {
    json!({ "label": **label, "text": **text, "comment": **comment, "kind": kind_name(kind) })
}

fn describe(view: &View, handled: bool) -> Value {
    json!({
        "handled": handled,
        "commit": *view.commit,
        "preedit": *view.preedit,
        "cursor": offset(view.cursor),
        "segments": view.segments.iter().map(segment).collect::<Value>(),
        "candidates": view.candidates.iter().map(candidate).collect::<Value>(),
        "syllables": view.syllables.iter().map(|it| it.as_str()).collect::<Value>(),
        "syllable_keys": *view.syllable_keys,
        "highlight": view.highlight,
        "page": view.page,
        "has_next_page": view.has_next_page,
        "is_predicting": view.is_predicting,
        "is_english": view.is_english,
        "is_full_width": view.is_full_width,
        "has_latin_punctuation": view.has_latin_punctuation,
    })
}
