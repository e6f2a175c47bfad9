//! Content files, packages and importing, through the public API.
#![allow(clippy::unwrap_used)]

mod clashes;
mod common;
mod files;
mod media;
mod packages;
mod resolving;
