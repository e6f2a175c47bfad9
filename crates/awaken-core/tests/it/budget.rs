//! One budget for a job.

use awaken_core::{Context, Json, Limit, Limits, format_size};

#[test]
fn a_job_has_a_floor_and_a_share_for_each_byte_of_input() {
    let job = Limits::default().job(1_000_000);
    job.spend(90_000_000, "this").unwrap();
    let error = job.spend(7_000_000, "that").unwrap_err();
    let cause = "that would take 7.0 MB on top of 90.0 MB, past this job's budget of 96.0 MB for 1.0 MB of input;";
    assert!(error.diagnostic().is_past_budget() && error.to_string().starts_with(cause), "{error}");
    assert_eq!((job.spend(0, "nothing"), job.check_budget()), (Err(error.clone()), Err(error)));
    job.without_job().spend(32_000_000, "the next job").unwrap();
}

#[test]
fn many_inputs_share_one_floor_and_the_same_one_is_refused_every_time() {
    let inputs: Vec<u128> = (0..1000).map(|index| if index % 100 == 0 { 10_000_000 } else { 640 }).collect();
    let context = Context::default();
    for _ in 0..20 {
        let results = context.read_each(&inputs, |&bytes, context| context.limits.job(10).spend(bytes, "this"));
        assert_eq!((results.len(), results.iter().position(Result::is_err)), (301, Some(300)));
    }
}

#[test]
fn a_refusal_that_a_reader_swallows_still_counts() {
    let results = Context::default()
        .read_each(&[1_000_000, u128::MAX], |&bytes, context| Ok(context.limits.spend(bytes, "this").is_ok()));
    assert!(matches!(results[..], [Ok(true), Err(_)]));
}

#[test]
fn only_a_large_image_from_a_tiny_file_costs_anything() {
    let limits = Limits::default();
    assert!(limits.spend_on_image(4096, 4096, 30).is_ok() && limits.spend_on_image(16_384, 16_384, 270_000).is_ok());
    let error = limits.spend_on_image(16_384, 16_384, 33_000).unwrap_err();
    assert!(error.to_string().starts_with("an image of 16384 x 16384 would take 1.1 GB"), "{error}");
}

#[test]
fn sizes_round_to_the_next_unit() {
    assert_eq!([999_u64, 1000, 999_949, 999_950].map(format_size), ["999 B", "1.0 kB", "999.9 kB", "1.0 MB"]);
}

#[test]
fn a_refusal_names_its_limit() {
    let limits = Limits::default();
    let errors = [
        "[".repeat(257).parse::<Json>().unwrap_err(),
        limits.check_image(16_385, 1).unwrap_err(),
        limits.check_asset_bytes(u64::MAX).unwrap_err(),
        limits.spend(u128::MAX, "this").unwrap_err(),
    ];
    let expected = [Limit::JsonDepth, Limit::TextureSide, Limit::AssetBytes, Limit::Budget];
    assert_eq!(errors.map(|error| error.diagnostic().limit), expected.map(Some));

    let error = Limit::TextureSide.exceeded("\"past this job's budget\" is 9 x 9", 8);
    assert!(!error.diagnostic().is_past_budget());
    assert!(error.to_string().ends_with("9 x 9, past the limit texture_side of 8; scale the image down"), "{error}");
}

fn with_ceiling(ceiling: u64) -> Context {
    let mut context = Context::default();
    context.limits.budget_ceiling = Some(ceiling);
    context
}

#[test]
fn no_input_lifts_a_budget_past_its_ceiling_but_the_floor_does() {
    let mut limits = with_ceiling(100_000_000).limits;
    let job = limits.job(1 << 40);
    job.spend_on_geometry(100_000_000, "this").unwrap();
    let error = job.spend(1, "that").unwrap_err().to_string();
    assert!(error.contains("budget of 100.0 MB") && error.ends_with("which has no such ceiling"), "{error}");

    let small = limits.job(0).spend(40_000_000, "this").unwrap_err().to_string();
    assert!(small.ends_with("fewer copies"), "{small}");

    limits.budget_floor = 200_000_000;
    limits.job(0).spend(200_000_000, "this").unwrap();
}

#[test]
fn inputs_that_each_pay_for_themselves_share_the_ceiling() {
    let spend = |_: &(), context: &Context| context.limits.job(1_000_000).spend(30_000_000, "this");
    let results = with_ceiling(100_000_000).read_each(&[(); 10], spend);
    assert!(matches!(results[..], [Ok(()), Ok(()), Ok(()), Err(_)]), "{results:?}");
    assert!(Context::default().read_each(&[(); 10], spend).iter().all(Result::is_ok));
}
