//! The manual's Rust programs, as doc tests. They live here because a published crate does not hold the manual.
//!
//! `cargo xtask manual` also runs them. The tasks themselves are in `main.rs`.
#![cfg(doctest)]

#[doc = include_str!("../../README.md")]
mod readme {}

#[doc = include_str!("../../docs/rust.md")]
mod guide {}

#[doc = include_str!("../../docs/playing.md")]
mod playing {}

#[doc = include_str!("../../docs/bg2.md")]
mod bg2 {}
