package reach;

public abstract class Template {
    private final int width;

    protected Template(int width) {
        this.width = width;
    }

    protected abstract void draw();

    public String render() {
        draw();
        if (width == 132) {
            return "abstract target"; // reached
        }
        return "no";
    }
}
