//! Every file that these tests render is compiled with `-Xlint:all -Werror` and run.

mod appending;
mod blocks;
mod fakes;
mod house;
mod java;
mod jdk;
mod names;
mod reruns;
mod structure;
mod style;
mod support;
mod written;
