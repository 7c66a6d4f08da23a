//! Training and adapting, on a few sentences.
#![cfg(all(feature = "train", feature = "traditional"))]

use std::path::{Path, PathBuf};
use tempfile::TempDir;
use yinzi::internal::Templates;
use yinzi::train::{Corpus, FitOptions, Recipe, Training, adapt, train_pure};
use yinzi::{Composer, ErrorKind, Model, Progress, Result, Silent};

const PAIRS: &str =
    "yin hang\t银行\nbu xing\t不行\nta shi\t他是\nshi dian\t十点\nkuai ji\t会计\nkai hui\t开会\n";

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

fn write(folder: &TempDir, name: &str, bytes: impl AsRef<[u8]>) -> [PathBuf; 1] {
    std::fs::write(folder.path().join(name), bytes).unwrap();
    [folder.path().join(name)]
}

fn small_recipe() -> Recipe {
    Recipe::read(&fixture("training/recipe.toml"), &fixture("training")).unwrap()
}

fn train(recipe: &Recipe, base: Option<&Model>, progress: &mut dyn Progress) -> Result<Model> {
    Training { recipe, base, tuning: Corpus::default(), spill_folder: &std::env::temp_dir() }
        .run(progress)
}

fn small_model() -> Model {
    train(&small_recipe(), None, &mut Silent).unwrap()
}

fn pure(text: &[PathBuf], options: &FitOptions) -> Result<Model> {
    train_pure(Corpus::new(text), Templates::default(), options, None, &mut Silent)
}

fn convert(model: &Model, keys: &str) -> String {
    let mut composer = Composer::new(model);
    composer.type_keys(keys).unwrap();
    composer.commit().to_string()
}

#[test]
fn a_recipe_gives_a_clean_model_and_the_same_bytes_again() {
    let model = small_model();
    assert_eq!(convert(&model, "tashiyinhangdekuaiji"), "他是银行的会计");
    assert_eq!(convert(&model, "womenshidiankaihui"), "我们十点开会");
    let words =
        Vec::from_iter(model.lexicon().entries().map(|entry| model.lexicon().describe(entry)));
    assert!(words.iter().all(|word| word.text != "銀行"));
    let tomorrow = words.iter().find(|word| word.text == "明天").unwrap();
    assert_eq!(format!("{:?}", tomorrow.reading), "[ming, tian]");
    assert!(small_model().file().bytes() == model.file().bytes());
}

#[cfg(unix)]
#[test]
fn a_saved_model_is_private() {
    use std::os::unix::fs::PermissionsExt;
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("mine.yinzi");
    small_model().save(&path).unwrap();
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0);
}

#[test]
fn a_stored_model_keeps_opening() {
    let model = Model::open(&fixture("model-v1.yinzi")).unwrap();
    assert!(model.parts().network.is_some() && !model.parts().sparse.weights().is_empty());
    assert_eq!(convert(&model, "tashiyinhangdekuaiji"), "他是银行的会计");
}

#[test]
fn a_folder_of_text_is_enough_beside_a_base_model() {
    let folder = TempDir::new().unwrap();
    write(&folder, "a.txt", "这个事很大。\n".repeat(3));
    write(&folder, ".hidden", [0xFF, 0xFE, 0xFD]);
    let base = small_model();
    let model =
        train(&Recipe::for_text(Corpus::new(&[folder.path().into()])), Some(&base), &mut Silent)
            .unwrap();
    assert_eq!(convert(&base, "zhegeshihenda"), "这个市很大");
    assert_eq!(convert(&model, "zhegeshihenda"), "这个事很大");
}

#[test]
fn the_pure_crf_learns_from_both_sides() {
    let folder = TempDir::new().unwrap();
    let model = pure(&write(&folder, "pairs.tsv", PAIRS.repeat(20)), &FitOptions::PURE).unwrap();
    assert!(model.parts().words.is_none() && model.parts().characters.is_none());
    assert_eq!(convert(&model, "tashi"), "他是");
    assert_eq!(convert(&model, "shidian"), "十点");
}

#[test]
fn a_rare_homophone_does_not_displace_a_common_one_in_the_pure_crf() {
    let folder = TempDir::new().unwrap();
    let text = "wo shi\t我是\n".repeat(4000) + &"wo tu\t沃土\n".repeat(3);
    let model = pure(&write(&folder, "pairs.tsv", text), &FitOptions::PURE).unwrap();
    assert_eq!([convert(&model, "woshi"), convert(&model, "wotu")], ["我是", "沃土"]);
}

#[test]
fn penalties_and_the_cut_off_drop_features() {
    let folder = TempDir::new().unwrap();
    let text = write(&folder, "pairs.tsv", PAIRS.repeat(20) + "da shi\t大事\n");
    let count = |options| pure(&text, &options).unwrap().parts().sparse.weights().len();
    let all = count(FitOptions::PURE);
    assert!(count(FitOptions { l1: 2.0, ..FitOptions::PURE }) < all);
    assert!(count(FitOptions { min_count: 2, ..FitOptions::PURE }) < all);
}

#[test]
fn every_form_of_labelled_text_gives_one_model() {
    let folder = TempDir::new().unwrap();
    let bytes = |text: &[u8]| {
        pure(&write(&folder, "text", text), &FitOptions::PURE).unwrap().file().bytes().to_vec()
    };
    let expected = bytes("ta shi\t他是\nshi dian\t十点\n".as_bytes());
    for form in [
        "\u{FEFF}pinyin\ttext\r\n\r\nTā shì\t他是\r\nshi2dian3\t十点",
        "他是,ta shi\n十点,shi dian\n",
        "\"ta shi\",\"他是\",\n\"shi dian\",\"十点\",\n",
        "他是 ta shi\n十点 shi dian\n",
        "ta\t他\nshi\t是\n\nshi\t十\ndian\t点\n",
        "他;ta\n是;shi\n;\n十;shi\n点;dian\n",
        "# columns\nta x 他\nshi x 是\n\n\nshi x 十\ndian x 点",
    ] {
        assert!(bytes(form.as_bytes()) == expected, "{form}");
    }
    let utf16 = "\u{FEFF}ta shi\t他是\nshi dian\t十点\n".encode_utf16().flat_map(u16::to_le_bytes);
    assert!(bytes(&Vec::from_iter(utf16)) == expected);
}

#[test]
fn a_row_that_does_not_match_is_reported_with_its_line() {
    let folder = TempDir::new().unwrap();
    for (text, line) in [("ta shi\t他是\n\nshi\t十点\n", 3), ("ta\t他\nshi\t是\n\nqqq\t十\n", 4)]
    {
        let error = pure(&write(&folder, "bad.tsv", text), &FitOptions::PURE).err().unwrap();
        assert!(error.to_string().contains(&format!("bad.tsv:{line}: the pinyin")), "{error}");
    }
    let error =
        pure(&write(&folder, "empty.txt", "no Chinese\n"), &FitOptions::PURE).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::Parse);
}

#[test]
fn a_bad_recipe_is_reported_with_its_line() {
    let folder = TempDir::new().unwrap();
    let [path] = write(&folder, "r.toml", "[[source]]\ntext = [\"a\"]\nwieght = 1\n");
    let error = Recipe::read(&path, folder.path()).unwrap_err().to_string();
    assert!(error.contains("r.toml:3:") && error.contains("weight"), "{error}");
}

#[test]
fn adapting_adds_words_and_keeps_the_rest() {
    let (folder, base) = (TempDir::new().unwrap(), small_model());
    let lines = "林晓渝是会计。\n他不是林晓渝。\n我们去林晓渝的家。\n".repeat(2);
    let text = write(&folder, "notes.txt", lines + &"我们明天开会。\n".repeat(300));
    let adapted = adapt(&base, Corpus::new(&text), &FitOptions::default(), &mut Silent).unwrap();
    let reading = yinzi::internal::parse_reading("lin xiao yu", None).unwrap();
    assert!(adapted.lexicon().find_word("林晓渝", &reading).is_some());
    assert_ne!(convert(&base, "linxiaoyu"), "林晓渝");
    assert_eq!(convert(&adapted, "linxiaoyu"), "林晓渝");
    assert_eq!(convert(&adapted, "beijingdetianqihenhao"), "北京的天气很好");
}

#[test]
fn text_and_lists_in_another_encoding_give_the_same_model() {
    let folder = TempDir::new().unwrap();
    let gb18030 = |text: &str| encoding_rs::GB18030.encode(text).0.into_owned();
    for name in ["characters.tsv", "counts.tsv", "other.arpa", "text.txt", "words.tsv"] {
        let text = std::fs::read_to_string(fixture("training").join(name)).unwrap();
        write(&folder, name, gb18030(&text));
    }
    let recipe = std::fs::read_to_string(fixture("training/recipe.toml")).unwrap();
    let trained = |recipe: &str| {
        let [path] = write(&folder, "recipe.toml", recipe);
        train(&Recipe::read(&path, folder.path())?, None, &mut Silent)
    };
    assert!(trained(&recipe).err().unwrap().to_string().contains("--encoding gbk"));
    let (model, base) = (trained(&format!("encoding = 'gbk'\n{recipe}")).unwrap(), small_model());
    assert!(model.file().bytes() == base.file().bytes());

    let adapted = |path, encoding| {
        let text = Corpus { paths: &[path], encoding };
        adapt(&base, text, &FitOptions::default(), &mut Silent).unwrap().file().bytes().to_vec()
    };
    let from_gbk = adapted(folder.path().join("text.txt"), Some(encoding_rs::GBK));
    assert!(from_gbk == adapted(fixture("training/text.txt"), None));
}

#[derive(Default)]
struct Notes(Vec<String>);

impl Progress for Notes {
    fn update(&mut self, _stage: &str, _done: u64, _total: u64) -> bool {
        true
    }

    fn note(&mut self, message: &str) {
        self.0.push(message.to_owned());
    }
}

#[test]
fn a_binary_file_is_skipped_with_one_note_in_a_folder_and_refused_by_name() {
    let (folder, base) = (TempDir::new().unwrap(), small_model());
    let text = write(&folder, "text.txt", "这个事很大。\n");
    let picture = write(&folder, "photo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR");
    write(&folder, "earlier.yinzi", base.file().bytes());
    let trained = |paths: &[PathBuf], notes: &mut Notes| {
        train(&Recipe::for_text(Corpus::new(paths)), Some(&base), notes)
    };
    let mut notes = Notes::default();
    let model = trained(&[folder.path().into()], &mut notes).unwrap();
    for name in ["photo.png: skipped", "earlier.yinzi: skipped"] {
        assert_eq!(notes.0.iter().filter(|note| note.contains(name)).count(), 1);
    }
    assert!(model.file().bytes() == trained(&text, &mut notes).unwrap().file().bytes());
    assert!(trained(&picture, &mut notes).err().unwrap().to_string().contains("binary"));
}

/// Cancels at the stage with this number.
struct CancelAt(usize, Vec<String>);

impl Progress for CancelAt {
    fn update(&mut self, stage: &str, _done: u64, _total: u64) -> bool {
        if self.1.last().is_none_or(|last| last != stage) {
            self.1.push(stage.to_owned());
        }
        self.1.len() <= self.0
    }
}

#[test]
fn training_can_be_cancelled_at_every_stage() {
    let recipe = small_recipe();
    let outcomes = (0..).map(|stage| train(&recipe, None, &mut CancelAt(stage, Vec::new())));
    let errors = Vec::from_iter(outcomes.map_while(Result::err).map(|error| error.kind()));
    assert!(
        errors.len() >= 6 && errors.iter().all(|&kind| kind == ErrorKind::Cancelled),
        "{errors:?}"
    );
}

/// Trains the small recipe with each `(old, new)` replaced in it, and `files` beside it.
fn train_changed(changes: &[(&str, &str)], files: &[(&str, &str)]) -> Result<Model> {
    let folder = TempDir::new().unwrap();
    let recipe = std::fs::read_to_string(fixture("training/recipe.toml")).unwrap();
    let recipe = changes.iter().fold(recipe, |recipe, (old, new)| recipe.replacen(old, new, 1));
    files.iter().for_each(|(name, text)| drop(write(&folder, name, text)));
    let [path] = write(&folder, "recipe.toml", recipe);
    train(&Recipe::read(&path, &fixture("training"))?, None, &mut Silent)
}

#[test]
fn replacements_reach_the_text_and_the_lists() {
    let replaced = [("[lexicon]", "replacements = ['rules.tsv']\n[lexicon]")];
    assert_eq!(convert(&small_model(), "shi"), "是");
    let model = train_changed(&replaced, &[("rules.tsv", "是\t市\n他是\t他是\n")]).unwrap();
    assert_eq!([convert(&model, "bushi"), convert(&model, "tashiyinhang")], ["不市", "他是银行"]);
    let error = train_changed(&replaced, &[("rules.tsv", "是\t市\n事\n")]).err().unwrap();
    assert!(error.to_string().contains("rules.tsv:2"), "{error}");
}

#[test]
fn lists_add_words_and_readings_and_demote_the_vulgar() {
    let lists = "words = [{ file = 'new.tsv' }]\nsecond_readings = [{ file = 'second.tsv', spreads = true }]\nvulgar = 'vulgar.txt'\nmax_words";
    let files = [
        ("new.tsv", "十市\tshi shi\t-0.5\n"),
        ("second.tsv", "北\tbo\t0.2\n"),
        ("vulgar.txt", "是\n"),
    ];
    let model = train_changed(&[("max_words", lists)], &files).unwrap();
    assert_eq!([convert(&model, "shishi"), convert(&model, "bojing")], ["十市", "北京"]);
    let mut composer = Composer::new(&model);
    let listed = composer.conversions("shi", 9, false).unwrap().candidates;
    assert!(matches!(listed.iter().position(|found| found.text == "是"), Some(1..)));
}

#[test]
fn a_checked_list_gives_no_word_a_reading_that_its_characters_lack() {
    for checked in [false, true] {
        let list = format!(
            "words = 1 }}, {{ file = 'more.tsv', characters = 0, words = 1, checked = {checked} }}]"
        );
        let model =
            train_changed(&[("words = 1 }]", &list)], &[("more.tsv", "北京\tjing bei\n")]).unwrap();
        assert_eq!(convert(&model, "jingbei") == "北京", !checked);
    }
}

#[test]
fn a_list_may_have_a_header_but_a_bad_first_row_is_not_taken_for_one() {
    let lists = [("max_words", "words = [{ file = 'new.tsv', frequency = -0.5 }]\nmax_words")];
    let model = train_changed(&lists, &[("new.tsv", "词语\t拼音\n十市\tshi shi\n")]).unwrap();
    assert_eq!(convert(&model, "shishi"), "十市");
    let error = train_changed(&lists, &[("new.tsv", "北市\tbei\n十市\tshi shi\n")]).err().unwrap();
    assert!(error.to_string().contains("new.tsv:1"), "{error}");
}

#[test]
fn a_list_of_tones_that_has_none_is_refused() {
    let tones = [("[lexicon]", "[tables.tones]\nlists = [{ file = 'tones.tsv' }]\n[lexicon]")];
    let error = train_changed(&tones, &[("tones.tsv", "是\tshi\n")]).err().unwrap().to_string();
    assert!(error.contains("tones.tsv") && error.contains("tone digit"), "{error}");
}

#[test]
fn a_recipe_with_no_source_gives_a_model_new_tables_that_adapting_keeps() {
    let folder = TempDir::new().unwrap();
    write(&folder, "tones.tsv", "是\tshi4\n十\tshi2\n市\tshi4\n事\tshi4\n");
    write(&folder, "surnames.tsv", "银\tyin\t1\n");
    write(&folder, "given.tsv", "小鱼\txiao yu\t1\n");
    let [path] = write(
        &folder,
        "recipe.toml",
        "
        [tables.tones]
        lists = [{ file = 'tones.tsv' }]
        [tables.names]
        surnames = { file = 'surnames.tsv' }
        given = [{ first = { file = 'given.tsv' }, weight = 1 }]
        min_frequency = -5
        [weights]
        name = 5",
    );
    let model =
        train(&Recipe::read(&path, folder.path()).unwrap(), Some(&small_model()), &mut Silent)
            .unwrap();
    let text = [fixture("training/text.txt")];
    let adapted = adapt(&model, Corpus::new(&text), &FitOptions::default(), &mut Silent).unwrap();
    for model in [model, adapted] {
        let mut composer = Composer::new(&model);
        assert_eq!(["shi", "shí"].map(|line| composer.convert_line(line).unwrap()), ["是", "十"]);
        composer.type_keys("yinxiaoyu").unwrap();
        assert_eq!(composer.details(0).unwrap().words.len(), 1);
    }
}

fn has_word(model: &Model, text: &str) -> bool {
    let lexicon = model.lexicon();
    lexicon.entries().any(|entry| lexicon.describe(entry).text == text)
}

const NAMED: &str = "京银气是会计。他不是京银气。我们去京银气的家。京银气开会。";

#[test]
fn a_word_that_occurs_only_at_the_end_of_one_long_line_is_found() {
    // More than 12 MiB, and than three million pieces, that are quick to go through.
    let filler = format!("我们明天开会。{}", "🙂".repeat(2000)).repeat(1600);
    let (folder, base) = (TempDir::new().unwrap(), small_model());
    let text = write(&folder, "long.txt", filler + NAMED);
    let model = train(&Recipe::for_text(Corpus::new(&text)), Some(&base), &mut Silent).unwrap();
    assert!(has_word(&model, "京银气") && !has_word(&base, "京银气"));
}

#[test]
fn any_number_of_threads_and_any_ample_memory_give_the_same_bytes() {
    // Enough for several blocks of text, and for the network's rounds to grow to several batches.
    let characters = std::fs::read_to_string(fixture("training/text.txt")).unwrap();
    let (characters, mut random) =
        (Vec::from_iter(characters.chars()), fastrand::Rng::with_seed(1));
    let text = String::from_iter((0..50_000).map(|_| characters[random.usize(..characters.len())]));
    let weights = yinzi::internal::Dense::ALL.map(|feature| format!("{} = 0.1\n", feature.name()));
    let weights = format!("[weights]\n{}[network]", weights.concat());
    let bytes = |limits: &str| {
        let limits = format!("{limits}\n[lexicon]");
        let changes = [
            ("[lexicon]", &limits[..]),
            ("[network]", &weights),
            ("text.txt", "own.txt"),
            ("passes = 50", "passes = 2"),
        ];
        train_changed(&changes, &[("own.txt", &text)]).unwrap().file().bytes().to_vec()
    };
    let expected = bytes("threads = 1");
    assert!(
        bytes("threads = 2") == expected && bytes("threads = 7\nmemory_mib = 9000") == expected
    );
}

#[test]
fn a_limit_too_small_to_work_in_is_refused_at_once() {
    let mut recipe = small_recipe();
    recipe.memory_mib = 40;
    let mut stages = CancelAt(usize::MAX, Vec::new());
    let error = train(&recipe, None, &mut stages).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::OutOfMemory);
    assert!(error.to_string().contains("memory_mib is 40") && stages.1.is_empty(), "{error}");
}

#[test]
fn an_english_lists_bad_first_count_is_not_taken_for_a_header() {
    let table = "[tables.english]\nwords = [{ file = 'english.tsv', weight = 1 }]\n[lexicon]";
    let files = [("english.tsv", "hello\t３０\nworld\t10\n")];
    let error = train_changed(&[("[lexicon]", table)], &files).err().unwrap();
    assert!(error.to_string().contains("english.tsv:1"), "{error}");
}

#[test]
fn a_row_of_totals_is_no_word_but_its_name_may_be() {
    let table = "[tables.english]\nwords = [{ file = 'english.tsv', weight = 1 }]\n[lexicon]";
    let bytes = |english: &str, counts: &str| {
        let changes = [("[lexicon]", table), ("counts.tsv", "own.tsv")];
        let files = [("english.tsv", english), ("own.tsv", counts)];
        train_changed(&changes, &files).unwrap().file().bytes().to_vec()
    };
    let (english, counts) = ("word,count\nhello,30\na,5\nworld,10\n", "银行\t7\n会计\t5\n");
    let expected = bytes(english, counts);
    assert!(bytes(&format!("{english}Total,45\n"), &format!("{counts}合计\t12\n")) == expected);
    assert!(bytes(&format!("{english}total,8\n"), counts) != expected);
}
