//! Web and e-mail addresses and file names in a written line.

use std::ops::Range;

/// What begins an address even straight after pinyin.
const PREFIXES: [&str; 4] = ["https://", "http://", "www.", "mailto:"];
/// Common top-level domains and file extensions. None is pinyin in full, so `hao.ni` is not taken.
const ENDINGS: &str = "\
    app biz cc cn co com dev edu eu gov hk info io jp kr net org ru sg tv tw uk us xyz apk bat c \
    conf cpp css csv dll doc docx exe gif go gz h hpp htm html ini java jpeg jpg js json log md \
    mp3 mp4 pdf php png ppt pptx py rar rs sh so sql svg tar toml ts txt wav xls xlsx xml yaml \
    yml zip";
/// Marks that end the sentence rather than the address before them.
const CLOSING_MARKS: [char; 8] = ['.', ',', ';', ':', '!', '?', '\'', '-'];

/// The byte ranges of the addresses in `text`, in order.
pub fn find_addresses(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(gap) = text[at..].find(|it: char| it.is_ascii_alphanumeric()) {
        let start = at + gap;
        let rest = &text[start..];
        let name = &rest[..rest.find(|it| !is_in_name(it)).unwrap_or(rest.len())];
        at = start + name.len();
        if let Some(lead) = address_start(name, &rest[name.len()..]) {
            at += tail_length(&text[at..]);
            found.push(start + lead..start + lead + without_closing(&text[start + lead..at]).len());
        }
    }
    found
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || "._-+@%".contains(character)
}

/// Where in `name`, which `after` follows, an address begins.
fn address_start(name: &str, after: &str) -> Option<usize> {
    let scheme_marks = ["://", ":"].into_iter().find(|marks| after.starts_with(marks));
    let lower = name.to_ascii_lowercase() + scheme_marks.unwrap_or_default();
    let name = lower[..name.len()].trim_end_matches(CLOSING_MARKS);
    if let Some((_, host)) = name.split_once('@') {
        return host.contains('.').then_some(0);
    }
    let prefixed = PREFIXES.iter().filter_map(|prefix| lower.find(prefix)).min();
    let ending = name.rsplit_once('.').map(|split| split.1);
    let is_known = ending.is_some_and(|ending| ENDINGS.split(' ').any(|known| known == ending));
    prefixed.or((is_known || scheme_marks == Some("://")).then_some(0))
}

/// How much of `after`, which follows a name, is a port, path or query.
fn tail_length(after: &str) -> usize {
    let goes_on = match after.as_bytes() {
        [b'/' | b'#', ..] => true,
        [b':', next, ..] => next.is_ascii_digit() || *next == b'/',
        // A question mark begins a query only where a parameter follows.
        [b'?', rest @ ..] => rest.iter().find(|&&it| !is_in_name(it.into())) == Some(&b'='),
        _ => false,
    };
    let is_in_tail = |byte: &u8| byte.is_ascii_graphic() && !b"\"<>".contains(byte);
    if goes_on { after.bytes().take_while(is_in_tail).count() } else { 0 }
}

fn without_closing(address: &str) -> &str {
    let address = address.trim_end_matches(CLOSING_MARKS);
    if address.contains('(') { address } else { address.trim_end_matches(')') }
}
