//! Feature templates in CRF++'s notation, and the keys of the features that they make.

use crate::lexicon::{Label, Labels};
use crate::spelling::Syllable;
use crate::text::Lines;
use crate::{ErrorKind, Result};
use bytemuck::{Pod, Zeroable};
use std::path::Path;

const DEFAULT: &str = "U00:%x[-2,0]\nU01:%x[-1,0]\nU02:%x[0,0]\nU03:%x[1,0]\nU04:%x[2,0]\n\
    U05:%x[-2,0]/%x[-1,0]\nU06:%x[-1,0]/%x[1,0]\nU07:%x[1,0]/%x[2,0]\nB\n";

const MAX_TEMPLATES: usize = 64;
const LABEL_BITS: u32 = 16;
const SYLLABLE_BITS: u32 = 9;
const CELL_BITS: u32 = 42;
/// How many labels a search state remembers.
const MAX_SPAN: i32 = 4;

/// A feature: from the top, its template, the values that the template saw, and its label. Keys
/// therefore sort by feature string (template, values, character), then by syllable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct FeatureKey(pub(crate) u64);

impl FeatureKey {
    /// The syllable–character pair that owns the feature.
    pub fn label(self) -> Label {
        Label(self.0 as u16)
    }

    /// The template and its values, without the label.
    pub fn observation(self) -> u64 {
        self.0 >> LABEL_BITS
    }

    /// The feature of `label` for an [`observation`](Self::observation).
    pub fn new(observation: u64, label: Label) -> Self {
        Self(observation << LABEL_BITS | u64::from(label.0))
    }

    fn template(self) -> usize {
        (self.observation() >> CELL_BITS) as usize
    }
}

/// One thing that a template looks at: column 0 is the syllable and column 1 the label.
#[derive(Clone, Copy, Debug)]
struct Cell {
    row: i32,
    is_label: bool,
}

impl Cell {
    fn bits(self) -> u32 {
        if self.is_label { LABEL_BITS } else { SYLLABLE_BITS }
    }
}

#[derive(Clone, Debug)]
struct Template {
    name: String,
    /// Without the syllable at row 0, which the label implies.
    cells: Vec<Cell>,
    /// The feature fires this many syllables after its own, when the last one it needs arrives.
    ahead: i32,
    behind: i32,
}

impl Template {
    fn parse(line: &str) -> std::result::Result<Self, &'static str> {
        let mut parts = line.split("%x");
        let name = parts.next().unwrap_or_default().trim_end_matches([':', ' ']).to_uppercase();
        let mut cells = match name.chars().next() {
            Some('U') => vec![],
            Some('B') => vec![Cell { row: -1, is_label: true }],
            _ => return Err("a template starts with U or B"),
        };
        if line.matches('%').count() != line.matches("%x").count() {
            return Err("the only macro is %x[row,column]");
        }
        for part in parts {
            let numbers = || {
                let (row, column) = part.strip_prefix('[')?.split_once(']')?.0.split_once(',')?;
                Some((row.trim().parse::<i8>().ok()?, column.trim().parse::<u8>().ok()?))
            };
            match numbers().ok_or("expected %x[row,column]")? {
                (0, 0) => {}
                (0, 1) | (_, 2..) => {
                    return Err("column 0 is the syllable; column 1 is another row's label");
                }
                (row, column) => cells.push(Cell { row: row.into(), is_label: column == 1 }),
            }
        }
        let ahead = cells.iter().fold(0, |most, cell| cell.row.max(most));
        let behind = cells.iter().fold(0, |most, cell| (-cell.row).max(most));
        if ahead + behind > MAX_SPAN {
            return Err("a template spans at most five rows, its own included");
        }
        if cells.iter().map(|cell| cell.bits()).sum::<u32>() > CELL_BITS {
            return Err("too many cells: a syllable counts 9, a label 16, and the limit is 42");
        }
        Ok(Self { name, cells, ahead, behind })
    }

    /// The cells with their values in `key`.
    fn values(&self, key: FeatureKey) -> impl Iterator<Item = (Cell, u16)> {
        let mut shift: u32 = self.cells.iter().map(|cell| cell.bits()).sum();
        self.cells.iter().map(move |&cell| {
            shift -= cell.bits();
            (cell, (key.observation() >> shift & ((1 << cell.bits()) - 1)) as u16)
        })
    }
}

/// The last four labels of a path, the latest lowest.
pub(crate) type Recent = u64;

/// A set of feature templates.
#[derive(Clone, Debug)]
pub struct Templates {
    source: String,
    templates: Vec<Template>,
}

impl Default for Templates {
    /// Two syllables each way, alone and in pairs, and the previous label.
    fn default() -> Self {
        Self::parse(DEFAULT).expect("the default templates are valid")
    }
}

impl Templates {
    /// Reads templates, one on each line. `#` starts a comment line.
    pub fn parse(text: &str) -> Result<Self> {
        Self::read(Lines::new(text.as_bytes(), Path::new("templates"), None)?)
    }

    /// Reads a file of templates.
    pub fn read(mut lines: Lines) -> Result<Self> {
        let mut set = Self { source: String::new(), templates: Vec::new() };
        while let Some(line) = lines.next_line()? {
            let line = line.trim().replace("%X", "%x");
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            if set.templates.len() == MAX_TEMPLATES {
                let message = format!("at most {MAX_TEMPLATES} templates");
                return Err(lines.error(ErrorKind::LimitExceeded, message));
            }
            let template = Template::parse(&line);
            set.templates.push(template.map_err(|why| lines.error(ErrorKind::Parse, why))?);
            set.source += &(line + "\n");
        }
        Ok(set)
    }

    /// The templates as text.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The part of [`Recent`] that some feature can still depend on.
    pub(crate) fn memory(&self) -> Recent {
        let span = self.templates.iter().map(|template| template.ahead + template.behind).max();
        u64::MAX.checked_shr(64 - LABEL_BITS * span.unwrap_or(0) as u32).unwrap_or(0)
    }

    /// Visits the features that fire when `label` joins a path, and adds it to `recent`.
    #[inline]
    pub(crate) fn push(
        &self,
        labels: &Labels,
        recent: &mut Recent,
        label: Label,
        mut visit: impl FnMut(FeatureKey),
    ) {
        let window = u128::from(*recent) << LABEL_BITS | u128::from(label.0);
        *recent = window as Recent;
        let window: [Label; 5] = std::array::from_fn(|back| Label((window >> (16 * back)) as u16));
        let syllables = window.map(|label| match label {
            Label::NONE => Syllable::COUNT as u16,
            _ => labels.syllable(label).id() as u16,
        });
        for (index, template) in (0u64..).zip(&self.templates) {
            let owner = window[template.ahead as usize];
            if owner != Label::NONE {
                let values = template.cells.iter().fold(0, |values, cell| {
                    let back = (template.ahead - cell.row) as usize;
                    let value = if cell.is_label { window[back].0 } else { syllables[back] };
                    values << cell.bits() | u64::from(value)
                });
                visit(FeatureKey::new(index << CELL_BITS | values, owner));
            }
        }
    }

    /// Visits the features that were waiting for syllables when the clause ended.
    #[inline]
    pub(crate) fn finish(
        &self,
        labels: &Labels,
        mut recent: Recent,
        mut visit: impl FnMut(FeatureKey),
    ) {
        for _ in 0..self.templates.iter().map(|template| template.ahead).max().unwrap_or(0) {
            self.push(labels, &mut recent, Label::NONE, &mut visit);
        }
    }

    /// Visits every feature of a whole clause.
    pub fn features(&self, labels: &Labels, clause: &[Label], mut visit: impl FnMut(FeatureKey)) {
        let mut recent = 0;
        for &label in clause {
            self.push(labels, &mut recent, label, &mut visit);
        }
        self.finish(labels, recent, visit);
    }

    /// The feature string of `key`, such as `U00:227:会`: the template, the ids of the syllables
    /// that it saw (`_` past the clause's edge), and the character.
    pub fn feature_string(&self, labels: &Labels, key: FeatureKey) -> String {
        let character = labels.character(key.label());
        let Some(template) = self.templates.get(key.template()) else { return character.into() };
        let values =
            template.values(key).map(|(cell, value)| match (cell.is_label, Label(value)) {
                (true, Label::NONE) => "_".to_owned(),
                (true, label) => format!("{}{}", labels.character(label), labels.syllable(label)),
                _ => Syllable::from_id(value.into()).map_or("_".to_owned(), |_| value.to_string()),
            });
        let mut values = Vec::from_iter(values).join("/");
        if values.is_empty() {
            values.push('*');
        }
        format!("{}:{values}:{character}", template.name)
    }
}
