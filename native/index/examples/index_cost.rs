//! Measures the time and peak memory of indexing a JDK and the jars in a folder.
//!
//! `cargo run --release -p mockless-index --example index_cost -- JAVA_HOME RELEASE FOLDER_OF_JARS`

use std::error::Error;
use std::io::{self, Write};
use std::time::Instant;
use std::{env, fs};

use mockless_index::{ClassIndex, Classpath};
use mockless_model::{ClassName, Origin};

fn main() -> Result<(), Box<dyn Error>> {
    let [java_home, release, folder] = &env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: index_cost JAVA_HOME RELEASE FOLDER_OF_JARS".into());
    };
    let mut entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    let classpath = Classpath {
        class_dirs: Vec::new(),
        test_class_dirs: Vec::new(),
        entries,
        java_home: java_home.into(),
        release: release.parse()?,
    };

    let index = measure("build the index", || ClassIndex::build(&classpath))??;
    let lists = measure("first subtypes (builds the tables)", || index.subtypes(&ClassName::new("java/util/List")))?;
    measure("later subtypes", || index.subtypes(&ClassName::new("java/io/InputStream")))?;
    measure("suppliers of InputStream", || index.suppliers(&ClassName::new("java/io/InputStream")))?;
    measure("suppliers of String", || index.suppliers(&ClassName::new("java/lang/String")))?;
    measure("first look-up by simple name", || index.named("Builder"))?;
    let classes = index.names(Origin::Dependency);
    measure("every declaration in the jars", || classes.iter().filter_map(|name| index.class(name)).count())?;
    measure("every method body in the jars", || classes.iter().filter_map(|name| index.code(name)).count())?;

    let mut out = io::stdout();
    let (jars, jdk) = (classpath.entries.len(), index.names(Origin::Jdk).len());
    writeln!(out, "{jars} jars, {} classes in them, {jdk} exported by the JDK, {} lists", classes.len(), lists.len())?;
    Ok(index.notes().iter().try_for_each(|note| writeln!(out, "{note}"))?)
}

fn measure<T>(step: &str, work: impl FnOnce() -> T) -> io::Result<T> {
    let (start, cpu_start) = (Instant::now(), cpu_millis());
    let result = work();
    let mut line = format!("{step:<36} {:>6} ms", start.elapsed().as_millis());
    if let (Some(before), Some(after), Some(peak)) = (cpu_start, cpu_millis(), peak_megabytes()) {
        line += &format!(", CPU {:>5} ms, peak memory {peak} MB", after - before);
    }
    writeln!(io::stdout(), "{line}")?;
    Ok(result)
}

/// User and system time, which Linux counts in hundredths of a second.
fn cpu_millis() -> Option<u64> {
    let stat = fs::read_to_string("/proc/self/stat").ok()?;
    let fields = stat.rsplit_once(')')?.1.split_whitespace();
    fields.skip(11).take(2).map(|ticks| Some(ticks.parse::<u64>().ok()? * 10)).sum()
}

/// Only Linux tells.
fn peak_megabytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
    Some(kilobytes.parse::<u64>().ok()? / 1024)
}
