package dev.pawl.core.project;

import dev.pawl.domain.OneOf;
import dev.pawl.domain.project.Service;
import java.util.List;

/** A service and its URL. The values of {@code env} and the {@code onHealthy} request are write-only. */
public record ServiceView(
        String name,
        @OneOf(words = {"workspace", "preview"}) String sandbox,
        String command,
        int port,
        String healthPath,
        List<String> env,
        String url) {
    public static ServiceView of(Service service, String url) {
        return new ServiceView(
                service.name(),
                service.inPreview() ? "preview" : "workspace",
                service.command(),
                service.port(),
                service.healthPath(),
                service.env().keySet().stream().sorted().toList(),
                url);
    }
}
