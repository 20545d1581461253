package dev.mocklesstester.core.project;

import dev.mocklesstester.core.Console;
import dev.mocklesstester.core.MocklessException;

/** A module cannot take tests as it is set up. A build of one module fails, and a larger one skips the module. */
public final class UnsuitableModule extends MocklessException {
    private static final long serialVersionUID = 1L;

    public UnsuitableModule(String message) {
        super(message);
    }

    /** Says why the module is skipped, or throws this if the build has no other. */
    public void skipOrFail(String module, boolean hasSiblings, Console console) {
        if (!hasSiblings) {
            throw this;
        }
        console.warn("Skipped " + module + ". " + getMessage());
    }
}
