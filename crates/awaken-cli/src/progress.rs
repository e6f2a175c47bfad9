//! The progress line on a terminal, and the time of each phase.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use awaken_assets::core::Progress;

/// A quick command shows nothing, and a slow one does not flicker.
const REDRAW_AFTER: Duration = Duration::from_millis(100);

pub(crate) struct ProgressLine(Mutex<State>);

struct State {
    is_terminal: bool,
    last_drawn: Instant,
    /// How many columns the line takes now.
    width: usize,
    timings: Vec<(&'static str, Duration)>,
}

impl ProgressLine {
    pub(crate) fn new() -> ProgressLine {
        let is_terminal = io::stderr().is_terminal();
        ProgressLine(Mutex::new(State { is_terminal, last_drawn: Instant::now(), width: 0, timings: Vec::new() }))
    }

    pub(crate) fn update(&self, progress: &Progress) {
        let mut state = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(took) = progress.took {
            match state.timings.iter_mut().find(|(phase, _)| *phase == progress.phase) {
                Some((_, total)) => *total += took,
                None => state.timings.push((progress.phase, took)),
            }
            // Between phases a command may ask a question.
            if state.width > 0 {
                state.draw("");
            }
        } else if state.is_terminal && state.last_drawn.elapsed() >= REDRAW_AFTER {
            match progress.total {
                0 => state.draw(progress.phase),
                total => state.draw(&format!("{} {}/{total}", progress.phase, progress.done)),
            }
            state.last_drawn = Instant::now();
        }
    }

    /// The time that each phase took in all.
    pub(crate) fn finish(&self) -> Vec<(&'static str, Duration)> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner).timings)
    }
}

impl State {
    /// Spaces cover the old line, which works on a terminal that knows no escape codes.
    fn draw(&mut self, line: &str) {
        _ = write!(io::stderr(), "\r{line:<width$}\r", width = self.width);
        self.width = line.len();
    }
}
