package generics;

import java.util.ArrayList;

/** A subclass of a typed collection. */
public class Words extends ArrayList<String> {
    private static final long serialVersionUID = 1;

    public int letters() {
        int letters = 0;
        for (String word : this) {
            letters += word.length();
        }
        return letters;
    }
}
