package dev.pawl.api.http;

import dev.pawl.domain.Wire;
import dev.pawl.runtime.Health;
import java.util.Map;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Tells a load balancer whether to send requests here. It takes no key, so it gives no detail. */
@RestController
final class HealthController {
    static final String PATH = "/health";

    private final Health health;

    HealthController(Health health) {
        this.health = health;
    }

    @GetMapping(PATH)
    ResponseEntity<Map<String, String>> health() {
        Health.Status status = health.status();
        return ResponseEntity.status(status.httpStatus()).body(Map.of("status", Wire.name(status)));
    }
}
