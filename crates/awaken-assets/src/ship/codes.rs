//! The diagnostic codes of exporting a game.

awaken_core::define_codes! {
    NO_ENTRY = "no-entry": "It is not clear which scene the game starts with.";
    NOT_SHIPPED = "not-shipped": "Something that the game may need is left out of the ship file.";
    STRICT = "strict": "An export that was asked to be strict had warnings.";
    TOO_LARGE = "too-large": "The ship file would be larger than the size allowed.";
}
