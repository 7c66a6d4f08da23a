//! `yinzi reranker fetch` when it fails, and `--reranker`.

use crate::tiny::FIXTURE;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;

/// Whether it succeeded, and all that it printed.
fn run(command: &mut Command) -> (bool, String) {
    let output = command.output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn yinzi(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_yinzi"));
    command.args(arguments);
    command
}

/// A hub that answers every request with `status`, `headers` and a short, wrong file.
fn hub(status: &'static str, headers: &'static str) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let request = BufReader::new(&stream).lines().map_while(Result::ok);
            request.take_while(|line| !line.is_empty()).for_each(drop);
            let _ = write!(
                stream,
                "HTTP/1.1 {status}\r\n{headers}Connection: close\r\n\
                 Content-Range: bytes 0-4/5\r\nContent-Length: 5\r\n\r\nwrong"
            );
        }
    });
    address
}

/// The message of a fetch that fails, after checking that it left the old file as it was.
fn failed_fetch(endpoint: &str, from: Option<&Path>) -> String {
    let (cache, folder) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let out = folder.path().join("reranker.yinzi");
    std::fs::write(&out, "old").unwrap();
    let mut command = yinzi(&["reranker", "fetch", "--out"]);
    command.arg(&out).args(from.iter().flat_map(|from| [Path::new("--from"), from]));
    for proxy in ["ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY"] {
        command.env_remove(proxy).env_remove(proxy.to_lowercase());
    }
    let (is_ok, message) = run(command.env("HF_HOME", cache.path()).env("HF_ENDPOINT", endpoint));
    assert!(!is_ok, "{message}");
    assert_eq!(std::fs::read(&out).unwrap(), b"old");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    message
}

#[test]
fn a_failed_fetch_says_why_and_changes_nothing() {
    let (refusing, wrong) =
        (hub("503 Unavailable", ""), hub("200 OK", "ETag: 1\r\nX-Repo-Commit: 2\r\n"));
    assert!(failed_fetch(&hub("200 OK", ""), None).contains("wrong checksum"));
    assert!(failed_fetch(&refusing, None).contains("could not download vocab.txt"));
    assert!(failed_fetch(&wrong, None).contains("wrong checksum"));
    let copy = tempfile::tempdir().unwrap();
    assert!(failed_fetch(&wrong, Some(copy.path())).contains("vocab.txt: "));
    std::fs::write(copy.path().join("vocab.txt"), "[UNK]").unwrap();
    assert!(failed_fetch(&wrong, Some(copy.path())).contains("vocab.txt: wrong checksum"));
}

#[test]
fn commands_use_the_reranker_that_is_named() {
    assert_eq!(run(&mut yinzi(&["convert", "--reranker", FIXTURE, "tahenhao"])).1, "它很好\n");
    let (_, table) = run(&mut yinzi(&["inspect", "--reranker", FIXTURE, "--explain", "tahenhao"]));
    assert!(table.starts_with("best: 它") && table.contains("  reranker\n"), "{table}");
    let (is_ok, message) = run(&mut yinzi(&["convert", "--reranker", "Cargo.toml", "ta"]));
    assert!(!is_ok && message.contains("Cargo.toml: not a Yinzi reranker file"), "{message}");
}
