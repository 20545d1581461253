//! The numbers that steer the search. A change to any of them changes the generated tests. `_ODDS` is a probability,
//! `_WEIGHT` counts against the other weights of one choice, and `_SHARE` is a part of a class's budget. One item of an
//! array is drawn at random, so repeats make it likelier. A size is in the units of [`crate::edit::size`], and a cost
//! is in about microseconds. Where a `match` on a drawn number picks one of many changes or values, the percentages
//! stand beside its arms.

// How the budget is divided.
pub const BLOCK_TRIAL_SHARE: f64 = 0.05;
pub const EXPLORATION_SHARE: f64 = 0.56;
/// The search for coverage may take this much more of the budget, while its last gain is within `RECENT_GAIN_SHARE`.
pub const OVERTIME_SHARE: f64 = 0.12;
pub const RECENT_GAIN_SHARE: f64 = 0.06;
/// Parts of `EXPLORATION_SHARE`: that spent on changed lines alone, and that before helpers may open test resources.
pub const CHANGED_LINES_PART: f64 = 0.6;
pub const BEFORE_TEST_FILES_PART: f64 = 0.75;
/// The parts of the budget that may be spent by the time that each later phase ends or hurries.
pub const MUTANT_SEARCH_ENDS: f64 = 0.86;
pub const SHRINKING_HURRIES: f64 = 0.96;
pub const SHRINKING_ENDS: f64 = 1.15;
/// Past this part of the budget, slow tests meet no more mutants: each takes milliseconds, and there are hundreds.
pub const SLOW_TESTS_END: f64 = 1.05;
pub const SPARE_PROGRAMS_SHARE: f64 = 0.04;
pub const ORDINARY_CASES_SHARE: f64 = 0.05;
pub const SPARE_TESTS_SHARE: f64 = 0.03;
pub const EARLIER_CALLS_SHARE: f64 = 0.03;
pub const EXTRA_CALLS_SHARE: f64 = 0.03;
/// Natural values have this part of the time to themselves, and the shares above are parts of the rest.
pub const NATURAL_SHARE: f64 = 0.2;
/// Parts of the whole budget, within `NATURAL_SHARE`: for the archive's best programs, and of that for trying formats.
pub const NATURAL_ARCHIVE_SHARE: f64 = 0.08;
pub const LEARN_FORMATS_SHARE: f64 = 0.04;

// Keeping to the budget. Each limit is so many times the class's time, plus so many seconds.
/// From here on no more tests are drafted or improved, if there are `FEWEST_DRAFTS`.
pub const DRAFTING_ENDS: (f64, f64) = (1.4, 5.0);
/// From here on no more tests are finished, if there are `FEWEST_DRAFTS`.
pub const WRITING_ENDS: (f64, f64) = (1.7, 10.0);
/// Here the search is given up, whatever it is doing.
pub const SEARCH_ENDS: (f64, f64) = (2.0, 40.0);
pub const FEWEST_DRAFTS: usize = 3;
pub const SHORTEST_BATCH_SECONDS: f64 = 0.2;
/// Under a budget of executions, a long run is charged one more for every so many steps.
pub const STEPS_PER_EXECUTION: u32 = 50_000;
/// Under a budget of time, patience also runs out in the time that its runs would take at this speed. So a class whose
/// programs are slow does not use its whole turn to find nothing.
pub const USUAL_RUNS_PER_SECOND: f64 = 30_000.0;
pub const LEAST_IDLE_SECONDS: f64 = 1.5;
pub const FEWEST_IDLE_RUNS: u64 = 300;
/// A search waits at least this many times as long for its next gain as it has needed for the last.
pub const IDLE_TIME_FACTOR: f64 = 1.5;
/// The patience of the search for mutant killers, for each live mutant. It counts only under a budget of time.
pub const PATIENCE_PER_MUTANT: u64 = 8_000;
/// This many of the stored programs, which begin with the last search's tests, are tried on the mutants first.
pub const MOST_REPLAYED_KILLERS: usize = 150;

// Limits on a program's steps. A step is a call, a turn of a loop or an array element.
/// Most programs get few steps, so that endless loops are cheap.
pub const FEW_STEPS: u32 = 20_000;
pub const MANY_STEPS: u32 = 400_000;
pub const MOST_STEPS: u32 = 3 * MANY_STEPS;
/// A changed copy of a slow program may take this many times the steps of the original.
pub const CHILD_STEPS_FACTOR: u32 = 3;
pub const SLOW_PROGRAM_STEPS: u32 = MANY_STEPS / 4;
/// A run in a fresh class loader gets more steps, because lazy initialisation is still to do there.
pub const CONFIRM_STEPS: u32 = 10 * MANY_STEPS;
pub const MUTANT_SEARCH_STEPS: u32 = MANY_STEPS / 8;

// Sizes of programs.
pub const LITERAL_SIZE: usize = 2;
pub const STATEMENT_SIZE: usize = 24;
pub const HELPER_EXTRA_SIZE: usize = 40;
/// The most statements in a program, not counting the getter calls that are appended for assertions.
pub const LONGEST_PROGRAM: usize = 48;
/// The same with the statements that will stand in a fixture. A run reports only on the first 64.
pub const LONGEST_PROGRAM_WITH_FIXTURE: usize = 62;

// Components, their beans and their fakes.
pub const MOST_REACHED_METHODS: usize = 3_000;
/// The odds of telling a fake what to answer, by what it would otherwise give: null, an empty container or a zero.
pub const NEEDED_ANSWER_ODDS: f32 = 0.92;
pub const CONTAINER_ANSWER_ODDS: f32 = 0.9;
pub const PLAIN_ANSWER_ODDS: f32 = 0.4;
pub const FAILING_FAKE_ODDS: f32 = 0.02;
pub const ROW_THROUGH_SERVICE_ODDS: f32 = 0.1;
pub const OTHER_SETTING_ODDS: f32 = 0.2;
/// Each new program scales those odds by one of these, since a call that asks many fakes has no room for all answers.
pub const ANSWER_RICHNESS: [f32; 4] = [1.0, 1.0, 0.6, 0.2];
pub const ANSWER_LENGTHS: [usize; 10] = [1, 1, 1, 1, 1, 1, 1, 1, 2, 0];
pub const PLAINEST_ANSWER_ODDS: f32 = 0.92;
pub const FAILURES_OF_PLAINEST_WAY: f32 = 30.0;
/// Each object takes one of these as the odds of each property. Some get few, since a null may mean "no coupon".
pub const READ_PROPERTY_ODDS: [f32; 6] = [0.99, 0.99, 0.99, 0.99, 0.99, 0.5];
pub const COPIED_TEXT_SHARE: f32 = 0.3;
pub const COPIED_VALUE_SHARE: f32 = 0.5;
pub const ROOM_AFTER_ANSWERS: usize = 6;
pub const AGREEMENT_ODDS: f32 = 0.92;
/// The id that a fake gives its first row.
pub const FIRST_ID: i64 = 1;
pub const FUTURE_END_ODDS: f32 = 0.7;
pub const REARRANGE_ODDS: f32 = 0.25;
pub const MISSING_PROPERTY_ODDS: f32 = 0.5;
pub const REPLACED_ANSWER_FACTOR: f32 = 0.05;
/// A call that reaches no more fakes than this has all of them read, and not only those that it tells something.
pub const FEW_FAKES: usize = 3;
/// The odds and the cost of making a component by hand, with other settings, though the fixture has one.
pub const UNWIRED_TARGET_ODDS: f32 = 0.05;
pub const UNWIRED_TARGET_COST: u32 = 8;
pub const TRIES_OF_ANSWER: usize = 3;
pub const TRIES_OF_ADAPTER_METHOD: usize = 4;
pub const MOST_ADAPTER_METHODS: usize = 12;

/// How far the making of arguments for arguments may nest. The test's own calls have depth 0.
pub const DEEPEST_ARGUMENT: u32 = 8;

// Exploring: when to stop.
/// A search that the clock ends after fewer runs than this is reported as short of time.
pub const FEW_EXECUTIONS: u64 = 1_000;
pub const FEWEST_ROUNDS: u64 = 12;
pub const SECONDS_FOR_FEWEST_ROUNDS: f64 = 3.0;
/// Patience is the number of runs without new coverage after which the search for coverage ends.
pub const PATIENCE: u64 = 400_000;
pub const PATIENCE_PER_PROBE: u64 = 3_000;
pub const PATIENCE_PER_RUN_SO_FAR: u64 = 3;
pub const PATIENCE_ONCE_COVERED: u64 = 2_000;
pub const MOST_EMPTY_ROUNDS: usize = 20;

// Exploring: which programs to run next.
pub const BATCH: usize = 96;
pub const GOAL_LISTING_PERIOD: u64 = 16;
pub const MANY_STEPS_PERIOD: u64 = 16;
pub const EFFORT_THAT_HALVES_INTEREST: f32 = 300_000.0;
pub const SMALL_BATCH_ROUNDS: u64 = 8;
pub const EARLY_ROUNDS: u64 = 12;
pub const EARLY_NEW_PROGRAM_ODDS: f32 = 0.8;
pub const NEW_PROGRAM_ODDS: f32 = 0.12;
/// An indirect program reaches the target through another class.
pub const ROUNDS_BEFORE_INDIRECT: u64 = 60;
pub const INDIRECT_ODDS: f32 = 0.2;
pub const AIMED_INDIRECT_ODDS: f32 = 0.25;
pub const AIM_AT_GOAL_ODDS: f32 = 0.6;
pub const UNUSABLE_PARENT_PENALTY: f32 = 3.0;
/// The next goal, or the next program to change, is the cheapest of this many that are drawn at random.
pub const TOURNAMENT_SIZE: usize = 4;
pub const BASE_EFFORT: f32 = 100.0;
pub const PROBE_GOAL_PENALTY: f32 = 2.0;
pub const BOUNDARY_GOAL_PENALTY: f32 = 8.0;
pub const TIED_PARENT_ODDS: f32 = 0.4;
pub const NEW_PROGRAM_COST: f32 = 40.0;
pub const LEAST_CHILD_COST: f32 = 30.0;
pub const NEAREST_PARENT_ODDS: f32 = 0.85;
pub const BLOCK_TRIES: usize = 40;
pub const MOST_SEED_PROGRAMS: usize = 96;
pub const SEED_PROGRAMS_PER_PAIR: usize = 4;
pub const CHILDREN: usize = 8;
pub const CHEAP_CHANGE_OF_SLOW_PARENT_ODDS: f32 = 0.5;
pub const OTHER_CONSTRUCTOR_ODDS: f32 = 0.5;
pub const MOST_BISECTED_OBSTACLES: usize = 96;
pub const STATE_CHILDREN: usize = 2;
pub const STATE_DONOR_DRAWS: usize = 16;
pub const VALUE_FOR_KEY_ODDS: f32 = 0.5;
pub const USE_FLUENT_RESULT_ODDS: f32 = 0.7;

// Exploring: which programs to keep.
pub const STEPS_PER_MICROSECOND: f32 = 20.0;
pub const RUN_OVERHEAD_COST: f32 = 10.0;
pub const MOST_COST_FACTOR: f32 = 10.0;
pub const MOST_EXTRA_COST: f32 = 2000.0;
/// Drift lets a program replace one that is just as near to a branch, which gets the search off a plateau.
pub const DRIFT_ODDS: f32 = 0.02;
pub const DRIFT_EXTRA_SIZE: u32 = 50;
pub const DRIFT_COST_FACTOR: f32 = 3.0;
pub const MOST_IN_CORPUS: usize = 4000;
pub const MOST_STORED: usize = 600;
pub const MOST_TIES: usize = 8;
pub const MOST_SECOND_RUNS: u8 = 8;
/// The branch distance given to a program that takes the branch but cannot be a test. Only 0 would close the goal.
pub const UNUSABLE_DISTANCE: f32 = 0.5;
pub const PARENT_COST_PER_SIZE: f32 = 3.0;
pub const THROWING_EXTRA_SIZE: u32 = 60;
pub const TEST_COST_PER_SIZE: f32 = 30.0;
pub const MUCH_NEARER: f32 = 0.9;
pub const EFFORT_KEPT_IF_MUCH_NEARER: f32 = 0.3;
pub const EFFORT_KEPT_IF_NEARER: f32 = 0.9;

// Learning from runs how far to trust each operation.
pub const QUICK_CALL_EFFICIENCY: f32 = 0.3;
pub const RECIPES_PER_OP: usize = 10;
pub const LONGEST_RECIPE: u32 = 14;
pub const MOST_REPORTED_OBSTACLES: usize = 12;
pub const KEEP_NOVEL_RECIPE_ODDS: f32 = 0.5;
pub const KEEP_RECIPE_ODDS: f32 = 0.002;
/// A `_WASTE` is the penalty, in ordinary runs, for an operation that ends a run so. It is then chosen less often.
pub const BLOCKED_WASTE: f32 = 30.0;
pub const STATIC_STATE_WASTE: f32 = 5.0;
pub const KILLED_WORKER_WASTE: f32 = 200.0;
pub const INTERRUPTED_MICROS: u32 = 1_000_000;
pub const INTERRUPTED_WASTE: f32 = 50_000.0;
pub const OUT_OF_STEPS_WASTE: f32 = 10.0;
pub const SHORTEST_POOLED_RECIPE: usize = 3;
pub const MOST_POOLED_PER_CLASS: usize = 6;
pub const MOST_POOLED_CLASSES: usize = 2_000;
pub const MOST_RECIPES_FROM_POOL: usize = 12;
pub const SLOW_MICROS: u32 = 150;
pub const FORGIVEN_SLOW_CALLS: u32 = 4;
pub const MOST_SLOW_CALL_WASTE: f32 = 300.0;
pub const QUICK_CALLS_TO_JUDGE: f32 = 4.0;
pub const CALLS_PER_SLOW_CALL: f32 = 1.25;
pub const SUCCESSES_PER_FAILURE_IF_HARD: f32 = 5.0;
pub const FAILURES_THAT_UNDO_A_SUCCESS: f32 = 4.0;
pub const RELIABILITY_WITH_RECIPE: f32 = 0.5;
pub const ASSUMED_CLEAN_RUNS: f32 = 20.0;

// Writing a call and its arguments.
pub const REQUIRED_CALL_ODDS: f32 = 0.75;
pub const USUAL_NEXT_CALL_ODDS: f32 = 0.15;
pub const CALL_SEQUENCE_ODDS: f32 = 0.3;
pub const CALL_SEQUENCE_LENGTHS: [usize; 6] = [2, 3, 3, 4, 6, 9];
pub const ROOM_AFTER_SETTERS: usize = 10;
pub const MOST_BEAN_PROPERTIES: usize = 10;
pub const FILL_BEAN_ODDS: f32 = 0.4;
pub const BEAN_SETTER_ODDS: f32 = 0.75;
pub const TEST_HELPER_SETTER_ODDS: f32 = 0.5;
pub const ASCENDING_ARRAY_ODDS: f32 = 0.3;
pub const REPEAT_ARRAY_LENGTH_ODDS: f32 = 0.6;
pub const ARRAY_LENGTHS: [usize; 9] = [0, 1, 1, 2, 2, 2, 3, 3, 4];
pub const BLANK_ARRAY_LENGTHS: [i32; 6] = [1, 2, 4, 8, 16, 64];
pub const REUSE_RECEIVER_ODDS: f32 = 0.9;
pub const NESTED_REUSE_RECEIVER_ODDS: f32 = 0.6;
pub const NULL_ODDS: f32 = 0.04;
pub const NESTED_NULL_ODDS: f32 = 0.015;
pub const REUSE_VALUE_ODDS: f32 = 0.1;
pub const REUSE_OBJECT_ODDS: f32 = 0.35;
pub const LATER_VARIABLE_ODDS: f32 = 0.6;
pub const FIRST_EXAMPLE_ODDS: f32 = 0.4;
pub const BYTES_EXAMPLE_ODDS: f32 = 0.4;
pub const EXAMPLE_ODDS: f32 = 0.9;
pub const PROJECT_CONSTANT_ODDS: f32 = 0.5;
pub const INDEX_INTO_SIBLING_ODDS: f32 = 0.7;
pub const REPEAT_LITERAL_ODDS: f32 = 0.2;
/// For an argument nested deeper than this, the ways to make it that need yet more objects are chosen less often.
pub const DEEP_ARGUMENT: u32 = 2;
pub const DEEP_SUBTYPE_FACTOR: f32 = 0.1;
pub const DEEP_UNTRIED_FACTOR: f32 = 0.15;
pub const INPUT_FROM_WRITER_ODDS: f32 = 0.5;
pub const WRITER_CALL_COUNTS: [usize; 5] = [1, 1, 2, 3, 4];
pub const CAST_HINT_ODDS: f32 = 0.45;
/// A recipe is a piece of an earlier program that is known to make an object.
pub const NESTED_REUSE_RECIPE_ODDS: f32 = 0.85;
pub const REUSE_RECIPE_ODDS: f32 = 0.55;
pub const FILL_COLLECTION_ODDS: f32 = 0.75;
pub const CALL_NEW_OBJECT_ODDS: f32 = 0.3;
pub const FURTHER_CALL_FACTOR: f32 = 0.7;

// Changing a program.
pub const EARLIER_TARGET_CALL_ODDS: f32 = 0.25;
pub const SQUARE_ARRAYS_ODDS: f32 = 0.4;
pub const SQUARE_ARRAY_LENGTHS: [usize; 6] = [2, 2, 3, 3, 4, 5];
pub const CALL_RESULT_ODDS: f32 = 0.4;
pub const CHANGE_COUNTS: [usize; 7] = [1, 1, 1, 1, 2, 2, 3];
pub const MOST_CHANGE_ATTEMPTS: usize = 8;
pub const SHORTEN_SLOW_PROGRAM_ODDS: f32 = 0.25;
pub const COVERED_ENTRY_WEIGHT: f32 = 0.15;
pub const DAMAGE_FILE_ODDS: f32 = 0.6;
pub const OTHER_EXAMPLE_ODDS: f32 = 0.6;
pub const CHANGE_TO_PROJECT_CONSTANT_ODDS: f32 = 0.2;
pub const ADJUST_LENGTH_ARGUMENT_ODDS: f32 = 0.8;
pub const REPLACE_RECEIVER_EVERYWHERE_ODDS: f32 = 0.8;
pub const REPLACE_EVERYWHERE_ODDS: f32 = 0.3;
pub const INSERTED_CALL_COVERAGE_WEIGHT: f32 = 0.1;
pub const DRAWS_FOR_FIELD_WRITER: [usize; 3] = [0, 3, 8];
pub const INSERT_JUST_BEFORE_USE_ODDS: f32 = 0.7;
pub const SWAP_LAST_CALL_ODDS: f32 = 0.6;
pub const KEEP_RECEIVER_ODDS: f32 = 0.6;
pub const KEEP_ARGUMENT_ODDS: f32 = 0.8;
pub const REPEAT_COUNTS: [usize; 5] = [1, 1, 1, 2, 3];
pub const REPEAT_IN_PLACE_ODDS: f32 = 0.7;
pub const LONGEST_ARRAY: usize = 24;
pub const REMOVE_ELEMENT_ODDS: f32 = 0.35;
pub const COPY_ELEMENT_ODDS: f32 = 0.4;

// Weights of the ways to make an object.
pub const FILLED_ARRAY_WEIGHT: f32 = 8.0;
pub const ARRAY_OF_NULLS_WEIGHT: f32 = 0.3;
pub const SAMPLE_BEAN_WEIGHT: f32 = 2.5;
pub const JDK_BLOCK_WEIGHT: f32 = 1.5;
pub const BLOCK_WEIGHT: f32 = 5.0;
pub const CONSTRUCTOR_WEIGHT: f32 = 6.0;
pub const SUBCLASS_OF_TARGET_WEIGHT: f32 = 0.5;
pub const SUBTYPE_WEIGHT: f32 = 2.5;
pub const SUBTYPE_OF_JDK_FACTOR: f32 = 0.15;
/// A supplier is a method or field of another class that gives the object.
pub const SUPPLIER_WEIGHT: f32 = 3.0;
pub const MOST_SUPPLIERS_OF_SUBTYPE: usize = 3;
pub const MOST_SUPPLIERS: usize = 40;
pub const POOLED_WEIGHT: f32 = 1.5;
pub const JDK_LAMBDA_WEIGHT: f32 = 1.0;
pub const LAMBDA_WEIGHT: f32 = 3.0;
pub const EXPECTED_TYPES_WEIGHT: f32 = 3.0;
pub const LIST_WEIGHT: f32 = 6.0;
pub const SET_WEIGHT: f32 = 1.5;
pub const UNUSUAL_COLLECTION_FACTOR: f32 = 0.03;
pub const JDK_ROW_FOR_BROAD_TYPE_FACTOR: f32 = 0.05;

// Weights of the calls on an object.
pub const UNCOVERED_CODE_WEIGHT: f32 = 0.5;
pub const LEAST_RELIABILITY: f32 = 0.1;
pub const ADD_TO_COLLECTION_WEIGHT: f32 = 6.0;
pub const CLEAR_OR_CLOSE_WEIGHT: f32 = 0.2;
/// The weight of a getter among the calls on an object, where a method that changes the object has 1.
pub const PLAIN_GETTER_WEIGHT: f32 = 0.05;
pub const OTHER_QUERY_WEIGHT: f32 = 0.3;
pub const PACKAGE_FIELD_WEIGHT: f32 = 0.2;
pub const NEARNESS_PER_CALL: f32 = 0.6;
pub const LEAST_NEARNESS: f32 = 0.1;

// The costs of unreal use. A reviewer would question about 10.
/// At first the search uses only operations that cost no more than this.
pub const PLAIN_USE: u32 = 4;
/// An operation of this cost is used only if nothing else covers any of the class.
pub const LAST_RESORT: u32 = 20;
pub const ABSURD: u32 = 40;
/// A member that is not public, but that the project's tests call, or that is the only way in.
pub const OWN_USE_COST: u32 = 1;
/// A call of another class, where the target's own public methods lead to the same code.
pub const ROUNDABOUT_CALL_COST: u32 = 25;
/// The cost of entering through a caller, by its rank among them. The last is for all others.
pub const CALLER_COSTS: [u32; 7] = [0, 1, 2, 2, 2, 2, 3];
/// An internal member that other classes of the project call.
pub const INTERNAL_CALL_COST: u32 = 6;
/// A protected method, one that only its own class calls, or an internal one that takes other internal objects.
pub const HELPER_METHOD_COST: u32 = 12;
pub const INTERNAL_SETUP_COST: u32 = 10;
pub const FIELD_WRITE_COST: u32 = 10;
pub const DEPRECATED_COST: u32 = 5;
pub const OBJECT_AS_TYPE_ARGUMENT_COST: u32 = 5;
pub const HIDDEN_IMPLEMENTATION_COST: u32 = 5;
pub const HIDDEN_SUBTYPE_FACTOR: f32 = 0.05;
pub const NEEDLESS_HELPER_COST: u32 = 5;
pub const HELPER_LENGTH_PER_COST: usize = 120;
pub const COST_OF_HELPER_PARAMETER: u32 = 2;
pub const MOST_HELPER_COST: u32 = 8;
/// For each method of an anonymous class beyond the first few.
pub const STUB_METHOD_COST: u32 = 2;
/// An anonymous class with more methods than this, such as a `ResultSet`, is in no test.
pub const MOST_STUB_METHODS: usize = 48;
pub const MOST_PLAIN_STUB_METHODS: usize = 4;
pub const COMPUTED_ARGUMENT_COST: u32 = 5;
pub const NEEDLESS_LAMBDA_COST: u32 = 5;
pub const CAST_COST: u32 = 2;
pub const NO_BEAN_COST: u32 = 8;
pub const OTHER_IMPLEMENTATION_FACTOR: f32 = 0.02;
pub const LAMBDA_COST: u32 = 1;
pub const OTHER_FACTORY_COST: u32 = 1;
pub const BLANK_CONSTANT_COST: u32 = 5;
/// An object from another one's getter, though its class has a constructor or factory.
pub const DETOUR_COST: u32 = 6;
pub const UNEXPECTED_JDK_OBJECT_COST: u32 = 4;
pub const UNEXPECTED_OBJECT_COST: u32 = 15;
pub const REPEATED_OBJECT_COST: u32 = 8;
pub const NULL_VALUE_COST: u32 = 2;
pub const NULL_ARGUMENT_COST: u32 = 7;
pub const NULL_COLLABORATOR_COST: u32 = 15;
pub const DEEPEST_PLAIN_NESTING: u32 = 3;
pub const DEEP_NESTING_COST: u32 = 3;
pub const SIZE_OF_UNREALITY: u32 = 12;
pub const COST_THAT_HALVES_ODDS: f32 = 5.0;
pub const HELD_BACK_MAKER_FACTOR: f32 = 0.005;
pub const PLAINEST_WAY_WEIGHT: f32 = 2.0;

// Reaching the target through other classes.
/// Parts of `EXPLORATION_SHARE`: that for plain use alone, that if it is still gaining, that if it covers nothing, and
/// that before the last resort.
pub const REAL_USE_PART: f64 = 0.6;
pub const GAINING_REAL_USE_PART: f64 = 0.85;
pub const FRUITLESS_REAL_USE_PART: f64 = 0.4;
pub const BEFORE_LAST_RESORT_PART: f64 = 0.7;
pub const WELL_REACHED_PART: f32 = 0.5;
pub const FAILURES_OF_UNUSABLE_ENTRY: f32 = 10.0;
pub const REAL_USE_PATIENCE: u64 = 30_000;
/// The odds of entering through another class if no direct call leads to any of the target's code.
pub const HIDDEN_CODE_INDIRECT_ODDS: f32 = 0.8;
pub const MOST_INDIRECT_ODDS: f32 = 0.8;
pub const APPROACHING_INDIRECT_ODDS: f32 = 0.3;
pub const MOST_CALLERS: usize = 3_000;
pub const MOST_FACADES: usize = 2;
pub const MOST_SEEDED_CALLERS: usize = 12;
/// Callers are ranked by points: for the calls between them and the target, and for what makes them awkward in a test.
pub const CALLS_WORTH_A_POINT: u32 = 2;
pub const AWKWARDNESS_OF_PARAMETER: u32 = 2;
pub const AWKWARDNESS_OF_OBJECT: u32 = 2;
pub const AWKWARDNESS_OF_MEAGRE_RESULT: u32 = 2;
pub const AWKWARDNESS_OF_INTERNAL_ENTRY: u32 = 6;
pub const MOST_REENTRIES: usize = 3;
/// A program that goes through a caller mostly gets further by another input, and not by other calls.
pub const VARY_INDIRECT_INPUT_ODDS: f32 = 0.6;
pub const NEAR_CALLER_DISTANCE: u32 = 3;
pub const NEAR_CALLER_FACTOR: f32 = 4.0;
pub const UNCONFIRMED_CALLER_FACTOR: f32 = 0.4;
pub const TRIES_THAT_HALVE_CALLER_ODDS: f32 = 10.0;
pub const RANK_THAT_HALVES_CALLER_ODDS: f32 = 4.0;
/// How often a call is checked for running the target, and how often if no other call of its program is known to.
pub const CHECKS_OF_CALLER: u32 = 1;
pub const CHECKS_OF_ONLY_CALLERS: u32 = 12;
pub const SET_NEEDED_PROPERTIES_ODDS: f32 = 0.75;
pub const NEEDED_SETTER_ODDS: f32 = 0.8;
pub const MOST_KEYS_SET: usize = 4;
pub const LONGEST_KEY: usize = 40;
pub const PACKAGE_PARTS_OF_LIBRARY: usize = 3;
pub const DEEPEST_NESTED_CLASS: usize = 64;
pub const MOST_USERS_OF_MEMBERS_READ: usize = 400;

// Limits on what is read of the project's classes.
pub const PRIVATE_HELPER_DEPTH: usize = 8;
pub const MOST_CALLEES_READ: usize = 20;
pub const MOST_PROTOCOLS: usize = 8;
pub const MOST_CLASS_ARGUMENTS: usize = 14;
pub const MOST_SUBTYPES_READ: usize = 600;
pub const MOST_SUBTYPES: usize = 28;
pub const MOST_INDIRECT_ENTRIES: usize = 100;
pub const MOST_USERS_READ: usize = 60;
pub const FACTORY_CALL_DEPTH: usize = 4;
pub const MOST_CALL_GRAPH_METHODS: usize = 250;
pub const MOST_CALLS_OUTSIDE_TARGET: u32 = 3;
pub const MOST_CASTS: usize = 40;

// Literals.
pub const LONGEST_TEXT: usize = 1200;
pub const REAL_CHARSET_ODDS: f32 = 0.85;
pub const NEW_TEXT_ODDS: f32 = 0.12;
pub const INSERT_AT_EDGE_ODDS: f32 = 0.3;
pub const RAW_BYTE_ODDS: f32 = 0.5;
pub const SPLICE_FROM_START_ODDS: f32 = 0.5;
pub const UNIFORM_BYTE_ODDS: f32 = 0.5;
pub const NEW_NUMBER_ODDS: f32 = 0.35;
pub const PATCH_RIGHT_OPERAND_ODDS: f32 = 0.25;
pub const PATCH_EQUAL_STRINGS_ODDS: f32 = 0.2;
pub const EXACT_PATCH_ODDS: f32 = 0.85;
pub const END_OF_INPUT_ODDS: f32 = 0.7;
pub const INSERT_CHARACTER_ODDS: f32 = 0.3;
pub const TWO_BYTE_NUMBER_ODDS: f32 = 0.6;
pub const REPLACE_WHOLE_TEXT_ODDS: f32 = 0.5;
pub const PLAIN_REGEX_CHARACTER_ODDS: f32 = 0.8;
pub const MOST_DICTIONARY_CLASSES: usize = 40;
pub const MOST_LEARNED_INPUTS: usize = 400;
pub const OWN_CONSTANT_ODDS: f32 = 0.65;

// Strangeness. A `_FLAW` is what one oddity adds to it.
/// The most that the one oddity counts which may be the point of the test.
pub const POINT_FLAW: u32 = 3;
pub const SIZE_PER_FLAW: u32 = 10;
pub const NULL_FLAW: u32 = 10;
pub const ZERO_FLAW: u32 = 1;
pub const IDLE_ZERO_FLAW: u32 = 6;
pub const IDLE_NEGATIVE_FLAW: u32 = 8;
pub const EMPTY_CONSTANT_FLAW: u32 = 7;
/// What it adds to a test's oddness that it accepts an odd value on which no branch depends.
pub const NEEDLESS_ODD_VALUE_FLAW: u32 = 15;
/// What it adds that a negative quantity has an effect. That is mostly a missing guard, which no test should pin.
pub const NEGATIVE_QUANTITY_FLAW: u32 = 30;
pub const ALL_ZEROS_FLAW: u32 = 6;
pub const NEGATIVE_FLAW: u32 = 2;
pub const CONSTANT_FLAW: u32 = 1;
pub const EXTREME_NUMBER_FLAW: u32 = 9;
/// This part of an extreme number counts even if the number is the point of the test.
pub const UNEXCUSED_EXTREME_FLAW: u32 = 5;
pub const EQUAL_ARGUMENTS_FLAW: u32 = 6;
/// For a range that ends before it starts.
pub const REVERSED_RANGE_FLAW: u32 = 10;
pub const EQUAL_ELEMENTS_FLAW: u32 = 3;
pub const EMPTY_COLLECTION_FLAW: u32 = 6;
pub const REPEATED_CALL_FLAW: u32 = 5;
pub const BLANK_INPUT_FLAW: u32 = 4;
pub const BLANK_BUFFER_FLAW: u32 = 2;
pub const RAW_DATA_FLAW: u32 = 3;
pub const EMPTY_TEXT_FLAW: u32 = 9;
pub const EMPTY_QUOTES_FLAW: u32 = 9;
pub const EMPTY_BRACKETS_FLAW: u32 = 4;
pub const ONLY_MARKS_FLAW: u32 = 4;
pub const UNPAIRED_FLAW: u32 = 8;
pub const BROKEN_JSON_FLAW: u32 = 14;
pub const MIXED_LAYOUT_FLAW: u32 = 3;
pub const UNPRINTABLE_FLAW: u32 = 14;
pub const FOREIGN_CHARACTER_FLAW: u32 = 7;
pub const ACCENT_FLAW: u32 = 2;
pub const LETTER_FLAW: u32 = 2;
pub const UNKNOWN_WORD_FLAW: u32 = 3;
pub const GARBLED_WORD_FLAW: u32 = 5;
pub const BROKEN_WORD_FLAW: u32 = 8;
pub const REPEATED_WORD_FLAW: u32 = 1;
/// A token that follows another, or two others, as it does in no sample and in no text of the project.
pub const UNKNOWN_PAIR_FLAW: u32 = 5;
pub const UNKNOWN_TRIPLE_FLAW: u32 = 2;
pub const OWN_TEXT_MOST_FLAWS: u32 = 3;
/// A text's flaws beyond these count twice.
pub const MOST_FORGIVEN_FLAWS: u32 = 18;
pub const LONGEST_EASY_TEXT: usize = 70;
pub const CHARACTERS_PER_FLAW: usize = 8;
pub const LETTERS_PER_FLAW: usize = 5;
pub const LONGEST_COUNTED_NUMBER: usize = 24;
pub const SHORTEST_FILLER: usize = 8;
pub const FILLER_FLAW: u32 = 8;
pub const MOST_JUDGED_TEXTS: usize = 50_000;
pub const FINE_STRANGENESS: u32 = 5;

// Values that suit a parameter.
pub const SUITED_NUMBER_ODDS: f32 = 0.2;
pub const SUITED_TEXT_ODDS: f32 = 0.3;
pub const MOST_KNOWN_VALUES: usize = 12;
pub const FEWEST_SUITED_TEXTS: usize = 3;
pub const MOST_PATTERNS_OF_CLASS: usize = 3;
pub const USUAL_WORD_LENGTH: i64 = 5;
pub const BLANK_BUFFER_LENGTH: usize = 8;
pub const MOST_FORMAT_PARAMETERS: usize = 16;
pub const MOST_NATURAL_INPUTS: usize = 120;
/// A parameter that accepts a plain word takes a format only if a sample of that hits this many more probes.
pub const PROBES_THAT_SHOW_A_FORMAT: usize = 5;
/// If more formats than this reach just as much, none of them is taken for the right one.
pub const MOST_RIVAL_FORMATS: usize = 3;
pub const MOST_ACCEPTED_TEXTS: usize = 24;
pub const USUAL_SAMPLE_LENGTH: usize = 16;

// Making a program natural. A `_SCORE` ranks programs that do the same job, and the lowest wins.
pub const SCORE_PER_FLAW: u32 = 10;
pub const SIZE_PER_SCORE: u32 = 4;
pub const EQUAL_VALUE_SCORE: u32 = 25;
/// A value that suits its parameter counts its place in the list, up to this.
pub const LEAST_USUAL_SCORE: u32 = 9;
pub const UNSUITED_SCORE: u32 = 14;
/// Where a value goes to two parameters, the one whose name says more decides.
pub const VAGUE_NAME_SCORE: u32 = 3;
pub const NUMBER_FOR_OBJECT_SCORE: u32 = 10;
/// This is more than a zero costs, so that a boundary is written as 0.0 and not as 0.75.
pub const FRACTION_FOR_OBJECT_SCORE: u32 = 80;
/// For an empty collection that is read, or a property that is read and never set.
pub const GAP_SCORE: u32 = 70;
pub const MOST_FILLED_PROPERTIES: usize = 4;
/// The lengths that are tried for a range that ended before it started.
pub const RANGE_LENGTHS: [i64; 3] = [2, 5, 0];
pub const SAME_OBJECT_SCORE: u32 = 90;
pub const UNLIKE_TEXT_SCORE: u32 = 30;
pub const UNLIKE_FORMAT_SCORE: u32 = 70;
pub const FINE_TEXT_SCORE: u32 = 35;
/// Up to this length, a text that suits its parameter is no worse for being longer.
pub const LONGEST_USUAL_TEXT: usize = 30;
/// The time that is left is shared as if this many more tests were to come, as those for mutants are.
pub const NATURAL_TESTS_TO_COME: usize = 8;
/// A test may take this many times its even part of the time, because most need far less.
pub const NATURAL_OVERDRAFT_FACTOR: f64 = 2.0;
pub const MOST_NATURAL_RUNS: usize = 2_000;
pub const MOST_JUDGED_NATURAL_RUNS: usize = 150;
/// The runs that a test gets after its part of the time is spent, and after all of the class's is.
pub const FEWEST_NATURAL_RUNS: usize = 80;
pub const LAST_NATURAL_RUNS: usize = 12;
pub const STEPS_PER_NATURAL_RUN: u32 = 5_000;
pub const FIRST_NATURAL_BATCH: usize = 3;
pub const LARGEST_NATURAL_BATCH: usize = 48;
pub const NATURAL_PASSES: usize = 3;
pub const NUMBER_DRAWS: usize = 24;
pub const NUMBER_SHIFTS: [i64; 4] = [3, 10, 2, 1];
pub const KEEP_EQUAL_NUMBERS_ODDS: f32 = 0.5;
pub const REDRAW_NUMBER_ODDS: f32 = 0.7;
pub const OBJECT_DRAWS: usize = 6;
pub const MOST_MENDED_PLACES: usize = 8;
pub const MOST_SHORTER_TEXTS: usize = 64;
pub const NEAR_MISS_HOSTS: usize = 3;
pub const CROSSED_TEXTS: usize = 120;
pub const IDLE_CROSSING_ROUNDS: usize = 2;
pub const WHOLE_PIECE_ODDS: f32 = 0.3;
pub const CLOSE_CROSSED_ODDS: f32 = 0.3;
pub const SPAN_LENGTHS: [usize; 7] = [1, 1, 1, 2, 3, 4, 7];
pub const ARCHIVE_CANDIDATES: usize = 48;
pub const MOST_ARCHIVE_VISITS: usize = 6;
pub const SHORTEST_REGROWN_TEXT: usize = 3;
pub const REGROW_TEXT_ODDS: f32 = 0.25;

// Sample files.
pub const COMPARED_BYTE_CHILDREN: usize = 2;
pub const VISITS_BETWEEN_LOCATING: u32 = 40;
pub const PATCH_FILE_FIRST_ODDS: f32 = 0.7;
/// A sweep tries one program on other test resources: the first `WIDE_SWEEPS` on all, later ones on the same extension.
pub const MOST_SWEEPS: usize = 60;
pub const WIDE_SWEEPS: usize = 8;
pub const PROGRAMS_PER_FILE_READER: usize = 16;
pub const FILE_READER_CALL_COUNTS: [usize; 4] = [1, 2, 3, 4];
pub const FILE_FOR_STREAM_ODDS: f32 = 0.5;
pub const FILE_FOR_TARGET_ODDS: f32 = 0.15;
pub const OTHER_EXTENSION_ODDS: f32 = 0.2;
pub const LONGEST_PATCH: usize = 16;
pub const LONGEST_CUT: i32 = 1 << 17;
pub const HEADER_BYTES: usize = 32;
pub const HEADER_BLOCK_BYTES: usize = 512;
pub const TRAILER_BYTES: usize = 32;
pub const NEARBY_BYTES: usize = 16;
pub const PATCH_TRIES: usize = 4;
pub const CUT_FILE_ODDS: f32 = 0.3;
pub const SAME_OFFSET_ODDS: f32 = 0.3;
pub const DAMAGE_RANGES: [usize; 5] = [16, 64, 512, 2048, usize::MAX];
pub const DAMAGE_NEAR_END_ODDS: f32 = 0.15;
pub const SINGLE_BYTE_ODDS: f32 = 0.4;
pub const PATCH_HEADER_ODDS: f32 = 0.4;
pub const PATCH_WINDOWS: [usize; 4] = [8, 32, 128, 512];

// Killing mutants.
pub const MUTANTS_PER_SLOW_RUN: usize = 32;
pub const MOST_PARENTS_PER_MUTANT: usize = 6;
pub const NEW_PARENT_EXTRA_SIZE: u32 = 30;
pub const REPLACE_PARENT_ODDS: f32 = 0.3;
pub const NEARBY_MUTANTS: usize = 10;
pub const EXTRA_CALL_TRIES: usize = 24;
/// After this many tries without a kill, a mutant is probably equivalent.
pub const TRIES_PER_MUTANT: u32 = 4_000;
pub const TRIES_FOR_PLAINER_KILLER: u32 = 64;
pub const CRASH_BURDEN: u32 = 60;
pub const STEPS_PER_MUTANT_TRY: u32 = 2_000;
pub const MUTANT_TOURNAMENT_SIZE: usize = 3;

// Examples for a reader.
/// These runs are enough to try each block many times over.
pub const EXAMPLE_BLOCK_RUNS: u64 = 3_000;
pub const EXAMPLE_PATIENCE_ONCE_COVERED: u64 = 300;

// Comparing two versions.
/// The search ends at the first of these shares, and no example is begun after the second.
pub const DIFF_SEARCH_SHARE: f64 = 0.9;
pub const DIFF_ENDS: f64 = 1.1;
/// Once each change has an example, the search goes on for this long, for a crash or another kind of difference.
pub const AFTER_LAST_DIFFERENCE_SHARE: f64 = 0.15;
/// From here on, internal members and sample files may serve to reach a change.
pub const UNREACHED_CHANGE_SHARE: f64 = 0.35;
/// An example that passes `null` waits until here for one that does not.
pub const ODD_SUSPECT_SHARE: f64 = 0.2;
pub const MOST_INVESTIGATING_PART: f64 = 0.4;
pub const DIFF_PATIENCE_PER_PROBE: u64 = 2_000;
pub const ROUNDS_PER_TURN_ONCE_REACHED: u64 = 3;
pub const TURNS_PER_GOAL_LISTING: u64 = 4;
pub const CHANGED_LINES_FIRST_ODDS: f32 = 0.6;
pub const OWN_CONSTANTS_PER_CHANGED_ONE: usize = 2;
pub const MOST_REPEATS_OF_CHANGED_CONSTANT: usize = 20;
pub const MOST_REACHING_PARENTS: usize = 300;
pub const MOST_INFECTED_PARENTS: usize = 60;
pub const FEWEST_PARENTS: usize = 12;
pub const PARENT_DRIFT_ODDS: f32 = 0.01;
pub const INFECTED_PARENT_ODDS: f32 = 0.5;
pub const INTERNAL_PARENT_ODDS: f32 = 0.2;
pub const EXPLAINED_CHANGE_PENALTY: f32 = 4.0;
pub const LENGTHEN_INFECTED_ODDS: f32 = 0.35;
pub const LENGTHEN_PARENT_ODDS: f32 = 0.05;
pub const FURTHER_CALL_COUNTS: [usize; 4] = [1, 1, 2, 3];
pub const OLD_COMPARISON_ODDS: f32 = 0.12;
pub const EXAMINED_PER_BATCH: usize = 8;
/// A weaker hint is as promising as a stronger one that has been examined this power of two more often.
pub const HINT_RANK_WEIGHT: u32 = 3;
pub const BATCHES_PER_DEEP_READING: u64 = 4;
pub const MOST_DIFFERING_READS: usize = 8;
pub const ROUNDS_FOR_PLAINER_SUSPECT: u32 = 8;
/// One kind of difference at one call is made into an example this often in a row without explaining a new change.
pub const MOST_EXAMPLE_TRIES: u32 = 5;
pub const EXAMPLES_OF_A_KIND: usize = 2;
pub const EXAMPLE_PASSES: usize = 3;
pub const LONGEST_UNCUT_TEXT: usize = 12;
pub const MOST_CUTS: usize = 300;
pub const STEADY_RUNS: usize = 6;
pub const MOST_REVERTED_METHODS: usize = 24;
/// A version is taken never to end if it uses up the first number of steps, where the other takes under the second.
pub const LOOP_STEPS: u32 = 5 * CONFIRM_STEPS;
pub const MOST_STEPS_BESIDE_A_LOOP: u32 = FEW_STEPS;
/// Numbers that are nearer than this, relative to their size, would pass each other's assertion.
pub const DOUBLE_TOLERANCE: f64 = 2e-9;
pub const FLOAT_TOLERANCE: f64 = 2e-5;

// Steering by the mistakes that people make.
/// Changing the inputs of tests may take this much of the budget, and never goes on past `MISTAKES_END`.
pub const MISTAKES_SHARE: f64 = 0.07;
pub const MISTAKES_END: f64 = 1.05;
pub const TESTS_FOR_MISTAKES_SHARE: f64 = 0.05;
/// The search for tests of the mistakes that are then left. It gets only time that coverage and mutants have not used.
pub const MISTAKE_SEARCH_SHARE: f64 = 0.3;
/// That search adds this many tests, or one for so many of the class's others if that is more.
pub const LEAST_SEARCHED_TESTS: usize = 12;
pub const TESTS_PER_SEARCHED_TEST: usize = 2;
pub const STATEMENTS_OF_ONE_LINE: usize = 2;
pub const LINES_PER_TEST: usize = 3;
pub const SEARCHED_TEST_ODDNESS: u32 = 14;
/// A test may be so much odder for each mistake that only it notices, up to this number of them.
pub const ODDNESS_PER_MISTAKE: u32 = 6;
pub const MOST_MISTAKES_COUNTED: usize = 2;
pub const DRAFTS_PER_MISTAKE: usize = 3;
pub const NEIGHBOURS_PER_MISTAKE: usize = 2;
pub const MOST_MISSED_MISTAKES: usize = 10;
pub const MOST_CHANGES_FOR_MISTAKES: usize = 4;
pub const MOST_PLAIN_VARIANTS: usize = 20;
pub const RANDOM_VARIANTS: usize = 96;
pub const MOST_VARIANTS_RUN: usize = 96;
pub const MOST_VARIANTS_TO_PROVE: usize = 24;
pub const MOST_DRAFTS_OF_VARIANTS: usize = 4;
pub const MOST_STATEMENTS_ADDED_FOR_MISTAKE: usize = 2;
/// A class gets one test that is only there for a mistake for so many others, and may always have the least number.
pub const TESTS_PER_TEST_FOR_MISTAKES: usize = 4;
pub const LEAST_TESTS_FOR_MISTAKES: usize = 4;
pub const MOST_BURDEN_FOR_MISTAKE: u32 = 80;
pub const VALUES_PER_LITERAL: usize = 2;

// Choosing and shrinking tests.
pub const SPARE_PROGRAM_ROUNDS: usize = 8;
pub const SPARE_PROGRAM_PARENTS: usize = 40;
pub const SPARE_PROGRAM_BATCH: usize = 64;
pub const SIZE_PER_SQUARED_FLAW: u32 = 6;
pub const TEST_OVERHEAD_SIZE: f32 = 100.0;
/// A test with no more probes of its own than this is dropped if JaCoCo's count stays the same without it.
pub const FEW_OWN_PROBES: usize = 2;
pub const SHARED_SETUP_EXTRA_SIZE: u32 = 12;
pub const MOST_SHARED_SETUPS_TRIED: usize = 2;
pub const MOST_MAKERS: usize = 40;
pub const RECIPES_OF_PLAINEST_WAY: usize = 4;
pub const SUBCLASS_EXTRA_SIZE: u32 = 40;
/// Any but the plainest way to make an object must save this much, so that all tests agree on one.
pub const OTHER_WAY_EXTRA_SIZE: u32 = 60;
pub const LEAST_SAVED_SIZE: u32 = 8;
pub const PLAIN_OBJECT_SIZE: u32 = 200;
pub const MOST_BUILDER_RECIPES: usize = 6;
pub const MOST_SHRINK_TRIES: usize = 500;
pub const STEPS_PER_SHRINK_TRY: u32 = 100_000;
pub const HURRIED_SHRINK_TRIES: usize = 60;
/// Candidates are run a few at a time, because a call to the executor costs more than a run.
pub const SHRINK_BATCH: usize = 6;
pub const SHRINK_BATCH_WITH_MUTANTS: usize = 2;
pub const MOST_STAND_IN_VARIABLES: usize = 3;
pub const LONGEST_INLINED_RESULT: usize = 40;
pub const PLAIN_TEXT: &str = "apple";

// Which tests are worth their oddness, which is on the scale of strangeness.
/// A test that is no odder than this is always kept. An odder one must add probes and kills to make up for the rest.
pub const PLAIN_ODDNESS: u32 = 8;
pub const ODDNESS_PER_PROBE: u32 = 4;
pub const ODDNESS_PER_KILL: u32 = 3;
/// A method's only ordinary case, boundary or refusal may be this much odder.
pub const ODDNESS_OF_ONLY_TEST: u32 = 4;
pub const MOST_UNAVOIDABLE_ODDNESS: u32 = 12;
/// For a bean from a constructor without arguments, when the call reads what only another constructor sets.
pub const BARE_BEAN_ODDNESS: u32 = 6;
pub const FURTHER_INTERNAL_ODDNESS: u32 = 3;
pub const VIOLATION_ODDNESS: u32 = 6;
pub const MOST_PLAIN_CALLS: usize = 7;
pub const MOST_PLAIN_ASSERTIONS: usize = 6;
pub const MOST_PLAIN_READS: usize = 4;
/// With more arguments than this, a constructor is worth a test that they are not mixed up.
pub const MOST_ARGUMENTS_READ_BACK: usize = 2;
pub const SIMILAR_TEST_ODDNESS: u32 = 2;
pub const MOST_SIMILAR_TESTS_COUNTED: usize = 4;
pub const EXTRA_LINE_ODDNESS: u32 = 2;
/// An ordinary case is no odder than this.
pub const ORDINARY_ODDNESS: u32 = 9;
pub const ORDINARY_CANDIDATES_OF_A_KIND: usize = 8;
pub const ORDINARY_DRAFTS_PER_PATH: usize = 2;
pub const MOST_ORDINARY_DRAFTS: usize = 6;
pub const MOST_SPARE_TESTS: usize = 12;
pub const MOST_SPARE_CANDIDATES: usize = 24;

// Observing and asserting.
/// A test has more assertions than usual only for values that changed or come from its input, as a mapper's do.
pub const USUAL_ASSERTIONS: usize = 6;
pub const MOST_ASSERTIONS: usize = 10;
pub const ASSERTIONS_FOR_MUTANTS: usize = 2;
pub const MOST_UNCHANGED_ASSERTIONS: usize = 2;
/// All the properties of an object this small are asserted, even those that are null or zero.
pub const PROPERTIES_OF_SMALL_OBJECT: usize = 3;
pub const MOST_LONE_DEFAULTS: usize = 2;
pub const MOST_FACTS_OF_DEPENDENCY: usize = 4;
/// What a skipped element, a cast to a hidden class, a lone size or a repeated call under test adds to a test's oddness.
pub const CLUTTER_ODDNESS: u32 = 12;
/// A `toString` that holds all of an object's values stands for this many assertions or more.
pub const FEWEST_FACTS_FOR_TEXT: usize = 3;
pub const MOST_FACTS_BESIDE_TEXT: usize = 1;
/// A shorter text may be part of a result by chance.
pub const SHORTEST_KNOWN_PART: usize = 3;
/// The limits of the staged reading that finds a call's effects.
pub const MOST_READS: usize = 240;
pub const MOST_READING_ROUNDS: usize = 10;
pub const READS_PER_RUN: usize = 40;
pub const MOST_REPEATED_READS: usize = 16;
pub const DEEPEST_READ: usize = 4;
pub const DEEPEST_READ_OF_DEPENDENCY: usize = 2;
pub const MOST_GETTERS_READ: usize = 48;
pub const MOST_ELEMENTS_READ: usize = 4;
pub const MOST_COLUMNS_READ: usize = 12;
pub const LONGEST_CELL: usize = 30;
pub const MOST_COLUMNS: usize = 2;
pub const MOST_ENTRIES_READ: usize = 6;
pub const MOST_LOOKUPS: usize = 12;
pub const MOST_PASSED_KEYS: usize = 3;
pub const MOST_CONSTANT_KEYS: usize = 3;
pub const MOST_REMEMBERED_READS: usize = 24;
pub const MOST_METHODS_IN_FOOTPRINT: usize = 48;
pub const MOST_IMPLEMENTATIONS_IN_FOOTPRINT: usize = 6;
pub const ROOM_FOR_LINE_ENDS: usize = 8;
/// The limits of the getter calls that are appended without staging.
pub const MOST_OBSERVERS: usize = 64;
pub const MOST_GETTERS_OF_SUBJECT: usize = 32;
pub const MOST_GETTERS_OF_OTHER_OBJECT: usize = 6;
pub const MOST_GETTERS_OF_GETTER: usize = 3;
pub const ROOM_FOR_OTHER_OBJECTS: usize = 8;
pub const ASSERTED_START_OF_ARRAY: i32 = 12;
pub const LEAST_OBSERVER_EFFICIENCY: f32 = 0.2;
pub const MOST_FIELDS_A_GETTER_WRITES: usize = 3;

// Searching for crashes.
/// The part of its budget that a search for crashes alone explores for. The rest is for judging what it found.
pub const CRASH_EXPLORATION_SHARE: f64 = 0.7;
/// A line that is covered may still crash on other values, so a search for crashes goes on for longer.
pub const CRASH_PATIENCE_ONCE_COVERED: u64 = 15_000;
/// Judging the crashes may take this part of a class's time and so many seconds, or so many runs.
pub const CRASH_JUDGING_TIME: (f64, f64) = (0.1, 1.5);
pub const CRASH_JUDGING_RUNS: u64 = 10_000;
pub const PROGRAMS_PER_CRASH: usize = 4;
pub const MOST_CRASH_PLACES: usize = 200;
/// Each reported crash costs a fresh JVM.
pub const MOST_CRASHES_PER_CLASS: usize = 12;
pub const MOST_TEXT_CUTS: usize = 300;
/// A loop is shrunk with the first number of steps, and must then outlast the second.
pub const SHRINKING_LOOP_STEPS: u32 = 2 * FEW_STEPS;
pub const ENDLESS_STEPS: u32 = 20 * MANY_STEPS;
/// If a call ends after more steps than this once one of its numbers is lowered, its work grows with that number.
pub const STEPS_OF_GROWING_WORK: u32 = MANY_STEPS / 100;
/// A crash that needs a larger number, or a smaller fraction, is put down to the caller.
pub const LARGEST_FAIR_NUMBER: f64 = 1e6;
pub const SMALLEST_FAIR_FRACTION: f64 = 1e-3;
/// The same for a stack overflow, and for a number within the text that a loop or a stack overflow needs.
pub const LARGEST_FAIR_DEPTH: f64 = 500.0;
pub const MOST_FAIR_DIGITS: usize = 4;
/// An array is filled up to this length, to see whether it was only too short for the call.
pub const AMPLE_LENGTH: usize = 64;

// Searching for broken contracts.
pub const CONTRACT_SEARCH_SHARE: f64 = 0.8;
pub const CONTRACT_BATCH: usize = 64;
pub const CONTRACT_STEPS: u32 = 30_000;
pub const PATIENCE_PER_CLAIM: u64 = 1_500;
pub const INVESTIGATIONS_PER_ORIGIN: u32 = 4;
pub const MOST_PASSING_CONTRACT_TESTS: usize = 2;
pub const FEWEST_CONTRACT_ROUNDS: usize = 8;
pub const MOST_EMPTY_CONTRACT_ROUNDS: usize = 10;
pub const SIZE_WORTH_A_PROBE: i64 = 40;
pub const CHANGE_LITERAL_OF_COPY_ODDS: f32 = 0.8;
pub const SWAP_LITERALS_OF_COPY_ODDS: f32 = 0.15;
pub const MOST_KEPT_OBJECTS: usize = 400;
pub const MOST_RELATED_CLASSES: usize = 24;
pub const LONGEST_SETUP: usize = 28;
pub const MOST_WEIGHT_OF_PROMISES: usize = 40;
pub const ORACLE_WEIGHT: usize = 3;
pub const KEEP_ORDINARY_OBJECT_ODDS: f32 = 0.003;
pub const USED_RECEIVER_ODDS: f32 = 0.5;
pub const NEAR_VALUE_ODDS: f32 = 0.4;
pub const SWAP_OPERANDS_ODDS: f32 = 0.4;
pub const KEPT_OBJECT_ODDS: f32 = 0.55;
pub const NEAR_COPY_ODDS: f32 = 0.5;
pub const MOST_NESTED_VIEWS: usize = 3;
pub const CALLS_ON_OBJECT: [usize; 8] = [0, 0, 0, 1, 1, 2, 3, 5];
pub const CALLS_ON_VIEW: [usize; 8] = [0, 0, 0, 0, 0, 1, 1, 2];
pub const VIEW_ODDS: f32 = 0.3;
pub const OBJECT_FROM_ENTRY_ODDS: f32 = 0.4;
pub const KEPT_PEER_ODDS: f32 = 0.4;
pub const SMALL_INDEX_ODDS: f32 = 0.9;
pub const PRESENT_ELEMENT_ODDS: f32 = 0.65;

// Requests to controllers.

/// Until this share of the time, the values of a failing request are changed.
pub const REPAIRING_REQUESTS_ENDS: f64 = 0.6;
/// The shares of the budget for trying other requests, and for giving them assertions.
pub const VARIED_REQUESTS_SHARE: f64 = 0.35;
pub const FINISHING_REQUESTS_SHARE: f64 = 0.4;
/// The rest of the search gets what the requests leave, and at least what this leaves.
pub const MOST_SHARE_OF_REQUESTS: f64 = 0.8;
pub const TRIES_FOR_CONTROLLER: usize = 12;
pub const TRIES_FOR_ROWS: usize = 3;
pub const TRIES_FOR_TABLE_ROW: usize = 6;
pub const TRIES_FOR_ANSWERS: u64 = 3;
pub const MOST_STRANGENESS_OF_ANSWERS: u32 = 12;
pub const LONGEST_SET_UP_OF_REQUEST: usize = 90;
pub const MOST_CLASSES_OF_ROWS: usize = 5;
pub const MOST_PROPERTIES_OF_ROW: usize = 6;
pub const MOST_OFFERS_OF_ROW: usize = 10;
pub const DEEPEST_ROW: u32 = 5;
/// The worker lists what it saw of a response in pages of a thousand characters.
pub const PAGES_OF_FACTS: usize = 5;
pub const MOST_REPAIRS_OF_REQUEST: usize = 40;
/// A failing request has got further if it takes this many steps more.
pub const STEPS_THAT_ARE_PROGRESS: u32 = 8;
pub const MOST_COMPARED_VALUES: usize = 6;
pub const LONGEST_COMPARED_VALUE: usize = 40;
pub const MOST_CHOICES_TRIED: usize = 8;
pub const MOST_VIOLATIONS_OF_HANDLER: usize = 24;
pub const LONGEST_BOUNDARY_TEXT: usize = 5_000;
pub const MOST_REQUESTS_TRIED_FOR_KILLS: usize = 24;
/// How many values of a body or a model a test expects, how many of one attribute, and how many stored ones.
pub const MOST_CHECKS_OF_CONTENT: usize = 7;
pub const MOST_CHECKS_OF_ATTRIBUTE: usize = 3;
pub const MOST_EFFECTS_OF_REQUEST: usize = 6;
/// A value of this rank is expected only if a mutant needs it.
pub const UNTELLING_RANK: u32 = 6;
/// A longer id is a random one, which no two rows share.
pub const LONGEST_COUNTED_ID: usize = 12;

// Proving the causes that names state.

/// After this factor of the time and these further seconds, a test gets a name with no cause.
pub const PROOFS_END: (f64, f64) = (1.8, 15.0);
pub const MOST_FLIPPED_DECISIONS: usize = 10;
/// How many programs near a test are run, and how many if the test is slow.
pub const MOST_NEAR_PROGRAMS: usize = 48;
pub const MOST_NEAR_SLOW_PROGRAMS: usize = 4;
/// How many other tests of the same method lend an argument.
pub const MOST_LENDING_TESTS: usize = 2;
pub const MOST_CHANGED_PARTS: usize = 14;

// Ambient state, files that are named by a text, and the team's own set-up.

/// The odds that a program sets state which the call reads: one such as the signed-in user, and one that has a default.
pub const SET_USUAL_STATE_ODDS: f32 = 0.85;
pub const SET_OTHER_STATE_ODDS: f32 = 0.2;
/// The odds that a change to a program sets its state in another way.
pub const VARY_STATE_ODDS: f32 = 0.06;
/// How much likelier the best way to set a state is than each other one.
pub const FIRST_SETTER_WEIGHT: f32 = 4.0;
/// The odds that a `String` is a temporary path, if its name says so, and if only its method opens a file.
pub const NAMED_PATH_ODDS: f32 = 0.7;
pub const UNNAMED_PATH_ODDS: f32 = 0.2;
/// What is left of the weight of other ways to make a type for which the team has provided one.
pub const NOT_PROVIDED_FACTOR: f32 = 0.05;
/// A way to make an object must have failed this often before the report asks the user for one.
pub const FAILURES_THAT_SHOW_A_LACK: f32 = 5.0;
/// How many ways to sign a user in are drawn for the set-up of a request, which takes the plainest.
pub const TRIES_FOR_REQUEST_STATE: usize = 16;

// Rows in the test database.

/// A program that reaches the database takes about as long as this many others.
pub const RUNS_PER_DATABASE_RUN: u64 = 10;
/// A schema with no more tables than this has a way to fill each, whatever the class under test.
pub const FEW_TABLES: usize = 12;
pub const MOST_METHODS_NEAR_TABLES: usize = 80;
/// How many tables are read to see what a call has stored.
pub const MOST_TABLES_READ: usize = 5;
/// How many rows may be in the making at once, each for the one before it.
pub const MOST_ROWS_IN_MAKING: usize = 6;
pub const FIRST_ROW_ODDS: f32 = 0.75;
pub const FURTHER_ROW_ODDS: f32 = 0.15;
pub const FURTHER_ROW_FACTOR: f32 = 0.4;
/// The weight of a table whose rows another holds, against that other.
pub const RELATIVE_ROW_FACTOR: f32 = 0.6;
pub const ELEMENT_ROW_ODDS: f32 = 0.25;
pub const REUSE_ROW_ODDS: f32 = 0.85;
pub const INSERT_ROW_ODDS: f32 = 0.12;
/// The odds that a stored entity is read into the session of the code under test before it is passed.
pub const LOADED_ROW_ODDS: f32 = 0.35;
pub const NEW_ENTITY_ODDS: f32 = 0.15;
pub const NEW_ENTITY_FOR_CREATOR_ODDS: f32 = 0.65;
/// The odds that a text of a row gives way to another plausible one, and is not edited.
pub const RENEW_ROW_TEXT_ODDS: f32 = 0.8;
pub const USUAL_ROW_VALUE_ODDS: f32 = 0.8;
pub const UNLINKED_ARGUMENT_ODDS: f32 = 0.15;
/// The odds that an argument is a value of a row: for a call that may look one up, and for any other.
pub const LINKED_VALUE_ODDS: f32 = 0.8;
pub const STRAY_LINKED_VALUE_ODDS: f32 = 0.3;
/// The odds of using a row that the project's own scripts have inserted.
pub const SAMPLE_VALUE_ODDS: f32 = 0.8;
pub const SAME_NAME_WEIGHT: f32 = 60.0;
pub const SHARED_WORD_WEIGHT: f32 = 12.0;
/// How often rows and arguments are made anew for a call that should find something, and how many of those are read.
pub const ROW_CASE_TRIES: usize = 12;
pub const MOST_ROW_DRAFTS: usize = 3;
pub const ROW_CASES_SHARE: f64 = 0.2;
pub const QUERY_TESTS_END: f64 = 1.5;
pub const MOST_QUERIES: usize = 40;
pub const MOST_CONSTRAINT_TESTS: usize = 3;
pub const MOST_CONDITIONS_TRIED: usize = 20;
/// How many rows that narrowly miss a query a test may have.
pub const MOST_NEAR_MISSES: usize = 4;
