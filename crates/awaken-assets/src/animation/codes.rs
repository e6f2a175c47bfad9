//! The diagnostic codes of giving one model's clips to another's skeleton.

awaken_core::define_codes! {
    NO_CLIPS = "no-clips": "A model that is to give its clips to a skeleton has none.";
    UNMATCHED_JOINTS = "unmatched-joints": "A clip moves nodes whose names its new skeleton does not have.";
    OTHER_RIG = "other-rig": "Joints have the same names in a clip's file and in its new skeleton, but other axes or parents.";
}
