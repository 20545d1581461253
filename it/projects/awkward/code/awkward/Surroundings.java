package awkward;

import lib.Edition;

public class Surroundings {
    public String settings() {
        return System.getProperty("from.arguments") + ", " + System.getProperty("from.properties") + ", "
                + System.getenv("FROM_ENVIRONMENT");
    }

    public String edition() {
        return Edition.name();
    }

    public int one() {
        return 1;
    }
}
