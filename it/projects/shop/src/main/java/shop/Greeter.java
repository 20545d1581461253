package shop;

public class Greeter {
    public String greet(String name) {
        return name.isEmpty() ? "Hello" : "Hello, " + name;
    }

    public String part(boolean late) {
        return late ? "Good night" : "Goodbye";
    }
}
