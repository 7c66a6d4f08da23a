//! Input that stays as typed: addresses, file names and words with capitals.

use super::editor::Editor;
use std::ops::Range;

/// What begins a web address even straight after pinyin.
const WEB_PREFIXES: [(&str, char); 3] = [("www", '.'), ("https", ':'), ("http", ':')];
/// What begins an address when it is the whole input and a colon follows.
const SCHEMES: [&str; 9] =
    ["file", "ftp", "git", "http", "https", "localhost", "mailto", "sftp", "ssh"];
/// Beginnings of addresses that also read as pinyin. Alone before a point, they are far more often
/// the address.
const HOSTS: &str = "\
    aliyun api baidu bilibili bing blog docs douban douyin gitee jd mail meituan news pan qq sina \
    sohu taobao tieba tmall weibo weixin xiaohongshu youku zhihu";
/// What makes an address of a number and a point, as in 12306.cn.
const DOMAINS: [&str; 4] = ["cn", "com", "net", "org"];
/// The marks that go on a Latin word: main.rs, user_id, GPT-4, TCP/IP.
const JOINERS: &str = "._-/";
/// The marks of an address before its path. A path takes nearly any.
const ADDRESS_MARKS: &str = "._-/@:+?#%=&~";
const NEVER_IN_ADDRESS: &str = "\"<>\\";

/// The parts of the unselected keys that stay as typed.
#[derive(Default)]
pub(super) struct Latin {
    /// Offsets in the composer's keys, in order.
    pub ranges: Vec<Range<usize>>,
    /// Whether the one range is an address, or a name with marks in it.
    pub is_address: bool,
}

impl Latin {
    /// Whether the key at `offset` stays as typed.
    pub fn has(&self, offset: usize) -> bool {
        self.ranges.iter().any(|range| range.contains(&offset))
    }

    /// Whether the key before `cursor` stays as typed.
    pub fn is_before(&self, cursor: usize) -> bool {
        self.is_address || cursor.checked_sub(1).is_some_and(|offset| self.has(offset))
    }

    /// Whether `cursor` would cut a word or an address in two.
    pub fn surrounds(&self, cursor: usize) -> bool {
        self.ranges.iter().any(|range| range.start < cursor && cursor < range.end)
    }
}

impl Editor<'_> {
    pub(super) fn find_latin(&mut self) -> Latin {
        if self.is_address() {
            let open = self.composer.selected_keys()..self.composer.keys().len();
            return Latin { ranges: vec![open], is_address: true };
        }
        Latin { ranges: self.composer.latin_words(), is_address: false }
    }

    pub(super) fn is_address(&self) -> bool {
        let keys = self.open_keys();
        let is_mark = |key: char| key.is_ascii_punctuation() && !self.composer.takes_key(key);
        self.state.continues_address
            || keys.contains(is_mark)
            || (self.state.preceding.ends_in_number_and_point() && DOMAINS.contains(&keys))
    }

    /// Whether the input is so surely an address that no conversion is worth showing.
    pub(super) fn is_web_address(&self) -> bool {
        self.open_keys().starts_with("www.") || self.open_keys().contains("://")
    }

    /// Whether `key`, a digit or a mark, is part of a Latin word or an address that is under way.
    pub(super) fn extends_latin(&self, latin: &Latin, key: char) -> bool {
        if !latin.is_address {
            return key.is_ascii_digit() && latin.is_before(self.composer.cursor());
        }
        let keys = self.open_keys();
        let has_path = keys.split_once("://").map_or(keys, |split| split.1).contains('/');
        key.is_ascii_digit()
            || ADDRESS_MARKS.contains(key)
            || (has_path && key.is_ascii_graphic() && !NEVER_IN_ADDRESS.contains(key))
    }

    /// If `mark` shows that the input ends in an address, how many keys of it have been typed.
    pub(super) fn address_begun_by(&mut self, latin: &Latin, mark: char) -> Option<usize> {
        let keys = self.open_keys();
        let all = keys.len();
        if self.composer.cursor() < self.composer.keys().len() {
            return (mark == '@').then_some(all);
        }
        // In double pinyin, any letters can be the end of a clause.
        let may_follow_pinyin = self.composer.layout().is_none();
        let begun = WEB_PREFIXES.iter().find(|&&(prefix, next)| {
            next == mark && keys.ends_with(prefix) && (may_follow_pinyin || keys == prefix)
        });
        if let Some((prefix, _)) = begun {
            return Some(prefix.len());
        }
        let is_address = match mark {
            '@' => true,
            ':' => SCHEMES.iter().any(|scheme| scheme.eq_ignore_ascii_case(keys)),
            '.' if HOSTS.split(' ').any(|host| host == keys) => true,
            _ if !JOINERS.contains(mark) => false,
            // e-mail, x-ray
            '-' if all == 1 => true,
            _ => match &latin.ranges[..] {
                [] => self.composer.is_unlike_pinyin(),
                words => words[0].len() == all,
            },
        };
        is_address.then_some(all)
    }
}
