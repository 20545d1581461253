package reach;

public class Session {
    private String user;
    private boolean open;
    private int sent;

    public void logIn(String user) {
        this.user = user;
    }

    public void open() {
        if (user == null) {
            throw new IllegalStateException("log in first");
        }
        open = true;
    }

    public String send() {
        if (!open) {
            throw new IllegalStateException("not open");
        }
        if (++sent == 3) {
            return "receiver state"; // reached
        }
        return "calls in order"; // reached
    }
}
