package shop;

public class Warehouse {
    public boolean fits(int pallets) {
        return pallets <= 40;
    }

    /** Needs 80 MB of heap. */
    public int shelves() {
        return new byte[80 << 20].length;
    }
}
