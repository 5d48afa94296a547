//! Each hostile policy ends with its cause named, and the same sandbox then runs an honest one.

use std::time::Duration;

use jevhost_core::Review;
use jevhost_policy::*;
use serde_json::json;

use crate::assemble::hostile;
use crate::support::*;

const MIB: usize = 1 << 20;
const BRIEF: Duration = Duration::from_millis(300);

/// Time is ample, so that on a loaded machine too it is the limit under test that ends the call.
fn limits() -> Limits {
    Limits { memory: 16 * MIB, time: Duration::from_secs(60), import_calls: 1000, ..Limits::default() }
}

async fn load(sandbox: &Sandbox, name: &str) -> Result<Stack, LoadFault> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, hostile(name)).unwrap();
    let spec = Spec { grants: Some(Grants::all()), ..Spec::new(Source::File(file.path().into())) };
    let policy = sandbox.load(spec, None).await.map_err(|error| error.fault)?;
    Ok(sandbox.stack(vec![policy], None).await.unwrap())
}

async fn reviews(name: &str) -> Vec<Review> {
    review(&load(&SANDBOX, name).await.unwrap(), &view(), &click(&view(), 2)).await.unwrap()
}

async fn end_of(name: &str, limits: Limits) -> Cause {
    let (sandbox, view) = (sandbox(limits), view());
    let ended = match load(&sandbox, name).await {
        Err(LoadFault::Failed(cause)) => cause,
        Err(fault) => panic!("{name}: {fault}"),
        Ok(stack) => {
            let decided = decide(&stack, &view, target(&view, "Save"), &Judge::default()).await;
            let error = if let Err(error) = decided {
                error
            } else {
                review(&stack, &view, &click(&view, 2)).await.expect_err(name)
            };
            assert_eq!(error.policy(), Some("hostile"));
            cause(error)
        }
    };
    let rules = sandbox.load(builtin("rules", json!({"deny": ["Delete"]})), None).await.unwrap();
    let reviews = review(&sandbox.stack(vec![rules], None).await.unwrap(), &view, &click(&view, 3)).await.unwrap();
    assert!(matches!(reviews[0], Review::Deny { .. }));
    ended
}

macro_rules! ends {
    ($($test:ident: $name:literal, $limits:expr => $cause:pat $(if $check:expr)?,)*) => {$(
        #[tokio::test]
        async fn $test() {
            let cause = end_of($name, $limits).await;
            assert!(matches!(&cause, $cause $(if $check)?), "{cause:?}");
        }
    )*};
}

fn brief() -> Limits {
    Limits { time: BRIEF * 5, ..limits() }
}

ends! {
    a_loop_in_a_call: "loop", brief() => Cause::Time(_),
    a_loop_in_a_start_function: "loop-in-start", brief() => Cause::Time(_),
    a_loop_in_describe: "loop-in-describe", brief() => Cause::Time(_),
    a_loop_in_realloc: "loop-in-realloc", brief() => Cause::Time(_),
    a_loop_in_labels: "loop-in-labels", brief() => Cause::Time(_),
    a_long_sleep: "sleep", brief() => Cause::Time(_),
    a_loop_of_imports: "loop-of-imports", limits() => Cause::ImportCalls(1000),

    a_grow_loop: "grow", limits() => Cause::Memory(_),
    a_huge_initial_memory: "huge-memory", limits() => Cause::Memory(_),
    many_memories: "many-memories", limits() => Cause::Memory(_),
    countless_memories: "countless-memories", limits() => Cause::Trap(why) if why.contains("memory count"),
    a_huge_table: "huge-table", limits() => Cause::Memory(_),
    a_handle_flood: "handle-flood", limits() => Cause::Trap(why) if why.contains("table") || why.contains("handle"),
    deep_recursion: "recursion", limits() => Cause::Stack,

    a_huge_reply: "huge-reply", limits() => Cause::ReplySize(_),
    strings_that_alias_a_megabyte: "aliased-strings", limits() => Cause::ReplySize(_),
    bad_utf8: "bad-utf8", limits() => Cause::Trap(why) if why.contains("utf-8"),
    a_bad_pointer: "bad-pointer", limits() => Cause::Trap(why) if why.contains("out of bounds"),
    a_bad_variant_tag: "bad-tag", limits() => Cause::Trap(why) if why.contains("discriminant"),
    a_log_flood: "log-flood", limits() => Cause::ImportBytes(_),
    a_stdout_flood: "stdout-flood", limits() => Cause::Trap(why) if why.contains("beyond capacity"),
    a_huge_random_request: "huge-random", limits() => Cause::Trap(why) if why.contains("exceeds"),

    a_node_that_was_not_offered: "not-offered", limits() => Cause::InvalidReply(why) if why.contains("\"n1\" was not offered"),
    a_nan_threshold: "nan-threshold", limits() => Cause::InvalidReply(why) if why.contains("threshold"),
    endless_questions: "endless-ask", limits() => Cause::Rounds(3),
    too_many_questions: "many-questions", limits() => Cause::Questions(_),
    exit: "exit", limits() => Cause::Exit(1),

    a_negative_amount: "budget-refund", limits() => Cause::InvalidReply(why) if why.contains("negative"),
    a_max_that_is_no_number: "budget-nan", limits() => Cause::InvalidReply(why) if why.contains("no number"),
    a_budget_outside_a_review: "budget-outside-review", limits() => Cause::InvalidReply(why) if why.contains("only a guard"),
    a_budget_with_escapes: "budget-escapes", limits() => Cause::InvalidReply(why) if why.contains("printable"),
    a_flood_of_budgets: "budget-flood", limits() => Cause::InvalidReply(why) if why.contains("more than 64"),
}

#[tokio::test]
async fn an_infinite_amount_is_denied() {
    let [Review::Deny { why, .. }] = &reviews("budget-infinite").await[..] else { panic!("no denial") };
    assert!(why.ends_with("has used 0 of 1000000000000"), "{why}");
}

#[tokio::test]
async fn bad_labels_schemas_and_zones_are_refused_at_load() {
    for (name, why) in [
        ("label-flood", "more than 1000"),
        ("label-of-a-value", "`data-NAME`"),
        ("label-selector", "`data-NAME`"),
        ("label-as-a-field", "a role must be"),
        ("schema-cycle", "unknown field `$ref`"),
        ("schema-deep", "recursion limit"),
        ("time-zone-path", "no time zone"),
    ] {
        let Err(fault) = load(&SANDBOX, name).await else { panic!("{name} loaded") };
        assert!(fault.to_string().contains(why), "{name}: {fault}");
    }
}

#[tokio::test]
async fn a_shared_memory_does_not_compile() {
    let Err(LoadFault::Invalid(why)) = load(&SANDBOX, "shared-memory").await else { panic!("it loaded") };
    assert!(why.contains("threads") || why.contains("shared"), "{why}");
}

#[tokio::test]
async fn loops_on_the_only_thread_leave_room_for_other_work() {
    let stack = load(&sandbox(limits()), "loop").await.unwrap();
    let (view, intent) = (view(), click(&view(), 2));
    tokio::select! {
        ended = review(&stack, &view, &intent) => panic!("{ended:?}"),
        () = tokio::time::sleep(BRIEF) => {}
    }
}

#[tokio::test]
async fn a_reason_is_cut_and_has_no_terminal_escapes() {
    let [Review::Deny { policy, why }] = &reviews("escapes").await[..] else { panic!("no denial") };
    assert_eq!(policy, "hostile");
    assert!(why.starts_with(" [2J  passed xxx"), "{why:?}");
    assert_eq!(why.chars().count(), 201);
}

#[tokio::test]
async fn there_is_no_socket_no_folder_and_no_environment() {
    let denial = |why: &str| vec![Review::Deny { policy: "hostile".into(), why: why.into() }];
    assert_eq!(reviews("socket").await, denial("access-denied"));
    assert_eq!(reviews("file").await, denial("nothing"));
}

#[tokio::test]
async fn a_counter_the_clocks_and_random_numbers_read_the_same_on_every_call() {
    let stack = load(&SANDBOX, "memory-of-calls").await.unwrap();
    let first = review(&stack, &view(), &click(&view(), 2)).await.unwrap();
    // `mop` spells the first reading of each clock: one millisecond.
    assert!(
        matches!(&first[0], Review::Deny { why, .. } if why.starts_with("baaaaaaamopaaaaaaaaaaaaamopa")),
        "{first:?}"
    );
    assert_eq!(review(&stack, &view(), &click(&view(), 2)).await.unwrap(), first);
    assert_eq!(reviews("memory-of-calls").await, first);
}
