package shop;

public class Mailer {
    public boolean isAddress(String text) {
        return text.contains("@");
    }

    public String send(int copies) {
        return copies > 1 ? "sent several" : "sent one";
    }

    public String remind() {
        return send(1);
    }
}
