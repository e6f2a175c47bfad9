//! `TS` for stored data. Its types are generated from the [`FieldSpec`](crate::FieldSpec)s, so here they are only named.

use ts_rs::{Config, TS};

use crate::reflect::Complete;
use crate::{Record, Scene, SceneEntity};

macro_rules! named {
    ($([$($generics:tt)*] $type:ty = $name:expr;)*) => {$(
        impl<$($generics)*> TS for $type {
            type WithoutGenerics = Self;
            type OptionInnerType = Self;

            fn name(_: &Config) -> String {
                $name.into()
            }

            fn inline(config: &Config) -> String {
                <Self as TS>::name(config)
            }
        }
    )*};
}

named! {
    [] Scene = "Scene";
    [] SceneEntity = "SceneEntity";
    [T: Record] Complete<T> = format!("Complete{}", T::declaration().map_or("", |record| record.name));
}
