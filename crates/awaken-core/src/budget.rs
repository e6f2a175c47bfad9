//! One budget for all that a job makes of its input, so that a small file cannot ask for gigabytes.
//!
//! Invariant: a budget is only ever spent in a fixed order, so whether a job fits does not depend on threads. It
//! lives in the [`Limits`] that [`Limits::job`] returns and ends with them, so the caller's own never run dry.

use std::fmt::Display;
use std::sync::{Arc, Mutex, PoisonError};

use crate::internal::parallel;
use crate::{Context, Diagnostic, Error, Limits, Result, codes};

/// How many pixels an image may have at no cost: this many, or `per_byte` for each byte of its file.
struct FreePixels {
    any_file: u64,
    per_byte: u64,
}

/// No DEFLATE stream expands more than 1,032 times, so a PNG of 8 bits a sample is always free.
const FREE_PIXELS: FreePixels = FreePixels { any_file: 4096 * 4096, per_byte: 1032 };
/// Larger images are decoded one at a time.
const FREE_PIXELS_IN_PARALLEL: FreePixels = FreePixels { any_file: 2048 * 2048, per_byte: 64 };

const PAST_BUDGET: &str = "past this job's budget";

/// The account of a running job. The default stands for none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Budget(Option<Arc<Mutex<Account>>>);

/// Limits are equal by their settings.
impl PartialEq for Budget {
    fn eq(&self, _: &Budget) -> bool {
        true
    }
}

impl Eq for Budget {}

#[derive(Clone, Debug, Default)]
struct Account {
    input: u64,
    spent: u64,
    /// Whether this is one input of many that are read at once, which must do without the floor.
    is_parallel: bool,
    /// Kept so that a reader which goes on past errors cannot turn it into a warning.
    refusal: Option<Error>,
}

impl Budget {
    fn of(account: Account) -> Budget {
        Budget(Some(Arc::new(Mutex::new(account))))
    }

    /// Outside a job, each call is a job of its own.
    fn with<T>(&self, work: impl FnOnce(&mut Account) -> T) -> T {
        match &self.0 {
            Some(account) => work(&mut account.lock().unwrap_or_else(PoisonError::into_inner)),
            None => work(&mut Account::default()),
        }
    }
}

impl Limits {
    /// These limits with a budget, for a job that reads `input_bytes`. Inside a job, this adds to that job's input.
    ///
    /// The budget is [`budget_floor`](Self::budget_floor), and [`budget_ratio`](Self::budget_ratio) for each byte.
    #[must_use]
    pub fn job(&self, input_bytes: u64) -> Limits {
        let mut limits = self.clone();
        if limits.budget.0.is_none() {
            limits.budget = Budget::of(Account::default());
        }
        limits.add_input(input_bytes);
        limits
    }

    /// The settings alone, for a value that outlives the job which made it.
    #[must_use]
    pub fn without_job(&self) -> Limits {
        Limits { budget: Budget::default(), ..self.clone() }
    }

    /// Counts one more file as the job's input.
    pub fn add_input(&self, bytes: u64) {
        self.budget.with(|account| account.input = account.input.saturating_add(bytes));
    }

    /// Takes `bytes` from the job's budget, before they are allocated. `what` names them: "3000 entities".
    ///
    /// Once one call is refused, every later one of the job is.
    pub fn spend(&self, bytes: u128, what: impl Display) -> Result<()> {
        self.budget.with(|account| {
            if let Some(refusal) = &account.refusal {
                return Err(refusal.clone());
            }
            let floor = if account.is_parallel { 0 } else { self.budget_floor };
            let allowed = floor.saturating_add(self.budget_ratio.saturating_mul(account.input));
            if let Ok(bytes) = u64::try_from(bytes)
                && bytes <= allowed.saturating_sub(account.spent)
            {
                account.spent += bytes;
                return Ok(());
            }
            let mut cause = format!("{what} would take {}", format_size(bytes));
            if bytes <= allowed.into() {
                cause += &format!(" on top of {}", format_size(account.spent));
            }
            let mut budget = format_size(allowed);
            if account.input > 0 {
                budget += &format!(" for {} of input", format_size(account.input));
            }
            let message =
                format!("{cause}, {PAST_BUDGET} of {budget}; export the content with less detail or fewer copies");
            Err(account.refusal.insert(Error::new(codes::LIMIT, message)).clone())
        })
    }

    /// Pays for decoding an image from a file of `file_bytes`. Pixels are dropped again, so only an image that is
    /// both large and compressed beyond what is usual costs anything.
    pub fn spend_on_image(&self, width: u32, height: u32, file_bytes: u64) -> Result<()> {
        let is_parallel = self.budget.with(|account| account.is_parallel);
        let free = if is_parallel { FREE_PIXELS_IN_PARALLEL } else { FREE_PIXELS };
        let pixels = u64::from(width) * u64::from(height);
        if pixels <= free.any_file.max(free.per_byte.saturating_mul(file_bytes)) {
            return Ok(());
        }
        self.spend(u128::from(pixels) * 4, format_args!("an image of {width} x {height}"))
    }

    /// The refusal that this job's budget gave, if it gave one.
    pub fn check_budget(&self) -> Result<()> {
        self.budget.with(|account| account.refusal.clone()).map_or(Ok(()), Err)
    }
}

impl Diagnostic {
    /// Whether a higher [`Limits::budget_floor`] would lift it.
    pub fn is_past_budget(&self) -> bool {
        self.code == codes::LIMIT && self.message.contains(PAST_BUDGET)
    }
}

impl Context {
    /// This context for one job; see [`Limits::job`]. Every reader that is given the result spends the same budget.
    #[must_use]
    pub fn job(&self, input_bytes: u64) -> Context {
        let mut context = self.clone();
        context.limits = self.limits.job(input_bytes);
        context
    }

    /// `read` of each input, as one job, on every core. The context that `read` is given reports no progress.
    ///
    /// Inputs that need more than their own size pays for are read again, one by one and in order, from what the
    /// others left. The results end with the first that is past the budget.
    pub fn read_each<'a, T: Sync, U: Send>(
        &self,
        inputs: &'a [T],
        read: impl Fn(&'a T, &Context) -> Result<U> + Send + Sync,
    ) -> Vec<Result<U>> {
        let job = self.job(0).without_progress();
        let attempts = parallel::map(inputs, |input| {
            let mut alone = job.clone();
            alone.limits.budget = Budget::of(Account { is_parallel: true, ..Account::default() });
            let result = read(input, &alone);
            let account = alone.limits.budget.with(std::mem::take);
            if account.refusal.is_some() {
                return None;
            }
            // Sums do not depend on their order.
            job.limits.budget.with(|total| {
                total.input = total.input.saturating_add(account.input);
                total.spent = total.spent.saturating_add(account.spent);
            });
            Some(result)
        });
        let mut results = Vec::with_capacity(inputs.len());
        for (input, attempt) in inputs.iter().zip(attempts) {
            if let Some(result) = attempt {
                results.push(result);
                continue;
            }
            let result = read(input, &job);
            if let Err(refusal) = job.limits.check_budget() {
                // The reader's own error has the place.
                results.push(Err(result.err().unwrap_or(refusal)));
                break;
            }
            results.push(result);
        }
        results
    }
}

/// `1.5 MB`, in powers of 1000.
pub fn format_size(bytes: impl Into<u128>) -> String {
    const UNITS: [&str; 8] = ["kB", "MB", "GB", "TB", "PB", "EB", "ZB", "YB"];
    let bytes: u128 = bytes.into();
    if bytes < 1000 {
        return format!("{bytes} B");
    }
    let (mut size, mut unit) = (bytes as f64 / 1000.0, 0);
    // From 999.95 on, one decimal would round up to 1000.0.
    while size >= 999.95 && unit + 1 < UNITS.len() {
        size /= 1000.0;
        unit += 1;
    }
    format!("{size:.1} {}", UNITS[unit])
}
