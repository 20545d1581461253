//! One test binary, as each costs a link and most of these tests share a helper.

mod flow;
mod learnt;
mod project;
mod protocol;
mod resolution;
mod robustness;
mod slices;
mod sources;
