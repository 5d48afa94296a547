use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use jevhost_core::text::digest;
use jevhost_policy::*;
use serde_json::json;

use crate::assemble::framed;
use crate::support::*;

async fn load_bytes(sandbox: &Sandbox, bytes: &[u8]) -> Result<Policy, LoadError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    sandbox.load(Spec { grants: Some(Grants::default()), ..Spec::new(Source::File(file.path().into())) }, None).await
}

/// The harmless frame with one piece of its text changed.
async fn load_changed(from: &str, to: &str) -> Result<Policy, LoadError> {
    assert!(framed("").contains(from));
    load_bytes(&SANDBOX, &wat::parse_str(framed("").replace(from, to)).unwrap()).await
}

fn puppet_bytes() -> Vec<u8> {
    std::fs::read(puppet_file()).unwrap()
}

#[tokio::test]
async fn the_frozen_component_is_the_one_that_was_released_and_still_loads() {
    let policy = SANDBOX.load(puppet("all", json!({})), None).await.unwrap();
    assert_eq!(policy.digest(), "8d9ad3196f08a91a5d1f306af64b223327ff9dd909b78551e9a4e73c661095cb");
    assert_eq!((policy.name(), policy.exports().len()), ("puppet", 6));
    let call = Call::Grade { point: "choose".into(), proposed: "low".into(), actual: "mid".into() };
    assert_eq!(policy.call(&view(), &task(), &call, &[]).await.unwrap().0, Reply::Agree("as long".into()));
}

#[tokio::test]
async fn what_is_no_component_is_named_for_what_it_is() {
    let fault = async |bytes: &[u8]| load_bytes(&SANDBOX, bytes).await.unwrap_err().fault;
    assert!(matches!(fault(b"").await, LoadFault::NotAComponent));
    assert!(matches!(fault(b"<html>Not found</html>").await, LoadFault::NotAComponent));
    assert!(matches!(fault(&puppet_bytes()[..5000]).await, LoadFault::Invalid(_)));
    assert!(matches!(fault(&wat::parse_str("(module)").unwrap()).await, LoadFault::CoreModule));
    assert!(matches!(fault(&wat::parse_str("(component)").unwrap()).await, LoadFault::NoManifest));
    for path in ["missing.wasm", "."] {
        let error = SANDBOX.load(Spec::new(path.into()), None).await.unwrap_err();
        assert!(matches!(error.fault, LoadFault::Unreadable(_)) && error.policy == path);
    }
    let small = sandbox(Limits { component_size: 1000, ..Limits::default() });
    assert!(matches!(load_bytes(&small, &puppet_bytes()).await.unwrap_err().fault, LoadFault::TooLarge(1000)));
}

#[tokio::test]
async fn a_guard_with_a_broken_export_is_refused() {
    let guard = "jevhost:policy/guard@0.1.0";
    assert!(load_changed(guard, "jevhost:policy/guard@0.1.7").await.unwrap().exports().contains(&Interface::Guard));
    for (from, to) in [
        (guard, "jevhost:policy/guard@0.2.0"),
        (guard, "jevhost:policy/guard"),
        (guard, "jevhost:policy/gaurd@0.1.0"),
        ("(export \"review\" (func $guard))", "(export \"check\" (func $guard))"),
        ("(export \"review\" (func $guard))", "(export \"review\" (func $decide))"),
        ("(field \"commits\" bool)", "(field \"commits\" u8)"),
    ] {
        let error = load_changed(from, to).await.unwrap_err();
        assert!(matches!(error.fault, LoadFault::Export { .. }), "{to}: {error}");
    }
}

#[tokio::test]
async fn an_import_that_no_policy_gets_is_refused() {
    let error = load_changed("wasi:cli/exit@", "wasi:http/outgoing-handler@").await.unwrap_err();
    assert!(
        error.to_string().contains("wasi:http/outgoing-handler")
            && error.hint().unwrap().contains("-d http fetch-event")
    );
    assert!(matches!(load_changed("wasi:cli/exit@", "acme:shell/run@").await.unwrap_err().fault, LoadFault::Import(_)));
    assert!(matches!(
        load_changed("policy/host@0.1.0", "policy/host@0.2.0").await.unwrap_err().fault,
        LoadFault::Link(_)
    ));
}

#[tokio::test]
async fn a_file_cannot_use_the_name_of_a_builtin() {
    let named = async |name: &str| {
        let text = framed("").replace("\"hostile\")", &format!("\"{name}\")"));
        let text = text.replace("\"\\07\\00\\00\\00\"", &format!("\"\\{:02x}\\00\\00\\00\"", name.len()));
        load_bytes(&SANDBOX, &wat::parse_str(text).unwrap()).await
    };
    let policy = named("Standard").await.unwrap();
    let name = policy.name().to_owned();
    assert!(name.starts_with("./"), "{name}");
    let stack = SANDBOX.stack(vec![policy], None).await.unwrap();
    assert!(!stack.is_expected(&name) && stack.is_expected("standard"));
    assert!(matches!(named("rules: fine").await.unwrap_err().fault, LoadFault::Name(_)));
}

#[tokio::test]
async fn a_policy_short_of_grants_gets_the_line_to_add() {
    let error = SANDBOX.load(Spec::new(Source::File(puppet_file())), None).await.unwrap_err();
    assert!(error.hint().unwrap().contains("`grants: [vocabulary, completion, dialogs]`"), "{:?}", error.hint());
}

#[tokio::test]
async fn settings_are_checked_at_load() {
    let error = SANDBOX.load(builtin("rules", json!({"denny": []})), None).await.unwrap_err();
    assert!(matches!(&error.fault, LoadFault::Settings(why) if why.contains("denny")), "{error}");
}

#[tokio::test]
async fn pins_and_trusted_hold_whether_or_not_the_component_is_known() {
    let (own, other) = (digest(puppet_bytes()), "ab".repeat(32));
    let trusting = |digest: &str, grants: &str| Trusted::from([(digest.to_owned(), grants.parse().unwrap())]);
    let sandbox = sandbox(Limits::default());
    for _known in [false, true] {
        let fault =
            async |spec, trusted: Option<Trusted>| sandbox.load(spec, trusted.as_ref()).await.unwrap_err().fault;
        let spec = || puppet("dialogs", json!({}));
        assert!(matches!(fault(Spec { sha256: Some(other.clone()), ..spec() }, None).await, LoadFault::Pin { .. }));
        assert!(matches!(fault(spec(), Some(trusting(&other, "all"))).await, LoadFault::Untrusted { .. }));
        assert!(matches!(fault(spec(), Some(trusting(&own, "ask"))).await, LoadFault::BeyondTrust { .. }));
        let pinned = Spec { sha256: Some(own.to_uppercase()), ..spec() };
        sandbox.load(pinned, Some(&trusting(&own, "dialogs,ask"))).await.unwrap();
    }
    sandbox.load(builtin("consent", json!({})), Some(&Trusted::new())).await.unwrap();
}

#[tokio::test]
async fn builtins_only_refuses_a_file_even_if_it_is_cached() {
    SANDBOX.load(puppet("", json!({})), None).await.unwrap();
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("compiled");
    let sandbox = Sandbox::with_cache(Limits::default(), Compiler::BuiltinsOnly, Some(cache)).unwrap();
    assert!(matches!(sandbox.load(puppet("", json!({})), None).await.unwrap_err().fault, LoadFault::BuiltinsOnly));
    sandbox.stack(vec![], None).await.unwrap();
}

#[tokio::test]
async fn the_cache_is_used_only_while_it_is_private_and_sound() {
    let folder = tempfile::tempdir().unwrap();
    let cache = folder.path().join("compiled");
    let bytes = wat::parse_str(framed("")).unwrap();
    let with = |compiler| Sandbox::with_cache(Limits::default(), compiler, Some(cache.clone())).unwrap();
    let is_hit = async || load_bytes(&with(Compiler::Child(folder.path().join("no-compiler"))), &bytes).await.is_ok();
    assert!(!is_hit().await);
    load_bytes(&with(Compiler::InProcess), &bytes).await.unwrap();
    assert!(is_hit().await);

    let artefact = cache.read_dir().unwrap().next().unwrap().unwrap().path();
    let planted = load_bytes(&SANDBOX, &std::fs::read(&artefact).unwrap()).await.unwrap_err();
    assert!(matches!(planted.fault, LoadFault::Precompiled));

    std::fs::write(&artefact, "cut").unwrap();
    assert!(!is_hit().await);
    load_bytes(&with(Compiler::InProcess), &bytes).await.unwrap();
    assert!(is_hit().await);

    std::fs::set_permissions(&cache, PermissionsExt::from_mode(0o777)).unwrap();
    assert!(!is_hit().await);
    load_bytes(&with(Compiler::InProcess), &bytes).await.unwrap();
}
