module sample.clock {
    exports clock;
}
