package drift;

import java.util.Objects;

public class Inputs {
    public int careless(String text, int[] numbers, int at) {
        return text.length() + numbers[at];
    }

    public int explicit(int age) {
        if (age < 0) {
            throw new IllegalArgumentException("age must not be negative");
        }
        return age;
    }

    public String precondition(String name) {
        return Objects.requireNonNull(name, "name is required");
    }

    public void silent(int ignored) {}
}
