//! Every file that these tests render is compiled with `-Xlint:all -Werror` and run.

mod appending;
mod blocks;
mod clean_up;
mod conventions;
mod fakes;
mod java;
mod jdk;
mod merges;
mod names;
mod records;
mod requests;
mod reruns;
mod source_tests;
mod structure;
mod style;
mod support;
mod values;
