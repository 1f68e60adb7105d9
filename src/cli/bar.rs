//! The progress bar on standard error. Where no bar can be drawn, long work says once how long it will take.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::console::is_dumb;
use truescore::host::{Progress, Share};
use truescore::text::words::{clipped, counted, harmless};

/// Shorter work shows nothing.
const DELAY: Duration = Duration::from_secs(1);
const FRAME: Duration = Duration::from_millis(100);
const LONGEST_TASK: usize = 32;
/// A task is timed for this long before its end is forecast.
const TIMED: Duration = Duration::from_secs(2);
/// Work of fewer minutes isn't forecast.
const FEWEST_MINUTES: f64 = 2.0;

/// Follows one run from a thread of its own, which ends with the last copy of this.
#[derive(Clone, Default)]
pub(super) struct Bar(Arc<Mutex<Line>>);

#[derive(Default)]
struct Line {
    /// When the work in hand began, or `None` while nothing may be drawn.
    since: Option<Instant>,
    drawn: Option<ProgressBar>,
    timed: Option<Timed>,
}

/// The task in hand, as it was first seen.
struct Timed {
    share: Share,
    since: Instant,
    is_forecast: bool,
}

impl Bar {
    pub fn following(progress: Arc<Progress>) -> Self {
        let bar = Self::default();
        let show = if io::stderr().is_terminal() && !is_dumb() { Line::draw } else { Line::forecast };
        bar.line().since = Some(Instant::now());
        let line = Arc::downgrade(&bar.0);
        let follow = move || {
            while let Some(()) = line.upgrade().map(|line| show(&mut Self(line).line(), &progress)) {
                std::thread::sleep(FRAME);
            }
        };
        // Without the thread, the run only lacks its bar.
        let _ = std::thread::Builder::new().spawn(follow);
        bar
    }

    /// Erases the bar, and keeps it away.
    pub fn clear(&self) {
        let mut line = self.line();
        line.since = None;
        line.drawn.take().inspect(|drawn| drawn.finish_and_clear());
    }

    /// Prints on a clean line. Whatever work follows has its own delay.
    pub fn making_way<T>(&self, print: impl FnOnce() -> T) -> T {
        self.clear();
        let printed = print();
        self.line().since = Some(Instant::now());
        printed
    }

    fn line(&self) -> MutexGuard<'_, Line> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Line {
    fn forecast(&mut self, progress: &Progress) {
        let Some(share) = progress.share().filter(|share| !share.may_end_early && self.since.is_some())
        else {
            return;
        };
        let Some(timed) = self.timed.as_mut().filter(|timed| timed.share.number == share.number) else {
            self.timed = Some(Timed { share, since: Instant::now(), is_forecast: false });
            return;
        };
        let (elapsed, done) = (timed.since.elapsed(), share.done.saturating_sub(timed.share.done));
        if timed.is_forecast || elapsed < TIMED || done == 0 {
            return;
        }
        let minutes = elapsed.as_secs_f64() / 60.0 * (share.total - share.done) as f64 / done as f64;
        if minutes >= FEWEST_MINUTES {
            timed.is_forecast = true;
            let _ =
                writeln!(io::stderr(), "{} will take about {}.", harmless(&share.task), in_words(minutes));
        }
    }

    fn draw(&mut self, progress: &Progress) {
        let Some(elapsed) = self.since.map(|since| since.elapsed()).filter(|elapsed| *elapsed >= DELAY)
        else {
            return;
        };
        let (template, task, done, total) = match progress.share() {
            Some(Share { task, done: 0, total, .. }) => ("{msg} [{bar:24}] 0% {elapsed}", task, 0, total),
            Some(Share { task, done, total, .. }) => {
                ("{msg} [{bar:24}] {percent}% {elapsed}, {eta} left", task, done, total)
            }
            None => ("{msg} {spinner} {elapsed}", "Working".into(), 0, 1),
        };
        let Ok(style) = ProgressStyle::with_template(template) else { return };
        let drawn = self.drawn.get_or_insert_with(|| ProgressBar::new(total).with_elapsed(elapsed));
        drawn.set_style(style.progress_chars("=> ").tick_chars("-\\|/ "));
        // Unlike the setters, this changes the bar without drawing it.
        let _ = drawn.clone().with_message(harmless(&clipped(&task, LONGEST_TASK)));
        drawn.update(|state| {
            state.set_len(total);
            state.set_pos(done);
        });
        // From the end of the line, the echo of Ctrl-C would wrap and leave the bar behind.
        let _ = io::stderr().write_all(b"\r");
    }
}

fn in_words(minutes: f64) -> String {
    match minutes {
        ..120.0 => counted(minutes.round() as usize, "minute"),
        _ => counted((minutes / 60.0).round() as usize, "hour"),
    }
}

#[test]
fn a_time_is_in_minutes_up_to_two_hours() {
    assert_eq!([2.4, 90.0, 200.0].map(in_words), ["2 minutes", "90 minutes", "3 hours"]);
}
