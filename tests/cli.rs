//! `yinzi convert`, `eval` and `try`, run as a user runs them.
#![cfg(all(feature = "cli", feature = "builtin-model"))]

mod common;

use common::command::{YINZI, complaint, printed, run, spawn};
use serde_json::Value;
use std::io::{BufRead, BufReader, Write};
use std::process::Command;
use std::thread;
use std::time::Duration;

fn json(arguments: &[&str]) -> Value {
    serde_json::from_str(&printed(arguments, "")).unwrap()
}

#[test]
fn pinyin_is_converted_as_people_write_it() {
    let cases = [
        ("Nǐ hǎo", "你好"),
        ("ni3 hao3!", "你好!"),
        ("lu:se", "绿色"),
        ("", ""),
        ("wo you 3 ge pengyou.", "我有3个朋友."),
        ("di3ge", "第3个"),
        ("women shiyong Visual Studio gongzuo", "我们使用Visual Studio工作"),
        ("www.example.com", "www.example.com"),
        ("dakai https://example.org/ni?hao=1, xiexie", "打开https://example.org/ni?hao=1,谢谢"),
        ("youxiang shi lisi3@example.org.", "邮箱是lisi3@example.org."),
        ("baidu.com", "baidu.com"),
        ("Google", "Google"),
        ("eBay, macOS, YouTube, iPhone15", "eBay, macOS, YouTube, iPhone15"),
        ("women yong Google Apple shouji", "我们用Google Apple手机"),
        ("woyongGooglesousuo", "我用Google搜索"),
        ("wo yong Linux he Windows", "我用Linux和Windows"),
        ("wodeiPhone", "我的iPhone"),
        ("O2O", "O2O"),
        ("Wo ai Beijing", "我爱北京"),
        ("“Zhōngguó” 2025", "“中国” 2025"),
    ];
    let expected: String = cases.iter().map(|(_, text)| format!("{text}\n")).collect();
    let pinyin = cases.map(|(pinyin, _)| pinyin);
    assert_eq!(printed(&[&["convert"], &pinyin[..]].concat(), ""), expected);
    let saved = format!("\u{feff}{}", pinyin.join("\r\n"));
    assert_eq!(printed(&["convert"], saved.as_str()), expected);
    let utf16: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(printed(&["convert"], utf16), expected);
}

#[test]
fn options_and_context_reach_the_composer() {
    assert_eq!(printed(&["convert", "--set", "layout=microsoft", "bzj;;"], ""), "北京;\n");
    assert!(complaint(&["convert", "--set", "layout=dvorak"]).contains("xiaohe"));
    assert!(complaint(&["convert", "--user", "no-such-store.db"]).contains("no-such-store.db"));
    let answers = printed(
        &["convert", "--context", "今天的天"],
        "qi\nqi\t下一盘\nnian\t2025\nzhen\tmei\tli\n",
    );
    assert_eq!(answers, "气\n棋\n年\n真美丽\n");
    let predicted = json(&["convert", "--predict", "--top", "3", "--json", "zhongguo"]);
    assert_eq!(predicted["predictions"].as_array().unwrap().len(), 3);
}

#[test]
fn json_describes_each_candidate() {
    let answer = json(&["convert", "--json", "--top", "20", "zhognguorenmin"]);
    let candidates = answer["candidates"].as_array().unwrap();
    let best = &candidates[0];
    assert_eq!((candidates.len(), &best["text"]), (20, &"中国人民".into()));
    assert_eq!((&best["pinyin"], &best["correction"]), (&"zhong guo ren min".into(), &true.into()));
    assert!(best["probability"].as_f64().unwrap() > 0.5);
    assert_eq!(best["characters"][3]["text"], "民");
    let word = candidates.iter().find(|candidate| candidate["text"] == "中国").unwrap();
    assert_eq!(word["span"], serde_json::json!([0, 8]));
}

#[test]
fn candidates_for_a_line_with_punctuation_cover_all_of_it() {
    let answer = printed(&["convert", "--top", "6", "shi,\"yi\""], "");
    let mut candidates: Vec<_> = answer.trim_end().split('\t').collect();
    assert!(candidates.iter().all(|text| text.chars().count() == 5), "{answer}");
    candidates.sort_unstable();
    candidates.dedup();
    assert_eq!(candidates.len(), 6);
}

#[test]
fn many_lines_keep_their_order_and_a_bad_one_keeps_its_place() {
    let too_long = "a".repeat(yinzi::composer::MAX_KEYS + 1);
    let lines = |word: &str, bad: &str| -> String {
        let line = |n| if n == 700 { format!("{bad}\n") } else { format!("{n}{word}\n") };
        (1..=2000).map(line).collect()
    };
    let output = run(&["convert"], lines("gongli", &too_long));
    assert_eq!(String::from_utf8(output.stdout).unwrap(), lines("公里", ""));
    assert!(String::from_utf8(output.stderr).unwrap().contains("line 700: "));
    assert!(!output.status.success());
}

#[test]
fn a_pipe_is_answered_line_by_line_and_may_close() {
    let mut child = spawn(&["convert"]);
    let mut stdin = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (pinyin, text) in [("wo", "我"), ("xiexie", "谢谢")] {
        writeln!(stdin, "{pinyin}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), text);
    }
    drop(answers);
    writeln!(stdin, "zaijian").unwrap();
    drop(stdin);
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

fn test_file(text: &str) -> tempfile::NamedTempFile {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    file
}

fn evaluate(options: &[&str], text: &str) -> Value {
    json(&[&["eval", "--json", test_file(text).path().to_str().unwrap()], options].concat())
}

#[test]
fn eval_counts_and_lists_errors_in_any_shape_of_table() {
    for table in [
        "zhong guo\t中国\t\nren min\t人闽\t你好\n",
        "\u{feff}My tests\r\n\r\npinyin\ttext\r\nZhōngguó\t中国\r\nren2min3\t人闽\r\n",
        "文本,拼音\n\"中国\",\"zhong guo\"\n人闽,ren min,\"你,好\"\n",
    ] {
        let result = evaluate(&[], table);
        let figures =
            ["clauses", "top1", "top5", "char"].map(|name| result[name].as_f64().unwrap());
        assert_eq!(figures, [2.0, 50.0, 50.0, 75.0], "{table}");
        assert_eq!(result["errors"][0]["expected"], "人闽");
    }
    let file = test_file("zhong guo\t中国\nren\t人民\n");
    assert!(complaint(&["eval", file.path().to_str().unwrap()]).contains(":2: the pinyin must"));
}

#[test]
fn eval_types_plain_text_in_each_way() {
    let text = "今天天气很好，我们去银行。\n谢谢！\n";
    for options in [&[][..], &["--context"], &["--set", "layout=abc"]] {
        let result = evaluate(options, text);
        assert_eq!((&result["clauses"], &result["top1"]), (&3.into(), &100.0.into()));
    }
    let keys = |style| evaluate(&["--style", style], "鸾闽笙鲁")["errors"][0]["keys"].clone();
    assert_eq!(keys("initials"), "lmsl");
    assert_ne!(keys("slip"), keys("full"));
}

/// A tmux server of the test's own.
struct Terminal(tempfile::TempDir);

impl Terminal {
    fn tmux(&self, arguments: &[&str]) -> std::io::Result<String> {
        let mut command = Command::new("tmux");
        command.args(["-u", "-f", "/dev/null", "-S"]).arg(self.0.path().join("socket"));
        Ok(String::from_utf8_lossy(&command.args(arguments).output()?.stdout).into_owned())
    }

    fn press(&self, keys: &[&str], expected: &str) {
        self.tmux(&[&["send-keys"], keys].concat()).unwrap();
        let mut screen = String::new();
        for _ in 0..600 {
            screen = self.tmux(&["capture-pane", "-p"]).unwrap();
            if screen.contains(expected) {
                return;
            }
            thread::sleep(Duration::from_millis(50));
        }
        panic!("no {expected:?} after {keys:?} in:\n{screen}");
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.tmux(&["kill-server"]);
    }
}

#[test]
fn try_works_in_a_real_terminal() {
    assert!(complaint(&["try"]).contains("needs a terminal"));
    let terminal = Terminal(tempfile::tempdir().unwrap());
    let script =
        r#"echo "typed $("$0" try --no-reranker) $(stty -a | grep -o '.icanon')."; read line"#;
    if terminal.tmux(&["new", "-d", "-x", "80", "-y", "12", "sh", "-c", script, YINZI]).is_err() {
        assert!(std::env::var_os("CI").is_none(), "CI needs tmux");
        // Past the harness's capture, so that the skip is seen.
        writeln!(std::io::stderr(), "SKIPPED: the test of `yinzi try` needs tmux").unwrap();
        return;
    }
    terminal.press(&[], "Type pinyin");
    terminal.press(&["womenpengyou"], "wo men peng you");
    terminal.press(&["C-Left", "C-Left", "de", "End"], "1 我们的朋友");
    terminal.press(&["="], "‹");
    terminal.press(&["-", "1"], "Tab takes the next word");
    terminal.press(&[",", "3.14", "iphone", "Enter", "zhongguo", "]"], "我们的朋友，3.14iphone国");
    terminal.press(&["BSpace", "F2", "ok"], "English");
    terminal.press(&["F2", "xiexie", "C-c"], "typed 我们的朋友，3.14iphoneok谢谢  icanon.");
}
