//! Writing numbers in Chinese characters.

/// A set of characters for numbers.
pub(super) struct Numerals {
    digits: [char; 10],
    /// For tens, hundreds and thousands.
    units: [char; 3],
    /// Whether 10 to 19 lack their 一 at the start of a number. On a cheque that would leave room to
    /// add a digit.
    shortens_teens: bool,
}

/// The units that group digits, largest first.
const GROUPS: [(u64, char); 2] = [(100_000_000, '亿'), (10_000, '万')];

impl Numerals {
    /// The most digits of a whole number: up to the thousands of 万亿.
    pub const MAX_DIGITS: usize = 16;

    pub const PLAIN: Self = Self {
        digits: ['零', '一', '二', '三', '四', '五', '六', '七', '八', '九'],
        units: ['十', '百', '千'],
        shortens_teens: true,
    };
    pub const YEARS: Self = Self {
        digits: ['〇', '一', '二', '三', '四', '五', '六', '七', '八', '九'],
        ..Self::PLAIN
    };
    pub const FINANCIAL: Self = Self {
        digits: ['零', '壹', '贰', '叁', '肆', '伍', '陆', '柒', '捌', '玖'],
        units: ['拾', '佰', '仟'],
        shortens_teens: false,
    };

    /// Each ASCII digit by itself, and 点 for a point.
    pub fn digits(&self, digits: &str) -> String {
        let digit = |key: char| key.to_digit(10).map_or('点', |it| self.digits[it as usize]);
        digits.chars().map(digit).collect()
    }

    /// A whole number of up to [`MAX_DIGITS`](Self::MAX_DIGITS).
    pub fn whole(&self, number: u64) -> String {
        let mut text = String::new();
        self.push_whole(number, &mut text);
        if self.shortens_teens && text.starts_with("一十") {
            text.remove(0);
        }
        text
    }

    fn push_whole(&self, number: u64, text: &mut String) {
        let units = [1000, 100, 10].into_iter().zip(self.units.into_iter().rev());
        let Some((size, unit)) = GROUPS.into_iter().chain(units).find(|it| number >= it.0) else {
            return text.push(self.digits[number as usize]);
        };
        self.push_whole(number / size, text);
        text.push(unit);
        let rest = number % size;
        if rest > 0 {
            // Zeros are read once, and only where a digit follows them before the next unit.
            text.extend((rest < size / 10).then_some(self.digits[0]));
            self.push_whole(rest, text);
        }
    }

    /// A whole number, and the digits after its point.
    pub fn decimal(&self, whole: u64, fraction: &str) -> String {
        let point = if fraction.is_empty() { "" } else { "点" };
        self.whole(whole) + point + &self.digits(fraction)
    }

    /// An amount of money, unless it has parts of a 分, which must not be rounded unseen.
    pub fn amount(&self, yuan: u64, fraction: &str) -> Option<String> {
        let fraction = Vec::from_iter(self.digits(fraction.trim_end_matches('0')).chars());
        let (zero, whole) = (self.digits[0], self.whole(yuan) + "元");
        let before = if yuan > 0 { whole.as_str() } else { "" };
        Some(match fraction[..] {
            [] => format!("{whole}整"),
            [jiao] => format!("{before}{jiao}角"),
            [jiao, fen] if jiao != zero => format!("{before}{jiao}角{fen}分"),
            [_, fen] if yuan > 0 => format!("{whole}{zero}{fen}分"),
            [_, fen] => format!("{fen}分"),
            _ => return None,
        })
    }
}

/// The Traditional form of a character in a number. OpenCC's 叁 is not the one that banks ask for.
pub(super) fn traditional(character: char) -> char {
    let mut forms = "万亿贰叁陆点负两".chars().zip("萬億貳參陸點負兩".chars());
    forms.find(|form| form.0 == character).map_or(character, |form| form.1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// Reads a number as a person would: a digit times its unit, and groups times theirs.
    fn value_of(numerals: &Numerals, text: &str) -> u64 {
        let (mut hundred_millions, mut myriads, mut group, mut digit) = (0, 0, 0, None);
        for character in text.chars() {
            if let Some(value) = numerals.digits.iter().position(|&it| it == character) {
                assert!(digit.is_none_or(|last| last == 0 && value > 0), "{text}");
                digit = Some(value as u64);
            } else if let Some(power) = numerals.units.iter().position(|&it| it == character) {
                group += digit.take().unwrap_or(1) * 10u64.pow(power as u32 + 1);
            } else {
                let ended = std::mem::take(&mut group) + digit.take().unwrap_or(0);
                match character {
                    '万' => myriads = ended,
                    _ => hundred_millions = std::mem::take(&mut myriads) * 10_000 + ended,
                }
            }
        }
        (hundred_millions * 10_000 + myriads) * 10_000 + group + digit.unwrap_or(0)
    }

    /// The schoolbook rule: zeros between digits are read once, unless they end at 万 or 亿.
    fn zeros_to_read(number: u64) -> usize {
        let digits = Vec::from_iter(number.to_string().bytes().rev());
        let follows_zeros = |&at: &usize| digits[at] != b'0' && digits[at + 1] == b'0';
        // After a group of only zeros, a thousands digit needs its 零 too: 一亿零一千.
        let is_read =
            |&at: &usize| at % 4 != 3 || (at % 8 == 3 && digits[at + 1..].starts_with(b"0000"));
        (0..digits.len() - 1).filter(follows_zeros).filter(is_read).count()
    }

    fn numbers() -> impl Strategy<Value = u64> {
        let digit = prop_oneof![Just(0u64), Just(1), 0..10u64];
        let digits = prop::collection::vec(digit, 1..=Numerals::MAX_DIGITS);
        digits.prop_map(|digits| digits.iter().fold(0, |number, digit| 10 * number + digit))
    }

    proptest! {
        #![proptest_config(crate::seeded::seeded(4096))]

        #[test]
        fn a_number_is_read_back_and_has_its_zeros(number in numbers()) {
            for numerals in [Numerals::PLAIN, Numerals::FINANCIAL] {
                let text = numerals.whole(number);
                prop_assert_eq!(value_of(&numerals, &text), number, "{}", text);
                let zeros = zeros_to_read(number) + usize::from(number == 0);
                prop_assert_eq!(text.matches('零').count(), zeros, "{}", text);
            }
        }

        #[test]
        fn an_amount_is_read_back(yuan in numbers(), cents in 0..100u64) {
            let numerals = Numerals::FINANCIAL;
            let text = numerals.amount(yuan, &format!("{cents:02}")).unwrap();
            let mut rest = text.as_str();
            let parts = ['元', '角', '分'].map(|unit| {
                let (part, after) = rest.split_once(unit).unwrap_or(("", rest));
                rest = after;
                value_of(&numerals, part)
            });
            prop_assert_eq!(parts, [yuan, cents / 10, cents % 10], "{}", text);
            prop_assert_eq!(rest, if cents == 0 { "整" } else { "" });
        }
    }
}
