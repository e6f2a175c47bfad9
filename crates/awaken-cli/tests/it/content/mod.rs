//! `import`, `export` and `schema`.

mod export;
mod import;
mod schema;
