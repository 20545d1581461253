package access;

final class Checksum {
    boolean isEven(int value) {
        return value % 2 == 0;
    }
}
