//! What the commands that type through a session share: their options, and the names of keys.

use crate::engine::{Engine, EngineArgs};
use clap::{ArgMatches, Command};
use xkeysym::Keysym;
use yinzi::session::{Key, Session};

/// The flags of [`EngineArgs`], with `--set` going to the session, which knows more options.
pub struct SessionArgs {
    engine: EngineArgs,
    settings: Vec<(String, String)>,
}

impl clap::Args for SessionArgs {
    fn augment_args(command: Command) -> Command {
        let help = "Set an option, such as layout, fuzzy, script, page_size or prediction";
        EngineArgs::augment_args(command).mut_arg("settings", |set| set.help(help))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for SessionArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut matches = matches.clone();
        let settings = matches.remove_many("settings").into_iter().flatten().collect();
        Ok(Self { engine: EngineArgs::from_arg_matches(&matches)?, settings })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|updated| *self = updated)
    }
}

/// Makes sessions that are all set up alike.
pub struct Sessions {
    pub engine: Engine,
    settings: Vec<(String, String)>,
}

impl SessionArgs {
    /// `defaults` are the command's own options, which `--set` overrides.
    pub fn open(self, defaults: &[(&str, &str)]) -> crate::Result<Sessions> {
        let defaults = defaults.iter().map(|&(name, value)| (name.to_owned(), value.to_owned()));
        let settings = defaults.chain(self.settings).collect();
        Ok(Sessions { engine: self.engine.open_to_learn()?, settings })
    }
}

impl Sessions {
    pub fn start(&self) -> yinzi::Result<Session> {
        let mut session = Session::from(self.engine.composer()?);
        for (name, value) in &self.settings {
            session.set_option(name, value)?;
        }
        Ok(session)
    }
}

/// Reads a key as the library does, and also the rarer names that it leaves out: `Cyrillic_a`,
/// `dead_acute`, `EuroSign`.
pub fn parse_key(name: &str) -> yinzi::Result<Key> {
    name.parse().or_else(|error| {
        let (modifiers, base) = name.split_at(name.rfind('+').map_or(0, |plus| plus + 1));
        let is_named = |&keysym: &u32| {
            Keysym::new(keysym).name().and_then(|known| known.strip_prefix("XK_")) == Some(base)
        };
        let keysym = (0..=u16::MAX.into()).find(is_named).ok_or(error)?;
        format!("{modifiers}{keysym:#x}").parse()
    })
}
