//! Bounds on what an input may ask of us, each checked before memory is reserved.

use std::fmt::Display;

use crate::budget::{Account, Budget};
use crate::{Diagnostic, Error, Limit, Result, codes, format_size};

/// How many pixels an image may have at no cost: this many, or `per_byte` for each byte of its file.
struct FreePixels {
    any_file: u64,
    per_byte: u64,
}

/// No DEFLATE stream expands more than 1,032 times, so a PNG of 8 bits a sample is always free.
const FREE_PIXELS: FreePixels = FreePixels { any_file: 4096 * 4096, per_byte: 1032 };
/// Larger images are decoded one at a time.
const FREE_PIXELS_IN_PARALLEL: FreePixels = FreePixels { any_file: 2048 * 2048, per_byte: 64 };

/// How many times compressed geometry can multiply a job's budget. Nothing tells a large flat grid, which compresses
/// to almost nothing, from a file made to exhaust memory, so both get this much and no more.
const MAX_BUDGET_GROWTH: u64 = 16;

/// Such a program has 4 GiB for everything, and no allocation of more than 2.
const IS_32_BIT: bool = usize::BITS <= 32;

/// How much a file may demand. Start from [`Limits::default`] and change a field.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// How deep JSON may nest: 256. Walks recurse, so a far higher value needs a larger stack.
    pub json_depth: usize,
    /// The width or height of a texture: 16,384.
    pub texture_side: u32,
    /// The decoded size of one asset: 2 GiB, or 512 MiB where pointers have 32 bits, as in WebAssembly.
    pub asset_bytes: u64,
    /// The text of a share link once expanded: 64 MiB.
    pub share_link_bytes: u64,
    /// What any [job](Self::job) may make of its input, however small that is: 32 MB.
    pub budget_floor: u64,
    /// What a job may make on top of that, for each byte of its input: 64.
    pub budget_ratio: u64,
    /// What no job may pass, however large its input, unless the floor is higher: none, or 1.5 GB where pointers have
    /// 32 bits.
    pub budget_ceiling: Option<u64>,
    pub(crate) budget: Budget,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            json_depth: 256,
            texture_side: 16_384,
            asset_bytes: if IS_32_BIT { 512 << 20 } else { 2 << 30 },
            share_link_bytes: 64 << 20,
            budget_floor: 32_000_000,
            budget_ratio: 64,
            budget_ceiling: IS_32_BIT.then_some(1_500_000_000),
            budget: Budget::default(),
        }
    }
}

impl Limit {
    /// The error for going past this limit, whose value is `max`. `what` says how: "the image is 20000 x 20000".
    pub fn exceeded(self, what: impl Display, max: impl Display) -> Error {
        self.error(format!("{what}, past the limit {} of {max}", self.field()))
    }

    fn error(self, message: String) -> Error {
        Diagnostic { limit: Some(self), ..Diagnostic::error(codes::LIMIT, message) }.with_remedy(self.remedy()).into()
    }
}

impl Limits {
    /// Refuses an asset that decodes to more than [`asset_bytes`](Self::asset_bytes).
    pub fn check_asset_bytes(&self, bytes: u64) -> Result<()> {
        if bytes > self.asset_bytes {
            let what = format!("the data decodes to {bytes} bytes");
            return Err(Limit::AssetBytes.exceeded(what, self.asset_bytes));
        }
        Ok(())
    }

    /// Refuses an RGBA image that is too wide, too high or too large.
    pub fn check_image(&self, width: u32, height: u32) -> Result<()> {
        if width.max(height) > self.texture_side {
            let what = format!("the image is {width} x {height}");
            return Err(Limit::TextureSide.exceeded(what, self.texture_side));
        }
        self.check_asset_bytes((u64::from(width) * u64::from(height)).saturating_mul(4))
    }

    /// These limits with a budget, for a job that reads `input_bytes`. Inside a job, this adds to that job's input.
    ///
    /// The budget is [`budget_floor`](Self::budget_floor), and [`budget_ratio`](Self::budget_ratio) for each byte,
    /// up to [`budget_ceiling`](Self::budget_ceiling).
    #[must_use]
    pub fn job(&self, input_bytes: u64) -> Limits {
        let mut limits = self.clone();
        if !limits.budget.is_in_job() {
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
            let plain = floor.saturating_add(self.budget_ratio.saturating_mul(account.input));
            let grown = plain.saturating_add(self.budget_ratio.saturating_mul(account.expanded));
            let ceiling = self.ceiling().saturating_sub(account.spent_by_others);
            let allowed = grown.min(plain.saturating_mul(MAX_BUDGET_GROWTH)).min(ceiling);
            if let Ok(bytes) = u64::try_from(bytes)
                && bytes <= allowed.saturating_sub(account.spent)
            {
                account.spent += bytes;
                return Ok(());
            }
            let mut refusal = past_budget(&what, bytes, allowed, account);
            if allowed == ceiling && self.budget_ceiling.is_some() {
                refusal = refusal.with_remedy("split the job, or use the `awaken` command, which has no such ceiling");
            }
            account.refusal = Some(refusal.clone());
            Err(refusal)
        })
    }

    fn ceiling(&self) -> u64 {
        self.budget_ceiling.map_or(u64::MAX, |ceiling| ceiling.max(self.budget_floor))
    }

    /// [`spend`](Self::spend) for decoding compressed geometry. The `bytes` also count as input, as they would in a
    /// plain file, until the budget is 16 times what it would be without them.
    pub fn spend_on_geometry(&self, bytes: u128, what: impl Display) -> Result<()> {
        let expanded = u64::try_from(bytes).unwrap_or(u64::MAX);
        self.budget.with(|account| account.expanded = account.expanded.saturating_add(expanded));
        self.spend(bytes, what)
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
        match self.budget.with(|account| account.refusal.clone()) {
            Some(refusal) => Err(refusal),
            None => Ok(()),
        }
    }
}

fn past_budget(what: impl Display, bytes: u128, allowed: u64, account: &Account) -> Error {
    let mut message = format!("{what} would take {}", format_size(bytes));
    if bytes <= allowed.into() {
        message += &format!(" on top of {}", format_size(account.spent));
    }
    message += &format!(", past this job's budget of {}", format_size(allowed));
    if account.input > 0 {
        message += &format!(" for {} of input", format_size(account.input));
    }
    Limit::Budget.error(message)
}
