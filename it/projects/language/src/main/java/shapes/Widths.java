package shapes;

public class Widths {
    public int of(Shape shape) {
        if (shape instanceof Circle circle) {
            return 2 * circle.radius();
        }
        return ((Square) shape).side();
    }
}
