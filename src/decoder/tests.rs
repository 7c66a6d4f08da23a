//! The search and the sums against brute force, on small random models with pruning off.

use super::*;
use crate::crf::network::{Network, Ranks, Tables, WIDTH};
use crate::crf::*;
use crate::lexicon::{FIRST_ENTRY, Label, Lexicon, WordEntry};
use crate::ngram::{Counter, PackedModel, Smoothing};
use crate::spelling::{Speller, SpellingRules, Syllable};
use fastrand::Rng;
use std::collections::{BTreeMap, BTreeSet};

const PAIRS: [(char, &str); 9] = [
    ('西', "xi"),
    ('洗', "xi"),
    ('安', "an"),
    ('先', "xian"),
    ('线', "xian"),
    ('会', "hui"),
    ('回', "hui"),
    ('会', "kuai"),
    ('快', "kuai"),
];

fn syllable(spelling: &str) -> Syllable {
    Syllable::parse(spelling).unwrap()
}

fn random_lexicon(rng: &mut Rng) -> Lexicon {
    let mut words = BTreeSet::from_iter(PAIRS.map(|pair| vec![pair]));
    words.extend(
        (0..12).map(|_| Vec::from_iter((0..rng.usize(2..4)).map(|_| PAIRS[rng.usize(..9)]))),
    );
    let entry = |pairs: &Vec<(char, &str)>| WordEntry {
        text: pairs.iter().map(|pair| pair.0).collect(),
        reading: pairs.iter().map(|pair| syllable(pair.1)).collect(),
        frequency: -1.0 - rng.f32(),
        share: -rng.f32() / 2.0,
    };
    Lexicon::build(&Vec::from_iter(words.iter().map(entry))).unwrap()
}

fn random_ngram(rng: &mut Rng, order: usize, tokens: &[u32], size: usize) -> Option<PackedModel> {
    let mut counter = Counter::new(order, usize::MAX, None).unwrap();
    counter.add_sentence(&[&[crate::lexicon::LATIN], tokens].concat()).unwrap();
    for _ in 0..30 {
        counter
            .add_sentence(&Vec::from_iter((0..4).map(|_| tokens[rng.usize(..tokens.len())])))
            .unwrap();
    }
    Some(PackedModel::pack(&counter.estimate(size, Smoothing::KneserNey).unwrap(), None).unwrap())
}

fn random_network(rng: &mut Rng, lexicon: &Lexicon) -> Network {
    let ranks = |count: usize| Vec::from_iter(1..=count as u16).into();
    Network {
        ranks: Ranks {
            words: ranks(lexicon.token_count()),
            characters: ranks(lexicon.labels().token_count()),
        },
        tables: Tables { starts: std::array::from_fn(|table| 16 * table as u32) },
        rows: Vec::from_iter((0..128).map(|_| [0; WIDTH].map(|_: i8| rng.i8(-9..9)))).into(),
        layer: Vec::from_iter((0..WIDTH).map(|_| [0; WIDTH].map(|_: i16| rng.i16(-99..99)))).into(),
        unit: 5e-4,
    }
}

fn random_labels(rng: &mut Rng, lexicon: &Lexicon) -> Vec<Label> {
    (0..rng.usize(1..4)).map(|_| Label(rng.u16(1..lexicon.labels().count() as u16))).collect()
}

fn random_model(rng: &mut Rng) -> Parts {
    let lexicon = random_lexicon(rng);
    let (templates, mut keys) = (Templates::default(), BTreeSet::new());
    for _ in 0..100 {
        templates.features(lexicon.labels(), &random_labels(rng, &lexicon), |key| {
            keys.insert(key);
        });
    }
    let features =
        keys.into_iter().map(|key| SparseFeature { key, count: 1, weight: rng.f32() - 0.5 });
    let sparse = SparseTable::new(templates, features.collect());
    let words = Vec::from_iter(lexicon.entries().map(|entry| lexicon.token(entry)));
    let characters = Vec::from_iter(FIRST_ENTRY..lexicon.labels().token_count() as u32);
    Parts {
        about: String::new(),
        tables: SideTables::default(),
        words: random_ngram(rng, 3, &words, lexicon.token_count()),
        characters: random_ngram(rng, 4, &characters, lexicon.labels().token_count()),
        network: Some(random_network(rng, &lexicon)),
        weights: Weights::default(),
        sparse,
        beam: Beam::WIDEST,
        lexicon,
    }
}

fn exact_speller() -> Speller {
    Speller::new(SpellingRules { typos: false, abbreviations: false, ..Default::default() })
}

fn example(lexicon: &Lexicon, labels: &[Label]) -> Example {
    let mut example = Example { labels: labels.to_vec(), ..Example::default() };
    for &label in labels {
        example.keys.extend(lexicon.labels().syllable(label).as_str().bytes());
        example.ends.push(example.keys.len() as u16);
        example.text.push(lexicon.labels().character(label));
    }
    example
}

/// Every sequence of entries that spells `keys`.
fn sequences(lexicon: &Lexicon, keys: &str) -> Vec<Vec<u32>> {
    let mut found = if keys.is_empty() { vec![vec![]] } else { vec![] };
    for entry in lexicon.entries() {
        if let Some(rest) =
            keys.strip_prefix(&String::from_iter(lexicon.reading(entry).map(Syllable::as_str)))
        {
            found.extend(
                sequences(lexicon, rest).into_iter().map(|tail| [vec![entry], tail].concat()),
            );
        }
    }
    found
}

/// A path's score from the definitions of the features, with none of the search's code.
fn plain_score(parts: &Parts, entries: &[u32], is_fragment: bool) -> f64 {
    use crate::crf::network::Window;
    use crate::ngram::{BEGIN, END};
    let Parts { lexicon, weights, sparse, .. } = parts;
    let (words, characters) =
        [&parts.words, &parts.characters].map(|n| n.as_ref().unwrap().unpack().unwrap()).into();
    let network = parts.network.as_ref().unwrap();
    let (mut values, mut window, mut labels) = (Weights::ZERO, Window::default(), Vec::new());
    let (mut word_tokens, mut character_tokens) = (vec![], vec![]);
    if is_fragment {
        values[Dense::Fragment] = 1.0;
    } else {
        (word_tokens, character_tokens) = (vec![BEGIN], vec![BEGIN]);
        window.push(&network.ranks.shape(BEGIN, [BEGIN].into_iter()));
    }
    for &entry in entries {
        word_tokens.push(lexicon.token(entry));
        let frequency = lexicon.frequency(entry);
        values[Dense::WordNgram] +=
            if word_tokens.len() == 1 { frequency } else { words.log_prob(&word_tokens) };
        let (first, mut by_characters) = (character_tokens.len(), 0.0);
        for &label in lexicon.labels_of(entry) {
            character_tokens.push(lexicon.labels().token(label));
            by_characters += characters.log_prob(&character_tokens);
            values[Dense::Character] += 1.0;
            values[Dense::BareVowel] +=
                f32::from(!labels.is_empty() && lexicon.labels().syllable(label) == syllable("an"));
            labels.push(label);
        }
        values[Dense::CharacterNgram] += f32::max(by_characters, frequency - 1.5);
        values[Dense::Reading] += lexicon.share(entry);
        values[Dense::Word] += 1.0;
        let shape =
            network.ranks.shape(lexicon.token(entry), character_tokens[first..].iter().copied());
        values[Dense::Network] += network.score(&network.expect(&window), &shape);
        window.push(&shape);
    }
    values[Dense::WordEnd] = words.log_prob(&[word_tokens, vec![END]].concat());
    values[Dense::CharacterEnd] = characters.log_prob(&[character_tokens, vec![END]].concat());
    let mut score: f32 = Dense::ALL.iter().map(|&feature| weights[feature] * values[feature]).sum();
    let add = |key| score += sparse.find(key).map_or(0.0, |id| sparse.feature(id).weight);
    sparse.templates().features(lexicon.labels(), &labels, add);
    score.into()
}

/// A model in which keys are never left as typed, as brute force assumes.
fn model_without_literals(rng: &mut Rng) -> Parts {
    let mut parts = random_model(rng);
    parts.weights[Dense::LatinStart] = -100.0;
    parts
}

#[test]
fn partition_function_best_paths_and_posteriors_agree_with_brute_force() {
    let (speller, context) = (exact_speller(), Context::default());
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let parts = model_without_literals(&mut rng);
        let lexicon = &parts.lexicon;
        let keys = example(lexicon, &random_labels(&mut rng, lexicon)).keys;

        // Each text's best score and total weight.
        let mut texts: BTreeMap<String, (f64, f64)> = BTreeMap::new();
        for entries in sequences(lexicon, str::from_utf8(&keys).unwrap()) {
            let text = entries.iter().flat_map(|&entry| lexicon.text(entry)).collect();
            let (best, total) = texts.entry(text).or_insert((f64::MIN, 0.0));
            for score in [false, true].map(|is_fragment| plain_score(&parts, &entries, is_fragment))
            {
                (*best, *total) = (best.max(score), *total + 10f64.powf(score));
            }
        }
        let partition: f64 = texts.values().map(|text| text.1).sum();
        let mut ranked = Vec::from_iter(texts.values().map(|text| text.0));
        ranked.sort_by(|a, b| b.total_cmp(a));

        let scorer = PathScorer::new(&parts, &speller, &context, FeatureSet::All);
        let (mut search, mut marginals, mut paths) = <(Search, Marginals, Paths)>::default();
        search.update(&scorer, &keys);
        let lattice = search.lattice();
        assert!(
            (marginals.compute(&scorer, lattice) - partition.log10()).abs() < 1e-3,
            "seed {seed}"
        );
        paths.start(&scorer, lattice, 50.0);
        let mut seen = BTreeSet::new();
        for expected in ranked {
            let mut path = Vec::new();
            let score = f64::from(paths.next(&scorer, lattice, &mut path).unwrap());
            let text = Vec::from_iter(path.iter().flat_map(|arc| lattice.text(lexicon, arc.step)));
            let (best, total) = texts[&String::from_iter(&text)];
            assert!((score - expected).abs() < 1e-3 && (score - best).abs() < 1e-3, "seed {seed}");
            let posterior = marginals.of_beginning(&scorer, lattice, &text, keys.len());
            assert!((posterior - total / partition).abs() < 1e-3, "seed {seed}");
            assert!(seen.insert(text), "seed {seed}");
        }
        assert_eq!(paths.next(&scorer, lattice, &mut Vec::new()), None, "seed {seed}");
    }
}

#[test]
fn words_scored_in_a_batch_score_the_same_one_by_one() {
    let (speller, context) = (Speller::new(SpellingRules::default()), Context::default());
    for seed in 0..10 {
        let mut rng = Rng::with_seed(seed);
        let parts = random_model(&mut rng);
        let scorer = PathScorer::new(&parts, &speller, &context, FeatureSet::Dense);
        let mut search = Search::default();
        search.update(&scorer, b"xianhuikuaixi");
        let lattice = &mut search.lattice;
        assert!(lattice.arcs.len() > 20);
        for arc in lattice.arcs.clone() {
            lattice.language.clear();
            let mut sum = scorer.sum();
            let memory = scorer.step(lattice, arc.from, arc.step, &mut sum);
            let reached = &lattice.states[arc.to as usize];
            assert!((sum.total - arc.score).abs() < 1e-4, "seed {seed}");
            assert_eq!(language::LanguageKey::of(&memory), reached.language, "seed {seed}");
        }
    }
}

#[test]
fn gradients_agree_with_finite_differences() {
    const STEP: f32 = 0.02;
    // With abbreviations and typos on, so that the spelling features have gradients too.
    let (speller, context) = (Speller::new(SpellingRules::default()), Context::default());
    let mut nonzero = 0;
    for seed in 0..6 {
        let mut rng = Rng::with_seed(seed);
        let parts = random_model(&mut rng);
        let target = example(&parts.lexicon, &random_labels(&mut rng, &parts.lexicon));
        let evaluate = |weights: Weights, sparse: &[f32]| {
            let mut scorer = PathScorer::new(&parts, &speller, &context, FeatureSet::All);
            (scorer.weights, scorer.sparse_weights) = (weights, sparse);
            (scorer.target, scorer.forces_target) = (Some(&target), true);
            let (mut search, mut dense, mut gradient) =
                (Search::default(), Weights::ZERO, vec![0.0; sparse.len()]);
            search.update(&scorer, &target.keys);
            let add = |id: u32, term| gradient[id as usize] += term;
            let loss = Marginals::default().gradient(&scorer, search.lattice(), &mut dense, add);
            (loss.unwrap() as f32, [&dense.0[..], &gradient].concat())
        };
        let gradient = evaluate(parts.weights, parts.sparse.weights()).1;
        let sizeable =
            (Dense::ALL.len()..gradient.len()).filter(|&at| gradient[at].abs() > 0.01).take(10);
        for at in (0..Dense::ALL.len()).chain(sizeable).chain([gradient.len() - 1]) {
            let [above, below] = [STEP, -STEP].map(|step| {
                let (mut weights, mut sparse) = (parts.weights, parts.sparse.weights().to_vec());
                *weights.0.iter_mut().chain(&mut sparse).nth(at).unwrap() += step;
                evaluate(weights, &sparse).0
            });
            let measured = (above - below) / (2.0 * STEP);
            assert!(
                (measured - gradient[at]).abs() < 0.01,
                "seed {seed}, weight {at}: {measured} and {}",
                gradient[at]
            );
            nonzero += usize::from(measured.abs() > 0.02);
        }
    }
    assert!(nonzero > 50, "only {nonzero} gradients were large enough to tell");
}

#[test]
fn the_right_path_survives_the_narrowest_beam() {
    let (speller, context) = (exact_speller(), Context::default());
    for seed in 0..30 {
        let mut rng = Rng::with_seed(seed);
        let mut parts = random_model(&mut rng);
        parts.beam =
            Beam { states: 1, shortlist: 1, readings: 1, margin: 0.1, reading_margin: 0.1 };
        let target = example(&parts.lexicon, &random_labels(&mut rng, &parts.lexicon));
        let mut scorer = PathScorer::new(&parts, &speller, &context, FeatureSet::All);
        (scorer.target, scorer.forces_target) = (Some(&target), true);
        let (mut search, mut dense) = (Search::default(), Weights::ZERO);
        search.update(&scorer, &target.keys);
        let loss = Marginals::default().gradient(&scorer, search.lattice(), &mut dense, |_, _| {});
        assert!(loss.is_some_and(|loss| loss > -1e-6), "seed {seed}");
    }
}

#[test]
fn one_feature_string_is_a_feature_for_each_reading() {
    let mut parts = model_without_literals(&mut Rng::with_seed(1));
    let (labels, templates) =
        (parts.lexicon.labels().clone(), Templates::parse("U00:%x[-2,0]").unwrap());
    let label = |character, spelling| labels.find(character, syllable(spelling)).unwrap();
    let key = |reading| {
        let mut last = None;
        templates.features(
            &labels,
            &[label('西', "xi"), label('先', "xian"), label('会', reading)],
            |key| last = Some(key),
        );
        last.unwrap()
    };
    let (hui, kuai) = (key("hui"), key("kuai"));
    let string = format!("U00:{}:会", syllable("xi").id());
    assert_eq!(
        [hui, kuai].map(|key| templates.feature_string(&labels, key)),
        [string.clone(), string]
    );

    let features =
        [(hui, 20.0), (kuai, -20.0)].map(|(key, weight)| SparseFeature { key, count: 1, weight });
    parts.sparse = SparseTable::new(templates, features.to_vec());
    assert_eq!([hui, kuai].map(|key| parts.sparse.find(key)), [Some(0), Some(1)]);
    let (speller, context) = (exact_speller(), Context::default());
    let scorer = PathScorer::new(&parts, &speller, &context, FeatureSet::All);
    for (keys, expected) in [("xixianhui", '会'), ("xixiankuai", '快')] {
        let (mut search, mut paths, mut path) = <(Search, Paths, Vec<Arc>)>::default();
        search.update(&scorer, keys.as_bytes());
        paths.start(&scorer, search.lattice(), 0.0);
        paths.next(&scorer, search.lattice(), &mut path);
        let text = path.iter().flat_map(|arc| search.lattice().text(&parts.lexicon, arc.step));
        assert_eq!(text.last(), Some(expected));
    }
}

#[test]
fn a_bad_template_is_reported_with_its_line() {
    for bad in ["X00:%x[0,0]", "U00:%x[1]", "U00:%x[0,1]", "U00:%x[-3,0]/%x[2,0]", "U00:%t[0,0,a]"]
    {
        let error = Templates::parse(&format!("# title\nB\n{bad}\n")).unwrap_err();
        assert!(error.to_string().starts_with("templates:3: "), "{error}");
    }
}
