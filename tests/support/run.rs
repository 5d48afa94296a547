use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fmt, fs, thread};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::NamedTempFile;

use super::{Site, TIMEOUT};

/// A process that is killed when this is dropped.
pub struct Running {
    child: Child,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

impl Running {
    pub fn start(command: Command) -> Self {
        Self::reading(command, Stdio::null())
    }

    /// With this text on its stdin.
    pub fn fed(command: Command, text: impl AsRef<[u8]>) -> Self {
        let input = NamedTempFile::new().unwrap();
        fs::write(&input, text).unwrap();
        Self::reading(command, input.reopen().unwrap().into())
    }

    fn reading(mut command: Command, stdin: Stdio) -> Self {
        let (stdout, stderr) = (NamedTempFile::new().unwrap(), NamedTempFile::new().unwrap());
        command.stdin(stdin).stdout(stdout.reopen().unwrap()).stderr(stderr.reopen().unwrap());
        Self { child: command.spawn().unwrap(), stdout, stderr }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Ctrl-C.
    pub fn interrupt(&self) {
        kill_process(Pid::from_child(&self.child), Signal::INT).unwrap();
    }

    pub fn kill(mut self) -> Ran {
        self.child.kill().unwrap();
        self.wait()
    }

    pub fn has_ended(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    /// Waits until it has printed this, and returns its output so far.
    #[track_caller]
    pub fn await_text(&mut self, text: &str) -> Ran {
        self.until(|running| running.has_ended() || running.so_far().output().contains(text));
        let ran = self.so_far();
        ran.says(text);
        ran
    }

    /// Waits until the site has had a request for this path.
    #[track_caller]
    pub fn await_visit(&mut self, site: &Site, path: &str) {
        self.until(|running| running.has_ended() || site.visits(path) > 0);
        assert!(site.visits(path) > 0, "it never asked for {path}\n{}", self.so_far());
    }

    #[track_caller]
    pub fn wait(mut self) -> Ran {
        self.until(Self::has_ended);
        self.so_far()
    }

    #[track_caller]
    pub fn until(&mut self, holds: impl Fn(&mut Self) -> bool) {
        let started = Instant::now();
        while !holds(self) {
            assert!(started.elapsed() < TIMEOUT, "it is still running\n{}", self.so_far());
            thread::sleep(Duration::from_millis(20));
        }
    }

    fn so_far(&mut self) -> Ran {
        let text = |file: &NamedTempFile| String::from_utf8_lossy(&fs::read(file).unwrap()).into_owned();
        let code = self.child.try_wait().unwrap().and_then(|status| status.code());
        let (stdout, stderr) = (text(&self.stdout), text(&self.stderr));
        Ran { code, json: serde_json::from_str(&stdout).unwrap_or_default(), stdout, stderr }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

/// What a run left. Each check panics with all of its output.
pub struct Ran {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// Null unless stdout is JSON.
    pub json: Value,
}

impl Ran {
    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "{self}");
        self
    }

    #[track_caller]
    pub fn passes(&self) -> &Self {
        self.exits(0)
    }

    /// The exit code, and the reason of some flow or step.
    #[track_caller]
    pub fn ends(&self, code: i32, reason: &str) -> &Self {
        let flows = self.json["flows"].as_array().into_iter().flatten();
        let mut parts = flows.flat_map(|flow| flow["steps"].as_array().into_iter().flatten().chain([flow]));
        assert!(parts.any(|part| part["reason"] == reason), "nothing ended as {reason}\n{self}");
        self.exits(code)
    }

    /// On stdout or stderr.
    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.output().contains(text), "it never said {text:?}\n{self}");
        self
    }

    /// On neither, in any letter case.
    #[track_caller]
    pub fn never_says(&self, text: &str) -> &Self {
        assert!(!self.output().to_lowercase().contains(&text.to_lowercase()), "it said {text:?}\n{self}");
        self
    }

    /// The first flow's result.
    pub fn flow(&self) -> &Value {
        &self.json["flows"][0]
    }

    /// The first flow's last step.
    #[track_caller]
    pub fn last_step(&self) -> &Value {
        self.flow()["steps"].as_array().and_then(|steps| steps.last()).unwrap_or_else(|| panic!("no step ran\n{self}"))
    }

    /// One field of every flow, as a JSON array.
    pub fn each(&self, field: &str) -> Value {
        self.json["flows"].as_array().into_iter().flatten().map(|flow| flow[field].clone()).collect()
    }

    pub fn output(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }
}

impl fmt::Display for Ran {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "exit: {:?}\n--- stdout\n{}\n--- stderr\n{}", self.code, self.stdout, self.stderr)
    }
}
