package names;

/** Shares its name with JUnit's annotation. */
public class Test {
    public java.lang.String grade(int points) {
        return points >= 50 ? "pass" : "fail";
    }

    public boolean isSameDay(java.util.Date taken, java.sql.Date marked) {
        return taken.getTime() / 86_400_000 == marked.getTime() / 86_400_000;
    }
}
