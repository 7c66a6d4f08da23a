//! The file `-words.N`, in which a store of schema 1 kept its imported words.

use super::contents::Contents;
use super::database::{Access, Database};
use super::imported::Pieces;
use super::state::State;
use super::{files, salvage};
use crate::learning::{Edit, Snapshot};
use crate::store::status::{Attempt, Damage, unless_damaged};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

pub fn path(store: &Path, number: i64) -> PathBuf {
    files::with_suffix(store, &format!("-words.{number}"))
}

/// The number of the side file of a database that cannot name it, or 0. A later one would be from
/// an import that never finished.
pub fn first(store: &Path) -> i64 {
    let paths = fs::read_dir(files::folder_of(store)).into_iter().flatten().flatten();
    let number = |path: PathBuf| {
        let number = path.extension()?.to_str()?.parse().ok()?;
        (self::path(store, number) == path).then_some(number)
    };
    paths.filter_map(|entry| number(entry.path())).min().unwrap_or(0)
}

/// Adds the words of a side file to `snapshot`. Returns whether the file was there and whole.
pub fn join(snapshot: &mut Snapshot, path: &Path) -> Attempt<bool> {
    let Ok(mut file) = File::open(path) else { return Ok(false) };
    let mut side = Snapshot::default();
    side.imported = unless_damaged(Pieces::read_whole(&mut file))?;
    salvage::join(snapshot, &side)?;
    Ok(side.imported.is_some())
}

/// Whoever imports a list or clears the store has given up on a missing side file.
pub fn ends_wait(edit: &Edit) -> bool {
    match edit {
        Edit::Merge(records, _) => records.len() > 1,
        _ => matches!(edit, Edit::Import(_) | Edit::Clear),
    }
}

/// Takes in the words of the side file that the store awaits, and then removes that file. Each step
/// is noted in the store, so that the next process carries on if this one is killed.
pub fn settle(
    contents: &mut Contents,
    database: &Database,
    store: &Path,
) -> Attempt<Option<Damage>> {
    let number = contents.state.awaited_side_file;
    if number != 0 {
        let (path, mut snapshot) = (self::path(store, number), contents.snapshot.clone());
        if !join(&mut snapshot, &path)? {
            let message = format!(
                "the file of imported words is missing or damaged: {}; put it back, or import them again",
                path.display()
            );
            return Ok(Some(Damage { message, set_aside: None }));
        }
        let added = contents.snapshot.added.iter().map(|record| record.key.clone());
        let repeats = Edit::Remove(added.filter(|key| snapshot.get(key).is_none()).collect());
        let state = State { awaited_side_file: 0, spent_side_file: number, ..contents.state };
        contents.begin(database, Access::Overwrite)?;
        contents.write(
            database,
            &[&repeats, &Edit::Import(snapshot.imported.map(Box::new))],
            state,
        )?;
    }
    if contents.state.spent_side_file != 0 {
        files::remove_if_present(&path(store, contents.state.spent_side_file))?;
        contents.begin(database, Access::Overwrite)?;
        contents.write(database, &[], State { spent_side_file: 0, ..contents.state })?;
    }
    Ok(None)
}
