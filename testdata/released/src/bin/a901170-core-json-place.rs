fn main() {
use awaken_core::json::Place;
assert_eq!(Place::ROOT.key("scenes").key("a/b").index(3).to_string(), "/scenes/a~1b/3");
}
