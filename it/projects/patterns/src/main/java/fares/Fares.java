package fares;

public class Fares {
    public int of(Ticket ticket) {
        return switch (ticket) {
            case Ticket.Single(int zones) when zones > 3 -> 900;
            case Ticket.Single single -> 300;
            case Ticket.Season(int months, boolean student) -> student ? 2000 : 4000;
        };
    }
}
