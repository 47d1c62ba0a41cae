package dev.pawl.dev.upgrade;

import dev.pawl.dev.e2e.Listener;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/** A database that a release wrote, with what that release answered when it was read. */
record Fixture(String dump, List<Exchange> exchanges, Secrets secrets) {
    private static final JsonMapper JSON = JsonMapper.shared();
    private static final String DUMP = "database.sql";
    private static final String EXCHANGES = "replies.jsonl";
    private static final String SECRETS = "secrets.json";

    /** Those that the release made up, and that no reply shows again. They open nothing but the fixture. */
    record Secrets(String webhookId, List<String> webhookSecrets, List<String> sandboxTokens) {}

    static Path folder(Release release, Engine engine) {
        return release.fixtures().resolve(engine.name().toLowerCase(Locale.ROOT));
    }

    static Fixture read(Path folder) throws IOException {
        return new Fixture(
                Files.readString(folder.resolve(DUMP)),
                Files.readAllLines(folder.resolve(EXCHANGES)).stream()
                        .map(line -> JSON.readValue(line, Exchange.class))
                        .toList(),
                JSON.readValue(folder.resolve(SECRETS), Secrets.class));
    }

    /** The tokens that an API sends to the shop's sandbox, given a listener in place of E2B's proxy. */
    static List<String> tokensSentToSandbox(Caller caller, Listener proxy) {
        caller.visit(caller.get("~shop").path("previewUrl"), "/");
        caller.submit("POST", "~shop/tools/browse", Map.of());
        return proxy.heard.stream()
                .flatMap(request -> request.headers().map().entrySet().stream())
                .filter(header -> header.getKey().toLowerCase(Locale.ROOT).contains("token"))
                .flatMap(header -> header.getValue().stream())
                .distinct()
                .toList();
    }

    void write(Path folder) throws IOException {
        Files.createDirectories(folder);
        Files.writeString(folder.resolve(DUMP), dump);
        Files.write(
                folder.resolve(EXCHANGES),
                exchanges.stream().map(JSON::writeValueAsString).toList());
        Files.writeString(
                folder.resolve(SECRETS), JSON.writerWithDefaultPrettyPrinter().writeValueAsString(secrets) + "\n");
    }
}
