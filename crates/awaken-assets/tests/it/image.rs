//! Images and file names.

use awaken_assets::image::{Image, downscale};
use awaken_assets::{codes, names};

#[test]
fn a_smaller_image_keeps_its_shape_and_averages_what_is_visible() {
    let pixels = [[200, 0, 0, 255], [0, 200, 0, 0]].repeat(4).concat();
    assert_eq!(downscale(8, 1, &pixels, 2).unwrap(), Image { width: 2, height: 1, pixels: [200, 0, 0, 128].repeat(2) });
    assert_eq!(downscale(1, 8, &pixels, 2).unwrap(), Image { width: 1, height: 2, pixels: [200, 0, 0, 128].repeat(2) });
}

#[test]
fn a_pixel_is_shared_when_the_sides_do_not_divide() {
    let row = [10, 20, 30, 60, 90].map(|grey| [grey, grey, grey, 255]).concat();
    assert_eq!(downscale(5, 1, &row, 2).unwrap().pixels, [18, 18, 18, 255, 66, 66, 66, 255]);
}

#[test]
fn an_image_that_fits_is_left_as_it_is() {
    let pixels = vec![1, 2, 3, 4, 5, 6, 7, 8];
    assert_eq!(downscale(2, 1, &pixels, u32::MAX).unwrap(), Image { width: 2, height: 1, pixels });
}

#[test]
fn sides_whose_product_passes_32_bits_are_scaled() {
    let small = downscale(100_000, 1, &[9; 400_000], 50_000).unwrap();
    assert!(small.width == 50_000 && small.pixels == [9; 200_000]);
}

#[test]
fn a_size_that_the_pixels_do_not_have_is_refused() {
    for (width, height, bytes, max_side) in [(2, 2, 12, 1), (0, 0, 0, 1), (1, 1, 4, 0)] {
        assert_eq!(downscale(width, height, &vec![0; bytes], max_side).unwrap_err().kind(), codes::TEXTURE_SIZE);
    }
}

#[test]
fn shortening_a_name_does_not_make_it_a_device() {
    assert_eq!(names::portable(&format!("con{}x", " ".repeat(200)), 100), "_con");
    assert_eq!(names::portable("console", 3), "_co");
    assert_eq!(names::portable("console", 100), "console");
}
