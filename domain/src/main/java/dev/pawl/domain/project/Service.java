package dev.pawl.domain.project;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A further process in one of a project's sandboxes, with a URL of its own.
 *
 * @param inPreview whether it runs in the preview's sandbox, and not in the workspace
 * @param command for bash, run in the project's root with {@code env} and PORT exported
 * @param onHealthy sent to it each time that it has started, before any visitor
 */
public record Service(
        String name,
        boolean inPreview,
        String command,
        int port,
        String healthPath,
        Map<String, String> env,
        @Nullable Greeting onHealthy) {

    /** A request that hands a service a credential, which is then in no file and no variable of the sandbox. */
    public record Greeting(
            String method,
            String path,
            Map<String, String> headers,
            @Nullable String body) {
        public Greeting {
            headers = Map.copyOf(headers);
        }

        @Override
        public String toString() {
            return "Greeting";
        }
    }

    public Service {
        env = Map.copyOf(env);
    }

    /** Leaves out every value, since any of them can hold a secret. */
    @Override
    public String toString() {
        return "Service[" + name + "]";
    }
}
