package dev.pawl.cli.doctor;

import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.e2b.client.E2bException.Kind;
import dev.pawl.e2b.client.NewSandbox;
import dev.pawl.e2b.client.Sandbox;
import dev.pawl.e2b.client.SandboxInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes everything that costs money, and removes it again, including what a lost reply left behind. */
final class Resources {
    /** Ends a running sandbox even if this process is killed outright. */
    static final Duration LIFETIME = Duration.ofMinutes(5);

    private static final Set<Kind> PASSING = Set.of(Kind.RATE_LIMIT, Kind.CONFLICT, Kind.UNAVAILABLE);

    private final E2bClient client;
    private final String runId = UUID.randomUUID().toString();
    private @Nullable Sandbox sandbox;
    private boolean unknownOutcome;

    Resources(E2bClient client) {
        this.client = client;
    }

    Map<String, String> metadata() {
        return Map.of("pawl_doctor", runId);
    }

    Optional<Sandbox> sandbox() {
        return Optional.ofNullable(sandbox);
    }

    String create(String template) {
        try {
            return "sandbox " + request(template).id();
        } catch (E2bException e) {
            if (e.kind() == Kind.NOT_FOUND) {
                throw new Finding(e.getMessage() + ". Build the template with: " + TemplateChecks.BUILD_COMMAND);
            }
            if (e.status() == 401) {
                throw new Finding("E2B refused E2B_API_KEY. " + e.getMessage());
            }
            throw e;
        }
    }

    private Sandbox request(String template) {
        NewSandbox spec =
                NewSandbox.of(template, LIFETIME).withMetadata(metadata()).withIdempotencyKey(runId + template);
        try {
            sandbox = Patience.despite(Set.of(Kind.RATE_LIMIT), () -> client.create(spec));

            return sandbox;
        } catch (E2bException e) {
            unknownOutcome |= !wasRefused(e);
            throw e;
        }
    }

    /** Tries every step whatever fails.  */
    String removeAll() {
        List<String> problems = new ArrayList<>();
        Set<String> ids = sandbox().stream().map(Sandbox::id).collect(Collectors.toCollection(HashSet::new));
        if (unknownOutcome) {
            attempt(
                    problems,
                    "any sandbox with metadata " + metadata(),
                    () -> ids.addAll(client.list(metadata()).stream()
                            .map(SandboxInfo::id)
                            .toList()));
        }
        ids.forEach(id -> attempt(problems, "sandbox " + id, () -> client.kill(id)));

        Finding.unless(problems.isEmpty(), "remove by hand: " + String.join("; ", problems));
        return "nothing is left";
    }

    private static boolean wasRefused(E2bException e) {
        boolean neverConnected = e.kind() == Kind.UNAVAILABLE && e.status() == 0;
        return neverConnected || (e.status() >= 400 && e.status() < 500 && e.kind() != Kind.CONFLICT);
    }

    private static void attempt(List<String> problems, String what, Supplier<Boolean> removal) {
        try {
            Patience.despite(PASSING, removal);
        } catch (E2bException e) {
            problems.add(what + " (" + e.getMessage() + ")");
        }
    }
}
