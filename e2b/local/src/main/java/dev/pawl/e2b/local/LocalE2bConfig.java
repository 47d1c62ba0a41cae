package dev.pawl.e2b.local;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/**
 * How to start a {@link LocalE2b}.
 *
 * @param port the loopback port, or 0 for a free one
 * @param domain previews are routed by the host {@code <port>-<sandbox id>.<domain>}
 * @param templates the names that create accepts; all give the same sandbox
 * @param toolFolders host folders that sandboxes can read. Each one's {@code bin} or {@code node_modules/.bin}, or
 *     else the folder itself, goes on their PATH.
 */
public record LocalE2bConfig(
        Path stateDir,
        int port,
        String apiKey,
        String domain,
        Set<String> templates,
        PlanLimits limits,
        List<Path> toolFolders) {
    public LocalE2bConfig {
        if (port < 0 || port > 65_535) {
            throw new IllegalArgumentException("The port must be from 0 to 65535, not " + port);
        }
        if (apiKey.isBlank() || domain.isBlank()) {
            throw new IllegalArgumentException("The API key and the domain cannot be blank");
        }
        stateDir = stateDir.toAbsolutePath();
        templates = Set.copyOf(templates);
        toolFolders = toolFolders.stream().map(Path::toAbsolutePath).toList();
    }

    /** A free port, a random key, the domain {@code sandbox.test} and the template {@code base}. */
    public static LocalE2bConfig in(Path stateDir) {
        return new LocalE2bConfig(
                stateDir, 0, "e2b_" + Tokens.random(), "sandbox.test", Set.of("base"), PlanLimits.DEFAULT, List.of());
    }

    public LocalE2bConfig withPort(int value) {
        return new LocalE2bConfig(stateDir, value, apiKey, domain, templates, limits, toolFolders);
    }

    public LocalE2bConfig withApiKey(String value) {
        return new LocalE2bConfig(stateDir, port, value, domain, templates, limits, toolFolders);
    }

    public LocalE2bConfig withDomain(String value) {
        return new LocalE2bConfig(stateDir, port, apiKey, value, templates, limits, toolFolders);
    }

    public LocalE2bConfig withTemplates(Set<String> value) {
        return new LocalE2bConfig(stateDir, port, apiKey, domain, value, limits, toolFolders);
    }

    public LocalE2bConfig withLimits(PlanLimits value) {
        return new LocalE2bConfig(stateDir, port, apiKey, domain, templates, value, toolFolders);
    }

    public LocalE2bConfig withToolFolders(List<Path> value) {
        return new LocalE2bConfig(stateDir, port, apiKey, domain, templates, limits, value);
    }

    @Override
    public String toString() {
        return "LocalE2bConfig[stateDir=" + stateDir + ", port=" + port + ", domain=" + domain + "]";
    }
}
