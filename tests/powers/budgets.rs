use std::cell::Cell;

use itertools::Itertools;

use super::ruled;
use crate::support::*;

const FORM: &str =
    "<form method=post action=/save><input type=hidden name=_method value=PUT><input type=hidden name=fee value=12>
    <label>Order <input name=order></label><label>Amount <input name=amount></label><button>Refund</button></form>";
const STEPS: &str = "steps: [form: {Order: 'No. ${order}', Amount: '${amount}'}, click: Refund]";

fn refunds(settings: &str, amounts: &[impl std::fmt::Display]) -> Scene {
    let scene = ruled(FORM, settings);
    let rows = amounts.iter().zip(1..).map(|(amount, order)| format!("{order},\"{amount}\"\n")).join("");
    scene.flow(STEPS).bytes("rows.csv", format!("order,amount\n{rows}"));
    scene
}

fn amounts(scene: &Scene) -> Vec<String> {
    scene.site.saved().as_array().unwrap().iter().map(|save| save["amount"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_sum_is_denied_if_it_would_pass_its_max_or_cannot_be_read() {
    let budget = "budgets: [{request: '*/save', sum: amount, max: '${env.MOST}'}]";
    let scene = refunds(budget, &["70.10", "-5", "1.250", "30", "29.90"]);
    let ran = scene.env("MOST", "100").run("--data rows.csv --bail 0");
    assert_eq!(ran.exits(4).each("reason"), json!([null, "denied", "denied", "denied", null]));
    ran.says("which has used 70.1 of 100").says("is not a plain number");
    assert_eq!(amounts(&scene), ["70.10", "29.90"]);
}

#[test]
fn a_hidden_field_is_summed_only_if_it_is_named() {
    let budget = "budgets: [{request: '*/save', sum: fee, max: 20}]";
    let unnamed = refunds(budget, &[1]);
    unnamed.run("--data rows.csv").ends(4, "denied").says("list it in `request_fields`");
    let named = refunds(&format!("{budget}, request_fields: [fee]"), &[1, 2]);
    named.run("--data rows.csv").ends(4, "denied").says("has used 12 of 20");
    assert_eq!((amounts(&unnamed), amounts(&named)), (vec![], vec!["1".to_owned()]));
}

#[test]
fn the_flows_of_a_suite_share_a_budget_that_ends_with_the_run() {
    let scene = ruled("<button onclick='save(1)'>Send</button>", "budgets: [{request: 'POST */save', max: 2}]");
    for name in ["a", "b", "c"] {
        scene.file(&format!("flows/{name}.yaml"), "url: '{{site}}/'\nsteps: [click: Send]");
    }
    for _ in 0..2 {
        scene.suite("flows --workers 3").ends(4, "denied");
        assert_eq!(scene.site.take_saved(), json!([1, 1]));
    }
}

#[test]
fn a_resumed_run_goes_on_counting_and_a_dry_run_counts_only_for_itself() {
    let scene = refunds("budgets: [{request: '*/save', max: 1}]", &[1, 2]);
    assert_eq!(scene.run("--data rows.csv --dry-run").each("reason"), json!(["dry-run", "denied"]));
    assert_eq!(scene.run("--data rows.csv").each("reason"), json!([null, "denied"]));
    assert_eq!(scene.run("--data rows.csv --resume").each("reason"), json!(["already-done", "denied"]));
    assert_eq!(amounts(&scene), ["1"]);
}

#[test]
fn under_four_workers_and_random_kills_a_budget_is_never_passed() {
    const MAX: u32 = 600;
    const KILLS: usize = 4;
    const LARGEST: u32 = 30;
    let seed = std::env::var("JEVHOST_TEST_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(seed);
    let wanted = (0..40).map(|_| random.u32(20..=LARGEST)).collect_vec();
    let scene = refunds(&format!("budgets: [{{request: '*/save', sum: amount, max: {MAX}}}]"), &wanted);
    let flags = "flow.yaml --data rows.csv --workers 4 --bail 0 --journal refunds.db";
    for _ in 0..KILLS {
        let (saves, looks) = (scene.site.visits("/save") + random.usize(1..4), Cell::new(random.i32(0..8)));
        let mut running = scene.start(flags);
        running.until(|running| {
            running.has_ended() || (scene.site.visits("/save") >= saves && looks.replace(looks.get() - 1) <= 0)
        });
        running.kill();
    }
    scene.suite(flags).says("would pass the budget");
    let sent: u32 = amounts(&scene).iter().map(|amount| amount.parse::<u32>().unwrap()).sum();
    let journal = rusqlite::Connection::open(scene.path("refunds.db")).unwrap();
    let counted: u32 = journal.query_row("SELECT used / 1000000 FROM budgets", [], |row| row.get(0)).unwrap();
    // A kill may fall between counting an amount and sending it.
    assert!(0 < sent && sent <= counted, "seed {seed}: {sent} was sent, and {counted} counted");
    assert!((MAX - LARGEST..=MAX).contains(&counted), "seed {seed}: {counted} was counted");
}
