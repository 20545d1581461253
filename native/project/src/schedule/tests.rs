use super::*;

#[test]
fn with_no_limit_each_target_gets_its_full_time_once_and_in_order() {
    let mut schedule = schedule(None, 3, 1);

    let turns: Vec<_> = std::iter::from_fn(|| schedule.next()).map(|turn| (turn.position, seconds(&turn))).collect();

    assert_eq!(turns, [(0, 6000), (1, 6000), (2, 6000)]);
}

#[test]
fn time_that_a_class_leaves_goes_to_later_ones() {
    let mut schedule = schedule(None, 2, 1);
    let first = schedule.next().unwrap();

    schedule.finish(&first, Duration::from_secs(1000));

    assert_eq!(seconds(&schedule.next().unwrap()), 11_000);
}

#[test]
fn the_mean_stays_within_the_time_per_class_and_no_turn_is_more_than_double() {
    for early in 0u32..1 << 8 {
        let mut schedule = schedule(None, 8, 1);
        let mut total = Duration::ZERO;
        while let Some(turn) = schedule.next() {
            assert!((6000..=12_000).contains(&seconds(&turn)), "{early:b}");
            let took = if early >> turn.position & 1 == 1 { turn.time / 10 } else { turn.time };
            schedule.finish(&turn, took);
            total += took;
        }
        assert!(total.as_secs() <= 8 * 6000, "{early:b} took {total:?}");
    }
}

#[test]
fn a_tight_limit_shortens_turns_to_a_quarter_at_most() {
    assert_eq!(seconds(&schedule(Some(10_000.0), 100, 1).next().unwrap()), 1500);
}

#[test]
fn no_turn_runs_into_the_time_of_the_gate() {
    assert!(schedule(Some(1000.0), 1, 1).next().unwrap().time.as_secs_f64() <= 1000.0 - GATE_SECONDS);
}

#[test]
fn when_time_is_already_up_each_worker_still_gets_one_short_turn() {
    let mut schedule = schedule(Some(0.0), 5, 2);

    let times: Vec<_> = std::iter::from_fn(|| schedule.next()).map(|turn| turn.time.as_secs_f64()).collect();

    assert_eq!(times, [FEWEST_SECONDS; 2]);
    assert_eq!(schedule.seconds_left(), 0);
}

#[test]
fn the_estimate_counts_rounds_and_learns_from_finished_classes() {
    let mut schedule = schedule(None, 3, 2);
    assert_eq!(schedule.seconds_left(), 12_000);

    let turn = schedule.next().unwrap();
    schedule.finish(&turn, Duration::ZERO);

    assert_eq!(schedule.seconds_left(), 3000);
}

/// The times are so long that the real clock makes no difference.
fn schedule(limit: Option<f64>, total: usize, workers: usize) -> Schedule {
    Schedule::new(Instant::now(), limit, 6000.0, total, workers)
}

fn seconds(turn: &TimeSlice) -> u64 {
    turn.time.as_secs()
}
