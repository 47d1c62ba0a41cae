package dev.pawl.core.project;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.pawl.core.Required;
import dev.pawl.domain.OneOf;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.project.Service;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One of the settings' services.
 *
 * @param sandbox workspace, which is the default, or preview
 */
public record ServiceRequest(
        @Required @Nullable String name,
        @OneOf(words = {"workspace", "preview"}) @Nullable String sandbox,
        @Required @Nullable String command,
        @Required @Nullable Integer port,
        @Nullable String healthPath,
        @JsonSetter(contentNulls = Nulls.FAIL) @Nullable Map<String, String> env,
        @Nullable OnHealthy onHealthy) {

    /** A request for the service. Its body is JSON unless a header says otherwise. */
    public record OnHealthy(
            @Nullable String method,
            @Required @Nullable String path,
            @JsonSetter(contentNulls = Nulls.FAIL) @Nullable Map<String, String> headers,
            @Nullable String body) {
        Service.Greeting toGreeting() {
            return new Service.Greeting(
                    Objects.requireNonNullElse(method, "POST"),
                    Objects.requireNonNullElse(path, ""),
                    Objects.requireNonNullElse(headers, Map.of()),
                    body);
        }

        @Override
        public String toString() {
            return "OnHealthy";
        }
    }

    Service toService() {
        if (sandbox != null && !sandbox.equals("workspace") && !sandbox.equals("preview")) {
            throw new Refusal(Refusal.Code.INVALID_SETTINGS, "A service's sandbox is workspace or preview.");
        }
        return new Service(
                Objects.requireNonNullElse(name, ""),
                "preview".equals(sandbox),
                Objects.requireNonNullElse(command, ""),
                Objects.requireNonNullElse(port, 0),
                Objects.requireNonNullElse(healthPath, "/"),
                Objects.requireNonNullElse(env, Map.of()),
                onHealthy == null ? null : onHealthy.toGreeting());
    }

    /** Leaves out every value, since any of them can hold a secret. */
    @Override
    public String toString() {
        return "ServiceRequest";
    }
}
