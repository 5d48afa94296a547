//! `option`: which entry of a list is the wanted value. A near one is never taken in its place.

use jevhost_sdk::{Decision, Verdict, find};
use jevhost_text::{fold, words};

use crate::case::Case;
use crate::pick;

#[rustfmt::skip]
const MAKING: &[&str] = &[
    "create", "add", "new", "use", "erstellen", "hinzufügen", "anlegen", "créer", "ajouter", "crear", "añadir", "crea",
    "aggiungi", "criar", "adicionar", "aanmaken", "toevoegen", "utwórz", "dodaj", "создать", "добавить", "を作成", "创建",
];
const OFFER_WORDS: usize = 4;

pub fn decide(case: &Case) -> Decision {
    let wanted = case.draft.subject.trim();
    if !case.may_settle {
        let instructions =
            format!("Which option is exactly this value: {wanted}\nOne that is only similar does not fit.");
        return pick::ask(case, wanted, instructions);
    }
    let mut options = pick::offered(case, &case.draft.candidates().named(wanted));
    if options.is_empty() {
        options = pick::offered(case, &case.draft.candidates().containing(wanted));
        options.retain(|option| is_decorated(&option.text, wanted));
    }
    if options.is_empty() && is_typed(wanted) {
        options = pick::offered(case, &case.draft.candidates().containing(wanted));
        options.retain(|option| offers_to_make(&option.text, wanted));
    }
    pick::prefer(&mut options, |option| option.text == wanted);
    pick::prefer(&mut options, |option| option.has_role(&["option", "radio", "menuitemradio", "menuitem"]));
    pick::prefer(&mut options, |option| !option.is("disabled"));
    // A native list may repeat its common entries at the top.
    if options.windows(2).all(|pair| pair[0].text == pair[1].text && pair[0].parent == pair[1].parent)
        && let Some(first) = options.first().filter(|first| first.role == "option" && !first.text.contains("[input:"))
    {
        return Verdict::node(first, "it is that value").into();
    }
    pick::sole(&options, "it is that value").unwrap_or_else(|| pick::absent(case, "no option is that value")).into()
}

/// The value with a flag, a tick or another picture beside it. Signs that can change a meaning, as in `C++` or `-1`, do not count.
fn is_decorated(option: &str, wanted: &str) -> bool {
    let is_picture = |c: char| c.is_whitespace() || (c >= '\u{2500}' && !c.is_alphanumeric());
    fold(option).trim_matches(is_picture) == fold(wanted)
}

fn is_typed(wanted: &str) -> bool {
    let fields = find().roles(&["combobox", "textbox", "searchbox"]).all();
    fields.iter().any(|field| field.value.as_deref() == Some(wanted))
}

/// `Create "garden"` or `garden (new)`. Only such a word tells it from `No results for "garden"`.
fn offers_to_make(option: &str, wanted: &str) -> bool {
    let Some((before, after)) = option.split_once(wanted) else { return false };
    let is_quoted = before.trim_end().ends_with(['"', '“', '„', '«', '「', '\'', ':']);
    let ends_whole = !after.trim_start().starts_with(char::is_alphanumeric);
    let is_set_off = is_quoted || before.is_empty() && after.starts_with(" (") || before.trim() == "+";
    let rest = words(&format!("{before} {after}"));
    let makes = rest.iter().any(|word| MAKING.contains(&word.as_str())) || before.starts_with('+');
    is_set_off && ends_whole && makes && rest.len() <= OFFER_WORDS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_offer_to_make_the_value_is_that_value() {
        for (option, expected) in [
            ("Create \"kelp\"", true),
            ("„kelp“ erstellen", true),
            ("kelp (new tag)", true),
            ("No results for \"kelp\"", false),
            ("Create \"kelp beds\"", false),
            ("New kelp", false),
        ] {
            assert_eq!(offers_to_make(option, "kelp"), expected, "{option}");
        }
    }

    #[test]
    fn a_picture_is_decoration_and_a_sign_is_not() {
        for (option, wanted, expected) in
            [("🇵🇪 Peru\u{301}", "perú", true), ("Oslo ✓", "Oslo", true), ("C++", "C", false), ("-1", "1", false)]
        {
            assert_eq!(is_decorated(option, wanted), expected, "{option}");
        }
    }
}
