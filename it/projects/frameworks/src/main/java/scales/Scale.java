package scales;

import java.util.List;

public class Scale {
    public double average(int first, int second) {
        return (first + second) / 2.0;
    }

    public int[] pair(int weight) {
        return new int[] {weight, weight + 1};
    }

    public List<String> label(int weight) {
        if (weight < 0) {
            throw new IllegalArgumentException("weight must not be negative");
        }
        return List.of(weight > 9 ? "heavy" : "light");
    }
}
