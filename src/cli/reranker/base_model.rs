//! The pretrained model under the reranker. This is the only code that uses the network.

use hf_hub::api::sync::{ApiBuilder, ApiError};
use hf_hub::{Cache, Repo, RepoType};
use sha2::{Digest, Sha256};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;
use yinzi::{Error, Progress};

const NAME: &str = "google-bert/bert-base-chinese";
const REVISION: &str = "8f23c25b06e129b6c986331a13d8d025a92cf0ea";
const RETRIES: usize = 3;
const PATIENCE: Duration = Duration::from_secs(300);
const BYTES_PER_UPDATE: u64 = 1 << 20;

struct Pinned {
    name: &'static str,
    bytes: u64,
    sha256: &'static str,
}

const VOCABULARY: Pinned = Pinned {
    name: "vocab.txt",
    bytes: 109_540,
    sha256: "45bbac6b341c319adc98a532532882e91a9cefc0329aa57bac9ae761c27b291c",
};
const WEIGHTS: Pinned = Pinned {
    name: "model.safetensors",
    bytes: 411_553_788,
    sha256: "3404a1ffd8da507042e8161013ba2a4fc49858b4e3f8fbf5ce5724f94883aec3",
};

pub fn credit() -> String {
    format!(
        "It is made from {NAME} (Google, Apache-2.0), revision {}, with Yinzi's adapter \
         (CC BY-SA 4.0) merged in and the weights rounded to eight bits.",
        &REVISION[..8]
    )
}

/// The files that a copy in `folder` has.
pub fn paths(folder: &Path) -> [PathBuf; 2] {
    [VOCABULARY, WEIGHTS].map(|file| folder.join(file.name))
}

/// Its files' contents, with their checksums verified.
pub struct BaseModel {
    pub vocabulary: String,
    pub weights: Vec<u8>,
}

impl BaseModel {
    pub fn read(folder: &Path) -> crate::Result<Self> {
        Self::gather(|file| {
            let path = folder.join(file.name);
            let wrong = || {
                let path = path.display();
                format!("{path}: wrong checksum; it must be from revision {REVISION} of {NAME}")
            };
            Ok(file.read(&path)?.ok_or_else(wrong)?)
        })
    }

    /// Takes the files from Hugging Face's cache, where it first downloads any that are missing.
    pub fn download(progress: &mut dyn Progress) -> crate::Result<Self> {
        let repo = Repo::with_revision(NAME.into(), RepoType::Model, REVISION.into());
        let cached = Cache::from_env().path().join(repo.folder_name()).join("snapshots");
        // The model is public, so no token is sent.
        let api = ApiBuilder::from_env().with_token(None).with_retries(RETRIES).build()?.repo(repo);
        Self::gather(|file| {
            if let Ok(Some(bytes)) = file.read(&cached.join(REVISION).join(file.name)) {
                return Ok(bytes);
            }
            let wrong = || format!("the download of {} has a wrong checksum; try again", file.name);
            let bar = Download { progress, file, done: 0 };
            let bytes = match api.download_with_progress(file.name, bar) {
                Ok(path) => file.read(&path)?.or_else(|| {
                    let _ = fs::canonicalize(&path).and_then(fs::remove_file);
                    let _ = fs::remove_file(&path);
                    None
                }),
                // Some mirrors leave out the headers by which hf-hub names a file in its cache.
                Err(ApiError::MissingHeader(_)) => {
                    let bytes = Download { progress, file, done: 0 }.uncached(&api.url(file.name));
                    file.verified(bytes.map_err(|error| explain(file, error))?)
                }
                Err(error) => return Err(explain(file, error).into()),
            };
            Ok(bytes.ok_or_else(wrong)?)
        })
    }

    fn gather(mut get: impl FnMut(&Pinned) -> crate::Result<Vec<u8>>) -> crate::Result<Self> {
        Ok(Self { vocabulary: String::from_utf8(get(&VOCABULARY)?)?, weights: get(&WEIGHTS)? })
    }
}

impl Pinned {
    /// The bytes at `path`, if they are the right ones.
    fn read(&self, path: &Path) -> yinzi::Result<Option<Vec<u8>>> {
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|it| it.take(2 * self.bytes).read_to_end(&mut bytes));
        read.map_err(|error| Error::io(path, error))?;
        Ok(self.verified(bytes))
    }

    fn verified(&self, mut bytes: Vec<u8>) -> Option<Vec<u8>> {
        // Git on Windows rewrites the line ends of a text file.
        if self.name == VOCABULARY.name {
            bytes.retain(|&byte| byte != b'\r');
        }
        let digest = Sha256::digest(&bytes);
        let digest = String::from_iter(digest.iter().map(|byte| format!("{byte:02x}")));
        (digest == self.sha256).then_some(bytes)
    }
}

fn explain(file: &Pinned, error: ApiError) -> String {
    let advice = match error {
        ApiError::TooManyRetries(cause) => return explain(file, *cause),
        ApiError::IoError(_) => "check the connection and the disk's free space, then run it again",
        ApiError::LockAcquisition(_) => "another program is downloading it",
        _ => "check the connection, set HF_ENDPOINT to a mirror, or use --from with a copy",
    };
    format!("could not download {} of {NAME} ({error}); {advice}", file.name)
}

struct Download<'a> {
    progress: &'a mut dyn Progress,
    file: &'a Pinned,
    done: u64,
}

impl Download<'_> {
    fn uncached(mut self, url: &str) -> Result<Vec<u8>, ApiError> {
        let agent = ureq::builder().try_proxy_from_env(true).timeout_read(PATIENCE).build();
        let mut body = agent.get(url).call().map_err(Box::new)?.into_reader().take(self.file.bytes);
        let mut bytes = Vec::new();
        while let count @ 1.. = body.by_ref().take(BYTES_PER_UPDATE).read_to_end(&mut bytes)? {
            hf_hub::api::Progress::update(&mut self, count);
        }
        Ok(bytes)
    }
}

impl hf_hub::api::Progress for Download<'_> {
    fn init(&mut self, _size: usize, _name: &str) {
        self.done = 0;
    }

    fn update(&mut self, bytes: usize) {
        self.done += bytes as u64;
        self.progress.update(
            &format!("downloading {}", self.file.name),
            self.done,
            self.file.bytes,
        );
    }

    fn finish(&mut self) {}
}
