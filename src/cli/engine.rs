//! The options of every command that types into a composer.

use crate::encoding::EncodingArgs;
use std::io::{self, Write};
use std::path::PathBuf;
use yinzi::Encoding;
use yinzi::user::{Dictionary, Health, ImportOptions, UserStore};
use yinzi::{Composer, Error, Model, Reranker};

#[derive(clap::Args)]
pub struct EngineArgs {
    /// A model file [default: the built-in model]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Set a typing option, such as layout, fuzzy, script, sentences, english or emoji
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = parse_setting)]
    settings: Vec<(String, String)>,
    /// A user store to draw on
    #[arg(long, value_name = "FILE")]
    user: Option<PathBuf>,
    /// Attach a dictionary or a word list
    #[arg(long = "dictionary", value_name = "FILE")]
    dictionaries: Vec<PathBuf>,
    /// A second pass, from `yinzi reranker fetch`
    #[arg(long, value_name = "FILE")]
    reranker: Option<PathBuf>,
    #[command(flatten)]
    text: EncodingArgs,
}

fn parse_setting(setting: &str) -> Result<(String, String), &'static str> {
    let (name, value) = setting.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

/// Makes composers that are all set up alike.
pub struct Engine {
    pub model: Model,
    /// That of all the text that the command reads.
    pub encoding: Option<&'static Encoding>,
    settings: Vec<(String, String)>,
    user: Option<UserStore>,
    dictionaries: Vec<Dictionary>,
    reranker: Option<Reranker>,
}

impl EngineArgs {
    /// For a command that only reads the user store, so that a missing one is a mistake.
    pub fn open(self) -> crate::Result<Engine> {
        if let Some(path) = &self.user {
            path.metadata().map_err(|error| Error::io(path, error))?;
        }
        let engine = self.open_to_learn()?;
        match engine.user.as_ref().map(UserStore::status) {
            Some(status) if status.health == Health::Damaged => {
                Err("the user store may lack words; run this again to use what is left".into())
            }
            _ => Ok(engine),
        }
    }

    pub fn open_to_learn(self) -> crate::Result<Engine> {
        let model = Model::open_or_builtin(self.model.as_deref())?;
        let user = self.user.as_deref().map(UserStore::open).transpose()?;
        if let Some(status) = user.as_ref().map(UserStore::status)
            && status.health != Health::Ok
        {
            writeln!(io::stderr(), "yinzi: {}", status.message)?;
        }
        let (encoding, mut options) = (self.text.encoding, ImportOptions::default());
        if let Some(encoding) = encoding {
            options.set("encoding", encoding.name())?;
        }
        let mut dictionaries = Vec::new();
        for path in &self.dictionaries {
            let (dictionary, report) = Dictionary::load(path, &options, Some(&model))?;
            for row in report.skipped {
                writeln!(io::stderr(), "{}:{}: skipped: {}", path.display(), row.line, row.reason)?;
            }
            dictionaries.push(dictionary);
        }
        let reranker = self.reranker.as_deref().map(Reranker::open).transpose()?;
        Ok(Engine { model, encoding, settings: self.settings, user, dictionaries, reranker })
    }
}

impl Engine {
    /// Unless one was named, uses the reranker that was fetched, if there is one and it opens.
    pub fn find_reranker(&mut self) {
        let path = Reranker::default_path().filter(|path| self.reranker.is_none() && path.exists());
        match path.as_deref().map(Reranker::open) {
            Some(Ok(reranker)) => self.reranker = Some(reranker),
            Some(Err(error)) => drop(writeln!(io::stderr(), "yinzi: no reranker: {error}")),
            None => {}
        }
    }

    pub fn composer(&self) -> yinzi::Result<Composer> {
        let mut composer = Composer::new(&self.model);
        for (name, value) in &self.settings {
            composer.set_option(name, value)?;
        }
        composer.set_user(self.user.as_ref());
        composer.set_reranker(self.reranker.as_ref());
        for dictionary in &self.dictionaries {
            composer.attach(dictionary)?;
        }
        Ok(composer)
    }
}
