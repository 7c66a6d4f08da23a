//! Opens untrusted bytes as a user store of either schema, and uses it.

use crate::checks::exported;
use crate::checksums::{seal_container, seal_frames};
use crate::session::Host;
use yinzi::user::{Health, UserStore};
use yinzi::{Model, Result};

/// Parts the files in an input.
const NEXT_FILE: &[u8] = b"--next file--";

fn split(bytes: &[u8]) -> (&[u8], &[u8]) {
    let at = bytes.windows(NEXT_FILE.len()).position(|window| window == NEXT_FILE);
    at.map_or((bytes, &[]), |at| (&bytes[..at], &bytes[at + NEXT_FILE.len()..]))
}

/// `data` is a database, perhaps followed by schema 1's file of imported words and by its log.
pub fn run(data: &[u8], model: &Model) -> Result<()> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let (database, rest) = split(data);
    let (words, log) = split(rest);
    let files = [
        ("user.db", seal_frames(database)),
        ("user.db-words.1", seal_container(words)),
        ("user.db-wal", log.to_vec()),
    ];
    for (name, bytes) in files.iter().filter(|file| !file.1.is_empty()) {
        std::fs::write(folder.path().join(name), bytes).expect("writing a temporary file");
    }
    let path = folder.path().join("user.db");
    let store = UserStore::open(&path)?;
    Host::new(model, store.clone(), None).play("zihan2 {store 1 yx 签名}{store add 玮明 wei ming}");
    store.flush()?;
    let (before, health) = (exported(&store), store.status().health);
    drop(store);
    if health == Health::Ok {
        let store = UserStore::open(&path).expect("a sound store opens again");
        assert_eq!(exported(&store), before, "a sound store changed on being opened again");
    }
    Ok(())
}
