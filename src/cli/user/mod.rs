//! `yinzi user`.

mod phrases;

use clap::{Subcommand, ValueEnum};
use serde_json::json;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use yinzi::Model;
use yinzi::internal::check_output;
use yinzi::user::{Counts, Entry, Health, Import, ImportOptions, ImportReport, Status, UserStore};

/// Manages a user store and word lists.
#[derive(clap::Args)]
pub struct Args {
    /// The user store
    #[arg(long, global = true, value_name = "FILE")]
    store: Option<PathBuf>,
    /// The model that reads words given without pinyin [default: the built-in one]
    #[arg(long, global = true, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Print JSON, an object a line
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    action: Action,
    /// What the store first said about damage.
    #[arg(skip)]
    damage: Arc<OnceLock<String>>,
}

#[derive(Subcommand)]
enum Action {
    /// Adds a Chinese or English word, which never fades
    Add {
        word: String,
        /// Its pinyin [default: as the model reads it]
        pinyin: Vec<String>,
        /// Its log10 frequency: about -3 for a common word, -7 for a rare one
        #[arg(long, allow_negative_numbers = true, default_value_t = Entry::DEFAULT_SCORE)]
        score: f32,
    },
    /// Lists words, each with its pinyin, score and kind, and then phrases
    List {
        /// Only this kind
        kind: Option<Kind>,
    },
    /// Removes learned or added words, and wipes them from the file
    #[command(visible_alias = "remove")]
    Forget {
        #[arg(required = true, value_name = "WORD")]
        words: Vec<String>,
    },
    /// Stops words from being offered
    Hide {
        #[arg(required = true, value_name = "WORD")]
        words: Vec<String>,
    },
    /// Lets hidden words be offered again
    Unhide {
        #[arg(required = true, value_name = "WORD")]
        words: Vec<String>,
    },
    /// Manages custom phrases and pins
    #[command(subcommand)]
    Phrase(phrases::Action),
    /// Adds a word list, a file of phrases or an export to the store, all or nothing
    Import(Source),
    /// Writes everything in the store as text
    Export {
        /// [default: standard output]
        file: Option<PathBuf>,
    },
    /// Compiles a word list into a dictionary that can be attached
    Compile {
        #[command(flatten)]
        source: Source,
        /// Where to write it
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Says how much the store holds, and fails if it is in trouble
    Status,
    /// Removes everything, and wipes it from the file
    Clear {
        /// Confirm that this cannot be undone
        #[arg(long, required = true)]
        yes: bool,
    },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    Added,
    Learned,
    Hidden,
    Phrases,
}

#[derive(clap::Args)]
struct Source {
    /// The file, or - for standard input
    file: PathBuf,
    /// plain, rime, rime-user, rime-phrases, libime, libpinyin, qq, jiajia, gboard, scel,
    /// sogou-phrases, fcitx5-phrases, fcitx5-quick or yinzi
    #[arg(long, value_name = "NAME", default_value = "auto")]
    format: String,
    /// Such as gbk or big5. UTF-16 is known by its byte-order mark
    #[arg(long, value_name = "NAME", default_value = "utf-8")]
    encoding: String,
    /// Convert to Simplified characters: on, off, or auto for Rime's files in Traditional
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    simplify: String,
}

/// Does what it can with a store that is damaged or lacks something, and then fails.
pub fn run(args: Args) -> crate::Result {
    match (act(&args), args.damage.get()) {
        (outcome, None) => outcome,
        (Ok(()), Some(damage)) => Err(damage.as_str().into()),
        (Err(error), Some(damage)) => Err(format!("{error}; {damage}").into()),
    }
}

fn act(args: &Args) -> crate::Result {
    let out = &mut BufWriter::new(io::stdout().lock());
    match &args.action {
        Action::Add { word, pinyin, score } => {
            let model = args.model()?;
            let entry = Entry::parse(word, Some(&pinyin.join(" ")), model.as_ref())?;
            let entry = Entry { score: *score, ..entry };
            args.create()?.add(vec![entry.clone()])?;
            args.print(out, &entry, "added")?;
        }
        Action::List { kind } => args.list(out, *kind)?,
        Action::Forget { words } => {
            for_each(&args.open()?, words, UserStore::forget, "not in the store")?
        }
        Action::Unhide { words } => {
            for_each(&args.open()?, words, UserStore::unhide, "not hidden")?
        }
        Action::Hide { words } => {
            let store = args.create()?;
            words.iter().try_for_each(|word| store.hide(word))?;
        }
        Action::Phrase(action) => {
            let store = if action.creates_store() { args.create()? } else { args.open()? };
            action.run(&store, out, args.json)?;
        }
        Action::Import(source) => {
            args.path()?;
            let import = args.read(source)?;
            args.report(out, &source.file, &args.create()?.import(import)?)?;
        }
        Action::Export { file: Some(path) } => args.open()?.export(path)?,
        Action::Export { file: None } => args.open()?.export_to(out)?,
        Action::Compile { source, out: path } => {
            check_output(path, &Vec::from_iter(args.store.iter().chain([&source.file]).cloned()))?;
            let (dictionary, report) = args.read(source)?.into_dictionary()?;
            dictionary.save(path)?;
            args.report(out, &source.file, &report)?;
        }
        Action::Status => args.status(out)?,
        Action::Clear { .. } => args.open()?.clear()?,
    }
    Ok(out.flush()?)
}

/// Does `action` for every word, and then fails if it found nothing to do for some.
fn for_each(
    store: &UserStore,
    words: &[String],
    action: fn(&UserStore, &str) -> yinzi::Result<bool>,
    complaint: &str,
) -> crate::Result {
    let mut missed = Vec::new();
    for word in words {
        if !action(store, word)? {
            missed.push(word.as_str());
        }
    }
    if missed.is_empty() {
        Ok(())
    } else {
        Err(format!("{complaint}: {}", missed.join(", ")).into())
    }
}

impl Args {
    fn path(&self) -> crate::Result<&Path> {
        Ok(self.store.as_deref().ok_or("give the user store's path with --store FILE")?)
    }

    fn create(&self) -> crate::Result<UserStore> {
        let store = UserStore::open(self.path()?)?;
        let damage = Arc::clone(&self.damage);
        store.set_log(Some(Arc::new(move |health, message| {
            // Other trouble fails the call that meets it.
            if health == Health::Damaged {
                damage.get_or_init(|| message.to_owned());
            }
        })));
        Ok(store)
    }

    /// Opens a store that exists and can be read: a slip in its path must not pass for an empty one.
    fn open(&self) -> crate::Result<UserStore> {
        let path = self.path()?;
        path.metadata().map_err(|error| yinzi::Error::io(path, error))?;
        let store = self.create()?;
        if store.status().health == Health::Busy {
            // This waits longer than opening does. The status tells how it went.
            let _ = store.flush();
        }
        let status = store.status();
        let is_in_trouble = !matches!(status.health, Health::Ok | Health::Damaged);
        let snapshot = store.snapshot();
        if is_in_trouble && snapshot.counts() == Counts::default() && snapshot.phrase_count() == 0 {
            return Err(status.message.into());
        }
        Ok(store)
    }

    fn model(&self) -> yinzi::Result<Option<Model>> {
        self.model
            .as_deref()
            .map_or_else(|| Ok(Model::builtin().ok()), |path| Model::open(path).map(Some))
    }

    fn read(&self, source: &Source) -> yinzi::Result<Import> {
        let mut options = ImportOptions::default();
        options.set("format", &source.format)?;
        options.set("encoding", &source.encoding)?;
        options.set("simplify", &source.simplify)?;
        let model = self.model()?;
        match source.file.as_os_str() == "-" {
            true => Import::read(io::stdin(), &source.file, &options, model.as_ref()),
            false => Import::open(&source.file, &options, model.as_ref()),
        }
    }

    fn report(&self, out: &mut impl Write, file: &Path, report: &ImportReport) -> io::Result<()> {
        let ImportReport { format, taken, skipped, simplified } = report;
        if self.json {
            let skipped = skipped.iter().map(|row| json!({"line": row.line, "reason": row.reason}));
            let skipped = Vec::from_iter(skipped);
            let object = json!({"format": format.name(), "taken": taken, "skipped": skipped, "simplified": simplified});
            return writeln!(out, "{object}");
        }
        for row in skipped {
            writeln!(out, "{}:{}: skipped: {}", file.display(), row.line, row.reason)?;
        }
        let note =
            if *simplified { ", converted to Simplified (--simplify off keeps them)" } else { "" };
        let rows = if *taken == 1 { "row" } else { "rows" };
        writeln!(out, "took {taken} {rows} as {}{note}; skipped {}", format.name(), skipped.len())
    }

    fn print(&self, out: &mut impl Write, entry: &Entry, kind: &str) -> io::Result<()> {
        let (word, pinyin) = (&entry.text, entry.pinyin());
        let score = (f64::from(entry.score) * 100.0).round() / 100.0;
        match self.json {
            true => writeln!(
                out,
                "{}",
                json!({"word": word, "pinyin": pinyin, "score": score, "kind": kind})
            ),
            false => writeln!(out, "{word}\t{pinyin}\t{score:.2}\t{kind}"),
        }
    }

    fn list(&self, out: &mut impl Write, only: Option<Kind>) -> crate::Result {
        let snapshot = self.open()?.snapshot();
        let shows = |kind| only.is_none_or(|only| only == kind);
        if shows(Kind::Added) {
            snapshot.added_words().try_for_each(|entry| self.print(out, &entry, "added"))?;
        }
        if shows(Kind::Learned) {
            snapshot.learned_words().try_for_each(|entry| self.print(out, &entry, "learned"))?;
        }
        let mut hidden: Vec<_> = snapshot.hidden_words().filter(|_| shows(Kind::Hidden)).collect();
        hidden.sort_unstable();
        hidden.iter().try_for_each(|word| match self.json {
            true => writeln!(out, "{}", json!({"word": word, "kind": "hidden"})),
            false => writeln!(out, "{word}\t\t\thidden"),
        })?;
        if shows(Kind::Phrases) {
            snapshot.phrases().iter().try_for_each(|it| phrases::print(out, it, self.json))?;
        }
        Ok(())
    }

    fn status(&self, out: &mut impl Write) -> crate::Result {
        let store = self.open()?;
        let Counts { learned, added, pairs, hidden } = store.snapshot().counts();
        let phrases = store.snapshot().phrase_count();
        let Status { health, message, .. } = store.status();
        if self.json {
            let trouble = (health != Health::Ok).then_some(&message);
            let object = json!({"added": added, "learned": learned, "pairs": pairs, "hidden": hidden, "phrases": phrases, "trouble": trouble});
            writeln!(out, "{object}")?;
        } else {
            let more = if phrases > 0 { format!(", {phrases} phrases") } else { String::new() };
            writeln!(
                out,
                "{added} added, {learned} learned, {pairs} pairs, {hidden} hidden{more}"
            )?;
        }
        // Damage fails every command.
        if matches!(health, Health::Ok | Health::Damaged) { Ok(()) } else { Err(message.into()) }
    }
}
