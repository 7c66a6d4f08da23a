//! Estimating, mixing and pruning, against slow and plain versions of their definitions.

use super::*;
use std::collections::{BTreeMap, BTreeSet};

const SIZE: usize = 12;

/// Skewed random sentences over `words`.
fn corpus(seed: u64, sentences: usize, words: &[Token]) -> Vec<Vec<Token>> {
    let mut random = fastrand::Rng::with_seed(seed);
    let sentence = |_| {
        let length = random.usize(0..7);
        (0..length).map(|_| words[(random.f64().powi(3) * words.len() as f64) as usize]).collect()
    };
    (0..sentences).map(sentence).collect()
}

fn estimate(text: &[Vec<Token>], order: usize, size: usize, smoothing: Smoothing) -> BackoffModel {
    let mut counter = Counter::new(order, usize::MAX, None).unwrap();
    text.iter().for_each(|sentence| counter.add_sentence(sentence).unwrap());
    counter.estimate(size, smoothing).unwrap()
}

fn sample(seed: u64, order: usize, words: &[Token]) -> BackoffModel {
    estimate(&corpus(seed, 60, words), order, SIZE, Smoothing::KneserNey)
}

fn ngrams(model: &BackoffModel) -> BTreeSet<Vec<Token>> {
    let mut all = BTreeSet::new();
    for length in 1..=model.order() {
        model.for_each_ngram(length, |tokens, _, _| assert!(all.insert(tokens.to_vec())));
    }
    all
}

fn chance(model: &BackoffModel, ngram: &[Token]) -> f64 {
    10f64.powf(model.log_prob(ngram).into())
}

fn distribution(model: &BackoffModel, history: &[Token]) -> Vec<f64> {
    (0..SIZE as Token).map(|token| chance(model, &[history, &[token]].concat())).collect()
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-4 * expected.abs(), "{found} is not {expected}");
}

fn assert_normalised(model: &BackoffModel) {
    for history in ngrams(model) {
        assert_close(distribution(model, &history).iter().sum(), 1.0);
    }
}

fn raw_counts(text: &[Vec<Token>], order: usize) -> BTreeMap<Vec<Token>, f64> {
    let mut counts = BTreeMap::new();
    for sentence in text {
        let marked = [&[BEGIN], &sentence[..], &[END]].concat();
        for ngram in (1..=order).flat_map(|length| marked.windows(length)) {
            *counts.entry(ngram.to_vec()).or_default() += 1.0;
        }
    }
    counts.remove(&vec![BEGIN]);
    counts
}

fn siblings(counts: &BTreeMap<Vec<Token>, f64>, ngram: &[Token]) -> Vec<f64> {
    let context = &ngram[..ngram.len() - 1];
    let same = counts.iter().filter(|(other, _)| other[..other.len() - 1] == *context);
    same.map(|(_, &count)| count).collect()
}

#[test]
fn without_smoothing_probabilities_are_relative_frequencies() {
    let text = corpus(1, 80, &[3, 4, UNKNOWN, 6, 9]);
    for order in 1..=MAX_ORDER {
        let (model, counts) =
            (estimate(&text, order, SIZE, Smoothing::None), raw_counts(&text, order));
        for (ngram, count) in &counts {
            assert_close(
                chance(&model, ngram),
                count / siblings(&counts, ngram).iter().sum::<f64>(),
            );
        }
        assert_normalised(&model);
    }
}

#[test]
fn kneser_ney_follows_its_definition() {
    for (order, sentences) in (1..=MAX_ORDER).flat_map(|order| [(order, 2), (order, 200)]) {
        let text = corpus(2, sentences, &[3, 4, 5, 6, 7, 8, 9, 11]);
        let raw = raw_counts(&text, order);
        let mut counts = raw.clone();
        for (ngram, count) in &mut counts {
            if ngram.len() < order && ngram[0] != BEGIN {
                *count = raw.keys().filter(|longer| longer[1..] == ngram[..]).count() as f64;
            }
        }
        let discounts = Vec::from_iter((0..=order).map(|length| {
            let times =
                |k| counts.iter().filter(|c| c.0.len() == length && *c.1 == k).count() as f64;
            let ratio = times(1.0) / (times(1.0) + 2.0 * times(2.0));
            let found = [1.0, 2.0, 3.0].map(|k| k - (k + 1.0) * ratio * times(k + 1.0) / times(k));
            if found.iter().all(|&discount| discount > 0.0) { found } else { [0.5, 1.0, 1.5] }
        }));
        let model = estimate(&text, order, SIZE, Smoothing::KneserNey);
        for (ngram, &count) in &counts {
            let discount = |count: f64| discounts[ngram.len()][count.min(3.0) as usize - 1];
            let siblings = siblings(&counts, ngram);
            let lower = match ngram.len() {
                1 => 1.0 / (siblings.len() + 1) as f64,
                _ => chance(&model, &ngram[1..]),
            };
            let left: f64 = siblings.iter().copied().map(discount).sum();
            let expected = (count - discount(count) + left * lower) / siblings.iter().sum::<f64>();
            assert_close(chance(&model, ngram), expected);
        }
        assert_eq!(model.log_prob(&[10]), f32::NEG_INFINITY);
        assert_normalised(&model);
    }
}

#[test]
fn spilling_changes_nothing_and_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    // The vocabulary outgrows 64-bit keys half-way, and there is enough text for several jobs.
    let wide = Vec::from_iter(3..70_000);
    let text = [corpus(3, 2000, &[3, 4, 5]), corpus(4, 40_000, &wide)].concat();
    let mut counter = Counter::new(4, 100_000, Some(folder.path())).unwrap();
    text.iter().for_each(|sentence| counter.add_sentence(sentence).unwrap());
    let model = counter.estimate(70_000, Smoothing::KneserNey).unwrap();
    assert!(model == estimate(&text, 4, 70_000, Smoothing::KneserNey));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);

    let mixed = mix(&[(&model, 1.0), (&model, 2.0)], 1.0).unwrap();
    for (found, expected) in mixed.levels.iter().zip(&model.levels) {
        assert!(found.tokens == expected.tokens && found.children == expected.children);
        let mut backoffs = found.backoffs.iter().zip(&expected.backoffs);
        assert!(backoffs.all(|(found, expected)| (found - expected).abs() < 1e-3));
    }

    let mut counter = Counter::new(4, 0, Some(&folder.path().join("absent"))).unwrap();
    assert!(text.iter().any(|sentence| counter.add_sentence(sentence).is_err()));
}

#[cfg(feature = "train")]
mod on_disk {
    use super::*;

    fn count(text: &[Vec<Token>], order: usize, size: usize) -> DiskCounts {
        let mut counter = DiskCounter::new(order, size, 0, &std::env::temp_dir()).unwrap();
        text.iter().for_each(|sentence| counter.add_sentence(sentence).unwrap());
        counter.finish().unwrap().unwrap()
    }

    #[test]
    fn counting_gives_the_same_bits_as_in_memory() {
        let wide = Vec::from_iter(3..70_000);
        let texts = [
            (vec![vec![]], SIZE),
            (corpus(13, 2000, &[3, 4, UNKNOWN, 6, 11]), SIZE),
            (corpus(14, 8000, &wide), 70_000),
        ];
        for ((text, size), order) in texts.iter().flat_map(|it| (1..=5).map(move |n| (it, n))) {
            let counts = count(text, order, *size);
            let model = counts.estimate(&counts.survey(&|| Ok(())).unwrap(), &|| Ok(())).unwrap();
            assert!(model == estimate(text, order, *size, Smoothing::KneserNey), "{order}");
        }
    }

    #[test]
    fn a_cut_off_keeps_the_commonest_ngrams_that_fit() {
        let text = corpus(15, 400, &[3, 4, 5, 6, 7, 8, 9]);
        let (counts, raw) = (count(&text, 4, SIZE), raw_counts(&text, 4));
        let whole = estimate(&text, 4, SIZE, Smoothing::KneserNey);
        let mut survey = counts.survey(&|| Ok(())).unwrap();
        for room in [25_000, 12_000, 5000, 1000] {
            let taken = Cutoff::fit(&mut [(&mut survey.cutoff, 1.0)], room);
            let model = counts.estimate(&survey, &|| Ok(())).unwrap();
            let sizes = model.levels.iter().map(|level| level.tokens.len());
            assert!(taken <= room && taken == mixing_bytes(sizes));
            assert!(model.ngram_count() < whole.ngram_count());
            for (ngram, &count) in &raw {
                let is_common = count >= survey.cutoff.least_count(ngram.len()).into();
                assert_eq!(model.find(ngram).is_some(), is_common);
            }
            assert_eq!(model.levels[0].log_probs, whole.levels[0].log_probs);
            assert_normalised(&model);
        }
        assert!(Cutoff::fit(&mut [(&mut survey.cutoff, 1.0)], 10) > 10);
    }

    #[test]
    fn the_text_with_less_weight_for_its_size_is_cut_first() {
        let survey = |sentences| {
            let text = corpus(16, sentences, &[3, 4, 5, 6, 7, 8, 9, 10, 11]);
            count(&text, 4, SIZE).survey(&|| Ok(())).unwrap().cutoff
        };
        let (mut short, mut long) = (survey(100), survey(2000));
        let room = mixing_bytes(short.sizes()) + mixing_bytes(long.sizes()) / 2;
        Cutoff::fit(&mut [(&mut short, 1.0), (&mut long, 1.0)], room);
        assert!(short.highest() == 1 && long.highest() > 1);
    }
}

#[test]
fn missing_parts_are_added_without_changing_scores() {
    let unigrams = (3..7).map(|token| Ngram::new(&[token], -0.7, -0.1 * token as f32)).collect();
    let longest = vec![Ngram::new(&[6, 3, 4, 5], -0.2, 0.0)];
    let lists = vec![unigrams, vec![Ngram::new(&[3, 4], -0.25, -0.5)], vec![], longest];
    let model = BackoffModel::from_ngrams(SIZE, lists).unwrap();
    assert_eq!(ngrams(&model).len(), SIZE + 3 + 2 + 1);
    assert_close(model.log_prob(&[6, 3, 4, 5]).into(), -0.2);
    assert_close(model.log_prob(&[6, 3, 4]).into(), -0.25);
    assert_close(model.log_prob(&[3, 4, 5]).into(), -0.5 - 0.4 - 0.7);
}

#[test]
fn a_mixture_weighs_its_components_by_history() {
    let models = [sample(5, 4, &[3, 4, 5, 6]), sample(6, 2, &[6, 5, 7, 8]), sample(7, 1, &[9, 3])];
    let weights = [0.5, 0.3, 0.2];
    for power in [0.0, 0.5, 1.0] {
        let mixed =
            mix(&[(&models[0], 5.0), (&models[1], 3.0), (&models[2], 2.0)], power as f32).unwrap();
        assert_eq!(ngrams(&mixed), models.iter().flat_map(ngrams).collect());
        for ngram in ngrams(&mixed) {
            let claim = |k: usize| {
                let ends = (1..ngram.len()).filter(|&end| ngram[end - 1] != BEGIN);
                let history: f64 = ends.map(|end| chance(&models[k], &ngram[..end])).product();
                weights[k] * history.powf(power)
            };
            let share = |k| if k == 2 { 0.2 } else { 0.8 * claim(k) / (claim(0) + claim(1)) };
            let expected = (0..3).map(|k| share(k) * chance(&models[k], &ngram)).sum();
            assert_close(chance(&mixed, &ngram), expected);
        }
        assert_normalised(&mixed);
    }
}

#[test]
fn blending_into_a_packed_model_gives_what_mixing_does() {
    let mut random = fastrand::Rng::with_seed(12);
    for (order, other_order) in (2..=MAX_ORDER).flat_map(|order| [(order, 3), (3, order)]) {
        let mut tokens = Vec::from_iter(0..SIZE as Token);
        random.shuffle(&mut tokens[FIRST_WORD as usize..]);
        let text = corpus(random.u64(..), 60, &[3, 4, 5, 6, 7]);
        let renumber =
            |sentence: &Vec<Token>| sentence.iter().map(|&old| tokens[old as usize]).collect();
        let renumbered = Vec::from_iter(text.iter().map(renumber));
        let [base, renumbered] =
            [text, renumbered].map(|text| estimate(&text, order, SIZE, Smoothing::KneserNey));
        let (other, weight) = (sample(random.u64(..), other_order, &[9, 5, 3, 10]), random.f32());

        let model = &PackedModel::pack(&base, None).unwrap();
        let tokens = &Vec::from_iter(tokens.into_iter().map(Some));
        let base = Renumbered { model, tokens, unigrams: &[f32::NEG_INFINITY; SIZE] };
        let mixed = mix(&[(&renumbered, 1.0 - weight), (&other, weight)], 0.0).unwrap();
        assert_eq!(base.blend(Some(&other), weight).unwrap(), mixed);
        assert_eq!(base.blend(None, weight).unwrap(), mix(&[(&renumbered, 1.0)], 0.0).unwrap());
    }
}

#[test]
fn pruning_meets_its_count_and_keeps_prefixes_and_suffixes() {
    let model = sample(8, 4, &[3, 4, 5, 6, 7, 8]);
    let longer = ngrams(&model).len() - SIZE;
    for count in (0..longer + 9).step_by(7) {
        let pruned = prune(&model, count, None).unwrap();
        let kept = ngrams(&pruned);
        assert_eq!(kept.len() - SIZE, count.min(longer));
        for ngram in kept.iter().filter(|ngram| ngram.len() > 1) {
            assert!(kept.contains(&ngram[1..]));
            assert_eq!(pruned.log_prob(ngram), model.log_prob(ngram));
        }
        assert_normalised(&pruned);
    }
}

#[test]
fn pruning_keeps_the_bigrams_that_matter_most() {
    let model = sample(9, 2, &[3, 4, 5, 6, 7, 8]);
    let weights = Vec::from_iter((0..SIZE).map(|token| -0.2 * token as f32));
    let loss = |dropped: &Vec<Token>| {
        let mut lists = vec![Vec::new(); 2];
        for ngram in ngrams(&model).iter().filter(|&ngram| ngram != dropped) {
            lists[ngram.len() - 1].push(Ngram::new(ngram, model.log_prob(ngram), 0.0));
        }
        let mut without = BackoffModel::from_ngrams(SIZE, lists).unwrap();
        without.normalise_backoffs().unwrap();
        let (before, after) =
            (distribution(&model, &dropped[..1]), distribution(&without, &dropped[..1]));
        let terms =
            before.iter().zip(after).filter(|(p, _)| **p > 0.0).map(|(p, q)| p * (p / q).ln());
        terms.sum::<f64>() * 10f64.powf(weights[dropped[0] as usize].into())
    };
    let mut bigrams = Vec::from_iter(ngrams(&model).into_iter().filter(|ngram| ngram.len() == 2));
    bigrams.sort_by(|a, b| loss(b).total_cmp(&loss(a)));
    let pruned = prune(&model, 15, Some(&weights)).unwrap();
    assert!(bigrams[..15].iter().all(|bigram| pruned.find(bigram).is_some()));
}

#[test]
fn a_model_that_lacks_suffixes_can_be_mixed_and_pruned() {
    let mut model = estimate(&[vec![3, 4]], 3, SIZE, Smoothing::KneserNey);
    let last_bigram = model.find(&[4, END]).unwrap();
    model.levels[1].tokens[last_bigram] = 3;
    assert!(model.suffix_rows().unwrap().is_none());
    for changed in [mix(&[(&model, 1.0)], 1.0), prune(&model, 100, None)] {
        let changed = changed.unwrap();
        assert_close(chance(&changed, &[3, 4, END]), chance(&model, &[3, 4, END]));
        assert!(changed.find(&[4, END]).is_some());
    }
}

#[test]
fn a_packed_model_scores_a_run_of_tokens_exactly() {
    let tokens = corpus(10, 100, &[3, 4, 5, 6, UNKNOWN, 7]).concat();
    for order in 1..=MAX_ORDER {
        let model = prune(&sample(11, order, &[3, 4, 5, 6]), 120, None).unwrap();
        let packed = PackedModel::pack(&model, None).unwrap();
        assert_eq!(packed.unpack().unwrap(), model);
        let (mut history, mut log_probs) = (History::EMPTY, vec![0.0; tokens.len()]);
        for (tokens, log_probs) in tokens.chunks(100).zip(log_probs.chunks_mut(100)) {
            packed.advance_all(&mut history, tokens, log_probs);
        }
        for (last, &found) in log_probs.iter().enumerate() {
            let expected = model.log_prob(&tokens[..=last]);
            assert!(found == expected || (found - expected).abs() < 1e-5);
        }
    }
}

#[test]
fn tokens_that_are_sought_at_once_score_as_they_do_alone() {
    let words = Vec::from_iter(3..40);
    let tokens = corpus(12, 100, &words).concat();
    for order in 1..=MAX_ORDER {
        let text = corpus(13, 400, &words);
        let model = prune(&estimate(&text, order, 40, Smoothing::KneserNey), 900, None).unwrap();
        let packed = PackedModel::pack(&model, Some(8)).unwrap();
        let (mut history, mut lanes, mut alone) = (History::EMPTY, Vec::new(), Vec::new());
        for &token in &tokens {
            lanes.push(Lane::new(history, token));
            let (log_prob, next) = packed.advance(&history, token);
            let mut seen = None;
            let lookahead = packed.lookahead(&history);
            packed.seen_after(&lookahead, token.saturating_sub(2)..token + 2, |found, log_prob| {
                seen = seen.or((found == token).then_some(log_prob));
            });
            let expected = seen.unwrap_or(lookahead.backoff + packed.unigram(token));
            assert!((log_prob - expected).abs() < 1e-4);
            alone.push((log_prob, next));
            history = next;
        }
        packed.advance_each(&mut lanes);
        assert_eq!(Vec::from_iter(lanes.iter().map(|it| (it.log_prob, it.history))), alone);
    }
}
