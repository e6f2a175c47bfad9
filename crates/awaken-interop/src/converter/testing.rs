//! What each format's unit tests share.

use awaken_assets::core::{Component, FieldSpec, Record};
use awaken_assets::round_trip::FORMATS;

/// Shipping cannot depend on this crate, and tells a format's component `C` and plugin entry `P` by their field names.
pub fn assert_shipping_knows_the_fields<C: Component, P: Record>() {
    let names = |fields: &[FieldSpec]| Vec::from_iter(fields.iter().map(|field| field.name.to_string()));
    let format = FORMATS.iter().find(|format| format.key == C::NAME).unwrap();
    assert_eq!(names(C::fields()), format.component_fields);
    assert_eq!(names(P::fields()), format.plugin_fields);
}
