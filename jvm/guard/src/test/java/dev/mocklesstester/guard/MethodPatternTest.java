package dev.mocklesstester.guard;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class MethodPatternTest {
    @Test
    void classIsNamedInFullSimplyOrByGlob() {
        for (String entry : new String[] {"com.acme.Mail.Sender", "Mail$Sender", "Sender", "com.acme.*", "*Send?r"}) {
            assertTrue(new MethodPattern(entry).matchesClass("com/acme/Mail$Sender"), entry);
        }
        assertFalse(new MethodPattern("Send").matchesClass("com/acme/Mail$Sender"));
    }

    @Test
    void globReachesTheJdkOnlyWhenItNamesAJdkPackage() {
        assertFalse(new MethodPattern("*Service").matchesClass("java/util/concurrent/ExecutorService"));
        assertTrue(new MethodPattern("java.sql.*").matchesClass("java/sql/DriverManager"));
    }
}
