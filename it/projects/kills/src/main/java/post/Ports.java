package post;

public class Ports {
    public String kind(int port) {
        return port == 0 ? "any" : "fixed";
    }
}
