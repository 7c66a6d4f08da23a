//! A trie of syllables in breadth-first order, used in place from a file.
//!
//! That order makes three things consecutive: a node's children, the words of neighbouring
//! children (all that an abbreviation can mean), and the words of one length.

use super::{MAX_WORD_CHARS, ROOT};
use crate::file::{Array, Container, ContainerWriter, prefetch};
use crate::spelling::{Syllable, SyllableRange};
use crate::{Error, ErrorKind, Result};
use bytemuck::{Pod, Zeroable};
use std::ops::Range;

const INDEX_BITS: u32 = 24;
const SCORE_STEP: f32 = -0.05;
const NO_WORD: u8 = u8::MAX;

fn encode(score: f32) -> u8 {
    ((score / SCORE_STEP).round() as u8).min(NO_WORD - 1)
}

#[inline]
fn decode(code: u8) -> f32 {
    if code == NO_WORD { f32::NEG_INFINITY } else { f32::from(code) * SCORE_STEP }
}

/// An index, and the best score of the words that it leads to.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Link(u32);

impl Link {
    fn new(index: usize, best: u8) -> Self {
        Self(index as u32 | u32::from(best) << INDEX_BITS)
    }

    #[inline]
    fn index(self) -> u32 {
        self.0 & ((1 << INDEX_BITS) - 1)
    }

    #[inline]
    fn best(self) -> u8 {
        (self.0 >> INDEX_BITS) as u8
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Node {
    children: Link,
    words: Link,
}

/// The first word of some length, and where its characters begin.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct LengthStart {
    word: u32,
    character: u32,
}

/// Readings and scores of words that are numbered from 0. The words' characters are kept by the
/// owner, end to end in that order.
#[derive(Clone)]
pub struct SyllableTrie {
    syllables: Array<Syllable>,
    /// One more than there are nodes, to end the last.
    nodes: Array<Node>,
    scores: Array<u8>,
    /// For lengths 1 to one past the longest.
    lengths: Array<LengthStart>,
    /// For each syllable and one more, how many of the root's children come before it. The root
    /// has the most children, and is searched the most.
    before_in_root: Array<u16>,
}

fn index_root(syllables: &[Syllable], nodes: &[Node]) -> Array<u16> {
    let end = nodes.get(1).map_or(0, |first| first.children.index() as usize);
    let children = syllables.get(1..end).unwrap_or_default();
    let mut count = 0;
    let before = (0..=Syllable::COUNT).map(|id| {
        count += usize::from(children.get(count).is_some_and(|child| child.id() < id));
        count as u16
    });
    Vec::from_iter(before).into()
}

/// About how many of a node's `children` come before `syllable`. They are spread so evenly that
/// walking from there reads less memory than a binary search.
#[inline]
fn guess_place(children: usize, syllable: Syllable) -> usize {
    children * syllable.id() / Syllable::COUNT
}

impl SyllableTrie {
    /// Builds a trie of readings (1 to [`MAX_WORD_CHARS`] syllables) with log10 scores, which are
    /// kept to 0.05. Also returns, for each word number, its index in `words`.
    pub fn build(words: &[(&[Syllable], f32)]) -> Result<(Self, Vec<u32>)> {
        let characters: usize = words.iter().map(|word| word.0.len()).sum();
        if characters >= (1 << INDEX_BITS) - 1 {
            let message = "a word list holds at most 16 million characters";
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        if words.iter().any(|word| !(1..=MAX_WORD_CHARS).contains(&word.0.len())) {
            return Err(Error::invalid(format!("a word has 1 to {MAX_WORD_CHARS} characters")));
        }
        let mut sorted: Vec<u32> = (0..words.len() as u32).collect();
        sorted.sort_by(|&a, &b| {
            let (a, b) = (words[a as usize], words[b as usize]);
            a.0.cmp(b.0).then(b.1.total_cmp(&a.1))
        });
        let reading = |at: usize| words[sorted[at] as usize].0;
        let score = |at: usize| encode(words[sorted[at] as usize].1);

        let mut syllables = vec![Syllable::default()];
        // Each node's depth, and the sorted words at or below it.
        let mut spans = vec![(0, 0..words.len())];
        let (mut nodes, mut order, mut scores) = (Vec::new(), Vec::new(), Vec::new());
        let mut lengths = Vec::new();
        let mut character = 0;
        while let Some((depth, span)) = spans.get(nodes.len()).cloned() {
            if depth > lengths.len() {
                lengths.push(LengthStart { word: order.len() as u32, character });
            }
            let here = span.clone().take_while(|&at| reading(at).len() == depth).count();
            let (here, mut below) = (span.start..span.start + here, span.start + here..span.end);
            let best = |span: &Range<usize>| span.clone().map(score).min().unwrap_or(NO_WORD);
            nodes.push(Node {
                children: Link::new(spans.len(), best(&below)),
                words: Link::new(order.len(), best(&here)),
            });
            character += (here.len() * depth) as u32;
            order.extend_from_slice(&sorted[here.clone()]);
            scores.extend(here.map(score));
            while !below.is_empty() {
                let syllable = reading(below.start)[depth];
                let count = below.clone().take_while(|&at| reading(at)[depth] == syllable).count();
                syllables.push(syllable);
                spans.push((depth + 1, below.start..below.start + count));
                below.start += count;
            }
        }
        lengths.push(LengthStart { word: order.len() as u32, character });
        let (children, words) = (Link::new(spans.len(), NO_WORD), Link::new(order.len(), NO_WORD));
        nodes.push(Node { children, words });
        let trie = Self {
            before_in_root: index_root(&syllables, &nodes),
            syllables: syllables.into(),
            nodes: nodes.into(),
            scores: scores.into(),
            lengths: lengths.into(),
        };
        Ok((trie, order))
    }

    /// Adds the trie to a file, with the syllable table that its ids refer to.
    pub fn write(&self, writer: &mut ContainerWriter) {
        writer.add("syllables", Syllable::table().as_bytes());
        writer.add("trie.syllables", &self.syllables);
        writer.add("trie.nodes", &self.nodes);
        writer.add("trie.scores", &self.scores);
        writer.add("trie.lengths", &self.lengths);
    }

    /// Uses a trie in place. Call [`validate`](Self::validate) unless the file is trusted.
    pub fn read(file: &Container) -> Result<Self> {
        if file.text("syllables")? != Syllable::table() {
            let message = "the file was built for another syllable table; update Yinzi";
            return Err(Error::new(ErrorKind::NewerVersion, message));
        }
        let (syllables, nodes) = (file.array("trie.syllables")?, file.array("trie.nodes")?);
        Ok(Self {
            before_in_root: index_root(&syllables, &nodes),
            syllables,
            nodes,
            scores: file.array("trie.scores")?,
            lengths: file.array("trie.lengths")?,
        })
    }

    /// Checks that every index is in bounds, given how many `characters` the owner holds.
    pub fn validate(&self, characters: usize) -> Result<()> {
        let (count, words) = (self.syllables.len() as u32, self.scores.len() as u32);
        let links_ascend = || {
            (0..).zip(self.nodes.windows(2)).all(|(id, pair)| {
                (id + 1..=pair[1].children.index()).contains(&pair[0].children.index())
                    && pair[0].words.index() <= pair[1].words.index()
            })
        };
        let ends_match = |end: &Node| end.children.index() == count && end.words.index() == words;
        // Level by level: the words of the nodes at each depth are those of that length.
        let lengths_match = || {
            let (mut level, mut character) = (self.children_of(ROOT), 0);
            let mut starts = self.lengths.iter();
            let each_matches = (1..).zip(&mut starts).all(|(length, start): (u64, _)| {
                let here = self.words(level.clone());
                let matches = start.word == here.start && u64::from(start.character) == character;
                character += length * here.len() as u64;
                let first_child = |node: u32| self.nodes[node as usize].children.index();
                level = first_child(level.start)..first_child(level.end);
                matches
            });
            each_matches && character == characters as u64
        };
        let is_sound = count > 0
            && self.nodes.len() == count as usize + 1
            && self.nodes.last().is_some_and(ends_match)
            && links_ascend()
            && self.children_of(ROOT).start == 1
            && self.words(ROOT..ROOT + 1) == (0..0)
            && self.lengths.len() <= MAX_WORD_CHARS + 1
            && self.lengths.last().is_some_and(|end| end.word == words)
            && lengths_match()
            && self.syllables.iter().all(|syllable| syllable.id() < Syllable::COUNT);
        if is_sound { Ok(()) } else { Err(Error::corrupt("the word trie")) }
    }

    /// How many words there are.
    pub fn word_count(&self) -> usize {
        self.scores.len()
    }

    /// How many nodes there are.
    pub fn node_count(&self) -> usize {
        self.syllables.len()
    }

    /// All children of `node`.
    #[inline]
    pub fn children_of(&self, node: u32) -> Range<u32> {
        let node = node as usize;
        self.nodes[node].children.index()..self.nodes[node + 1].children.index()
    }

    /// The children of `node` whose syllables are in `range`.
    #[inline]
    pub fn children(&self, node: u32, range: SyllableRange) -> Range<u32> {
        if node == ROOT {
            let node = |id: usize| 1 + u32::from(self.before_in_root[id]);
            return node(range.first.id())..node(range.last.id() + 1);
        }
        let all = self.children_of(node);
        let syllables = &self.syllables[all.start as usize..all.end as usize];
        let mut skipped = guess_place(syllables.len(), range.first);
        skipped -= syllables[..skipped].iter().rev().take_while(|&&it| it >= range.first).count();
        skipped += syllables[skipped..].iter().take_while(|&&it| it < range.first).count();
        let count = syllables[skipped..].iter().take_while(|&&found| found <= range.last).count();
        prefetch(&self.nodes, all.start as usize + skipped);
        all.start + skipped as u32..all.start + (skipped + count) as u32
    }

    /// Starts loading about where the [`children`](Self::children) are.
    #[inline]
    pub fn prefetch_children(&self, node: u32, range: SyllableRange) {
        let all = self.children_of(node);
        let guess = all.start as usize + guess_place(all.len(), range.first);
        prefetch(&self.syllables, guess);
        prefetch(&self.nodes, guess);
    }

    /// The child of `node` for `syllable`.
    #[inline]
    pub fn child(&self, node: u32, syllable: Syllable) -> Option<u32> {
        self.children(node, syllable.into()).next()
    }

    /// The node for a whole reading.
    pub fn find(&self, reading: impl IntoIterator<Item = Syllable>) -> Option<u32> {
        reading.into_iter().try_fold(ROOT, |node, syllable| self.child(node, syllable))
    }

    /// The last syllable on the way to `node`.
    #[inline]
    pub fn syllable(&self, node: u32) -> Syllable {
        self.syllables[node as usize]
    }

    /// The words of consecutive `nodes`. Those of one node come best first.
    #[inline]
    pub fn words(&self, nodes: Range<u32>) -> Range<u32> {
        self.nodes[nodes.start as usize].words.index()..self.nodes[nodes.end as usize].words.index()
    }

    /// The best score of the words at `nodes`, and of the longer words that go on from them.
    #[inline]
    pub fn best(&self, nodes: Range<u32>) -> (f32, f32) {
        let nodes = self.nodes[nodes.start as usize..nodes.end as usize].iter();
        let (here, below) = nodes.fold((NO_WORD, NO_WORD), |(here, below), node| {
            (here.min(node.words.best()), below.min(node.children.best()))
        });
        (decode(here), decode(below))
    }

    /// The best score of the words that go on from `node`.
    #[inline]
    pub fn best_below(&self, node: u32) -> f32 {
        decode(self.nodes[node as usize].children.best())
    }

    /// The score of `word`.
    #[inline]
    pub fn score(&self, word: u32) -> f32 {
        f32::from(self.scores[word as usize]) * SCORE_STEP
    }

    /// Where the characters of `word` are in the owner's array.
    #[inline]
    pub fn span(&self, word: u32) -> Range<usize> {
        let length = self.lengths.iter().take_while(|start| start.word <= word).count();
        let start = self.lengths[length - 1];
        let first = start.character as usize + (word - start.word) as usize * length;
        first..first + length
    }
}
