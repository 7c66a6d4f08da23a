//! One model, with its user's data and its sessions.

use crate::reply::Reply;
use crate::user::User;
use crate::{clock, explain, score, session, user};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::Arc;
use yinzi::composer::Conversion;
use yinzi::{Composer, Error, ErrorKind, Model, Result, Session, ToneStyle};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Request {
    Convert(Line),
    Conversions(Line, u8),
    Score(String),
    Pinyin(String, Tones),
    NewSession(u32),
    FreeSession(u32),
    Act(u32, session::Action),
    Option(u32, String),
    Explain(u32),
    User(user::Request),
}

/// Names and values.
type Options = Vec<(String, String)>;

#[derive(Deserialize)]
pub struct Line {
    pinyin: String,
    context: String,
    options: Options,
}

#[derive(Deserialize)]
#[serde(remote = "ToneStyle", rename_all = "lowercase")]
enum ToneNames {
    Marks,
    Digits,
    None,
}

#[derive(Deserialize)]
pub struct Tones(#[serde(with = "ToneNames")] ToneStyle);

pub struct Engine {
    model: Model,
    pub user: User,
    sessions: BTreeMap<u32, Session>,
    /// Kept from the last line, since a layout or fuzzy pairs take a while to set up.
    converter: Option<(Options, Composer)>,
}

impl Engine {
    pub fn new(model: Model) -> Self {
        Self { model, user: User::new(), sessions: BTreeMap::new(), converter: None }
    }

    pub fn answer(&mut self, request: Request, file: &[u8]) -> Result<Reply> {
        match request {
            Request::Convert(line) => Reply::of(self.converter(&line)?.convert_line(&line.pinyin)?),
            Request::Conversions(line, count) => {
                let found = self.converter(&line)?.conversions(&line.pinyin, count.into(), true)?;
                let describe = |it| describe_conversion(it, &found.keys);
                Reply::of(Vec::from_iter(found.candidates.iter().map(describe)))
            }
            Request::Score(text) => score::report(&self.model, &text),
            Request::Pinyin(text, Tones(style)) => Reply::of(self.model.pinyin(&text, style)?),
            Request::NewSession(id) => {
                self.sessions.insert(id, self.new_composer().into());
                Reply::of(())
            }
            Request::FreeSession(id) => Reply::of(self.sessions.remove(&id).is_some()),
            Request::Act(id, action) => session::act(self.session(id)?, action),
            Request::Option(id, name) => Reply::of(self.session(id)?.option(&name)?),
            Request::Explain(id) => Reply::of(explain::first(self.session(id)?.composer())?),
            Request::User(request) => self.user.answer(request, file, &self.model),
        }
    }

    fn new_composer(&self) -> Composer {
        let mut composer = Composer::new(&self.model);
        composer.set_user(Some(&self.user.store));
        composer.set_clock(Some(Arc::new(clock::local_time)));
        composer
    }

    fn converter(&mut self, line: &Line) -> Result<&mut Composer> {
        let converter = match self.converter.take().filter(|last| last.0 == line.options) {
            Some(last) => last,
            None => {
                let mut composer = self.new_composer();
                line.options.iter().try_for_each(|it| composer.set_option(&it.0, &it.1))?;
                (line.options.clone(), composer)
            }
        };
        let composer = &mut self.converter.insert(converter).1;
        composer.set_context(&line.context);
        Ok(composer)
    }

    fn session(&mut self, id: u32) -> Result<&mut Session> {
        let freed = || Error::new(ErrorKind::InvalidArgument, "the session has been freed");
        self.sessions.get_mut(&id).ok_or_else(freed)
    }
}

fn describe_conversion(conversion: &Conversion, keys: &str) -> Value {
    let analysis = conversion.analysis.clone().unwrap_or_default();
    json!({
        "text": conversion.text,
        "rest": keys.get(conversion.consumed..).unwrap_or_default(),
        "pinyin": analysis.pinyin,
        "isCorrection": analysis.is_correction,
        "probability": analysis.probability,
    })
}
