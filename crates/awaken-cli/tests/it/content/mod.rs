//! `import`, `export` and `schema`.

mod export;
mod import;
mod media;
mod schema;
