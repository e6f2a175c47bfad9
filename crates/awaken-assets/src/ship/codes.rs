//! The diagnostic codes of exporting a game.

awaken_core::define_codes! {
    NO_ENTRY = "no-entry": "It is not clear which scene the game starts with.";
    NOT_PRECOMPRESSED = "not-precompressed": "The compressed copies of a ship file cannot be made, or gain nothing.";
    NOT_SHIPPED = "not-shipped": "Something that the game may need is left out of the ship file.";
    NOT_MINIFIED = "not-minified": "A compiled script could not be read, so it ships as its compiler wrote it.";
    NOT_STRIPPED = "not-stripped": "A script's source or comments cannot be left out of the ship file.";
    NO_SOURCE = "no-source": "A ship file has the compiled form of a script, but not its source.";
    STRICT = "strict": "An export that was asked to be strict had warnings.";
    CLIP_KEPT = "clip-kept": "A clip is not reduced, because that may not be safe.";
    TEXTURE_GROWS = "texture-grows": "Scaling a texture down makes its file larger.";
    TEXTURE_KEPT = "texture-kept": "A texture is not scaled down or made lossy, because that may not be safe.";
    TOO_LARGE = "too-large": "The ship file would be larger than the size allowed.";
}
