//! What goes back to JavaScript.

use serde::Serialize;
use serde_json::json;
use yinzi::{Error, ErrorKind, Result};

/// JSON: an object with either `value` or `error`.
pub struct Reply(pub Vec<u8>);

#[derive(Serialize)]
struct Success<T> {
    value: T,
}

impl Reply {
    pub fn of(value: impl Serialize) -> Result<Self> {
        let json = serde_json::to_vec(&Success { value });
        json.map(Self).map_err(|error| Error::new(ErrorKind::Io, error.to_string()))
    }

    pub fn failure(error: &Error) -> Self {
        let error = json!({ "kind": format!("{:?}", error.kind()), "message": error.to_string() });
        Self(json!({ "error": error }).to_string().into())
    }
}

/// A variant's name in lower case, as `yinzi serve` gives it.
pub fn kind_name(kind: impl std::fmt::Debug) -> String {
    let mut name = format!("{kind:?}");
    name.make_ascii_lowercase();
    name
}
