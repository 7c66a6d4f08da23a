//! Counts how often conversions are right.

use serde_json::{Value, json};

/// How many candidates the second figure allows.
pub const TOP: usize = 5;

#[derive(Clone, Copy, Default)]
pub struct Accuracy {
    clauses: usize,
    first: usize,
    on_page: usize,
    characters: usize,
    edits: usize,
}

impl Accuracy {
    /// Counts one clause, and returns whether its first candidate is right.
    pub fn add(&mut self, expected: &str, candidates: &[String]) -> bool {
        let best = candidates.first().map_or("", String::as_str);
        self.clauses += 1;
        self.first += usize::from(best == expected);
        self.on_page += usize::from(candidates.iter().take(TOP).any(|text| text == expected));
        self.characters += expected.chars().count();
        self.edits += strsim::levenshtein(expected, best);
        best == expected
    }

    /// Top-1, top-5 and character accuracy, in percent. The last is one less the edit distance per
    /// expected character.
    pub fn percentages(&self) -> [f64; 3] {
        let percent = |part: usize, whole: usize| 100.0 * part as f64 / whole.max(1) as f64;
        let wrong = percent(self.edits, self.characters);
        [percent(self.first, self.clauses), percent(self.on_page, self.clauses), 100.0 - wrong]
    }

    pub fn to_json(self) -> Value {
        let [top1, top5, char] = self.percentages().map(|figure| (figure * 100.0).round() / 100.0);
        json!({ "clauses": self.clauses, "top1": top1, "top5": top5, "char": char })
    }

    /// A heading and a line for each named row, and then, if asked for, their plain mean.
    pub fn table(rows: &[(String, Self)], with_mean: bool) -> String {
        let line = |clauses: usize, [top1, top5, char]: [f64; 3], name: &str| {
            format!("{clauses:>8}{top1:>7.1}{top5:>7.1}{char:>7.1}  {name}\n")
        };
        let mut table = String::from(" clauses  top-1  top-5   char\n");
        table.extend(rows.iter().map(|(name, row)| line(row.clauses, row.percentages(), name)));
        if with_mean {
            let sum =
                |column: usize| rows.iter().map(|row| row.1.percentages()[column]).sum::<f64>();
            let means = std::array::from_fn(|column| sum(column) / rows.len() as f64);
            table += &line(rows.iter().map(|row| row.1.clauses).sum(), means, "mean");
        }
        table
    }
}
