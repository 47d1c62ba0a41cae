package dev.pawl.api.http.routes;

import dev.pawl.domain.WireNames;
import dev.pawl.runtime.Health;
import java.util.Map;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Tells a load balancer whether to send requests here. It takes no key, so it gives no detail. */
@RestController
public record HealthController(Health process) {
    public static final String PATH = "/health";

    @GetMapping(PATH)
    ResponseEntity<Map<String, String>> health() {
        Health.Status status = process.status();
        return ResponseEntity.status(status.httpStatus()).body(Map.of("status", WireNames.name(status)));
    }
}
