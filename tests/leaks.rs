//! A private value that a page repeats through every channel is in no output, file or judge request.

use crate::support::*;

const SEED: u64 = 20_260_117;
const ROUNDS: usize = 3;
const FLAGS: &str = "-v --report html --report markdown --report junit --report csv --report json --lock record \
    --pairs out/pairs.jsonl --decisions out/decisions.jsonl --shadow rules --output out";

/// Each channel gets the value in one of its spellings, and `TURN` decides which.
const PAGE: &str = r#"<style>#badge::after { content: attr(data-who) }</style>
<label>Guest <input id=guest></label><button onclick="spread(guest.value)">Register</button>
<form method=post action=/save><label>Mail <input type=email name=mail></label><button>Invite</button></form>
<main id=main></main>
<script>
function spread(value) {
  const forms = [value, value.toUpperCase(), value.replace(' ', '-').toLowerCase(), value.replace(' ', '_'),
    encodeURIComponent(value), value.replace(' ', '')];
  let turn = TURN;
  const next = () => forms[turn++ % forms.length];
  document.title = 'Guest ' + next();
  history.replaceState(null, '', `/guests/${next()}?q=${next()}#/${next()}`);
  console.error('no guest', next());
  setTimeout(() => { throw new Error('bad guest ' + next()) });
  fetch(`/save?who=${next()}`, {method: 'POST', body: new URLSearchParams({guest: value, [next()]: next()})});
  main.innerHTML = `<h2>About ${next()}</h2><p role=status>Registered ${next()}</p>
    <table><caption>${next()}</caption><tr><th>Name<th>${next()}<tr><td>${next()}<td><a href="/p/${next()}">Profile</a></table>
    <img src=/none alt="Photo of ${next()}"><svg><text y=20>${next()}</text></svg><p id=badge data-who="${next()}">Badge</p>
    <button aria-label="Call ${next()}" title="${next()}" data-tooltip="${next()}">Call</button>
    <label>Note on ${next()} <textarea placeholder="${next()}">${next()}</textarea></label>
    <select aria-label=Host><option>${next()}<option>Nobody</select>
    <a href=/card download="card_${value.split(' ').reverse().join('_')}.txt">Card</a>
    <button onclick="confirm('Remove ${next()}?')">Remove</button>
    <button onclick="fetch('/api/${next()}?status=422', {method: 'POST'})">Sync</button>
    <a href="{{other}}/away/${next()}">Away</a>
    <div id=host></div><iframe title="${next()}" src="/frame/${next()}"></iframe><iframe srcdoc="${next()}"></iframe>`;
  host.attachShadow({mode: 'closed'}).innerHTML = `<p>${next()}</p>`;
  alert('Welcome, ' + next());
}
</script>"#;

const FLOW: &str = r#"
private: true
allow: ["{{site}}"]
policies: [{use: rules, settings: {deny_requests: ["DELETE *"]}}]
steps:
  - fill: {target: Guest, value: "${guest}"}
  - click: Register
  - {extract: {name: Name}, each: row, as: rows}
  - {download: {target: Card}, as: card}
  - {download: {target: Card, to: "cards/${guest}.txt"}, as: named}
  - {ask: "Does the page look right?", as: fine}
  - {click: Remove, dialog: dismiss}
"#;

/// Each round ends in another way, since each kind of failure quotes something else of the page.
const ENDINGS: [(&str, &str); ROUNDS] = [
    ("{form: {Mail: '${mail}'}}\n  - {click: Invite}", "invalid-form"),
    ("{click: Sync}", "rejected"),
    ("{click: Away}", "not-allowed"),
];

fn word(random: &mut fastrand::Rng) -> String {
    std::iter::once(random.uppercase()).chain(std::iter::repeat_with(|| random.lowercase()).take(8)).collect()
}

/// The names and the text of all the files that a run wrote. Pictures have tests of their own.
fn written(scene: &Scene) -> String {
    let entries = walkdir::WalkDir::new(scene.path("out")).into_iter().flatten();
    let files = entries.map(|entry| entry.into_path()).chain([scene.path("flow.lock.yaml")]);
    let texts = files.map(|file| format!("{}\n{}", file.display(), std::fs::read_to_string(&file).unwrap_or_default()));
    texts.collect()
}

#[test]
fn a_private_value_in_every_channel_of_a_page_gets_out_through_none() {
    let mut random = fastrand::Rng::with_seed(SEED);
    for (ending, reason) in ENDINGS {
        let words = [(); 3].map(|()| word(&mut random));
        let [first, last, domain] = &words;
        let scene = Scene::new(&PAGE.replace("TURN", &random.usize(..6).to_string()));
        scene.site.serve("/card", Reply::new("text/plain", "a card"));
        scene.judge.yes(0.99);
        let values = format!("--set 'guest={first} {last}' --set mail=desk@{domain}..test");
        scene.file("out/pairs.jsonl", "");
        let ran = scene.flow(&format!("{FLOW}  - {ending}")).run(&format!("{FLAGS} {values}"));
        assert_eq!(ran.flow()["reason"], reason, "{ran}");
        assert!(scene.site.saved().to_string().contains(first), "the site never got the value");

        let (judged, files) = (scene.judge.heard(), written(&scene));
        assert!(judged.contains("Registered [input:guest]") && files.contains("no guest [input:guest]"), "{files}");
        let explained = scene.jevhost("explain out --all").passes().output();
        for (place, text) in [("output", ran.output()), ("judge", judged), ("files", files), ("explain", explained)] {
            let text = text.to_lowercase();
            let leak = text.lines().find(|line| words.iter().any(|word| line.contains(&word.to_lowercase())));
            assert_eq!(leak, None, "it got out through the {place}, before {reason}");
        }
    }
}

#[test]
fn no_control_character_of_a_page_reaches_a_report() {
    let scene = Scene::new(r"<p>Log<script>console.error('\x1b[2Jdisk full\x9b1m'); alert('\x07ring')</script>");
    scene.flow("steps: [{assert: {text: Done}, timeout: 100ms}]");
    scene.run("--report html:r.html --report markdown:r.md --report junit:r.xml --report csv:r.csv").exits(1);
    assert!(scene.read("r.html").contains("disk full"));
    for report in ["r.html", "r.md", "r.xml", "r.csv"] {
        assert!(!scene.read(report).contains(['\x1b', '\x07', '\u{9b}']), "{report}");
    }
}
