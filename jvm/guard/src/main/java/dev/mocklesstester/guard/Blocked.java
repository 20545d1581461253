package dev.mocklesstester.guard;

/** This is thrown in place of an effect that the guard stops. It is an error, so that most handlers let it pass. */
public final class Blocked extends Error {
    private static final long serialVersionUID = 1L;

    Blocked(String trip) {
        super(trip, null, false, false);
    }
}
