//! Content files, packages and importing, through the public API.
#![allow(clippy::unwrap_used)]

mod clashes;
mod common;
mod files;
mod growth;
mod media;
mod packages;
mod resolving;
mod scripts;
