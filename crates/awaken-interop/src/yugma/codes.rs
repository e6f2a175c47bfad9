//! The diagnostic codes of Yugma scenes.

awaken_assets::core::define_codes! {
    BAD_LINK = "yugma-link": "A share link is not lz-string text.";
    OUT_OF_RANGE = "yugma-range": "A number in a Yugma scene is outside its range.";
    BAD_COLOR = "yugma-color": "A colour in a Yugma scene is not #rgb or #rrggbb.";
    OBJECT_ORDER = "yugma-order": "`objectOrder`, or an object's `id`, disagrees with the keys of `objects`.";
    DANGLING_OBJECT = "yugma-dangling": "A `parentId` or a relationship names an object that is not in the scene.";
    DETACHED = "yugma-detached": "An object stands at the root, since no local transform under its parent holds it in place.";
    SHEARED = "yugma-sheared": "An entity is sheared in the world, which a Yugma transform cannot be.";
}
