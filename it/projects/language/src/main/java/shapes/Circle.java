package shapes;

public record Circle(int radius) implements Shape {
    public Circle {
        if (radius <= 0) {
            throw new IllegalArgumentException("radius must be positive");
        }
    }
}
