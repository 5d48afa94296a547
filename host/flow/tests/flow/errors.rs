use jevhost_flow::{Config, Loader, limits};

use crate::{folder, parse, told};

/// Each mistake, as the second line of `steps:` and what follows, with the start of its message and a part of its hint.
const MISTAKES: &[(&str, &str, &str)] = &[
    ("- clik: Save", "2: unknown step `clik`", "did you mean `click`?"),
    ("- click: Save\n  optinal: true", "3: unknown key `optinal`", "did you mean `optional`?"),
    ("- {click: Save, timeout: soon}", "2: expected a duration, found `soon`", "`5s`"),
    ("- {click: Save, timeout: 5}", "2: expected a duration, found `5`", "unit"),
    ("- {click: Save, optional: yes}", "2: expected `true` or `false`, found `yes`", ""),
    ("- {click: Save, threshold: 90}", "2: expected a number from 0 to 1", ""),
    ("- {click: Save, threshold: NaN}", "2: expected a number from 0 to 1", ""),
    ("- click: Save\n  press: Enter", "3: `click` and `press` stand in one step", "own `- `"),
    ("- click: Save\n- optional: true", "3: this step does nothing", "take away its `-`"),
    ("- click Save", "2: expected a step", "write `click: Save`"),
    ("- click:Save", "2: expected a step", "write `click: Save`"),
    ("- click: #save", "2: expected text, found nothing", "`#`"),
    ("- click: css= #save", "2: a selector is missing", "quotes"),
    ("- fill: {target: Street, value: Main St, 12}", "2: unknown key `12`", "a comma ends"),
    ("- form: {Street: Main St, 12}", "2: expected text, found nothing", "comma"),
    ("- fill: {target: City}", "2: `value` is missing", ""),
    ("- fill: {target: City, value: ${city}}", "2: this is not valid YAML", "in quotes"),
    ("- form:\n    City: Oslo\n    City: Bergen", "4: the key `City` is given twice", "line 3"),
    ("- form: {}", "2: this cannot be empty", ""),
    ("- expect: []", "2: this cannot be empty", ""),
    ("- assert: {text: ''}", "2: this cannot be blank", ""),
    ("- assert: the list is long", "2: expected a check", "`expect`"),
    ("- assert: {target: Save}", "2: this checks nothing", "`visible`"),
    ("- assert: {text: A, url: B}", "2: `url` cannot stand beside `text`", "list"),
    ("- assert: {value: a, matches: '('}", "2: this is not a regular expression", ""),
    ("- wait: 2s", "2: `wait` takes a claim or a check", "what to wait for"),
    ("- choose: {question: Q, options: [red, blue], is: bleu}", "2: `bleu` is not one of the answers", "`blue`"),
    ("- if: Is it open?", "2: this `if` has neither", ""),
    ("- {for: abc, do: [back]}", "2: expected a list or one `${name}`", ""),
    ("- {for: [a], do: [back]}\n- click: ${item}", "3: `item` is not defined", "inside the `do`"),
    ("- click: ${later}\n- {ask: Q, as: later}", "2: `later` is not defined", "earlier `as`"),
    ("- {if: Q, then: [{ask: Q, as: a}], else: [click: '${a}']}", "2: `a` is not defined", ""),
    ("- click: ${ctiy}\nvalues: {city: Oslo}", "2: `ctiy` is not defined", "did you mean `city`?"),
    ("- click: ${a.ctiy}\nvalues: {a: {city: Oslo}}", "2: `a` has no `ctiy`", "did you mean `city`?"),
    ("- click: ${env.JEVHOST_NEVER_SET}", "2: the environment variable `JEVHOST_NEVER_SET` is not set", ""),
    ("- click: ${city", "2: this `${` is never closed", "`$${`"),
    ("- goal: {task: Add it, values: row}", "2: there is no row of data", "--data"),
    ("- include: nowhere.yaml", "2: nowhere.yaml cannot be included", "relative"),
    ("- click: !important", "2: a `!` starts a YAML tag", "quotes"),
    ("\t- click: Save", "2: this is not valid YAML", "not tabs"),
    ("- back\n---\nsteps: [back]", "4: a second document", "own file"),
    ("- back\nurl: localhost:8080", "3: expected a URL", "https://"),
    ("- back\nurl: example.com", "3: expected a full URL", "https://"),
    ("- back\nallow: [our pages]", "3: \"our pages\" is not a site pattern", ""),
    ("- back\nsecrets: {a: {env: JEVHOST_NEVER_SET}}", "3: the secret `a` is missing", ""),
    ("- {ask: Q, as: a}\nsecrets: {a: {env: PATH}}", "2: `a` cannot be a name: a secret has that name", ""),
    ("- back\npolicies: [use: rulez]", "3: there is no built-in policy `rulez`", "`rules`"),
    ("- back\npolicies: [{use: a.wasm, grants: [dialog]}]", "3: there is no grant `dialog`", "`dialogs`"),
    (" []", "2: there are no steps", ""),
];

#[test]
fn each_mistake_is_told_with_its_line_and_a_hint() {
    let mistold: Vec<String> = MISTAKES
        .iter()
        .filter_map(|(text, message, hint)| {
            let told = parse(&format!("steps:\n{text}\n")).map_or_else(|error| told(&error), |_| "accepted | ".into());
            let (said, hinted) = told.split_once(" | ").unwrap();
            (!said.starts_with(&format!("flow.yaml:{message}")) || !hinted.contains(hint))
                .then(|| format!("{text} => {told}"))
        })
        .collect();
    assert!(mistold.is_empty(), "{mistold:#?}");
}

fn rendered(text: &str) -> String {
    let mut shown = String::new();
    let handler = miette::GraphicalReportHandler::new_themed(miette::GraphicalTheme::none());
    handler.render_report(&mut shown, &parse(text).unwrap_err()).unwrap();
    shown
}

#[test]
fn a_secret_that_was_written_out_is_not_shown() {
    for secrets in ["{password: Kestrel}", "{password: {value: Kestrel}}", "Kestrel"] {
        let shown = rendered(&format!("secrets: {secrets}\nsteps: [back]"));
        assert!(shown.contains("never written out") && !shown.contains("Kestrel"), "{shown}");
    }
}

#[test]
fn a_message_carries_no_terminal_escape() {
    let shown = rendered("steps:\n- \"\\e[2Jclik\": Save # \u{202e}\n");
    assert!(shown.contains("[2Jclik") && !shown.contains(['\u{1b}', '\u{202e}']), "{shown:?}");
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let levels: String =
        (1..12).map(|n| format!("  v{n}: &v{n} [{}]\n", vec![format!("*v{}", n - 1); 9].join(","))).collect();
    let chain: String = (1..99).map(|n| format!("  v{n}: &v{n} [*v{}]\n", n - 1)).collect();
    let long = format!("values: {{a: &a {}, b: [{}]}}", "x".repeat(100_000), "*a,".repeat(100));
    let reading: String = (1..12).map(|n| format!("  v{n}: '{}'\n", format!("${{v{}}}", n - 1).repeat(9))).collect();
    let many: String = (0..=limits::NAMES).map(|n| format!("  v{n}: x\n")).collect();
    for (text, why) in [
        (format!("values:\n  v0: x\n{reading}"), "expand past the limit"),
        (format!("values:\n{many}"), "more names"),
        (format!("values:\n  v0: &v0 x\n{levels}"), "holds too much"),
        (long, "holds too much"),
        (format!("values:\n  v0: &v0 x\n{chain}"), "nested deeper"),
        (format!("values: {}{}", "[".repeat(99), "]".repeat(99)), "nested deeper"),
        (format!("steps: [{}]", "back,".repeat(limits::STEPS + 1)), "more steps"),
        ("#".repeat(limits::FILE_BYTES as usize + 1), "larger than the limit"),
    ] {
        let files = folder(&[("a.yaml", text.as_bytes())]);
        let error = Loader::new(&Config::default()).load(&files.path().join("a.yaml")).unwrap_err();
        assert!(error.title().contains(why), "{error}");
    }
}
