//! Builds the whole code property graph of a JDK's `java.base`, and keeps it in memory.
//!
//! `cargo run --release -p mockless-analysis --example graph_benchmark -- JDK_HOME RELEASE [EVERY_NTH_FILE] [THREADS]`

#![allow(clippy::print_stdout)]

use std::error::Error;
use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;
use std::{env, fs, thread};

use mockless_analysis::graph::{MethodGraph, Unit};
use mockless_analysis::{SourceJar, with_deep_stack};
use mockless_index::{ClassIndex, Classpath};
use mockless_java::syntax::{Kind, Tree};
use mockless_model::Origin;

type Analysed = (Unit, Vec<MethodGraph>);

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [home, release, ..] = &arguments[..] else {
        return Err("usage: graph_benchmark JDK_HOME RELEASE [EVERY_NTH_FILE] [THREADS]".into());
    };
    let number = |at: usize, default| arguments.get(at).map_or(Ok(default), |text| text.parse::<usize>());
    let (java_home, stride, threads) = (PathBuf::from(home), number(2, 1)?.max(1), number(3, 2)?);

    // The index shows only the JDK's API. As a class folder, java.base has its internals too, as a project has.
    let extracted = tempfile::tempdir()?;
    let mut jimage = Command::new(java_home.join("bin/jimage"));
    jimage.args(["extract", "--include", "regex:/java.base/.*", "--dir"]).arg(extracted.path());
    if !jimage.arg(java_home.join("lib/modules")).status()?.success() {
        return Err("jimage could not extract java.base".into());
    }
    let classes = vec![extracted.path().join("java.base")];

    let start = Instant::now();
    let sources = SourceJar::open(&java_home.join("lib/src.zip"))?;
    let release = release.parse()?;
    let index = ClassIndex::build(&Classpath {
        class_dirs: classes.clone(),
        test_class_dirs: Vec::new(),
        entries: classes,
        java_home,
        release,
    })?;
    let files: Vec<&str> = sources.files().filter(|file| file.starts_with("java.base/")).step_by(stride).collect();
    let next = AtomicUsize::new(0);
    let work = || -> Vec<Analysed> {
        let mine = std::iter::from_fn(|| files.get(next.fetch_add(1, Ordering::Relaxed)));
        mine.filter_map(|file| {
            analyse(&sources, file, &index).map_err(|error| println!("refused {file}: {error}")).ok()
        })
        .collect()
    };
    let analysed: Vec<Analysed> = thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(|| with_deep_stack(work))).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("analysis does not panic")).collect()
    });
    println!("wall time: {:.1} s on {threads} threads", start.elapsed().as_secs_f64());
    print_resources();
    print_totals(&analysed);
    Ok(())
}

fn analyse(sources: &SourceJar, file: &str, index: &ClassIndex) -> Result<Analysed, Box<dyn Error>> {
    let unit = Unit::new(file.to_owned(), Origin::Project, Tree::parse(sources.read(file)?)?, index);
    let graphs = unit.methods().filter_map(|method| MethodGraph::of(&unit, method)).collect();
    Ok((unit, graphs))
}

/// Linux only; elsewhere, run the benchmark under `time`.
fn print_resources() {
    let (Ok(stat), Ok(status)) = (fs::read_to_string("/proc/self/stat"), fs::read_to_string("/proc/self/status"))
    else {
        return;
    };
    let ticks: f64 = stat.split(' ').skip(13).take(2).filter_map(|field| field.parse::<f64>().ok()).sum();
    println!("CPU time: {:.1} s", ticks / 100.0);
    println!("peak memory: {}", status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("").trim());
}

fn print_totals(analysed: &[Analysed]) {
    let total = |count: &dyn Fn(&Unit) -> usize| analysed.iter().map(|(unit, _)| count(unit)).sum::<usize>();
    let calls = |unit: &Unit, is_resolved: bool| {
        let calls = unit.tree.root().subtree().filter(|node| node.is(Kind::Call));
        calls.filter(|call| unit.facts.method(*call).is_some() == is_resolved).count()
    };
    let graphs = || analysed.iter().flat_map(|(_, graphs)| graphs);
    println!(
        "files: {}, of which {} with a syntax error",
        analysed.len(),
        total(&|unit| usize::from(unit.tree.first_error().is_some()))
    );
    println!(
        "lines: {}, syntax nodes: {}",
        total(&|unit| unit.tree.line_count()),
        total(&|unit| unit.tree.node_count())
    );
    println!("calls: {} resolved, {} not", total(&|unit| calls(unit, true)), total(&|unit| calls(unit, false)));
    let edges: usize = graphs().map(|method| method.graph.edge_count()).sum();
    println!("method graphs: {}, control-flow and def-use edges: {edges}", graphs().count());
}
