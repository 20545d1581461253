//! Finds the coverage probes of the methods with recently changed lines, which the search aims at first.

use fixedbitset::FixedBitSet;

use crate::Subject;
use crate::executor::Layout;

/// For each method with a changed line, two sets of probes to cover: those on its changed lines, and all of them.
pub(super) struct Changes(Vec<(FixedBitSet, FixedBitSet)>);

impl Changes {
    pub fn new(subject: &Subject, layout: &Layout, wanted: &FixedBitSet) -> Changes {
        let mut methods = Vec::new();
        for (at, method) in layout.methods.iter().enumerate() {
            let code = subject.index.code(&method.owner);
            let Some((first, last)) = code.and_then(|code| code.method(&method.name, &method.descriptor)?.lines) else {
                continue;
            };
            let probes = || layout.probes.iter().enumerate().filter(|(_, place)| place.method == at);
            let mut changed = FixedBitSet::with_capacity(wanted.len());
            for lines in subject.changed_lines.iter().filter(|lines| *lines.start() <= last && *lines.end() >= first) {
                // Include the next probe after the change, because JaCoCo puts a probe after the code that it counts.
                let later = probes().map(|(_, place)| place.line).filter(|line| line >= lines.end());
                let reach = *lines.start()..=later.min().unwrap_or(last);
                changed.extend(probes().filter(|(_, place)| reach.contains(&place.line)).map(|(probe, _)| probe));
            }
            changed.intersect_with(wanted);
            let all = probes().map(|(probe, _)| probe).filter(|probe| wanted.contains(*probe));
            if !changed.is_clear() {
                methods.push((changed, all.collect()));
            }
        }
        Changes(methods)
    }

    /// The probes of the methods in which a changed line is still uncovered, if there are any.
    pub fn open_probes(&self, covered: &FixedBitSet) -> Option<FixedBitSet> {
        let open = self.0.iter().filter(|(changed, _)| !changed.is_subset(covered));
        open.map(|(_, all)| all.clone()).reduce(|one, other| &one | &other)
    }
}
