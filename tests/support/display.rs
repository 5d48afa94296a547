use std::process::Command;

use super::Running;

/// An X display of a test's own.
pub struct Display {
    pub name: String,
    server: Running,
}

impl Display {
    pub fn start() -> Self {
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-screen", "0", "1400x960x24", "-nolisten", "tcp"]);
        let mut server = Running::start(command);
        server.until(|server| server.await_text("\n").stdout.ends_with('\n'));
        Self { name: format!(":{}", server.await_text("\n").stdout.trim()), server }
    }

    /// With no window manager, keys go to the window under the pointer.
    pub fn keys(&self, keys: &str) {
        let mut command = Command::new("xdotool");
        command
            .env("DISPLAY", &self.name)
            .args(["mousemove", "600", "600", "key", "--delay", "100"])
            .args(keys.split(' '));
        Running::start(command).wait().passes();
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.server.interrupt();
        self.server.until(Running::has_ended);
    }
}
