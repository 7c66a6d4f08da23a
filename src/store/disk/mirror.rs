//! Keeps a copy of the file's contents in step with it, and makes the file good from that copy
//! when it has been damaged, replaced or removed.

use super::contents::{Contents, read_state};
use super::database::{Access, Database};
use super::files::{self, LOG, Successor};
use super::header::{Format, Header, check_version};
use super::lock::Lock;
use super::salvage;
use super::schema1::{Rows, Schema1};
use super::side_file;
use super::state::State;
use crate::learning::{Edit, Snapshot};
use crate::store::status::{Attempt, Damage, Health, Trouble};
use std::path::{Path, PathBuf};

/// Nothing here is a lock, a descriptor or a connection, so a forked child can carry on with it.
#[derive(Default)]
pub struct Mirror {
    path: PathBuf,
    /// What the file held when it was last read or written.
    contents: Option<Contents>,
    /// The file's header then, unless something has failed since.
    header: Option<Header>,
    /// What could be read from a file that has not been usable yet.
    preview: Option<Snapshot>,
    has_sought_side_file: bool,
    /// Whether the snapshot has changed, other than by our own edits, since this was last reset.
    pub is_fresh: bool,
    pub damage: Vec<Damage>,
}

impl Mirror {
    pub fn new(path: PathBuf) -> Self {
        Self { path, ..Self::default() }
    }

    pub fn snapshot(&self) -> Option<&Snapshot> {
        self.contents.as_ref().map(|contents| &contents.snapshot).or(self.preview.as_ref())
    }

    /// Whether the file has been read as a store of this version.
    pub fn is_loaded(&self) -> bool {
        self.contents.is_some()
    }

    /// Reads what others have written, then writes `edits` in one transaction. Returns `false`, and
    /// writes nothing, if the added words are no longer those of `basis`.
    pub fn sync(&mut self, edits: &[&Edit], basis: Option<&Snapshot>) -> Attempt<bool> {
        if edits.is_empty() && self.header.is_some() && self.header == Header::read(&self.path).ok()
        {
            return Ok(true);
        }
        let outcome = Lock::take(&self.path).and_then(|_lock| {
            let outcome = match self.transact(edits, basis) {
                Err(trouble) if trouble.health == Health::Damaged => {
                    self.repair().and_then(|()| self.transact(edits, basis))
                }
                outcome => outcome,
            };
            self.header = Header::read(&self.path).ok().filter(|_| outcome.is_ok());
            outcome
        });
        if let Err(trouble) = &outcome
            && !trouble.may_pass
            && let Err(refusal) = self.read_without_writing()
            && refusal.is_refusal()
        {
            return Err(refusal);
        }
        outcome
    }

    fn transact(&mut self, edits: &[&Edit], basis: Option<&Snapshot>) -> Attempt<bool> {
        let header = self.make_current()?;
        let database = Database::open(&self.path)?;
        let is_read_only = database.is_read_only()?;
        database.begin(if edits.is_empty() || is_read_only {
            Access::Read
        } else {
            Access::Overwrite
        })?;
        let state = read_state(&database)?;
        let known = self.contents.as_ref().map(|known| known.state);
        if let Some(known) = known.filter(|known| !state.follows(known)) {
            let found = Contents::read(&database, state)?;
            drop(database);
            self.join_replacement(found, known)?;
            return self.transact(edits, basis);
        }
        self.catch_up(&database, state, &header)?;
        if is_read_only {
            return Err(Trouble::read_only());
        }
        let Some(contents) = &mut self.contents else { return Err(Trouble::damaged()) };
        if !self.has_sought_side_file {
            self.damage.extend(side_file::settle(contents, &database, &self.path)?);
            (self.has_sought_side_file, self.is_fresh) = (true, true);
            drop(database);
            files::restrict(&self.path);
            files::remove_unfinished(&self.path)?;
            self.header = None;
            return self.transact(edits, basis);
        }
        if basis.is_some_and(|basis| !basis.shares_added_words(&contents.snapshot)) {
            return Ok(false);
        }
        if !edits.is_empty() {
            let mut state = contents.state;
            if edits.iter().any(|edit| side_file::ends_wait(edit)) {
                state.awaited_side_file = 0;
            }
            let outcome = contents.write(&database, edits, state);
            self.is_fresh |= basis.is_some() || contents.state.generation != state.generation;
            outcome?;
        }
        Ok(true)
    }

    /// Reads the file, whose `state` follows the one that is known.
    fn catch_up(&mut self, database: &Database, state: State, header: &Header) -> Attempt<()> {
        let known = self.contents.as_ref().filter(|known| {
            self.header.as_ref().is_none_or(|old| header.is_explained(old, &known.state, &state))
        });
        let contents = match known {
            Some(known) if known.state == state => return Ok(()),
            Some(known) => known.caught_up(database, state)?,
            // This is the first look, or something other than Yinzi has written to the file.
            None => {
                check_version(database.version()?)?;
                Contents::read(database, state)?
            }
        };
        self.adopt(contents);
        Ok(())
    }

    fn adopt(&mut self, contents: Contents) {
        (self.contents, self.preview, self.header) = (Some(contents), None, None);
        self.is_fresh = true;
    }

    /// Sees to it that the path names a store of this version, and returns its header.
    fn make_current(&mut self) -> Attempt<Header> {
        let header = Header::read(&self.path)?;
        match header.format()? {
            Format::Current if header.is_in_log_mode() => {
                Database::open(&self.path)?.leave_log_mode()?;
            }
            // SQLite would take the log of a store that was here before for this one's.
            Format::Current if files::with_suffix(&self.path, LOG).exists() => {
                files::set_aside(&self.path, false)?;
            }
            // A journal puts a cut page right, if there is one.
            Format::Current if header.has_whole_pages() || files::has_journals(&self.path) => {
                return Ok(header);
            }
            Format::Nothing => self.create()?,
            Format::Schema1 => self.migrate()?,
            Format::Unknown if !self.is_ours(&header)? => return Err(Trouble::foreign()),
            Format::Current | Format::Unknown => return Err(Trouble::damaged()),
        }
        Ok(Header::read(&self.path)?)
    }

    /// Whether a file of no known format is, or has taken the place of, a store.
    fn is_ours(&self, header: &Header) -> Attempt<bool> {
        Ok(self.is_loaded()
            || header.is_remnant()
            || salvage::is_store(&self.path)?
            || side_file::first(&self.path) != 0)
    }

    fn create(&mut self) -> Attempt<()> {
        // An emptied file leaves its side file. One that is away may come back for it.
        let side_file = if self.path.exists() { side_file::first(&self.path) } else { 0 };
        let is_lost = self.is_loaded() || side_file != 0 || files::has_journals(&self.path);
        let state = State { awaited_side_file: side_file, ..State::unrelated() };
        self.replace(salvage::blank(), state, |path| {
            if files::has_journals(path) {
                files::set_aside(path, false)?;
            }
            Ok(())
        })?;
        if is_lost {
            let message =
                "the user store was moved, removed or emptied; a new one has what was left";
            self.damage.push(Damage { message: message.into(), set_aside: None });
        }
        Ok(())
    }

    fn migrate(&mut self) -> Attempt<()> {
        let old = Schema1::open(&self.path)?;
        let rows = old.rows(&self.path)?;
        let state = State { awaited_side_file: rows.side_file, ..State::unrelated() };
        if !rows.is_whole {
            drop(old);
            return self.replace_damaged(rows.snapshot, state);
        }
        // Version 0.1.0 stays locked out until the new file is in place, where an open file can be
        // replaced.
        let keep = |path: &Path| old.remove_log(path).map(|()| cfg!(unix).then_some(old));
        self.replace(rows.snapshot, state, keep).map(drop)
    }

    fn repair(&mut self) -> Attempt<()> {
        let (snapshot, old) = salvage::scan(&self.path)?;
        let awaited_side_file = match old == State::default() {
            true => side_file::first(&self.path),
            false => old.awaited_side_file,
        };
        self.replace_damaged(snapshot, State { awaited_side_file, ..State::unrelated() })
    }

    fn replace_damaged(&mut self, snapshot: Snapshot, state: State) -> Attempt<()> {
        let aside = self.replace(snapshot, state, |path| Ok(files::set_aside(path, true)?))?;
        let message = format!(
            "the user store was damaged; it is now {}, and a new one has what could be read",
            aside.display()
        );
        self.damage.push(Damage { message, set_aside: Some(aside) });
        Ok(())
    }

    /// Gives another store that has taken the file's place, or an old copy, what it lacks.
    fn join_replacement(&mut self, mut found: Contents, known: State) -> Attempt<()> {
        let mut snapshot = found.snapshot.clone();
        if !self.snapshot().map_or(Ok(false), |own| salvage::join(&mut snapshot, own))? {
            self.adopt(found);
            return Ok(());
        }
        // Other processes must see that an old copy was here, so as to add what they know.
        if found.state.id == known.id {
            found.state.id = State::unrelated().id;
        }
        self.replace(snapshot, found.state, |_| Ok(()))
    }

    /// Writes `snapshot` and all that is known to a new file, calls `make_way`, and only then puts
    /// the file in the store's place.
    fn replace<T>(
        &mut self,
        mut snapshot: Snapshot,
        state: State,
        make_way: impl FnOnce(&Path) -> Attempt<T>,
    ) -> Attempt<T> {
        if let Some(known) = &self.contents {
            salvage::join(&mut snapshot, &known.snapshot)?;
        }
        let successor = Successor::create(&self.path)?;
        let contents = Contents::create(&Database::create(&successor.path)?, snapshot, state)?;
        let made = make_way(&self.path)?;
        successor.install(&self.path)?;
        self.adopt(contents);
        self.has_sought_side_file = false;
        Ok(made)
    }

    /// Gets what can be had from a file that cannot be written.
    fn read_without_writing(&mut self) -> Attempt<()> {
        let header = Header::read(&self.path)?;
        let format = header.format()?;
        // A log would be read through a shared map.
        let has_log = header.is_in_log_mode() || files::with_suffix(&self.path, LOG).exists();
        let mut read = || {
            let database = Database::open_read_only(&self.path)?;
            database.begin(Access::Read)?;
            let state = read_state(&database)?;
            let follows = self.contents.as_ref().is_none_or(|known| state.follows(&known.state));
            if follows { self.catch_up(&database, state, &header) } else { Ok(()) }
        };
        if format == Format::Current && !has_log && read().is_ok() || self.snapshot().is_some() {
            return Ok(());
        }
        let Rows { mut snapshot, side_file, mut is_whole } = match format {
            Format::Nothing => return Ok(()),
            Format::Unknown if !self.is_ours(&header)? => return Err(Trouble::foreign()),
            Format::Schema1 => Schema1::preview(&self.path)?,
            Format::Current | Format::Unknown => {
                let (snapshot, state) = salvage::scan(&self.path)?;
                Rows { snapshot, side_file: state.awaited_side_file, is_whole: false }
            }
        };
        if side_file != 0 {
            let path = side_file::path(&self.path, side_file);
            is_whole &= side_file::join(&mut snapshot, &path)?;
        }
        if !is_whole {
            let message = "part of the user store may be missing, and it cannot be repaired now";
            self.damage.push(Damage { message: message.into(), set_aside: None });
        }
        (self.preview, self.is_fresh) = (Some(snapshot), true);
        Ok(())
    }
}
