//! Signing in to a registry with what Docker's configuration holds.

use std::os::unix::fs::PermissionsExt;

use jevhost_core::text::digest;

use super::scene;
use crate::policies::puppet;
use crate::support::*;

const PASSWORD: &str = "kettle-drum-41";
const HTPASSWD: &str = "ada:$2b$04$vzyekDYZCSE5U61cczV.dOBamIdwRjG52DzYpFp74yi93ulfZe3/K\n";
/// `ada:` and the password, in base64.
const AUTH: &str = "YWRhOmtldHRsZS1kcnVtLTQx";

#[test]
fn a_real_registry_takes_the_password_from_the_file_or_a_helper() {
    let scene = scene();
    scene.file("htpasswd", HTPASSWD);
    let registry = Registry::start(&scene, "auth: {htpasswd: {realm: test, path: htpasswd}}");
    let (host, name) = (registry.host.as_str(), registry.at("puppet:1"));
    let push = |config: Value| {
        scene.bytes("docker/config.json", config.to_string()).jevhost(&format!("policy push new.wasm {name} -vv"))
    };
    push(json!({"auths": {"other.test": {"auth": AUTH}}})).exits(2).says("has none for").says("docker login");
    let wrong = json!({"auths": {host: {"username": "ada", "password": "not-this-one"}}});
    push(wrong).exits(2).says("with the credentials").never_says("not-this-one");
    push(json!({"auths": {host: {"auth": AUTH}}})).passes().never_says(AUTH);

    let helper =
        format!("#!/bin/sh\n[ \"$(cat)\" = {host} ] && echo '{}'", json!({"Username": "ada", "Secret": PASSWORD}));
    scene.bytes("bin/docker-credential-vault", helper).bytes("docker/config.json", r#"{"credsStore": "vault"}"#);
    std::fs::set_permissions(scene.path("bin/docker-credential-vault"), PermissionsExt::from_mode(0o755)).unwrap();
    scene.env("PATH", &format!("{}:{}", scene.path("bin").display(), tools_path(&[])));
    scene.jevhost(&format!("policy inspect {name}")).passes().says(&digest(puppet())).never_says(PASSWORD);
}

/// The site stands in for a hosted registry, which has a token service and keeps its blobs on another origin.
#[test]
fn a_token_is_fetched_and_goes_to_the_registry_alone() {
    let (scene, sha256) = (scene(), digest(puppet()));
    let (origin, host) = (scene.site.origin(), scene.site.origin().replace("http://", ""));
    let manifest = json!({"layers": [{"mediaType": "application/wasm", "digest": format!("sha256:{sha256}")}]});
    let storage = Reply::redirect(&format!("{}/storage", scene.site.other_origin())).status(307);
    for (path, reply) in
        [("manifests/1".to_owned(), Reply::json(&manifest)), (format!("blobs/sha256:{sha256}"), storage)]
    {
        let challenge = format!("Bearer realm=\"{origin}/token\",service=\"shelf\",scope=\"repository:a/b:pull\"");
        scene.site.route(&format!("/v2/a/b/{path}"), move |request| match request.header("authorization") {
            Some("Bearer t0ken") => reply.clone(),
            _ => Reply::html("").status(401).header("WWW-Authenticate", &challenge),
        });
    }
    scene.site.serve("/token", Reply::json(&json!({"access_token": "t0ken"})));
    scene.site.serve("/storage", Reply::new("application/octet-stream", puppet()));
    let last = |path: &str| scene.site.received().into_iter().rfind(|request| request.path == path).unwrap();
    let inspect = |entry: Value| {
        scene.bytes("docker/config.json", json!({"auths": {&host: entry}}).to_string());
        scene.jevhost(&format!("policy inspect oci://{host}/a/b:1")).passes().says(&sha256);
        last("/token")
    };

    let anonymous = inspect(json!({}));
    assert_eq!((anonymous.header("authorization"), last("/storage").header("authorization")), (None, None));
    assert_eq!(
        [anonymous.param("service").unwrap(), anonymous.param("scope").unwrap()],
        ["shelf", "repository:a/b:pull"]
    );
    assert_eq!(inspect(json!({"auth": AUTH})).header("authorization").unwrap(), format!("Basic {AUTH}"));
    assert_eq!(inspect(json!({"identitytoken": "renew-me"})).record()["refresh_token"], "renew-me");
}
