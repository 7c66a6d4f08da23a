//! `yinzi user` and `yinzi eval --replay`.

use crate::*;
use serde_json::Value;

/// Runs `yinzi` in the test's folder, and returns its output, or its complaint if it fails.
fn yinzi(place: &Place, arguments: &str) -> Result<String, String> {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_yinzi"));
    let output = command.args(arguments.split(' ')).current_dir(&place.folder).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

#[test]
fn a_store_is_managed_from_the_command_line() {
    let place = Place::new();
    let user = |arguments: &str| yinzi(&place, &format!("user --store user.db {arguments}"));
    assert!(user("list").unwrap_err().contains("user.db"));
    std::fs::write(place.folder.path().join("list.txt"), "hello!\n").unwrap();
    assert!(user("import list.txt").unwrap_err().contains("line 1"));
    assert!(!place.path.exists());

    assert_eq!(user("add 章梓晗").unwrap(), "章梓晗\tzhang zi han\t-4.00\tadded\n");
    std::fs::write(place.folder.path().join("list.txt"), "李墨 li mo\n吴茗 wu\n").unwrap();
    let report = "list.txt:2: skipped: the pinyin is not one syllable for each character\n\
                  took 1 row as plain; skipped 1\n";
    assert_eq!(user("import list.txt").unwrap(), report);
    user("hide \"时间\"").unwrap();
    let hidden: Value = serde_json::from_str(&user("list hidden --json").unwrap()).unwrap();
    assert_eq!(hidden["word"], "\"时间\"");
    assert!(yinzi(&place, "convert --user user.db zhangzihan").unwrap().starts_with("章梓晗"));

    let listed = user("list").unwrap();
    user("export backup.txt").unwrap();
    assert!(user("clear").is_err());
    user("clear --yes").unwrap();
    assert_eq!(user("status").unwrap(), "0 added, 0 learned, 0 pairs, 0 hidden\n");
    user("import backup.txt").unwrap();
    assert_eq!(user("list").unwrap(), listed);
    assert_eq!(user("remove 吴茗 章梓晗").unwrap_err(), "yinzi: not in the store: 吴茗\n");
    assert_eq!(user("list added").unwrap(), "李墨\tli mo\t-4.00\tadded\n");

    user("compile list.txt --out names.dict").unwrap();
    assert!(yinzi(&place, "convert --dictionary names.dict limo").unwrap().starts_with("李墨"));
}

#[test]
fn phrases_are_managed_from_the_command_line() {
    let place = Place::new();
    let user = |arguments: &str| yinzi(&place, &format!("user --store user.db {arguments}"));
    assert_eq!(
        user("phrase add qm --此致\n敬礼 --place 2").unwrap(),
        "--此致\\n敬礼\tqm\t2\tphrase\n"
    );
    user("phrase pin shi 诗").unwrap();
    std::fs::write(place.file("mine.txt"), "yx,1=me@example.org\n密码\n").unwrap();
    let report = "mine.txt:2: skipped: the row is not of the form code,place=text\n\
                  took 1 row as fcitx5-phrases; skipped 1\n";
    assert_eq!(user("import mine.txt").unwrap(), report);
    assert_eq!(yinzi(&place, "convert --user user.db yx").unwrap(), "me@example.org\n");
    let listed: Value = serde_json::from_str(&user("phrase list qm --json").unwrap()).unwrap();
    assert_eq!(listed["text"], "--此致\n敬礼");
    assert!(user("status").unwrap().ends_with(", 3 phrases\n"));

    user("phrase unpin shi").unwrap();
    assert!(!user("phrase remove qm 密码").unwrap_err().contains("密码"));
    user("phrase remove qm").unwrap();
    assert_eq!(user("list").unwrap(), "me@example.org\tyx\t1\tphrase\n");
}

#[test]
fn a_command_fails_when_the_store_is_damaged_or_lacks_something() {
    let lacking = Place::copy_of("user-store-1");
    std::fs::remove_file(lacking.file("user.db-words.1")).unwrap();
    for action in ["status", "list", "export backup.txt", "add 李墨"] {
        let user = |place: &Place| yinzi(place, &format!("user --store user.db {action}"));
        assert!(user(&lacking).unwrap_err().contains("missing"), "{action}");

        let cut = Place::new();
        teach(&cut.open(), 0..5);
        let bytes = std::fs::read(&cut.path).unwrap();
        std::fs::write(&cut.path, &bytes[..bytes.len() - 1]).unwrap();
        assert!(user(&cut).unwrap_err().contains("damaged"), "{action}");
        user(&cut).unwrap();
    }
    assert!(std::fs::read_to_string(lacking.file("backup.txt")).unwrap().contains("明天"));
}

#[test]
fn a_replay_shows_what_learning_adds_and_writes_nothing() {
    let place = Place::new();
    let text = "章梓晗来了。我们去找章梓晗。章梓晗在哪里？你认识章梓晗吗？\n".repeat(2);
    std::fs::write(place.folder.path().join("text.txt"), text).unwrap();
    std::fs::write(place.folder.path().join("set.tsv"), "ni hao\t你好\n").unwrap();
    let output = yinzi(&place, "eval --json --replay text.txt set.tsv").unwrap();
    let top1 = |line| {
        let row: Value = serde_json::from_str(line).unwrap();
        ["without", "with"].map(|side| row[side]["top1"].as_f64().unwrap())
    };
    assert_eq!(Vec::from_iter(output.lines().skip(1).map(top1)), [[0.0, 100.0], [100.0, 100.0]]);
    assert_eq!(place.files().len(), 2);
}
