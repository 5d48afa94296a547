//! Text as words that can be compared. A model takes `64.65` for `64.56`, and one name for another; this does not.

use std::ops::Range;

use jevhost_core::text::fold;

/// English words that carry grammar, and no topic.
const FILLERS: &str = "a an the this that these those it its is are was were be been being am has have had do does did \
    to of in on at by for from with as into onto about and or but so than then there here which who whom whose what \
    whatever i me my we us our you your he she his her they them their will would can could shall should may might s";
const NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
    sixteen seventeen eighteen nineteen twenty";

#[derive(Debug, Clone)]
pub(crate) struct Word {
    /// In lower case; a number in digits.
    pub text: String,
    stem: String,
    /// Where it stands in its text.
    pub span: Range<usize>,
    pub filler: bool,
    /// It has a digit, or is a currency's sign.
    pub numeric: bool,
    pub capital: bool,
    /// It stands between double quotes.
    pub quoted: bool,
    /// It could stand for the first letters of other words, as `PDF` and `FAQs` do.
    short_form: bool,
}

impl Word {
    fn new(source: &str, span: Range<usize>, quoted: bool) -> Self {
        let written = &source[span.clone()];
        let folded = fold(written);
        let spelled = NUMBERS.split_whitespace().position(|number| number == folded);
        let text = spelled.map_or_else(|| plain_number(folded), |number| number.to_string());
        let letters = written.strip_suffix('s').unwrap_or(written);
        let short_form = (2..=5).contains(&letters.len())
            && letters.chars().any(char::is_uppercase)
            && !letters.chars().any(char::is_lowercase);
        // `two-factor` counts nothing.
        let is_compound = spelled.is_some() && source[span.end..].starts_with('-');
        let capital = written.chars().any(char::is_uppercase) && written != "I";
        Self {
            stem: match (short_form, is_compound) {
                (true, _) => letters.to_lowercase(),
                (_, true) => written.to_lowercase(),
                _ => stem(&text),
            },
            filler: is_among(&text, FILLERS) && !(capital && span.start > 0 && !source[..span.start].ends_with(". ")),
            numeric: !is_compound && text.chars().any(|c| c.is_numeric() || is_currency(c)),
            text,
            span,
            capital,
            quoted,
            short_form,
        }
    }

    /// `list` is words with spaces between them.
    pub fn is(&self, list: &str) -> bool {
        is_among(&self.text, list)
    }

    /// The same word, or another form of it.
    pub fn resembles(&self, other: &Self) -> bool {
        if self.numeric || other.numeric || self.capital && other.capital {
            return self.stem == other.stem;
        }
        let shared = self.stem.bytes().zip(other.stem.bytes()).take_while(|(a, b)| a == b).count();
        self.stem == other.stem || shared >= 5 && shared + 1 >= self.stem.len().min(other.stem.len())
    }

    /// Whether these words hold it: as it is, as two words, or as a short form of some of them or they of it.
    pub fn is_in(&self, words: &[Self]) -> bool {
        let joined = |pair: &[Self]| self.stem.strip_prefix(&pair[0].text) == Some(&pair[1].stem);
        words.iter().any(|word| self.resembles(word))
            || !self.numeric && words.windows(2).any(joined)
            || self.spelled_out_in(words).is_some()
    }

    pub fn spelled_out_in<'a>(&self, words: &'a [Self]) -> Option<&'a [Self]> {
        let initials = |run: &&[Self]| {
            run.iter().filter_map(|word| word.text.chars().next()).eq(self.stem.chars())
                && run.iter().skip(1).all(|word| !word.numeric)
                && run.first().is_some_and(|word| !word.filler && (!word.numeric || word.text.len() == 1))
        };
        self.short_form.then(|| words.windows(self.stem.chars().count().max(1)).find(initials)).flatten()
    }
}

pub(crate) fn words(text: &str) -> Vec<Word> {
    let chars: Vec<(usize, char)> = text.char_indices().collect();
    let at = |index: Option<usize>| index.and_then(|index| chars.get(index)).map_or(' ', |&(_, c)| c);
    let (mut words, mut start, mut quoted) = (Vec::new(), None, false);
    for (index, &(offset, c)) in chars.iter().enumerate() {
        let (before, after) = (at(index.checked_sub(1)), at(Some(index + 1)));
        let in_number = matches!(c, '.' | ',' | ':') && before.is_ascii_digit() && after.is_ascii_digit();
        let sign = c == '-' && before.is_whitespace() && after.is_ascii_digit();
        if c.is_alphanumeric() || in_number || sign {
            start = start.or(Some(offset));
            continue;
        }
        words.extend(start.take().map(|start| Word::new(text, start..offset, quoted)));
        if is_currency(c) {
            words.push(Word::new(text, offset..offset + c.len_utf8(), quoted));
        }
        quoted ^= matches!(c, '"' | '“' | '”');
    }
    words.extend(start.map(|start| Word::new(text, start..text.len(), quoted)));
    words
}

/// Whether the words of `run` stand side by side in `words`.
pub(crate) fn has_run(words: &[Word], run: &[Word]) -> bool {
    !run.is_empty() && words.windows(run.len()).any(|window| window.iter().zip(run).all(|(a, b)| a.resembles(b)))
}

fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

fn is_currency(c: char) -> bool {
    matches!(c, '$' | '£' | '¥' | '%' | '\u{20a0}'..='\u{20bf}')
}

/// `1,200.00` is `1200`.
fn plain_number(text: String) -> String {
    let whole = text.strip_suffix(".00").unwrap_or(&text);
    let mut groups = whole.split('.').next().unwrap_or_default().split(',');
    let grouped = groups.next().is_some_and(|first| first.len() <= 3) && groups.all(|group| group.len() == 3);
    if grouped { whole.replace(',', "") } else { whole.to_owned() }
}

fn stem(word: &str) -> String {
    if word.contains(char::is_numeric) {
        return word.to_owned();
    }
    let without =
        |word: &'_ str, ending: &str| word.strip_suffix(ending).filter(|rest| rest.len() >= 3).map(str::to_owned);
    let singular = without(word, "s").filter(|rest| !rest.ends_with('s')).unwrap_or_else(|| word.to_owned());
    let mut stem = ["ing", "ed", "e"].iter().find_map(|ending| without(&singular, ending)).unwrap_or(singular);
    if let [.., a, b] = *stem.as_bytes()
        && stem.len() > 3
        && b.is_ascii()
        && (a == b || b == b'y' || b == b'i')
    {
        stem.pop();
    }
    stem
}
