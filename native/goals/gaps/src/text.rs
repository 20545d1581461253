//! The short text for the console and `gaps.txt`.

use crate::record::{Gap, Path, PathKind, Record, Status, Totals};

const MOST_GAPS: usize = 10;
const MOST_CLASSES: usize = 10;
/// Each gap shows this many of its paths, and as many of its mutants.
const MOST_ITEMS: usize = 2;

/// `json` is the path of the file that has the details.
pub(crate) fn of(record: &Record, json: &str) -> String {
    let count = record.gaps.len() + record.gaps_left_out;
    let mut lines = vec![match (count, record.classes.len()) {
        (0, _) if record.status == Status::Gaps => "No gaps were found, but not all could be measured.".to_owned(),
        (0, 0) => "No gaps: no selected class has logic to test.".to_owned(),
        (0, measured) => format!("No gaps in the {} measured.", counted(measured, "class", "classes")),
        _ => format!(
            "{} left to test, the most valuable first:",
            counted(count, "method has something", "methods have something")
        ),
    }];
    for (number, gap) in (1..).zip(record.gaps.iter().take(MOST_GAPS)) {
        lines.push(format!("{number}. {}#{} ({}:{}): {}", gap.class, gap.method, gap.file, gap.line, missed(gap)));
        let paths = gap.paths.iter().take(MOST_ITEMS).map(path);
        let mutants = gap.mutants.iter().take(MOST_ITEMS).map(|it| format!("{}, line {}", it.change, it.line));
        lines.extend(paths.chain(mutants).map(|item| format!("     {item}")));
    }
    if count > record.gaps.len().min(MOST_GAPS) {
        lines.push(format!("and {} more.", count - record.gaps.len().min(MOST_GAPS)));
    }
    for class in record.classes.iter().take(MOST_CLASSES) {
        lines.push(format!("{}: {}", class.class, totals(&class.totals)));
        lines.extend(class.notes.iter().map(|note| format!("     {note}")));
    }
    if record.classes.len() > 1 {
        lines.push(format!("All {} classes: {}", record.classes.len(), totals(&record.totals)));
    }
    if let Some(first) = record.no_time.first() {
        lines.push(format!(
            "No time was left for {}, such as {first}. Name them in mockless.classes, or raise mockless.maxMinutes.",
            counted(record.no_time.len(), "class", "classes")
        ));
    }
    lines.extend(record.notes.iter().cloned());
    lines.push(match count {
        0 => format!("The figures are in {json}"),
        _ => format!("Conditions, nearest programs, set-up code and call order are in {json}"),
    });
    lines.join("\n") + "\n"
}

fn missed(Gap { missed, never_runs, .. }: &Gap) -> String {
    if *never_runs {
        let (lines, branches) =
            (counted(missed.lines, "line", "lines"), counted(missed.branches, "branch", "branches"));
        return format!("never runs; {lines}, {branches}");
    }
    let parts = [
        (missed.lines, "missed line", "missed lines"),
        (missed.branches, "missed branch", "missed branches"),
        (missed.mutants, "live mutant", "live mutants"),
    ];
    let parts: Vec<String> =
        parts.iter().filter(|it| it.0 > 0).map(|(count, one, many)| counted(*count, one, many)).collect();
    if parts.is_empty() { "a lambda that never runs".to_owned() } else { parts.join(", ") }
}

fn path(Path { kind, first_line, last_line, conditions, .. }: &Path) -> String {
    let lines =
        if first_line == last_line { format!("line {first_line}") } else { format!("lines {first_line}-{last_line}") };
    match (kind, conditions.last()) {
        (PathKind::Branch, Some(way)) => format!("no test in which {way}"),
        (_, Some(condition)) => format!("no test runs {lines}, where {condition}"),
        (_, None) => format!("no test runs {lines}"),
    }
}

fn totals(Totals { lines, branches, mutants }: &Totals) -> String {
    let rest = [(mutants.equivalent, "equivalent"), (mutants.untried, "untried")];
    let rest: String = rest.iter().filter(|it| it.0 > 0).map(|(count, kind)| format!(", {count} {kind}")).collect();
    format!(
        "lines {}/{}, branches {}/{}, mutants killed {}/{}{rest}",
        lines.covered, lines.total, branches.covered, branches.total, mutants.killed, mutants.total
    )
}

fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
