//! One definition for a result's JSON and its TypeScript type, where the JSON is not the struct's own fields.

/// Implements `Serialize`, and with the caller's feature `ts` also `TS`, through a struct that derives both and has
/// `fn new(&$name) -> Self`. Unlike `#[ts(as)]`, this can be flattened.
#[doc(hidden)]
#[macro_export]
macro_rules! __serialize_as {
    ($(#[$doc:meta])* $name:ty => $json:ident) => {
        $(#[$doc])*
        impl $crate::internal::serde::Serialize for $name {
            fn serialize<S>(&self, serializer: S) -> ::core::result::Result<S::Ok, S::Error>
            where
                S: $crate::internal::serde::Serializer,
            {
                $crate::internal::serde::Serialize::serialize(&$json::new(self), serializer)
            }
        }

        #[cfg(feature = "ts")]
        impl ts_rs::TS for $name {
            type WithoutGenerics = Self;
            type OptionInnerType = Self;

            fn docs() -> Option<String> {
                $json::docs()
            }

            fn name(config: &ts_rs::Config) -> String {
                $json::name(config)
            }

            fn decl(config: &ts_rs::Config) -> String {
                $json::decl(config)
            }

            fn decl_concrete(config: &ts_rs::Config) -> String {
                $json::decl_concrete(config)
            }

            fn inline(config: &ts_rs::Config) -> String {
                $json::inline(config)
            }

            fn inline_flattened(config: &ts_rs::Config) -> String {
                $json::inline_flattened(config)
            }

            fn visit_dependencies(visitor: &mut impl ts_rs::TypeVisitor) {
                $json::visit_dependencies(visitor);
            }

            fn output_path() -> Option<::std::path::PathBuf> {
                $json::output_path()
            }
        }
    };
}
