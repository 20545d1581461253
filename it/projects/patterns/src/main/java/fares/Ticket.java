package fares;

public sealed interface Ticket {
    record Single(int zones) implements Ticket {}

    record Season(int months, boolean student) implements Ticket {}
}
