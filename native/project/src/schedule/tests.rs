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
fn in_ten_minutes_each_of_300_classes_has_a_turn_even_if_all_overrun_theirs() {
    let turns = run_on_two_workers(300, |turn| (1.3 * turn.time.as_secs_f64() + 0.5, true));

    assert_eq!(Vec::from_iter(turns.iter().take(300).map(|turn| turn.position)), Vec::from_iter(0..300));
    assert!(turns[0].time > turns[299].time, "the larger class had no more time");
}

#[test]
fn short_first_turns_for_all_come_before_long_ones_for_those_with_more_to_find() {
    let is_hard = |turn: &TimeSlice| turn.position.is_multiple_of(8);
    let turns =
        run_on_two_workers(40, |turn| if is_hard(turn) { (turn.time.as_secs_f64(), true) } else { (1.0, false) });

    let (first, second) = turns.split_at(40);
    assert!(first.iter().all(|turn| !turn.is_second_turn && turn.time.as_secs() <= 10));
    assert_eq!(Vec::from_iter(second.iter().map(|turn| turn.position)), [0, 8, 16, 24, 32]);
    assert!(second.iter().all(|turn| turn.is_second_turn && (49..=57).contains(&seconds(turn))));
}

#[test]
fn classes_that_can_all_have_their_full_time_get_it_in_one_turn() {
    let turns = run_on_two_workers(6, |turn| (turn.time.as_secs_f64(), true));

    assert_eq!(Vec::from_iter(turns.iter().map(seconds)), [60; 6]);
}

#[test]
fn no_turn_runs_into_the_time_of_the_gate() {
    assert!(schedule(Some(1000.0), 1, 1).next().unwrap().time.as_secs_f64() <= 1000.0 - GATE_SECONDS);
}

#[test]
fn an_application_leaves_the_gate_time_to_load_its_frameworks() {
    let mut schedule = schedule(Some(1000.0), 1, 1);
    schedule.is_application = true;

    assert!(schedule.next().unwrap().time.as_secs_f64() <= 1000.0 - APPLICATION_GATE_SECONDS);
}

#[test]
fn when_time_is_already_up_each_worker_still_gets_one_short_turn() {
    let mut schedule = schedule(Some(0.0), 5, 2);

    let times: Vec<_> = std::iter::from_fn(|| schedule.next()).map(|turn| turn.time.as_secs_f64()).collect();

    assert_eq!(times, [SHORT_SECONDS; 2]);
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

/// Plays a run with the default limits, on classes of falling size. `work` gives the seconds that a turn takes, and
/// whether its class has more to find.
fn run_on_two_workers(classes: usize, work: impl Fn(&TimeSlice) -> (f64, bool)) -> Vec<TimeSlice> {
    let mut schedule = Schedule::new(Instant::now(), Some(535.0), 60.0, classes, 2);
    schedule.weigh_by((0..classes as u32).rev().map(|rank| 2 + rank / 4));
    schedule.allow_second_turns();
    let mut turns = Vec::new();
    while let Some(turn) = schedule.next() {
        let (took, has_more) = work(&turn);
        schedule.limit = schedule.limit.map(|limit| limit - took / 2.0);
        schedule.finish(&turn, Duration::from_secs_f64(took));
        schedule.tests += if turn.is_second_turn { 0 } else { USUAL_TESTS_PER_CLASS };
        if has_more {
            schedule.ask_for_more(&turn, classes - turn.position);
        }
        turns.push(turn);
    }
    turns
}
