//! Every file that these tests render is compiled with `-Xlint:all -Werror` and run.

mod blocks;
mod fakes;
mod java;
mod jdk;
mod names;
mod reruns;
mod style;
mod support;
mod written;
