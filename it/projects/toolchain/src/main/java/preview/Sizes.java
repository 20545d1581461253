package preview;

import java.util.List;

public class Sizes {
    public String fit(int number) {
        return number instanceof byte ? "byte" : "int";
    }

    @Deprecated
    public int count(@SuppressWarnings("rawtypes") List items) {
        return items.size();
    }
}
