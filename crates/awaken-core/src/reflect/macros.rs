//! The macros that declare records, components and enums.

/// Declares a plain struct that is stored as a JSON object, and implements [`Record`](crate::Record) for it.
///
/// A field is `pub name [as "key"]: Type [= default] [=> refinements]`. Its key is its name in camelCase unless one
/// is given. The refinements are [`asset("table")`](crate::FieldSpec::asset) and
/// [`required()`](crate::FieldSpec::required), joined by dots.
///
/// The struct gains the field `origin`, which carries what the record does not know. Build one with
/// `..Default::default()`, and your code will still compile when the record gains a field.
///
/// ```
/// use awaken_core::{Field, Json, define_record};
///
/// define_record! {
///     /// One thing that a chest drops.
///     pub struct Drop {
///         /// What it is.
///         pub prefab: String => asset("prefabs").required(),
///         /// How many.
///         pub stack_size: u32 = 1,
///     }
/// }
///
/// let json: Json = r#"{"glow":1.50,"prefab":"Coin"}"#.parse()?;
/// let mut drop = Drop::read(json.view())?;
/// drop.stack_size += 1;
/// assert_eq!(drop.to_json()?.to_string(), r#"{"glow":1.50,"prefab":"Coin","stackSize":2}"#);
/// # Ok::<(), awaken_core::Error>(())
/// ```
#[macro_export]
macro_rules! define_record {
    (@default) => { ::core::default::Default::default() };
    (@default $default:expr) => { $default };
    (@key $field:ident) => { $crate::reflect::camel_case(stringify!($field)) };
    (@key $field:ident $key:literal) => { $key };
    (
        $(#[$($attribute:tt)*])*
        $visibility:vis struct $name:ident {$(
            $(#[doc = $doc:literal])*
            $field_visibility:vis $field:ident $(as $key:literal)?: $type:ty
                $(= $default:expr)? $(=> $($refine:ident($($argument:expr),*)).+)?
        ),* $(,)?}
    ) => {
        $(#[$($attribute)*])*
        #[derive(Clone, Debug, PartialEq)]
        $visibility struct $name {
            $($(#[doc = $doc])* $field_visibility $field: $type,)*
            /// What this was read from, so that writing it loses nothing.
            $visibility origin: $crate::Origin,
        }

        impl ::core::default::Default for $name {
            fn default() -> Self {
                Self { $($field: $crate::define_record!(@default $($default)?),)* origin: $crate::Origin::default() }
            }
        }

        impl $crate::Record for $name {
            fn fields() -> &'static [$crate::FieldSpec] {
                static FIELDS: ::std::sync::LazyLock<::std::vec::Vec<$crate::FieldSpec>> = ::std::sync::LazyLock::new(|| {
                    ::std::vec![$(
                        $crate::FieldSpec::new(
                            $crate::define_record!(@key $field $($key)?),
                            <$type as $crate::Field>::field_type(),
                            // A default that JSON cannot hold, such as infinity, is described as none.
                            <$type as $crate::Field>::to_json(&$crate::define_record!(@default $($default)?))
                                .unwrap_or($crate::Json::NULL),
                        )
                        .with_doc(concat!($($doc),*))
                        $($(.$refine($($argument),*))+)?
                    ),*]
                });
                &FIELDS
            }
        }

        #[allow(unused_mut, unused_variables)]
        impl $crate::Field for $name {
            fn field_type() -> $crate::FieldType {
                $crate::FieldType::Record(<Self as $crate::Record>::fields().into())
            }

            fn read(json: $crate::JsonRef<'_>) -> $crate::Result<Self> {
                let reader = $crate::reflect::RecordReader::new(<Self as $crate::Record>::fields(), json)?;
                let mut index = 0_usize;
                Ok(Self {
                    $($field: reader.read(&mut index, || $crate::define_record!(@default $($default)?))?,)*
                    origin: json.to_json().into(),
                })
            }

            fn write(&self, _: ::core::option::Option<$crate::JsonRef<'_>>) -> $crate::Result<$crate::Json> {
                let origin = self.origin.json().map($crate::Json::view);
                let mut writer = $crate::reflect::RecordWriter::new(<Self as $crate::Record>::fields(), origin);
                $(writer.write(&self.$field)?;)*
                Ok(writer.finish())
            }

            #[inline]
            fn declaration() -> ::core::option::Option<$crate::reflect::Declaration> {
                ::core::option::Option::Some($crate::reflect::Declaration {
                    name: stringify!($name),
                    doc: ::std::vec![$($crate::__doc_line!($($attribute)*)),*],
                    field_type: <Self as $crate::Field>::field_type(),
                    parts: ::std::vec![$(<$type as $crate::Field>::declaration()),*],
                })
            }
        }
    };
}

/// Declares a component: a [`define_record!`] whose struct's name is its key in an entity's `components`.
///
/// Add it to a [`Registry`](crate::Registry) so that its references are followed and renumbered.
///
/// ```
/// use awaken_core::{Context, Entity, define_component};
///
/// define_component! {
///     /// Opens when its lever is pulled.
///     pub struct Door {
///         /// The lever.
///         pub lever: Option<Entity>,
///         /// Played on opening.
///         pub creak: String => asset("sounds"),
///         /// In metres a second.
///         pub speed: f64 = 1.5,
///     }
/// }
///
/// let mut context = Context::default();
/// context.registry.register::<Door>();
/// assert_eq!(context.registry.fields("Door").map(<[_]>::len), Some(3));
/// ```
#[macro_export]
macro_rules! define_component {
    ($(#[$($attribute:tt)*])* $visibility:vis struct $name:ident { $($fields:tt)* }) => {
        $crate::define_record! { $(#[$($attribute)*])* $visibility struct $name { $($fields)* } }

        impl $crate::Component for $name {
            const NAME: &'static str = stringify!($name);
        }
    };
}

/// Declares an enum that is stored as a string. The first variant is the default, and `Other` keeps any string that
/// is not listed.
///
/// ```
/// awaken_core::define_enum! {
///     /// How a door moves.
///     pub enum Motion {
///         /// On hinges.
///         Swing = "swing",
///         /// On rails.
///         Slide = "slide",
///     }
/// }
///
/// assert_eq!(Motion::from("slide"), Motion::Slide);
/// assert_eq!(Motion::from("melt").as_str(), "melt");
/// ```
#[macro_export]
macro_rules! define_enum {
    (
        $(#[$($attribute:tt)*])*
        $visibility:vis enum $name:ident {
            $(#[$first_attribute:meta])* $first:ident = $first_text:literal
            $(, $(#[$variant_attribute:meta])* $variant:ident = $text:literal)* $(,)?
        }
    ) => {
        $(#[$($attribute)*])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        $visibility enum $name {
            $(#[$first_attribute])* #[default] $first,
            $($(#[$variant_attribute])* $variant,)*
            /// A value that this build does not know, kept as it is.
            Other(::std::string::String),
        }

        impl $name {
            /// The string that stands for it in JSON.
            $visibility fn as_str(&self) -> &str {
                match self {
                    Self::$first => $first_text,
                    $(Self::$variant => $text,)*
                    Self::Other(text) => text,
                }
            }
        }

        impl ::core::convert::From<&str> for $name {
            fn from(text: &str) -> Self {
                match text {
                    $first_text => Self::$first,
                    $($text => Self::$variant,)*
                    other => Self::Other(other.into()),
                }
            }
        }

        impl ::core::fmt::Display for $name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl $crate::Field for $name {
            fn field_type() -> $crate::FieldType {
                $crate::FieldType::Enum(::std::vec![$first_text.into() $(, $text.into())*])
            }

            fn read(json: $crate::JsonRef<'_>) -> $crate::Result<Self> {
                json.as_str().map(|text| Self::from(&*text)).ok_or_else(|| Self::field_type().mismatch(json))
            }

            fn write(&self, previous: ::core::option::Option<$crate::JsonRef<'_>>) -> $crate::Result<$crate::Json> {
                $crate::Field::write(&::std::string::String::from(self.as_str()), previous)
            }

            #[inline]
            fn declaration() -> ::core::option::Option<$crate::reflect::Declaration> {
                ::core::option::Option::Some($crate::reflect::Declaration {
                    name: stringify!($name),
                    doc: ::std::vec![$($crate::__doc_line!($($attribute)*)),*],
                    field_type: <Self as $crate::Field>::field_type(),
                    parts: ::std::vec::Vec::new(),
                })
            }
        }
    };
}
