package dev.mocklesstester.fork.driver;

import java.util.List;

/** The test frameworks that have a driver. The constants are spelt as in the engine's JSON. */
public enum Framework {
    jupiter("JupiterDriver", "org.junit.jupiter.engine.JupiterTestEngine", "org.junit.platform.launcher.Launcher"),
    junit4("Junit4Driver", "org.junit.runner.Request"),
    testng("TestNgDriver", "org.testng.TestNG");

    /** The package of the drivers. They are named by strings, as only the test framework's loader may load them. */
    public static final String DRIVERS = "dev.mocklesstester.fork.driver.framework.";

    public final String driverClass;

    /** The driver can be loaded only if the project's classpath has all of these. */
    public final List<String> requiredClasses;

    Framework(String driver, String... requiredClasses) {
        this.driverClass = DRIVERS + driver;
        this.requiredClasses = List.of(requiredClasses);
    }
}
