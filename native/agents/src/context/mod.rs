//! What a prompt shows of the code: listings that fit a window, signatures, target paths and slices.

mod dead_ends;
mod hurdles;
mod listing;
mod methods;
mod names;
mod paths;
mod slices;

pub use dead_ends::dead_ends;
pub use hurdles::{Hurdle, hurdles};
pub use listing::{Extent, NoListing, callees_elsewhere, listing, method_context};
pub use methods::{Method, methods};
pub use names::{Names, outline, ways_to_build};
pub use paths::{Gaps, PathChoice, TargetPath, choose_paths};
pub use slices::{ProposedSlice, Slice, check_slices, structural_slices};

/// Estimates a text's tokens at 3.5 bytes each, with a run of spaces as one byte. That errs high for Java, since a
/// prompt that is too long wastes a call.
pub fn estimate_tokens(text: &str) -> usize {
    let bytes: usize = text.split([' ', '\t']).filter(|word| !word.is_empty()).map(|word| word.len() + 1).sum();
    (bytes * 2).div_ceil(7)
}
