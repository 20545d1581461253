package dev.mocklesstester.core.verify;

import java.util.Map;

/** The build's checks of licence headers, style and format. */
public interface StyleChecks {
    /**
     * @param withNewFiles false before the verified files are in the source tree, true after
     * @return the complaint of each check that fails, by its name
     */
    Map<String, String> failures(boolean withNewFiles);
}
