//! Word lists: importing them into a store, and opening them as read-only dictionaries.

use super::boundary::{Lent, Outcome, Text, c_string, free, guard, offer, produce, required};
use super::model::{YinziModel, or_builtin};
use super::status::{Failure, YinziStatus};
use super::user::YinziUser;
use crate::user::{Dictionary, Import, ImportOptions, ImportReport};
use std::collections::HashMap;
use std::ffi::CString;
use std::mem::MaybeUninit;

/// A read-only list of words to attach to composers. Any number of threads may share it.
pub struct YinziDictionary(pub(super) Dictionary);

/// What became of a file's rows. It is immutable, and any number of threads may share it.
pub struct YinziImportReport {
    report: ImportReport,
    format: CString,
    reasons: HashMap<&'static str, CString>,
}

impl YinziImportReport {
    fn new(report: ImportReport) -> Box<Self> {
        let reasons = report.skipped.iter().map(|row| (row.reason, c_string(row.reason))).collect();
        Box::new(Self { format: c_string(report.format.name()), reasons, report })
    }
}

fn import_options(text: Text) -> Outcome<ImportOptions> {
    let mut options = ImportOptions::default();
    for (name, value) in text.settings("options")? {
        options.set(name, value)?;
    }
    Ok(options)
}

/// Adds the words or custom phrases of a file to the store, all or none. Taking no row is an error.
///
/// It reads plain lists, those of Rime, libime, libpinyin, Sogou, QQ Pinyin, Pinyin Jiajia and
/// Gboard, the phrase files of Rime, Sogou and fcitx5, and yinzi_user_export()'s files. Text may be
/// compressed, and any list zipped.
/// `model` gives readings to words without any; NULL means the built-in model. `options` is NULL,
/// or settings such as "encoding=gbk,format=plain":
///
///   format    auto, plain, rime, rime-user, rime-phrases, libime, libpinyin, scel, qq, jiajia,
///             gboard, sogou-phrases, fcitx5-phrases, fcitx5-quick, yinzi
///   encoding  utf-8, gbk, big5, ...
///   simplify  auto, on, off
///
/// `report` may be NULL; else free it with yinzi_import_report_free(). Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_user_import(
    user: Option<&YinziUser>,
    model: Option<&YinziModel>,
    path: Text,
    options: Text,
    report: Option<&mut MaybeUninit<Box<YinziImportReport>>>,
) -> YinziStatus {
    guard(|| {
        let (store, model) = (&required(user, "user")?.0, or_builtin(model));
        let rows = store.import(Import::open(
            path.path("path")?,
            &import_options(options)?,
            model.as_ref(),
        )?)?;
        offer(report, || YinziImportReport::new(rows));
        Ok(())
    })
}

/// Opens a saved dictionary, or compiles in memory any list that yinzi_user_import() reads, with the
/// same `model`, `options` and `report`. Nothing is written.
///
/// Free the result with yinzi_dictionary_free(). Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_dictionary_open(
    model: Option<&YinziModel>,
    path: Text,
    options: Text,
    report: Option<&mut MaybeUninit<Box<YinziImportReport>>>,
    out: Option<&mut MaybeUninit<Box<YinziDictionary>>>,
) -> YinziStatus {
    produce(out, || {
        let model = or_builtin(model);
        let (dictionary, rows) =
            Dictionary::load(path.path("path")?, &import_options(options)?, model.as_ref())?;
        offer(report, || YinziImportReport::new(rows));
        Ok(Box::new(YinziDictionary(dictionary)))
    })
}

/// Saves a dictionary in compiled form, which opens at once. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_dictionary_save(
    dictionary: Option<&YinziDictionary>,
    path: Text,
) -> YinziStatus {
    guard(|| Ok(required(dictionary, "dictionary")?.0.save(path.path("path")?)?))
}

/// Frees a dictionary's handle. It stays attached wherever it is. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_dictionary_free(dictionary: Option<Box<YinziDictionary>>) {
    free(dictionary);
}

/// How a file was read.
#[repr(C)]
pub struct YinziImportSummary {
    /// The name of its format. It lasts as long as the report.
    pub format: Lent,
    /// How many rows were taken.
    pub taken: usize,
    /// How many were skipped, apart from comments and blank ones.
    pub skipped: usize,
    /// Whether the words were converted from Traditional characters.
    pub simplified: bool,
}

/// A row that was not taken.
#[repr(C)]
pub struct YinziSkippedRow {
    /// Its line, from 1. In a binary file, the word's number.
    pub line: usize,
    /// Why. It lasts as long as the report.
    pub reason: Lent,
}

/// A report's totals, whose string lasts as long as the report. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_import_report_summary(
    report: Option<&YinziImportReport>,
    out: Option<&mut MaybeUninit<YinziImportSummary>>,
) -> YinziStatus {
    produce(out, || {
        let YinziImportReport { report, format, .. } = required(report, "report")?;
        Ok(YinziImportSummary {
            format: format.as_c_str().into(),
            taken: report.taken,
            skipped: report.skipped.len(),
            simplified: report.simplified,
        })
    })
}

/// The skipped row at `index`, whose string lasts as long as the report. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_import_report_skipped(
    report: Option<&YinziImportReport>,
    index: usize,
    out: Option<&mut MaybeUninit<YinziSkippedRow>>,
) -> YinziStatus {
    produce(out, || {
        let YinziImportReport { report, reasons, .. } = required(report, "report")?;
        let row = report.skipped.get(index).ok_or_else(|| Failure::no("skipped row", index))?;
        Ok(YinziSkippedRow { line: row.line, reason: reasons[row.reason].as_c_str().into() })
    })
}

/// Frees a report and its strings. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_import_report_free(report: Option<Box<YinziImportReport>>) {
    free(report);
}
