//! The `awaken` command.

fn main() {}
