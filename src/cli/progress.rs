//! Progress bars on standard error.

use indicatif::{ProgressBar, ProgressStyle};
use std::io::{self, Write};
use std::time::Instant;
use yinzi::Progress;

/// A bar for the current stage. A stage that took a while leaves one line, in a log file too.
#[derive(Default)]
pub struct Bars {
    current: Option<Stage>,
}

struct Stage {
    name: String,
    bar: ProgressBar,
    started: Instant,
}

impl Stage {
    fn new(name: &str, total: u64) -> Self {
        let template = match total {
            0 => "{spinner} {msg} {human_pos} ({elapsed})",
            _ => "{msg} {wide_bar} {percent}% ({eta} left)",
        };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = ProgressBar::new(total).with_style(style).with_message(name.to_owned());
        Self { name: name.to_owned(), bar, started: Instant::now() }
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
        let seconds = self.started.elapsed().as_secs_f32();
        if seconds >= 1.0 {
            let _ = writeln!(io::stderr(), "{}: {seconds:.0} s", self.name);
        }
    }
}

impl Progress for Bars {
    fn update(&mut self, stage: &str, done: u64, total: u64) -> bool {
        self.current.take_if(|current| current.name != stage);
        let current = self.current.get_or_insert_with(|| Stage::new(stage, total));
        current.bar.set_length(total);
        current.bar.set_position(done);
        true
    }

    fn note(&mut self, message: &str) {
        let print = || drop(writeln!(io::stderr(), "{message}"));
        match &self.current {
            Some(stage) => stage.bar.suspend(print),
            None => print(),
        }
    }
}
