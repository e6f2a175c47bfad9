//! The progress line on a terminal, and the time of each phase.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use awaken_assets::core::Progress;

/// A quick command shows nothing, and a slow one does not flicker.
const REDRAW_AFTER: Duration = Duration::from_millis(100);
const CLEAR_LINE: &str = "\r\x1b[K";

pub(crate) struct ProgressLine(Mutex<State>);

struct State {
    is_terminal: bool,
    last_drawn: Instant,
    is_shown: bool,
    timings: Vec<(&'static str, Duration)>,
}

impl ProgressLine {
    pub(crate) fn new() -> ProgressLine {
        let is_terminal = io::stderr().is_terminal();
        ProgressLine(Mutex::new(State {
            is_terminal,
            last_drawn: Instant::now(),
            is_shown: false,
            timings: Vec::new(),
        }))
    }

    pub(crate) fn update(&self, progress: &Progress) {
        let mut state = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(took) = progress.took {
            match state.timings.iter_mut().find(|(phase, _)| *phase == progress.phase) {
                Some((_, total)) => *total += took,
                None => state.timings.push((progress.phase, took)),
            }
            // Between phases a command may ask a question.
            if std::mem::take(&mut state.is_shown) {
                _ = write!(io::stderr(), "{CLEAR_LINE}");
            }
        } else if state.is_terminal && state.last_drawn.elapsed() >= REDRAW_AFTER {
            let count =
                if progress.total > 0 { format!(" {}/{}", progress.done, progress.total) } else { String::new() };
            _ = write!(io::stderr(), "{CLEAR_LINE}{}{count}", progress.phase);
            (state.last_drawn, state.is_shown) = (Instant::now(), true);
        }
    }

    /// The time that each phase took in all.
    pub(crate) fn finish(&self) -> Vec<(&'static str, Duration)> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner).timings)
    }
}
