package dev.mocklesstester.maven;

import dev.mocklesstester.core.MocklessException;
import org.apache.maven.settings.Server;
import org.apache.maven.settings.Settings;
import org.apache.maven.settings.building.SettingsProblem;
import org.apache.maven.settings.crypto.DefaultSettingsDecryptionRequest;
import org.apache.maven.settings.crypto.SettingsDecrypter;
import org.apache.maven.settings.crypto.SettingsDecryptionResult;

/** Reads the model's API key from the password of a server in {@code settings.xml}. */
final class ServerKey {
    private ServerKey() {}

    static String read(String id, Settings settings, SettingsDecrypter decrypter) {
        Server server = settings.getServer(id);
        if (server == null) {
            throw new MocklessException("{option:llm.serverId} is '" + id + "', but settings.xml has no such server."
                    + " Add one with that <id>, and the key as its <password>.");
        }
        SettingsDecryptionResult decrypted = decrypter.decrypt(new DefaultSettingsDecryptionRequest(server));
        for (SettingsProblem problem : decrypted.getProblems()) {
            if (problem.getSeverity() != SettingsProblem.Severity.WARNING) {
                throw new MocklessException(problem.getMessage()
                        + "\nCheck settings-security.xml, or encrypt the key again with mvn --encrypt-password.");
            }
        }
        String key = decrypted.getServer().getPassword();
        // Maven leaves ${env.NAME} as it is when there is no such variable.
        if (key == null || key.isBlank() || key.matches("\\$\\{.*}")) {
            throw new MocklessException("The server '" + id + "' in settings.xml has no <password>, or one that names"
                    + " a variable which is not set. Put the model's key there.");
        }
        return key;
    }
}
