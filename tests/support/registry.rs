//! A real OCI registry on loopback, and the real tools that sign and copy what is in it.

use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use parking_lot::Mutex;
use regex::Regex;

use super::{Ran, Reply, Running, Scene, Server};

/// `PATH`, with the tools that `scripts/setup` keeps outside the clone in front.
pub fn tools_path(folders: &[&str]) -> String {
    let cache =
        std::env::var_os("XDG_CACHE_HOME").map_or_else(|| std::env::home_dir().unwrap().join(".cache"), PathBuf::from);
    let own: String = folders.iter().map(|folder| format!("{}/jevhost-dev/{folder}:", cache.display())).collect();
    own + &std::env::var("PATH").unwrap()
}

fn tool(scene: &Scene, line: &str) -> Command {
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().unwrap());
    command.args(words).current_dir(scene.path("")).env_clear();
    command.env("PATH", tools_path(&["registry/usr/bin", "signing/bin"])).env("HOME", scene.path("home"));
    command
}

/// Runs `cosign` or `oras`. They reach loopback directly, so any request that their proxy gets was for another host.
#[track_caller]
pub fn run_offline(scene: &Scene, line: &str) -> Ran {
    let asked = Arc::new(Mutex::new(Vec::new()));
    let noted = Arc::clone(&asked);
    let proxy = Server::start(move |request| {
        noted.lock().push(request.path);
        Reply::html("").status(403)
    });
    let (mut command, proxy_url) = (tool(scene, line), format!("http://127.0.0.1:{}", proxy.port));
    command.env("COSIGN_PASSWORD", "").env("HTTP_PROXY", &proxy_url).env("HTTPS_PROXY", &proxy_url);
    let ran = Running::start(command).wait();
    assert!(asked.lock().is_empty(), "{line} tried to reach {:?}", asked.lock());
    ran.passes();
    ran
}

/// It stops when it is dropped.
pub struct Registry {
    /// `127.0.0.1:PORT`.
    pub host: String,
    _process: Running,
}

impl Registry {
    /// It keeps its blobs in the scene's folder `stored`. `more` is more of its configuration.
    pub fn start(scene: &Scene, more: &str) -> Self {
        let config = "version: 0.1\nstorage: {filesystem: {rootdirectory: stored}}\nhttp: {addr: \"127.0.0.1:0\"}";
        scene.bytes("registry.yml", format!("{config}\n{more}"));
        Self::serve(scene, "docker-registry serve registry.yml")
    }

    /// Runs a command whose configuration has the port 0.
    pub fn serve(scene: &Scene, line: &str) -> Self {
        let mut process = Running::start(tool(scene, line));
        let said = process.await_text("listening on").output();
        let host = Regex::new(r"listening on (127\.0\.0\.1:\d+)").unwrap().captures(&said).unwrap()[1].to_owned();
        Self { host, _process: process }
    }

    /// `name` is `NAME:TAG`.
    pub fn at(&self, name: &str) -> String {
        format!("oci://{}/{name}", self.host)
    }
}
