#![doc = include_str!("../README.md")]

pub mod codes;
mod compare;
mod components;
mod convert;
mod describe;
mod detect;
mod export;
mod formats;
mod import;
mod input;
mod layout;
mod merge;
mod merge_note;
mod migrate;
mod outline;
mod reimport;
pub mod report;
pub mod review;
mod save;
mod serialized;
mod stopped;
mod sync;

pub use awaken_assets::{self as assets, COMPONENTS_FILE, Error, Result, core};
pub use compare::{compare_inputs, diff_inputs};
pub use components::{
    ComponentsFile, DescribedComponents, components_file_for, context_for, project_of, register_components,
    register_components_near,
};
pub use convert::{ConvertOptions, convert, convert_in, convert_to_bytes};
pub use describe::{AssetSize, Description, Extent, TreeRow};
pub use export::export_content;
pub use formats::Format;
pub use import::{
    ImportFile, ModelName, ModelOptions, ModelSource, ReadOptions, name_models, read_imports, read_imports_with,
    read_model, read_models,
};
pub use input::{Input, OpenOptions};
pub use layout::{LaidOut, lay_out_in};
pub use merge::{MergeFilesOptions, MergeReport, merge_files};
pub use migrate::{MigrateOptions, Migration, SceneDiff, Target};
pub use outline::SceneOutline;
pub use reimport::{
    ImportJob, ImportReport, ReimportReport, import_files, import_files_searching, move_sources, reimport,
    reimport_among,
};
pub use save::{begin_writing, check_project_name, save_folder_in, save_project_in, save_version_in};
pub use stopped::{ConflictedFile, ResumeOptions, Resumed, StoppedMerge};
pub use sync::{SyncOptions, SyncReport, sync};
pub use {awaken_content as content, awaken_diff as diff, awaken_interop as interop};
