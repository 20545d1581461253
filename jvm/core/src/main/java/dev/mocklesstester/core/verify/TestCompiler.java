package dev.mocklesstester.core.verify;

import java.util.Optional;

/** The build's own compiler, with the settings that it has for test sources. */
public interface TestCompiler {
    /**
     * Compiles the work folder's {@code verifySources} into its {@code verifyClasses}, against the existing tests.
     *
     * @return the compiler's complaint, if it failed
     */
    Optional<String> compile();
}
