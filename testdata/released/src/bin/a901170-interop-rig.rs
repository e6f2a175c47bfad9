fn main() -> Result<(), impl std::fmt::Debug> {
use awaken_interop::rig::{RigFile, Spline};

let mut rig = RigFile::default();
rig.push(Spline::fit("stroke", &[[0.0, 0.0], [1.0, 0.01], [2.0, 0.0], [2.0, 2.0]], 0.1)?);
let again = RigFile::decode(&rig.encode()?)?.value;
let stroke = again.iter::<Spline>().next().unwrap();
assert_eq!((stroke.curves.len(), stroke.point_at(0.5)), (2, Some([2.0, 0.0, 0.0])));
Ok::<(), awaken_interop::assets::core::Error>(())
}
