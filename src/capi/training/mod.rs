//! Training and adapting models.

#[cfg(feature = "train")]
mod job;

use super::boundary::{Lent, Outcome, Text, Texts, UserData, guard, required};
use super::model::YinziModel;
use super::status::YinziStatus;
use crate::crf::Model;
use std::path::{Path, PathBuf};

/// Hears how a long job is going, on the thread that started it, and cancels it by returning false.
///
/// `done` of `total` steps of `stage` are finished; `total` is 0 when unknown. `note` is NULL, or a
/// finding worth showing, such as held-out accuracy. The strings last for the call.
pub type YinziProgress =
    Option<extern "C" fn(data: UserData, stage: Lent, done: u64, total: u64, note: Lent) -> bool>;

/// What to make a model from.
#[cfg_attr(not(feature = "train"), expect(dead_code))]
enum Job<'a> {
    Text {
        base: Option<&'a Model>,
        text: Vec<PathBuf>,
        options: Options<'a>,
    },
    Recipe {
        base: Option<&'a Model>,
        recipe: &'a Path,
        folder: Option<&'a Path>,
    },
    Crf {
        base: Option<&'a Model>,
        text: Vec<PathBuf>,
        templates: Option<&'a Path>,
        options: Options<'a>,
    },
    Adapt {
        base: &'a Model,
        text: Vec<PathBuf>,
        options: Options<'a>,
    },
}

type Options<'a> = Vec<(&'a str, &'a str)>;

#[cfg(not(feature = "train"))]
impl Job<'_> {
    fn run(self, _: &Path, _: YinziProgress, _: UserData) -> crate::Result<()> {
        Err(crate::Error::new(crate::ErrorKind::Unsupported, "this build of Yinzi cannot train"))
    }
}

fn run<'a>(
    job: impl FnOnce() -> Outcome<Job<'a>>,
    out_path: Text,
    progress: YinziProgress,
    data: UserData,
) -> YinziStatus {
    guard(|| Ok(job()?.run(out_path.path("out_path")?, progress, data)?))
}

/// Builds a model from `text_paths`, a NULL-terminated array of files or folders of text.
///
/// `base` lends its words and readings; NULL means the built-in model. The model is written to
/// `out_path`, and temporary files with no name go beside it. A cancelled or failed run leaves no
/// file. `progress` may be NULL, and is passed `data`. Binary files in a folder are skipped with a
/// note. It blocks, and uses all cores. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_train(
    base: Option<&YinziModel>,
    text_paths: Texts,
    out_path: Text,
    progress: YinziProgress,
    data: UserData,
) -> YinziStatus {
    yinzi_train_with_options(base, text_paths, Text::NULL, out_path, progress, data)
}

/// Like yinzi_train(). `options` is NULL, or settings such as
/// "encoding=gbk,memory_mib=2048,threads=4". Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_train_with_options(
    base: Option<&YinziModel>,
    text_paths: Texts,
    options: Text,
    out_path: Text,
    progress: YinziProgress,
    data: UserData,
) -> YinziStatus {
    let job = || {
        Ok(Job::Text {
            base: base.map(|base| &base.0),
            text: text_paths.paths("text_paths")?,
            options: options.settings("options")?,
        })
    };
    run(job, out_path, progress, data)
}

/// Like yinzi_train(), from a TOML recipe whose paths are under `data_folder`, or under the recipe's
/// own folder if that is NULL. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_train_recipe(
    base: Option<&YinziModel>,
    recipe_path: Text,
    data_folder: Text,
    out_path: Text,
    progress: YinziProgress,
    data: UserData,
) -> YinziStatus {
    let job = || {
        Ok(Job::Recipe {
            base: base.map(|base| &base.0),
            recipe: recipe_path.path("recipe_path")?,
            folder: data_folder.optional("data_folder")?.map(Path::new),
        })
    };
    run(job, out_path, progress, data)
}

/// Like yinzi_train(), but trains a character-level CRF, with no words and no n-grams.
///
/// `templates_path` is a file in CRF++'s notation, or NULL for the default features. `options` is
/// NULL, or settings such as "epochs=4,l1=0.02,l2=0.3,min_count=1,encoding=gbk". Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_train_crf(
    base: Option<&YinziModel>,
    text_paths: Texts,
    templates_path: Text,
    options: Text,
    out_path: Text,
    progress: YinziProgress,
    data: UserData,
) -> YinziStatus {
    let job = || {
        Ok(Job::Crf {
            base: base.map(|base| &base.0),
            text: text_paths.paths("text_paths")?,
            templates: templates_path.optional("templates_path")?.map(Path::new),
            options: options.settings("options")?,
        })
    };
    run(job, out_path, progress, data)
}

/// Like yinzi_train(), but writes `model` adapted to the text, new words included.
/// `options` is as for yinzi_train_crf(). Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_adapt(
    model: Option<&YinziModel>,
    text_paths: Texts,
    options: Text,
    out_path: Text,
    progress: YinziProgress,
    data: UserData,
) -> YinziStatus {
    let job = || {
        Ok(Job::Adapt {
            base: &required(model, "model")?.0,
            text: text_paths.paths("text_paths")?,
            options: options.settings("options")?,
        })
    };
    run(job, out_path, progress, data)
}
