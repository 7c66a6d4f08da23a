//! Runs a training job, in a build that can.

use super::{Job, Options, YinziProgress};
use crate::capi::boundary::{UserData, c_string};
use crate::crf::{Model, Templates};
use crate::file::check_output;
use crate::progress::Progress;
use crate::text::{Encoding, Lines, encoding_named};
use crate::train::{Corpus, FitSettings, Recipe, Training, adapt, train_pure};
use crate::{Error, Result, memory};
use std::ffi::{CStr, CString};
use std::path::{Path, PathBuf};

impl Job<'_> {
    pub(super) fn run(self, out: &Path, callback: YinziProgress, data: UserData) -> Result<()> {
        memory::ensure_now(0)?;
        let spill_folder = check_output(out, &self.inputs())?;
        let stage = CString::default();
        let mut progress = Host { callback, data, stage, done: 0, total: 0, goes_on: true };
        let model = self.build(spill_folder, &mut progress)?;
        progress.step("writing the model", 0, 0)?;
        model.save(out)
    }

    fn inputs(&self) -> Vec<PathBuf> {
        match self {
            Self::Text { text, .. } | Self::Adapt { text, .. } => text.clone(),
            Self::Crf { text, templates, .. } => {
                text.iter().cloned().chain(templates.map(Path::to_owned)).collect()
            }
            Self::Recipe { recipe, .. } => vec![recipe.into()],
        }
    }

    fn build(self, spill_folder: &Path, progress: &mut Host) -> Result<Model> {
        let (base, recipe) = match self {
            Self::Text { base, text, mut options } => {
                let encoding = take_encoding(&mut options)?;
                let mut recipe = Recipe::for_text(Corpus { paths: &text, encoding });
                set_limits(options, &mut recipe)?;
                (base, recipe)
            }
            Self::Recipe { base, recipe, folder } => {
                (base, Recipe::read(recipe, folder.or(recipe.parent()).unwrap_or(spill_folder))?)
            }
            Self::Crf { base, text, templates, mut options } => {
                let text = Corpus { paths: &text, encoding: take_encoding(&mut options)? };
                let read = |path| Templates::read(Lines::open(path)?);
                let templates = templates.map(read).transpose()?.unwrap_or_default();
                return train_pure(
                    text,
                    templates,
                    &fit_settings(options)?.for_pure(),
                    base,
                    progress,
                );
            }
            Self::Adapt { base, text, mut options } => {
                let text = Corpus { paths: &text, encoding: take_encoding(&mut options)? };
                return adapt(base, text, &fit_settings(options)?.for_adapting(), progress);
            }
        };
        Training { recipe: &recipe, base, tuning: Corpus::default(), spill_folder }.run(progress)
    }
}

fn take_encoding(options: &mut Options) -> Result<Option<&'static Encoding>> {
    let named = options.extract_if(.., |(name, _)| *name == "encoding").last();
    named.map(|(_, value)| encoding_named(value)).transpose()
}

fn set_limits(options: Options, recipe: &mut Recipe) -> Result<()> {
    for (name, value) in options {
        let parsed = match name {
            "memory_mib" => value.parse().ok().map(|value| recipe.memory_mib = value),
            "threads" => value.parse().ok().map(|value| recipe.threads = Some(value)),
            _ => None,
        };
        let message = "the options are encoding, and the numbers memory_mib and threads";
        parsed.ok_or_else(|| Error::invalid(message))?;
    }
    Ok(())
}

fn fit_settings(options: Options) -> Result<FitSettings> {
    let mut settings = FitSettings::default();
    for (name, value) in options {
        let parsed = match name {
            "epochs" => value.parse().ok().map(|value| settings.epochs = Some(value)),
            "l1" => value.parse().ok().map(|value| settings.l1 = Some(value)),
            "l2" => value.parse().ok().map(|value| settings.l2 = Some(value)),
            "min_count" => value.parse().ok().map(|value| settings.min_count = Some(value)),
            "rate" => value.parse().ok().map(|value| settings.rate = Some(value)),
            _ => None,
        };
        let message =
            "the options are encoding, and the numbers epochs, l1, l2, min_count and rate";
        parsed.ok_or_else(|| Error::invalid(message))?;
    }
    Ok(settings)
}

/// The host's callback. Once it has cancelled, it is not called again.
struct Host {
    callback: YinziProgress,
    data: UserData,
    stage: CString,
    done: u64,
    total: u64,
    goes_on: bool,
}

impl Host {
    fn call(&mut self, note: Option<&CStr>) -> bool {
        if let Some(callback) = self.callback.filter(|_| self.goes_on) {
            let stage = self.stage.as_c_str().into();
            self.goes_on = callback(self.data, stage, self.done, self.total, note.into());
        }
        self.goes_on
    }
}

impl Progress for Host {
    fn update(&mut self, stage: &str, done: u64, total: u64) -> bool {
        (self.stage, self.done, self.total) = (c_string(stage), done, total);
        self.call(None)
    }

    fn note(&mut self, message: &str) {
        self.call(Some(&c_string(message)));
    }
}
