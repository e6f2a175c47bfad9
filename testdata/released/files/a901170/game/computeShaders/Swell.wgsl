@compute @workgroup_size(8, 8)
fn step_water() {}
