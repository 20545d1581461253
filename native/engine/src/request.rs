//! What a plugin asks for, as it arrives in JSON. Paths are absolute, and every default has been filled in.
//! No other crate sees these types: the fields are described where they end up, in [`Settings`].

use std::collections::BTreeMap;
use std::path::PathBuf;

use mockless_goal_diff::Before;
use mockless_model::ClassName;
use mockless_project::{
    Baseline, Engine, Feature, GuardSettings, Limits, LlmOptions, OutputSettings, ProbeCount, ProjectModel,
    SearchSettings, Selectors, Settings, Shard,
};
use serde::Deserialize;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Request {
    pub goal: Goal,
    pub project: ProjectModel,
    pub options: Options,
    pub tools_dir: PathBuf,
    pub work_dir: PathBuf,
    pub baseline_exec: Option<PathBuf>,
    #[serde(default)]
    pub baseline_probes: BTreeMap<ClassName, ProbeCount>,
    pub failing_tests: Vec<String>,
    #[serde(default)]
    pub tests_not_run: Vec<String>,
    pub existing_tests: Option<Vec<String>>,
    /// For `CompareTests` and `MeasureStaged`: the files below `staged/` that they are about.
    #[serde(default)]
    pub staged_tests: Vec<PathBuf>,
    /// For `Diff`: the version to compare with.
    pub before: Option<Before>,
    /// For `Check`: globs of the tests to judge. With none, those changed `since` are judged, or else all.
    #[serde(default)]
    pub tests: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Goal {
    Preflight,
    Generate,
    Inspect,
    AnalyzeTests,
    /// Compares the generated tests with the hand-written ones, for the report of `Generate`.
    CompareTests,
    Contracts,
    Refresh,
    Diff,
    Check,
    Gaps,
    Aggregate,
    /// Takes tests out of a staged file that the build has found fault with, or adds `final` to it.
    EditStaged,
    /// Measures the coverage of the files in `staged_tests` again, after the build has changed them.
    MeasureStaged,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Options {
    pub classes: Vec<String>,
    pub exclude: Vec<String>,
    pub max_seconds: Option<f64>,
    pub stop_seconds: Option<f64>,
    pub seconds_per_class: f64,
    pub executions_per_class: Option<u64>,
    pub seed: i64,
    pub workers: usize,
    pub worker_heap_mb: u32,
    pub test_suffix: String,
    pub output_dir: PathBuf,
    pub tag: Option<String>,
    pub fakes: bool,
    #[serde(default)]
    pub fake_types: Vec<String>,
    #[serde(default)]
    pub inject_fields: bool,
    pub base_class: Option<String>,
    #[serde(default)]
    pub factory_classes: Vec<String>,
    #[serde(default)]
    pub append: bool,
    #[serde(default)]
    pub accept: bool,
    #[serde(default)]
    pub ignore_existing_tests: bool,
    pub since: Option<String>,
    pub shard: Option<Shard>,
    pub shard_dir: Option<PathBuf>,
    pub module_id: Option<String>,
    pub build_root: Option<PathBuf>,
    pub never_call: Vec<String>,
    pub state_dir: PathBuf,
    pub without: Vec<Feature>,
    #[serde(default)]
    pub engine: Engine,
    pub llm: Option<LlmOptions>,
}

impl Request {
    /// Sorts each option into the part of the settings that needs it. The patterns name every field, so that a new
    /// option does not compile until it has a place.
    pub fn settings(&self) -> Settings {
        let Request {
            goal: _,
            staged_tests: _,
            before: _,
            tests: _,
            project,
            options,
            tools_dir,
            work_dir,
            baseline_exec,
            baseline_probes,
            failing_tests,
            tests_not_run,
            existing_tests,
        } = self.clone();
        let Options {
            classes,
            exclude,
            max_seconds,
            stop_seconds,
            seconds_per_class,
            executions_per_class,
            seed,
            workers,
            worker_heap_mb,
            test_suffix,
            output_dir,
            tag,
            fakes,
            fake_types,
            inject_fields,
            base_class,
            factory_classes,
            append,
            accept,
            ignore_existing_tests,
            since,
            shard,
            shard_dir,
            module_id,
            build_root,
            never_call,
            state_dir,
            without,
            engine,
            llm,
        } = options;
        Settings {
            baseline: Baseline {
                exec: baseline_exec,
                probes: baseline_probes,
                failing_tests,
                tests_not_run,
                test_classes: existing_tests,
            },
            selectors: Selectors { classes, exclude, since, shard },
            limits: Limits { max_seconds, stop_seconds, workers: workers.max(1) },
            search: SearchSettings {
                engine,
                seed,
                seconds_per_class,
                executions_per_class,
                fakes,
                fake_types,
                inject_fields,
                base_class,
                factory_classes,
                ignore_existing_tests,
                without,
            },
            guard: GuardSettings { heap_mb: worker_heap_mb, never_call, namesakes: Vec::new() },
            output: OutputSettings { dir: output_dir, test_suffix, tag, append },
            shard_dir: shard_dir.unwrap_or_else(|| state_dir.join("shards")),
            build_root: build_root.unwrap_or_else(|| project.base_dir.clone()),
            module_id: module_id.unwrap_or_else(|| "module".to_owned()),
            checkout: Default::default(),
            project,
            llm,
            accept,
            tools_dir,
            work_dir,
            state_dir,
        }
    }
}
