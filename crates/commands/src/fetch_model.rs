//! Downloads a model into Hugging Face's cache. The only code that uses the network.

use std::error::Error;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{env, thread};

use sha2::{Digest, Sha256};
use slicegrep::internal::{DEFAULT_MODEL, MODEL_FILES, check_model, hub_folder, hub_token};
use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};

use crate::progress;

type Outcome<T> = Result<T, Box<dyn Error>>;

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";
const DEFAULT_PATIENCE: u64 = 30;
const UNFINISHED: &str = ".slicegrep-unfinished";

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

pub(crate) fn fetch(name: &str) -> Outcome<String> {
    let folder = hub_folder(name)
        .ok_or_else(|| format!("{name:?} is no model's name; give one such as {DEFAULT_MODEL}"))?;
    if variable("HF_HUB_OFFLINE")
        .is_some_and(|value| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase()))
    {
        return Err("HF_HUB_OFFLINE is set; unset it to download a model".into());
    }
    let installed = install(&Hub::new(name), &folder);
    // Only if it is empty, after a first download that failed.
    let _ = fs::remove_dir(&folder);
    installed.map_err(|cause| format!("cannot fetch {name}: {cause}"))?;
    let usage = if name == DEFAULT_MODEL {
        "questions use it from now on".to_owned()
    } else {
        format!("set SLICEGREP_MODEL={name} to use it")
    };
    Ok(format!("{name} is in {}; {usage}\n", folder.display()))
}

/// A search finds a model by `refs/main`, which is written last.
fn install(hub: &Hub, folder: &Path) -> Outcome<()> {
    fs::create_dir_all(folder)
        .map_err(|error| format!("{}: {error}; set HF_HOME", folder.display()))?;
    for child in fs::read_dir(folder)?.flatten() {
        // What a killed download left. A younger one may still be running.
        let age = child
            .metadata()
            .and_then(|metadata| metadata.modified())
            .ok()
            .and_then(|time| time.elapsed().ok());
        if age > Some(Duration::from_secs(86_400))
            && child.file_name().to_string_lossy().starts_with(UNFINISHED)
        {
            let _ = fs::remove_dir_all(child.path());
        }
    }
    let draft = tempfile::Builder::new().prefix(UNFINISHED).tempdir_in(folder)?;
    let (mut commits, mut sums) = (Vec::new(), String::new());
    for file in MODEL_FILES {
        let (commit, promised) = hub.describe(file);
        let sum = hub.download(file, &draft.path().join(file))?;
        if promised.is_some_and(|promised| promised != sum) {
            return Err(format!("{file} arrived damaged; try again").into());
        }
        commits.extend(commit);
        sums += &sum;
    }
    commits.dedup();
    if commits.len() > 1 {
        return Err("it changed during the download; try again".into());
    }
    check_model(draft.path()).map_err(|cause| format!("it is no Model2Vec model ({cause})"))?;

    // A mirror may not name the commit.
    let commit = commits.pop().unwrap_or_else(|| hex(&Sha256::digest(sums)[..20]));
    let snapshot = folder.join("snapshots").join(&commit);
    fs::create_dir_all(&snapshot)?;
    fs::create_dir_all(folder.join("refs"))?;
    for file in MODEL_FILES {
        fs::rename(draft.path().join(file), snapshot.join(file))?;
    }
    fs::write(draft.path().join("main"), commit)?;
    Ok(fs::rename(draft.path().join("main"), folder.join("refs/main"))?)
}

struct Hub {
    agent: Agent,
    /// The address of the model's files.
    base: String,
    /// How long the server may be silent.
    patience: Duration,
}

impl Hub {
    #[expect(deprecated, reason = "the other provider is a far longer C build, for a public file")]
    fn new(name: &str) -> Hub {
        let seconds = variable("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|text| text.parse().ok());
        let patience = Duration::from_secs(seconds.unwrap_or(DEFAULT_PATIENCE).min(86_400));
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("slicegrep/", env!("CARGO_PKG_VERSION")))
            .timeout_resolve(Some(patience))
            .timeout_connect(Some(patience))
            .timeout_recv_response(Some(patience));
        let endpoint = variable("HF_ENDPOINT").unwrap_or(DEFAULT_ENDPOINT.into());
        let base = format!("{}/{name}/resolve/main", endpoint.trim_end_matches('/'));
        Hub { agent: config.build().into(), base, patience }
    }

    fn signed<Body>(request: ureq::RequestBuilder<Body>) -> ureq::RequestBuilder<Body> {
        match hub_token() {
            Some(token) => request.header("authorization", format!("Bearer {token}")),
            None => request,
        }
    }

    /// The file's commit and its SHA-256, where the hub gives them. A redirect would lose them.
    fn describe(&self, file: &str) -> (Option<String>, Option<String>) {
        let request = Hub::signed(self.agent.head(format!("{}/{file}", self.base)));
        let response = request.config().max_redirects(0).build().call().ok();
        let digits = |header: &str, length: usize| {
            let value = response.as_ref()?.headers().get(header)?.to_str().ok()?.trim_matches('"');
            (value.len() == length && value.chars().all(|c| c.is_ascii_hexdigit()))
                .then(|| value.to_lowercase())
        };
        (digits("x-repo-commit", 40), digits("x-linked-etag", 64))
    }

    /// Returns the SHA-256 of what it saved.
    fn download(&self, file: &str, to: &Path) -> Outcome<String> {
        let url = format!("{}/{file}", self.base);
        let failed = |cause: &dyn Error| {
            format!("{url}: {cause}; check the name, the network and HF_ENDPOINT")
        };
        let body =
            Hub::signed(self.agent.get(&url)).call().map_err(|error| failed(&error))?.into_body();
        let bar = progress::bar(file);
        bar.set_length(body.content_length().unwrap_or(0));
        let pieces = read_aside(body.into_reader());
        let (mut saved, mut sum) = (File::create(to)?, Sha256::new());
        loop {
            let piece = pieces.recv_timeout(self.patience).map_err(|error| failed(&error))?;
            let piece = piece.map_err(|error| failed(&error))?;
            if piece.is_empty() {
                saved.sync_all()?;
                return Ok(hex(&sum.finalize()));
            }
            saved.write_all(&piece)?;
            sum.update(&piece);
            bar.inc(piece.len() as u64);
        }
    }
}

/// The client can limit a whole body's time but not a silence, and a slow line is no failure.
/// An empty piece is the end.
fn read_aside(mut body: impl Read + Send + 'static) -> mpsc::Receiver<io::Result<Vec<u8>>> {
    let (sender, pieces) = mpsc::sync_channel(4);
    thread::spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        while sender.send(body.read(&mut buffer).map(|read| buffer[..read].to_vec())).is_ok() {}
    });
    pieces
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
