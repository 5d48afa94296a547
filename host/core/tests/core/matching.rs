use jevhost_core::{Matcher, field_holds};

#[test]
fn a_value_is_found_in_the_pages_own_format() {
    for (value, text) in [
        ("12500", "Limit $12,500.00"),
        ("12500", "12 500,00 €"),
        ("1234.5", "1.234,50"),
        ("2026-03-02", "since March 2, 2026"),
        ("2026-09-21", "21st Sept. 2026"),
        ("2026-03-02", "02.03.2026"),
        ("17:05", "at 5:05 PM"),
        ("2025550143", "call (202) 555-0143"),
        ("NO9386011117947", "NO93 8601 1117 947"),
        ("Straße  7", "STRASSE 7"),
        ("山田太郎", "氏名山田太郎様"),
        ("40", "$40.00"),
    ] {
        assert!(Matcher::words(value).is_in(text), "{value} in {text}");
    }
}

#[test]
fn another_value_is_not_mistaken_for_it() {
    for (value, text) in [
        ("12500", "125.00"),
        ("1250000", "12500.00"),
        ("12500", "112500"),
        ("12500", "12500.50"),
        ("2026-03-02", "March 12, 2026"),
        ("Anna", "Annabel"),
        ("Rene", "René"),
        ("40", "40 boxes of 12"),
        ("0150", "150"),
        ("", "anything"),
    ] {
        assert!(!Matcher::words(value).is_in(text), "{value} in {text}");
    }
}

#[test]
fn a_mask_may_add_punctuation() {
    for (typed, shown) in [
        ("2025550143", "(202) 555-0143"),
        ("202-555-0143", "(202) 555-0143"),
        ("123456789012", "1234 5678 9012"),
        ("1250", "$1,250.00"),
        ("0526", "05/26"),
        ("two words", "two\u{a0}words"),
        ("", "(___) ___"),
    ] {
        assert!(field_holds(typed, shown), "{typed} as {shown}");
    }
}

#[test]
fn a_field_that_lost_or_changed_a_character_does_not_hold_the_value() {
    for (typed, shown) in [
        ("INV-2026-0042", "INV-2026"),
        ("1250", "12.50"),
        ("12.5", "125"),
        ("-5", "5"),
        ("5", "-5"),
        ("007", "7"),
        ("oslo", "OSLO"),
        ("a b", "ab"),
        ("new", "oldnew"),
        ("", "left"),
    ] {
        assert!(!field_holds(typed, shown), "{typed} as {shown}");
    }
}
