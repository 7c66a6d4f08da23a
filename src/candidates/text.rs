//! Strings that C can borrow.

use std::ffi::CStr;
use std::fmt;
use std::ops::Deref;

/// A string that keeps a NUL after its end, so the C layer lends it without copying.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Text(String);

impl Text {
    /// The text.
    #[inline]
    pub fn as_str(&self) -> &str {
        self.0.strip_suffix('\0').unwrap_or_default()
    }

    /// The text with its NUL. The address holds until the text is changed or dropped.
    #[inline]
    pub fn as_c_str(&self) -> &CStr {
        CStr::from_bytes_until_nul(self.0.as_bytes()).unwrap_or_default()
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    /// Replaces the text by what `write` puts in an empty string, reusing the memory.
    #[inline]
    pub(crate) fn rewrite(&mut self, write: impl FnOnce(&mut String)) {
        self.0.clear();
        write(&mut self.0);
        self.0.push('\0');
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self(text + "\0")
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl PartialEq<str> for Text {
    fn eq(&self, other: &str) -> bool {
        self.as_str() == other
    }
}

impl fmt::Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(formatter)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(formatter)
    }
}
