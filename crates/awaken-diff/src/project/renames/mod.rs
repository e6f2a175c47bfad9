//! Assets that a side gave another id.
//!
//! [`detect`] finds them, from what each record holds ([`features`], [`candidates`]) and where it is used ([`uses`]). A
//! merge then gives each asset one id in all three versions ([`follow`]), by the code behind the command `rename`
//! ([`apply`]). After that it need not know of renames.
//!
//! Invariant: a rename is never guessed. One that is not certain stays a removal and an addition, which conflicts with
//! whatever the other side did to the asset.

mod apply;
mod candidates;
mod detect;
mod features;
mod follow;
mod uses;

pub(super) use apply::renamed;
pub(super) use candidates::Purpose;
pub(super) use detect::find_renames;
pub(super) use features::entity_fingerprints;
pub(super) use follow::{History, follow_renames};
