//! Finding the flows that paths name.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use jevhost_flow::{Config, Error};
use walkdir::{DirEntry, WalkDir};

const SKIPPED_FOLDERS: [&str; 2] = ["node_modules", "jevhost-results"];

/// Files as they are named, and the flows below each folder by name. Each comes once.
pub fn flow_files(paths: &[PathBuf], output: Option<&Path>, config: &Config) -> Result<Vec<PathBuf>, Error> {
    let output = output.and_then(|output| output.canonicalize().ok());
    let is_output = |entry: &DirEntry| output.is_some() && entry.path().canonicalize().ok() == output;
    let configurations: Vec<PathBuf> = config.files.iter().filter_map(|file| file.canonicalize().ok()).collect();
    let is_configuration = |file: &Path| file.canonicalize().is_ok_and(|file| configurations.contains(&file));
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || (is_wanted(entry) && !is_output(entry))) {
            match entry {
                Ok(entry) if entry.file_type().is_file() && !is_configuration(entry.path()) => {
                    files.push(entry.into_path())
                }
                Ok(_) => {}
                Err(error) if error.loop_ancestor().is_some() || is_stray_link(&error) => {}
                Err(error) => return Err(Error::new(format_args!("this cannot be read: {error}")).in_file(path)),
            }
        }
    }
    let mut seen = HashSet::new();
    // A shell's `*.yaml` takes in locks and the configuration too.
    let is_one_of_many = files.len() > 1;
    files.retain(|file| !(is_one_of_many && (is_companion(file) || is_configuration(file))));
    files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    Ok(files.into_iter().map(|file| file.strip_prefix(".").map_or(file.clone(), Path::to_owned)).collect())
}

fn is_wanted(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let fits = match entry.file_type().is_dir() {
        true => !SKIPPED_FOLDERS.contains(&name.as_ref()),
        false => is_yaml(entry.path()) && !is_companion(entry.path()),
    };
    fits && !name.starts_with(['_', '.'])
}

fn is_yaml(file: &Path) -> bool {
    file.extension().is_some_and(|end| end.eq_ignore_ascii_case("yaml") || end.eq_ignore_ascii_case("yml"))
}

fn is_companion(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name == "jevhost.yaml" || name.ends_with(".lock.yaml")
}

/// A link to nothing that could not have been a flow, such as the one an editor leaves beside an open file.
fn is_stray_link(error: &walkdir::Error) -> bool {
    let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(['_', '.']));
    error.path().is_some_and(|path| path.is_symlink() && !path.exists() && (is_hidden(path) || !is_yaml(path)))
}
