use std::fs;
use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry, include_dir};
use itertools::Itertools;
use jevhost_flow::Error;
use jevhost_policy::{Builtin, wit};
use minijinja::{Environment, context};
use serde_json::json;

use super::loader::print_result;
use super::toolchain::Language;
use crate::fault::{Fault, Outcome};

/// Each language's folder holds its SDK through a link into `plugins/`.
static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/host/cli/templates");

const INTERFACES: [&str; 7] = ["guard", "vocabulary", "labels", "decider", "completion", "dialogs", "grader"];

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A folder that is new or empty. The policy is named after it
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The language
    #[arg(long)]
    lang: Language,
    /// The interfaces that it exports
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "guard", value_parser = INTERFACES)]
    exports: Vec<String>,
}

pub fn run(args: &Args, json: bool) -> Outcome {
    let folder = &args.folder;
    if folder.symlink_metadata().is_ok() && !folder.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(Error::new("this is not an empty folder").in_file(folder).hint("name a new one").into());
    }
    let name = name(folder);
    let files = files(&name, args.lang, &args.exports.iter().unique().cloned().collect_vec()).map_err(Fault::broken)?;
    for (file, text) in &files {
        let path = folder.join(file);
        let write = || fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| fs::write(&path, text));
        write().map_err(|error| Fault::unwritable(&path, error))?;
    }
    let source = folder.join(args.lang.source());
    let lines = [
        format!("wrote {}, with its SDK and its cases", source.display()),
        String::new(),
        format!("Next: jevhost policy build {}", folder.display()),
        format!(
            "      jevhost policy test {} {}",
            folder.join(format!("{name}.wasm")).display(),
            folder.join("cases").display()
        ),
    ];
    let files = files.iter().map(|(file, _)| folder.join(file).display().to_string()).collect_vec();
    print_result(
        true,
        json.then(|| json!({"name": name, "source": source.display().to_string(), "files": files})),
        &lines,
    )
}

/// The folder's name, as far as both a manifest and a Cargo package can have it.
fn name(folder: &Path) -> String {
    let whole = std::path::absolute(folder).unwrap_or_default();
    let own = whole.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let name: String = own
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .join("-")
        .chars()
        .take(48)
        .collect();
    let stands_alone = name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.parse::<Builtin>().is_err();
    if stands_alone { name } else { format!("policy-{name}").trim_end_matches('-').to_owned() }
}

fn files(name: &str, language: Language, exports: &[String]) -> Result<Vec<(PathBuf, String)>, minijinja::Error> {
    let mut environment = Environment::new();
    environment
        .set_syntax(minijinja::syntax::SyntaxConfig::builder().trim_blocks(true).keep_trailing_newline(true).build()?);
    let render = |text: &str| {
        environment
            .render_str(text, context! { name, exports => exports.to_vec(), version => env!("CARGO_PKG_VERSION") })
    };
    let text = |path: &str| TEMPLATES.get_file(path).and_then(|file| file.contents_utf8()).unwrap_or_default();

    let mut files = Vec::new();
    for (path, text) in below(language.folder()) {
        let path = path.strip_prefix(language.folder()).unwrap_or(path);
        let is_template = path.extension().is_some_and(|extension| extension == "j2");
        files.push(if is_template {
            (path.with_extension(""), render(text)?)
        } else {
            (path.to_owned(), text.to_owned())
        });
    }
    // In Rust, `export!` makes the world.
    if language == Language::Rust {
        files.push(("sdk/wit/policy.wit".into(), wit::SOURCE.to_owned()));
    } else {
        files.push(("wit/policy.wit".into(), wit::SOURCE.to_owned()));
        files.push(("wit/world.wit".into(), render(text("world.wit.j2"))?));
    }
    let cases =
        exports.iter().map(|export| format!("cases/{export}.yaml")).map(|path| (text(&path), path)).collect_vec();
    let is_used = |page: &Path| {
        cases
            .iter()
            .any(|(text, _)| page.strip_prefix("cases").is_ok_and(|page| text.contains(&*page.to_string_lossy())))
    };
    files.extend(
        below("cases/pages")
            .into_iter()
            .filter(|(page, _)| is_used(page))
            .map(|(page, text)| (page.to_owned(), text.to_owned())),
    );
    files.extend(cases.iter().map(|(text, path)| (path.into(), (*text).to_owned())));
    Ok(files)
}

/// The text files of a folder of the templates, at any depth.
fn below(folder: impl AsRef<Path>) -> Vec<(&'static Path, &'static str)> {
    let entries = TEMPLATES.get_dir(folder).map(Dir::entries).unwrap_or_default();
    let files = |entry: &'static DirEntry| match entry {
        DirEntry::Dir(inner) => below(inner.path()),
        DirEntry::File(file) => file.contents_utf8().map(|text| (file.path(), text)).into_iter().collect(),
    };
    entries.iter().flat_map(files).collect()
}
