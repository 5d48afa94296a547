//! `upload`, `download` and `screenshot`.

use std::path::{Path, PathBuf};

use jevhost_core::{Action, Reason};
use jevhost_flow::{Place, Target, Template, Value};
use serde_json::json;

use crate::Session;
use crate::failure::{Failure, Result};
use crate::run::write_private;
use crate::scope::{Output, texts};
use crate::session::{Aim, Deed, Operation};

impl Session {
    pub(super) async fn upload(&mut self, place: &Place, target: &Target, files: &Value) -> Result<()> {
        let files: Vec<PathBuf> =
            texts(self.scope.value(files)?)?.iter().map(|file| place.resolve(file.expose())).collect();
        if let Some(missing) = files.iter().find(|file| !file.is_file()) {
            return Err(Failure::new(Reason::MissingFile, format!("{} is not a file", missing.display())));
        }
        let mut found = self.find(&Aim::new(target, Operation::Upload)).await?;
        let effects = self
            .perform(&mut found, Deed::new(Operation::Upload, |target| Action::Upload { target, files: files.clone() }))
            .await?;
        if !effects.uploaded {
            return Err(Failure::new(Reason::WrongControl, format!("{} did not ask for a file", found.label())));
        }
        self.check_taken(&effects).await
    }

    pub(super) async fn download(&mut self, place: &Place, target: &Target, to: Option<&Template>) -> Result<Output> {
        let to = to.map(|to| self.scope.text(to)).transpose()?.map(|to| place.resolve(to.expose()));
        let mut found = self.find(&Aim::new(target, Operation::Download)).await?;
        self.check_still_written().await?;
        let effects =
            self.perform(&mut found, Deed::new(Operation::Download, |target| Action::Download { target })).await?;
        let Some(download) = effects.download else {
            return Err(Failure::new(
                Reason::NoDownload,
                format!("{} was clicked, and no whole file came", found.label()),
            ));
        };
        let name = self.counsel.redactor().text(&download.name);
        let folder = &self.counsel.host.0.settings.downloads;
        let path = keep(&download.path, to.clone(), folder, &name)
            .map_err(|error| Failure::unwritten(to.as_ref().unwrap_or(folder), &error))?;
        Ok(json!({ "path": path.to_string_lossy(), "name": name }).into())
    }

    pub(super) async fn screenshot(&mut self, place: &Place, file: &Template) -> Result<Output> {
        let path = place.resolve(self.scope.text(file)?.shown());
        write_private(&path, &self.picture().await?)?;
        Ok(json!({ "path": path.to_string_lossy() }).into())
    }

    /// A PNG of the window, with redacted nodes covered.
    pub(crate) async fn picture(&self) -> Result<Vec<u8>> {
        let capture = self.observe().await?.capture;
        let cover = self.counsel.redactor().revealing(&capture);
        Ok(self.context().await?.screenshot(&cover, None).await?)
    }
}

/// Copies a download to `to`, or else into a new folder below `downloads`, so that it replaces nothing.
fn keep(download: &Path, to: Option<PathBuf>, downloads: &Path, name: &str) -> std::io::Result<PathBuf> {
    let path = match to {
        Some(to) => std::path::absolute(to)?,
        None => {
            std::fs::create_dir_all(downloads)?;
            let folder = tempfile::Builder::new().prefix("download-").tempdir_in(downloads)?.keep();
            std::path::absolute(folder.join(Path::new(name).file_name().unwrap_or("download".as_ref())))?
        }
    };
    path.parent().map(std::fs::create_dir_all).transpose()?;
    std::fs::copy(download, &path)?;
    Ok(path)
}
