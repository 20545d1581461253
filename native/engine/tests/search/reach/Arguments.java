package reach;

import java.util.List;
import java.util.function.Function;

public class Arguments {
    public String state(Basket basket) {
        if (basket.count() == 2 && basket.isSealed()) {
            return "argument state"; // reached
        }
        return "no";
    }

    public String built(Route route) {
        if (route.port == 8443 && route.secure) {
            return "builder"; // reached
        }
        return "no";
    }

    public String subtype(Shape shape) {
        if (shape instanceof Circle && shape.width() == 62) {
            return "subtype"; // reached
        }
        return "no";
    }

    public String hidden(Token.Secret secret) {
        if (secret != null) {
            return "subtype that a factory returns as its supertype"; // reached
        }
        return "no";
    }

    public String collection(List<String> names) {
        if (names.size() == 3 && names.get(1).equals("middle")) {
            return "collection"; // reached
        }
        return "no";
    }

    public String array(int[] cells) {
        if (cells.length == 2 && cells[1] == 905) {
            return "array"; // reached
        }
        return "no";
    }

    public String lambda(Function<String, Integer> measure) {
        if (measure.apply("x") == 314) {
            return "lambda"; // reached
        }
        return "no";
    }
}

class Basket {
    private int count;
    private boolean sealed;

    void add() {
        count += sealed ? 0 : 1;
    }

    void seal() {
        sealed = true;
    }

    int count() {
        return count;
    }

    boolean isSealed() {
        return sealed;
    }
}

final class Route {
    final int port;
    final boolean secure;

    private Route(Builder builder) {
        port = builder.port;
        secure = builder.secure;
    }

    static Builder builder() {
        return new Builder();
    }

    static final class Builder {
        private int port;
        private boolean secure;

        private Builder() {}

        Builder port(int port) {
            this.port = port;
            return this;
        }

        Builder secure() {
            secure = true;
            return this;
        }

        Route build() {
            return new Route(this);
        }
    }
}

interface Shape {
    int width();

    int corners();
}

class Circle implements Shape {
    private final int radius;

    Circle(int radius) {
        this.radius = radius;
    }

    @Override
    public int width() {
        return 2 * radius;
    }

    @Override
    public int corners() {
        return 0;
    }
}

class Token {
    private Token() {}

    static Token issue() {
        return new Secret();
    }

    static final class Secret extends Token {
        private Secret() {}
    }
}
