module sample.alarm {
    requires sample.clock;
}
