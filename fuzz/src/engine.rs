//! Stands in for src/cli/engine.rs under `serve`, which then has the tiny model and opens no files.

use yinzi::Composer;
use yinzi::user::UserStore;

#[derive(clap::Args)]
pub struct EngineArgs {
    #[arg(long)]
    settings: Vec<String>,
}

pub struct Engine(UserStore);

impl EngineArgs {
    pub fn open_to_learn(self) -> crate::Result<Engine> {
        Ok(Engine(UserStore::in_memory()))
    }
}

impl Engine {
    pub fn composer(&self) -> yinzi::Result<Composer> {
        let mut composer = Composer::new((crate::MODELS.tiny)());
        composer.set_user(Some(&self.0));
        Ok(composer)
    }
}
