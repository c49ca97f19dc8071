//! Finds the model: a folder that the user named, or a download in Hugging Face's cache.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::error::{Error, Result};

/// Used if it has been downloaded and no other is named.
pub const DEFAULT_MODEL: &str = "minishlab/potion-code-16M-v2";
/// What a model's folder holds.
pub const MODEL_FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];

pub(super) struct Choice {
    pub name: String,
    pub folder: Option<PathBuf>,
}

/// Differs once a model's files do.
pub(super) type Version = (Option<PathBuf>, [Option<(u64, SystemTime)>; 3]);

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Where Hugging Face's cache keeps the model `name`; `None` if that is no name of a model.
pub fn hub_folder(name: &str) -> Option<PathBuf> {
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    (name.split('/').count() <= 2 && name.split('/').all(is_part)).then_some(())?;
    let hub = variable("HF_HUB_CACHE").or_else(|| Some(hub_home()?.join("hub")))?;
    Some(hub.join(format!("models--{}", name.replace('/', "--"))))
}

fn hub_home() -> Option<PathBuf> {
    let caches = || variable("XDG_CACHE_HOME").or_else(|| Some(dirs::home_dir()?.join(".cache")));
    variable("HF_HOME").or_else(|| Some(caches()?.join("huggingface")))
}

/// The user's token for the hub: `HF_TOKEN`, or else what its own tools saved at a login.
#[cfg(feature = "internal")]
pub fn hub_token() -> Option<String> {
    let file = || variable("HF_TOKEN_PATH").or_else(|| Some(hub_home()?.join("token")));
    let token = env::var("HF_TOKEN")
        .ok()
        .filter(|token| !token.is_empty())
        .or_else(|| fs::read_to_string(file()?).ok())?;
    Some(token.trim().to_owned()).filter(|token| !token.is_empty())
}

fn downloaded(name: &str) -> Option<PathBuf> {
    let folder = hub_folder(name)?;
    let commit = fs::read_to_string(folder.join("refs/main")).ok()?;
    Some(folder.join("snapshots").join(commit.trim()))
}

impl Choice {
    /// `None` if embeddings are switched off, or no model is named and the default is not there.
    pub fn from_environment() -> Result<Option<Choice>> {
        match &*variable("SLICEGREP_DENSE").unwrap_or_default().to_string_lossy() {
            "" | "on" => {}
            "off" => return Ok(None),
            other => {
                return Err(Error::InvalidOption(format!(
                    "SLICEGREP_DENSE is {other:?}; use on or off"
                )));
            }
        }
        Ok(match variable("SLICEGREP_MODEL") {
            Some(given) => {
                let name = given.to_string_lossy().into_owned();
                Some(Choice {
                    folder: if given.is_dir() { Some(given) } else { downloaded(&name) },
                    name,
                })
            }
            None => downloaded(DEFAULT_MODEL)
                .map(|folder| Choice { name: DEFAULT_MODEL.into(), folder: Some(folder) }),
        })
    }

    pub fn version(&self) -> Version {
        let stamp = |folder: &Path, file| {
            let metadata = fs::metadata(folder.join(file)).ok()?;
            Some((metadata.len(), metadata.modified().ok()?))
        };
        (self.folder.clone(), MODEL_FILES.map(|file| stamp(self.folder.as_deref()?, file)))
    }
}
