package dev.mocklesstester.guard;

/** Knows by their names the libraries that applications stand on, and the class that starts a test's database. */
public final class Libraries {
    private static final String[] DATABASES = {"org/h2/", "org/hsqldb/", "org/apache/derby/"};

    private static final String[] ENGINES = {
        "antlr/",
        "com/fasterxml/classmate/",
        "com/sun/xml/",
        "jakarta/el/",
        "jakarta/persistence/",
        "javassist/",
        "javax/el/",
        "javax/persistence/",
        "liquibase/",
        "net/bytebuddy/",
        "org/antlr/",
        "org/apache/el/",
        "org/apache/ibatis/",
        "org/eclipse/persistence/",
        "org/flywaydb/",
        "org/glassfish/jaxb/",
        "org/hibernate/",
        "org/jboss/jandex/",
        "org/jboss/logging/",
        "org/springframework/aop/",
        "org/springframework/asm/",
        "org/springframework/cglib/",
        "org/springframework/data/jpa/repository/",
        "org/springframework/data/mapping/",
        "org/springframework/data/projection/",
        "org/springframework/data/repository/",
        "org/springframework/data/util/",
        "org/springframework/orm/"
    };

    private static final String[] FRAMEWORKS = {"org/springframework/", "com/fasterxml/jackson/", "com/jayway/"};

    private static final String[] MAIL = {
        "com/sun/activation/",
        "com/sun/mail/",
        "jakarta/activation/",
        "jakarta/mail/",
        "javax/activation/",
        "javax/mail/",
        "org/eclipse/angus/"
    };

    private static volatile String[] namesakes = {};

    private Libraries() {}

    /** Takes the comma-separated names of the project's own classes that only have the test database's name. */
    static void configure(String names) {
        namesakes = names.isEmpty() ? new String[0] : names.split(",");
    }

    /** Whether a class belongs to an embedded database. Each name here is an internal one. */
    public static boolean isDatabase(String name) {
        return Names.startsWithAny(name, DATABASES);
    }

    /**
     * Whether a class belongs to a database, to what maps objects to it, or to what that needs. These are thousands of
     * classes whose static state is all caches, so they are loaded almost as they are.
     */
    public static boolean isEngine(String name) {
        return isDatabase(name) || Names.startsWithAny(name, ENGINES);
    }

    /** Whether a library's class does so much for one call that its steps are not counted. */
    public static boolean isFramework(String name) {
        return isEngine(name) || Names.startsWithAny(name, FRAMEWORKS);
    }

    /** Whether a class is JavaMail's. That looks for optional settings such as {@code ~/.mailcap}, and needs none. */
    static boolean isMail(String name) {
        return Names.startsWithAny(name, MAIL);
    }

    /** Whether a class only keeps the counter that makes the boundaries in a mail differ. */
    static boolean numbersMailParts(String name) {
        return isMail(name) && name.endsWith("/internet/UniqueValue");
    }

    /** Whether a class is the support class that we write to start a database, or is nested in that. */
    public static boolean isTestDatabase(String name) {
        int start = name.lastIndexOf('/') + 1;
        int end = name.indexOf('$', start);
        String outer = name.substring(start, end < 0 ? name.length() : end);
        return (outer.equals("TestDatabase") || outer.equals("MocklessTestDatabase"))
                && !Names.startsWithAny(name, namesakes);
    }
}
