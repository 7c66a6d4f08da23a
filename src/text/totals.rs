//! Knowing the last row of a spreadsheet that adds up the others.

/// What spreadsheets call the row that adds up the others.
const TOTAL_NAMES: [&str; 8] =
    ["total", "totals", "grand total", "sum", "合计", "总计", "总和", "汇总"];
/// How far a total may be from the sum, as a share of it, since the rows may show rounded numbers.
const TOTAL_TOLERANCE: f64 = 1e-3;

/// What a row of totals would say about the rows so far. Its name alone may be a word of the list.
#[derive(Default)]
pub struct Sums {
    rows: usize,
    numbers: f64,
}

fn last_number(cells: &[&str]) -> Option<f64> {
    cells[1..].iter().rev().find_map(|cell| cell.parse().ok().filter(|it: &f64| it.is_finite()))
}

impl Sums {
    /// Counts a row of data.
    pub fn add(&mut self, cells: &[&str]) {
        self.rows += 1;
        self.numbers += last_number(cells).unwrap_or(0.0);
    }

    /// Whether a row, which has a cell, adds up those that were counted.
    pub fn is_total(&self, cells: &[&str]) -> bool {
        let name = cells[0].trim_end_matches([':', '：']);
        let sum = if self.numbers == 0.0 { self.rows as f64 } else { self.numbers };
        self.rows > 1
            && TOTAL_NAMES.iter().any(|total| total.eq_ignore_ascii_case(name))
            && last_number(cells).is_some_and(|it| (it - sum).abs() <= TOTAL_TOLERANCE * sum.abs())
    }
}
