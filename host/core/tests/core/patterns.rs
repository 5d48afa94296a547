use jevhost_core::SitePattern;
use proptest::prelude::*;
use url::Url;

fn matches(pattern: &str, url: &str) -> bool {
    pattern.parse::<SitePattern>().unwrap().matches(&Url::parse(url).unwrap())
}

#[test]
fn a_pattern_matches_its_own_places() {
    for (pattern, url) in [
        ("https://shop.test", "https://shop.test:443/a?b#c"),
        ("https://Shop.test/", "wss://shop.test/live"),
        ("https://*.shop.test", "https://a.b.shop.test/"),
        ("http://127.0.0.1:*/admin/*", "http://127.0.0.1:81/admin/users"),
        ("http://[::1]:8080", "http://[::1]:8080/"),
        ("https://bücher.test/ä/*", "https://xn--bcher-kva.test/%C3%A4/1"),
        ("*://shop.test", "http://shop.test/"),
    ] {
        assert!(matches(pattern, url), "{pattern} on {url}");
    }
}

#[test]
fn a_pattern_is_never_a_substring() {
    for (pattern, url) in [
        ("https://shop.test", "https://shop.test.other.test/"),
        ("https://shop.test", "https://shop.test@other.test/"),
        ("https://shop.test", "https://shop.test:8443/"),
        ("https://shop.test", "http://shop.test/"),
        ("https://*.shop.test", "https://other.test/a.shop.test"),
        ("https://*.shop.test", "https://myshop.test/"),
        ("https://shop.test/a/*", "https://shop.test/b?back=/a/"),
        ("https://shop.test/a/*", "https://shop.test/a/..%2fb"),
        ("*://*", "file:///notes.txt"),
    ] {
        assert!(!matches(pattern, url), "{pattern} on {url}");
    }
}

#[test]
fn a_pattern_that_would_mislead_is_refused() {
    for pattern in [
        "our pages",
        "shop.test",
        "ftp://shop.test",
        "https://shop.test*",
        "https://*shop.test",
        "https://",
        "https://a.test:x",
        "https://a.test/?q",
    ] {
        assert!(pattern.parse::<SitePattern>().is_err(), "{pattern}");
    }
}

#[test]
fn the_origin_of_a_url_never_stands_for_other_hosts() {
    let origin = |url| SitePattern::origin_of(&Url::parse(url).unwrap()).map(|origin| origin.to_string());
    assert_eq!(origin("https://a.shop.test/b?c").unwrap(), "https://a.shop.test");
    assert!(origin("https://*.shop.test/").is_err() && origin("https://%2a/").is_err());
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_text_parses_or_is_refused(text in r"(https?://|\*://|file://)?[a-c*.:/\[\]%@é0-9 ]{0,20}") {
        if let Ok(pattern) = text.parse::<SitePattern>() {
            prop_assert!(pattern.covers(&pattern));
        }
    }

    #[test]
    fn a_covered_pattern_matches_nothing_more(
        outer in r"(http|https|\*)://(\*|\*\.a\.t|b\.a\.t|a\.t)(:\*|:81|:80)?(/x|/x/\*|/\*/y)?",
        inner in r"(http|https|\*)://(\*|\*\.a\.t|b\.a\.t|a\.t)(:\*|:81|:80)?(/x|/x/\*|/x/y|/\*/y)?",
        url in r"https?://(b\.a\.t|a\.t|c\.t)(:81|:80)?/(x|x/y|z/y)?",
    ) {
        let covers = outer.parse::<SitePattern>().unwrap().covers(&inner.parse().unwrap());
        prop_assert!(!covers || !matches(&inner, &url) || matches(&outer, &url));
    }
}
