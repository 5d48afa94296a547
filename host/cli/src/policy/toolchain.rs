//! From a folder of source to a component. What a tool prints goes to stderr as it is.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use jevhost_core::Status;
use jevhost_flow::Error;
use serde_json::Value;
use wasi_preview1_component_adapter_provider::WASI_SNAPSHOT_PREVIEW1_REACTOR_ADAPTER;

use crate::fault::Fault;
use crate::terminal::note;

const TARGET: &str = "wasm32-unknown-unknown";
const WORLD: &str = "component";
const ENTRY_MODULE: &str = r#"import policy from "./policy"; import { component } from "./jevhost/component";
export const { about, vocabulary, labels, decider, completion, dialogs, guard, grader } = component(policy);"#;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Language {
    Rust,
    #[value(alias = "typescript")]
    Ts,
    #[value(alias = "py")]
    Python,
    Go,
}

impl Language {
    pub fn of(folder: &Path) -> Result<Self, Error> {
        let marks =
            [(Self::Ts, "policy.ts"), (Self::Python, "policy.py"), (Self::Go, "go.mod"), (Self::Rust, "Cargo.toml")];
        let found = marks.into_iter().find(|(_, mark)| folder.join(mark).is_file());
        found.map(|(language, _)| language).ok_or_else(|| {
            Error::new("there is no policy.ts, policy.py, go.mod or Cargo.toml here")
                .in_file(folder)
                .hint("name the folder of a policy, or start one with `jevhost policy new DIR --lang ts`")
        })
    }

    /// Its folder among the templates.
    pub fn folder(self) -> &'static str {
        match self {
            Self::Rust => "rust",
            Self::Ts => "ts",
            Self::Python => "python",
            Self::Go => "go",
        }
    }

    /// The file that the author edits.
    pub fn source(self) -> &'static str {
        match self {
            Self::Rust => "src/lib.rs",
            Self::Ts => "policy.ts",
            Self::Python => "policy.py",
            Self::Go => "policy.go",
        }
    }

    /// Builds the policy in `folder`, an absolute path, and gives the component's path. It may write to `scratch`.
    pub fn build(self, folder: &Path, scratch: &Path) -> Result<PathBuf, Fault> {
        let component = scratch.join("policy.wasm");
        match self {
            Self::Rust => rust(folder),
            Self::Ts => typescript(folder, scratch, &component).map(|()| component),
            Self::Python => python(folder, &component).map(|()| component),
            Self::Go => go(folder, scratch, &component).map(|()| component),
        }
    }
}

fn need(tool: &str, install: &str) -> Result<PathBuf, Error> {
    which::which(tool)
        .map_err(|_| Error::new(format_args!("`{tool}` is not installed")).hint(format_args!("install it: {install}")))
}

fn tool(program: impl AsRef<Path>, folder: &Path) -> Command {
    let mut command = Command::new(program.as_ref());
    command.current_dir(folder).stdin(Stdio::null()).stdout(io::stderr()).stderr(Stdio::inherit());
    command
}

/// Gives what it wrote to a piped stdout. If it fails, the command ends with `status`.
fn run(command: &mut Command, status: Status) -> Result<Vec<u8>, Fault> {
    let name = Path::new(command.get_program()).file_name().unwrap_or_default().to_string_lossy().into_owned();
    let output = command.output().map_err(|error| Fault::broken(format_args!("{name} could not be run: {error}")))?;
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(Fault::Ended(status, format!("{name} failed, as it says above")))
    }
}

/// Installs tools into `home` unless `list` is what they were last installed from.
fn install(list: &Path, home: &Path, install: impl FnOnce() -> Result<(), Fault>) -> Result<(), Fault> {
    let wanted =
        fs::read(list).map_err(|error| Error::new(format_args!("the file cannot be read: {error}")).in_file(list))?;
    let stamp = home.join(".jevhost-installed");
    if fs::read(&stamp).is_ok_and(|installed| installed == wanted) {
        return Ok(());
    }
    note(format_args!("installing the tools of {} into {}", list.display(), home.display()));
    install()?;
    fs::write(&stamp, wanted).map_err(|error| Fault::unwritable(&stamp, error))
}

fn rust(folder: &Path) -> Result<PathBuf, Fault> {
    let rustup = "see https://rustup.rs, then run `rustup target add wasm32-unknown-unknown`";
    let (cargo, rustc) = (need("cargo", rustup)?, need("rustc", rustup)?);
    let print = |what: &str| {
        let printed = run(
            tool(&rustc, folder).args(["--target", TARGET, "--print", what]).stdout(Stdio::piped()),
            Status::Error,
        )?;
        Ok::<_, Fault>(String::from_utf8_lossy(&printed).trim().to_owned())
    };
    if !Path::new(&print("target-libdir")?).is_dir() {
        return Err(Error::new("this Rust cannot build WebAssembly")
            .hint(format_args!("install it: rustup target add {TARGET}"))
            .into());
    }
    // With no path of this machine in it, the same source gives the same digest anywhere.
    let home = std::env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".cargo")));
    let registries = home.and_then(|home| home.join("registry/src").read_dir().ok()).into_iter().flatten().flatten();
    let mut flags =
        vec!["-Clinker=wasm-component-ld".to_owned(), format!("--remap-path-prefix={}=rust", print("sysroot")?)];
    flags.extend(registries.map(|registry| format!("--remap-path-prefix={}=cargo", registry.path().display())));

    let mut build = tool(cargo, folder);
    build.args(["build", "--release", "--target", TARGET, "--message-format=json-render-diagnostics"]);
    let printed = run(build.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")).stdout(Stdio::piped()), Status::Failed)?;
    let messages = printed.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice::<Value>(line).ok());
    let mut built = messages
        .flat_map(|message| serde_json::from_value::<Vec<PathBuf>>(message["filenames"].clone()).unwrap_or_default());
    built.rfind(|file| file.extension().is_some_and(|extension| extension == "wasm")).ok_or_else(|| {
        Error::new("cargo built no .wasm file")
            .in_file(folder.join("Cargo.toml"))
            .hint("under [lib], write crate-type = [\"cdylib\"]")
            .into()
    })
}

/// Installs the tools of the folder's `package.json`, and gives the folder that holds them.
fn node_modules(folder: &Path) -> Result<PathBuf, Fault> {
    let debian = "Node.js 20 or later, as with `apt-get install nodejs npm`";
    need("node", debian)?;
    let modules = folder.join("node_modules");
    install(&folder.join("package.json"), &modules, || {
        let flags = ["install", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"];
        run(tool(need("npm", debian)?, folder).args(flags), Status::Error).map(drop)
    })?;
    Ok(modules)
}

/// Runs a script of our own, which finds the folder's packages.
fn node(folder: &Path, script: &str, files: &[&Path]) -> Result<(), Fault> {
    run(tool("node", folder).args(["--input-type=module", "--eval", script]).args(files), Status::Failed).map(drop)
}

fn go(folder: &Path, scratch: &Path, component: &Path) -> Result<(), Fault> {
    let go = need("go", "Go 1.24 or later, from https://go.dev/dl")?;
    node_modules(folder)?;
    let (module, adapter) = (scratch.join("module.wasm"), scratch.join("adapter.wasm"));
    let mut build = tool(go, folder);
    // With no path of this machine in it, the same source gives the same digest anywhere.
    build.args(["build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o"]).arg(&module);
    run(build.envs([("GOOS", "wasip1"), ("GOARCH", "wasm"), ("CGO_ENABLED", "0")]), Status::Failed)?;
    fs::write(&adapter, WASI_SNAPSHOT_PREVIEW1_REACTOR_ADAPTER).map_err(|error| Fault::unwritable(&adapter, error))?;
    node(folder, include_str!("scripts/componentize.mjs"), &[&module, &adapter, component])
}

fn typescript(folder: &Path, scratch: &Path, component: &Path) -> Result<(), Fault> {
    let modules = node_modules(folder)?;
    let local = |name: &str| tool(modules.join(".bin").join(name), folder);
    run(&mut local("tsc"), Status::Failed)?;

    let (entry, bundle) = (scratch.join("entry.js"), scratch.join("policy.js"));
    let entry = fs::write(&entry, ENTRY_MODULE)
        .and_then(|()| fs::File::open(&entry))
        .map_err(|error| Fault::unwritable(&entry, error))?;
    let flags = ["--bundle", "--format=esm", "--target=es2023", "--external:jevhost:*", "--log-level=warning"];
    let output = ["--sourcemap=external".to_owned(), format!("--outfile={}", bundle.display())];
    run(local("esbuild").args(flags).args(output).stdin(entry), Status::Failed)?;
    node(folder, include_str!("scripts/add-lines.mjs"), &[&bundle])?;
    let mut componentize = local("componentize-qjs");
    componentize.args(["--sync", "--wit", "wit", "--world", WORLD, "--js"]).arg(bundle).arg("--output").arg(component);
    run(componentize.stdout(Stdio::null()), Status::Failed).map(drop)
}

fn python(folder: &Path, component: &Path) -> Result<(), Fault> {
    let environment = folder.join(".venv");
    install(&folder.join("requirements.txt"), &environment, || {
        let debian = "apt-get install python3 python3-venv";
        let python = need("python3", debian)?;
        if !Command::new(&python)
            .args(["-c", "import venv, ensurepip"])
            .output()
            .is_ok_and(|output| output.status.success())
        {
            return Err(Error::new("this Python has no `venv`").hint(format_args!("install it: {debian}")).into());
        }
        run(tool(python, folder).args(["-m", "venv", ".venv"]), Status::Error)?;
        let flags = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r", "requirements.txt"];
        run(tool(environment.join("bin/python"), folder).args(flags), Status::Error).map(drop)
    })?;
    let mut componentize = tool(environment.join("bin/componentize-py"), folder);
    componentize.args([
        "--quiet",
        "--wit-path",
        "wit",
        "--world",
        WORLD,
        "componentize",
        "jevhost.component",
        "--output",
    ]);
    run(componentize.arg(component).env("VIRTUAL_ENV", &environment), Status::Failed).map(drop)
}
