package done;

public class Ages {
    public String group(int age) {
        return age < 18 ? "minor" : "adult";
    }
}
