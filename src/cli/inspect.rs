//! `yinzi inspect`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use yinzi::internal::{Dense, Parts, Run, Sink, SparseFeature, split_written};
use yinzi::{Composer, Model, Reranker};

/// Describes a model, lists its features, or explains a conversion.
#[derive(clap::Args)]
pub struct Args {
    /// The model [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// The same as --model
    #[arg(conflicts_with = "model")]
    file: Option<PathBuf>,
    /// List the sparse features of a character
    #[arg(long, group = "subject")]
    character: Option<char>,
    /// List the syllables of a feature string, such as U00:227:会
    #[arg(long, value_name = "STRING", group = "subject")]
    feature: Option<String>,
    /// Show each feature's share in the best conversion of this pinyin, and in its rival
    #[arg(long, value_name = "PINYIN", group = "subject")]
    explain: Option<String>,
    /// The text before the pinyin
    #[arg(long, value_name = "TEXT", requires = "explain")]
    context: Option<String>,
    /// Explain with this second pass
    #[arg(long, value_name = "FILE", requires = "explain")]
    reranker: Option<PathBuf>,
}

pub fn run(args: Args) -> crate::Result {
    let model = Model::open_or_builtin(args.model.or(args.file).as_deref())?;
    let (parts, out) = (model.parts(), &mut io::BufWriter::new(io::stdout().lock()));
    if let Some(character) = args.character {
        let labels = parts.lexicon.labels();
        let readings = labels.of(character).map(|label| labels.syllable(label));
        let readings =
            Vec::from_iter(readings.map(|syllable| format!("{syllable} (id {})", syllable.id())));
        if readings.is_empty() {
            return Err("the model doesn't have that character".into());
        }
        writeln!(out, "{character} is read {}", readings.join(", "))?;
        list_features(parts, out, |feature| labels.character(feature.key.label()) == character)?;
    } else if let Some(string) = args.feature {
        list_features(parts, out, |feature| feature_string(parts, feature) == string)?;
    } else if let Some(pinyin) = args.explain {
        let mut composer = Composer::new(&model);
        composer.set_context(args.context.as_deref().unwrap_or_default());
        composer.set_reranker(args.reranker.as_deref().map(Reranker::open).transpose()?.as_ref());
        explain(parts, composer, &pinyin, out)?;
    } else {
        describe(&model, out)?;
    }
    Ok(out.flush()?)
}

fn feature_string(parts: &Parts, feature: &SparseFeature) -> String {
    parts.sparse.templates().feature_string(parts.lexicon.labels(), feature.key)
}

fn describe(model: &Model, out: &mut impl Write) -> io::Result<()> {
    let Parts { about, lexicon, words, characters, network, weights, sparse, beam, .. } =
        model.parts();
    let file = model.file();
    writeln!(out, "format version: {}\nsize: {} bytes", file.version(), file.bytes().len())?;
    let count = lexicon.entries().filter(|&entry| !lexicon.is_alias(entry)).count();
    writeln!(out, "words: {count}, with {} readings", lexicon.entries().len())?;
    writeln!(out, "syllable–character pairs: {}", lexicon.labels().count() - 1)?;
    for (name, ngram) in [("word", words), ("character", characters)] {
        let counts = ngram.iter().flat_map(|ngram| (1..).zip(ngram.counts()));
        let counts =
            Vec::from_iter(counts.map(|(order, count)| format!("{count} of order {order}")));
        writeln!(
            out,
            "{name} n-grams: {}",
            if counts.is_empty() { "none".into() } else { counts.join(", ") }
        )?;
    }
    writeln!(out, "network vectors: {}", network.as_ref().map_or(0, |network| network.rows.len()))?;
    writeln!(out, "sparse features: {}", sparse.weights().len())?;
    writeln!(out, "templates: {}", sparse.templates().source().trim().replace('\n', "  "))?;
    writeln!(out, "search: {beam:?}\ndense weights:")?;
    for feature in Dense::ALL {
        writeln!(out, "  {:<16}{:>8.3}", feature.name(), weights[feature])?;
    }
    let mut sizes: BTreeMap<&str, u64> = BTreeMap::new();
    for (name, size) in file.sections() {
        *sizes.entry(name.split('.').next().unwrap_or(name)).or_default() += size;
    }
    writeln!(out, "bytes by part:")?;
    sizes.iter().try_for_each(|(name, size)| writeln!(out, "  {name:<14}{size:>10}"))?;
    writeln!(out, "\n{}", about.trim())
}

/// Prints the index's three levels: feature string, syllable, then id and count.
fn list_features(
    parts: &Parts,
    out: &mut impl Write,
    wanted: impl Fn(&SparseFeature) -> bool,
) -> io::Result<()> {
    let mut last = None;
    for (id, feature) in parts.sparse.features().enumerate().filter(|found| wanted(&found.1)) {
        let string = feature_string(parts, &feature);
        if last.as_ref() != Some(&string) {
            writeln!(out, "{string}")?;
        }
        last = Some(string);
        let SparseFeature { key, count, weight } = feature;
        let syllable = parts.lexicon.labels().syllable(key.label());
        writeln!(out, "  {syllable}\n    id {id}, count {count}, weight {weight:+.3}")?;
    }
    if last.is_none() { writeln!(out, "no sparse features") } else { Ok(()) }
}

/// Each feature's weighted share in up to two conversions.
struct Shares<'a> {
    parts: &'a Parts,
    column: usize,
    dense: BTreeMap<Dense, [f32; 2]>,
    sparse: BTreeMap<u32, [f32; 2]>,
}

impl Sink for Shares<'_> {
    fn dense(&mut self, feature: Dense, value: f32) {
        self.dense.entry(feature).or_default()[self.column] += self.parts.weights[feature] * value;
    }

    fn sparse(&mut self, id: u32) {
        self.sparse.entry(id).or_default()[self.column] += self.parts.sparse.feature(id).weight;
    }
}

fn explain(
    parts: &Parts,
    mut composer: Composer,
    pinyin: &str,
    out: &mut impl Write,
) -> crate::Result {
    composer.set_option("sentences", "2")?;
    for Run::Keys(keys) | Run::Text(keys) in split_written(pinyin, None) {
        composer.type_keys(&keys)?;
    }
    let mut shares = Shares { parts, column: 0, dense: BTreeMap::new(), sparse: BTreeMap::new() };
    let (mut totals, mut reranked) = ([0.0; 2], [0.0; 2]);
    for (column, role) in ["best", "rival"].into_iter().enumerate() {
        shares.column = column;
        match composer.explain(column, &mut shares) {
            Err(_) if column > 0 => break,
            explained => explained?,
        }
        totals[column] = composer.candidate(column).map_or(0.0, |candidate| candidate.score());
        reranked[column] = composer.reranker_share(column)?;
        let words = composer.details(column)?.words.iter();
        let words = Vec::from_iter(
            words.map(|word| String::from_iter(word.iter().map(|glyph| glyph.character))),
        );
        writeln!(
            out,
            "{role}: {} (probability {:.3})",
            words.join(" "),
            composer.probability(column)?
        )?;
    }
    let dense = shares.dense.iter().map(|(feature, shares)| (feature.name().to_owned(), *shares));
    let sparse = shares.sparse.iter().map(|(&id, shares)| {
        let feature = parts.sparse.feature(id);
        let syllable = parts.lexicon.labels().syllable(feature.key.label());
        (format!("{} {syllable}", feature_string(parts, &feature)), *shares)
    });
    writeln!(out, "\n{:>9}{:>9}{:>9}  feature", "best", "rival", "lead")?;
    let rows = dense.chain(sparse).chain([("reranker".to_owned(), reranked)]);
    let rows = rows.filter(|row| row.1 != [0.0; 2]);
    for (name, [best, rival]) in rows.chain([("total".to_owned(), totals)]) {
        writeln!(out, "{best:>9.3}{rival:>9.3}{:>+9.3}  {name}", best - rival)?;
    }
    Ok(())
}
