use jevhost_core::Changes;

use crate::capture;

fn table(rows: &[(&str, &str)]) -> String {
    rows.iter().map(|(name, city)| format!("- row:\n  - cell \"{name}\"\n  - cell \"{city}\"\n")).collect()
}

#[test]
fn a_list_that_is_drawn_again_has_not_changed() {
    let rows = table(&[("Alder", "Oslo"), ("Birch", "Lyon")]);
    assert!(Changes::between(&capture(&rows, 1), &capture(&rows, 100)).is_empty());
}

#[test]
fn a_new_row_appears_whole_though_old_elements_now_hold_it() {
    let before = capture(&table(&[("Alder", "Oslo")]), 1);
    let after = capture(&table(&[("Birch", "Oslo"), ("Alder", "Oslo")]), 1);
    assert_eq!(Changes::between(&before, &after), Changes { appeared: vec![1, 2, 3], ..Changes::default() });
}

#[test]
fn a_second_equal_row_appears() {
    let before = capture(&table(&[("Alder", "Oslo")]), 1);
    let after = capture(&table(&[("Alder", "Oslo"), ("Alder", "Oslo")]), 50);
    assert_eq!(Changes::between(&before, &after).appeared, [4, 5, 6]);
}

#[test]
fn only_the_cell_that_says_something_else_has_changed() {
    let changes =
        Changes::between(&capture(&table(&[("Alder", "Oslo")]), 1), &capture(&table(&[("Alder", "Graz")]), 1));
    assert_eq!(changes, Changes { changed: vec![3], was: vec![3], ..Changes::default() });
}
