//! The columns of the table in `tables.rs`, and the macros that turn its rows into types and trait implementations.

use awaken_core::FieldType;

/// What is said of every top-level key, whether a table or a setting.
pub(crate) struct Row {
    pub(crate) key: &'static str,
    /// The first project version that has it. Writing an older version drops it.
    pub(crate) since: u32,
    /// The stored type of a setting, or of each record of a table. Spans and references are found through it.
    pub(crate) stored_type: FieldType,
    pub(crate) unpacked: Unpacked,
}

/// What keeps an asset in a project and in a ship file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// Always ships.
    Root,
    /// Someone made it here: `prune` keeps it, and it ships when reached.
    Authored,
    /// It can be imported again: `prune` removes it, and a ship file leaves it out, unless it is reached.
    Imported,
    /// Never ships.
    Editor,
}

/// Whom a setting is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Audience {
    /// It ships as it is.
    Game,
    /// It stays in the project.
    Team,
    /// It stays in the project, and only says how one person left the editor.
    Personal,
}

/// What a setting's value is, which decides how it is checked and searched for references.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Holds {
    Scene,
    /// The name of a library scene.
    SceneName,
    /// A record of the row's type.
    Record,
    Flag,
    /// JSON of an unpublished form, in which any string may name an asset.
    GameData,
    /// JSON of an unpublished form, whose strings keep no asset in the project.
    EditorData,
}

/// Where a top-level key goes in the unpacked folder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Unpacked {
    /// The subfolder for its files; `None` for the one that all unknown keys share.
    pub(crate) folder: Option<&'static str>,
    pub(crate) shape: Shape,
    pub(crate) content: Content,
}

/// How the JSON of one top-level key is split into files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    /// It stays in `project.json`.
    Inline,
    /// It is one file beside `project.json`, named for its key.
    OneFile,
    /// Every record is in the folder's index.
    Index,
    /// The index names one file for each record, so that changing a record touches nothing shared.
    FilePerRecord,
}

/// What the records of one top-level key hold, which decides their files' names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    /// JSON, and spans of raw numbers if any.
    Numbers,
    Scenes,
    Scripts,
    ComputeShaders,
    HookShaders,
    Textures,
    ImportedFiles,
}

/// The `Unpacked` of a row, written `Shape(Content)` or `Shape(Content) in "folder"`.
macro_rules! unpacked {
    ($shape:ident($content:ident)) => {
        Unpacked { folder: None, shape: Shape::$shape, content: Content::$content }
    };
    ($shape:ident($content:ident) in $folder:literal) => {
        Unpacked { folder: Some($folder), shape: Shape::$shape, content: Content::$content }
    };
}

/// The Rust type of a table's records as they are stored.
macro_rules! stored_type {
    (scene()) => {
        Scene
    };
    (plain($record:ty)) => {
        $record
    };
    (encoded($decoded:ty $(, $other:ty)*)) => {
        <$decoded as Codec>::Stored
    };
}

/// Ties the Rust types of a row to its table. A plain record gets serde too.
macro_rules! implement_asset {
    ($table:ident, scene()) => {};
    ($table:ident, plain($record:ty)) => {
        awaken_core::internal::serde_as_json!($record);

        impl Asset for $record {
            const TABLE: Table = Table::$table;

            fn decode(record: JsonRef<'_>, _: &Limits) -> Result<Self> {
                Field::read(record)
            }

            fn encode(&self, previous: Option<JsonRef<'_>>, _: &Limits) -> Result<Outcome<Json>> {
                Ok(Field::write(self, previous)?.into())
            }
        }
    };
    ($table:ident, encoded($($decoded:ty),+)) => {$(
        impl Asset for $decoded {
            const TABLE: Table = Table::$table;

            fn decode(record: JsonRef<'_>, limits: &Limits) -> Result<Self> {
                Codec::from_record(record, limits)
            }

            fn encode(&self, previous: Option<JsonRef<'_>>, limits: &Limits) -> Result<Outcome<Json>> {
                Codec::to_record(self, previous, limits)
            }
        }
    )+};
}

/// Declares `Table` and `Setting`, their rows, and `Asset` for each record type.
macro_rules! top_level_keys {
    (
        tables {$(
            $table:ident $key:literal, since $since:literal, $role:ident, $form:ident($($record:ty),*),
            $shape:ident($content:ident) $(in $folder:literal)?
            $(, belongs to $owner:ident)? $(, stands in for $original:ident)?;
        )*}
        settings {$(
            $(#[doc = $doc:literal])+
            $setting:ident $setting_key:literal, since $setting_since:literal, $audience:ident, $holds:ident($type:ty),
            $setting_shape:ident($setting_content:ident) $(in $setting_folder:literal)?;
        )*}
    ) => {
        /// One of a project's tables, each of which holds one kind of asset by id.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "ts", derive(ts_rs::TS))]
        #[non_exhaustive]
        pub enum Table {$(#[doc = concat!("`", $key, "`")] #[cfg_attr(feature = "ts", ts(rename = $key))] $table,)*}

        impl Table {
            /// Every table, in the order in which assets are listed and shipped.
            pub const ALL: &[Table] = &[$(Table::$table),*];

            /// The key under which a project's top level holds it.
            pub const fn key(self) -> &'static str {
                match self {$(Table::$table => $key,)*}
            }

            /// The table whose assets its records belong to, each under that asset's id: `meshes` for `meshMaterials`.
            pub fn owner(self) -> Option<Table> {
                match self {
                    $($(Table::$table => Some(Table::$owner),)?)*
                    _ => None,
                }
            }

            /// The table whose references its assets can satisfy too: `materials` for `shaders`.
            pub fn stands_in_for(self) -> Option<Table> {
                match self {
                    $($(Table::$table => Some(Table::$original),)?)*
                    _ => None,
                }
            }

            /// The record that it stores, for generating its type.
            #[cfg(feature = "ts")]
            #[doc(hidden)]
            pub fn declaration(self) -> Option<awaken_core::reflect::Declaration> {
                match self {$(Table::$table => <stored_type!($form($($record),*)) as Field>::declaration(),)*}
            }

            fn role(self) -> Role {
                match self {$(Table::$table => Role::$role,)*}
            }

            /// Whether its records are scenes, which have no [`Asset`] type and never hold spans.
            pub fn holds_scenes(self) -> bool {
                match self {$(Table::$table => stringify!($form) == "scene",)*}
            }

            fn row(self) -> &'static Row {
                static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| vec![$(Row {
                    key: $key,
                    since: $since,
                    stored_type: <stored_type!($form($($record),*)) as Field>::field_type(),
                    unpacked: unpacked!($shape($content) $(in $folder)?),
                }),*]);
                &ROWS[self as usize]
            }
        }

        $(implement_asset!($table, $form($($record),*));)*

        /// A top-level key of a project that we know, and that is not a [`Table`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Setting {$(#[doc = concat!("`", $setting_key, "`:")] $(#[doc = $doc])+ $setting,)*}

        impl Setting {
            /// Every setting, in the order in which they are checked.
            pub const ALL: &[Setting] = &[$(Setting::$setting),*];

            /// The key under which a project's top level holds it.
            pub const fn key(self) -> &'static str {
                match self {$(Setting::$setting => $setting_key,)*}
            }

            /// It as a field of a project, and the record that it is, for generating its type.
            #[cfg(feature = "ts")]
            #[doc(hidden)]
            pub fn declaration(self) -> (FieldSpec, Option<awaken_core::reflect::Declaration>) {
                let spec = FieldSpec::new(self.key(), self.stored_type().clone(), Json::NULL);
                match self {$(Setting::$setting => (spec.with_doc(concat!($($doc),+)), <$type as Field>::declaration()),)*}
            }

            fn audience(self) -> Audience {
                match self {$(Setting::$setting => Audience::$audience,)*}
            }

            pub(crate) fn holds(self) -> Holds {
                match self {$(Setting::$setting => Holds::$holds,)*}
            }

            fn row(self) -> &'static Row {
                static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| vec![$(Row {
                    key: $setting_key,
                    since: $setting_since,
                    stored_type: <$type as Field>::field_type(),
                    unpacked: unpacked!($setting_shape($setting_content) $(in $setting_folder)?),
                }),*]);
                &ROWS[self as usize]
            }
        }
    };
}

pub(crate) use {implement_asset, stored_type, top_level_keys, unpacked};
