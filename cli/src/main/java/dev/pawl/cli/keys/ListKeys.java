package dev.pawl.cli.keys;

import dev.pawl.cli.ApiCommand;
import dev.pawl.cli.api.ApiClient;
import dev.pawl.cli.api.Pages;
import dev.pawl.cli.api.Route;
import dev.pawl.cli.display.Output;
import dev.pawl.cli.display.TerminalText;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

@Command(name = "list", description = "List the keys that you manage, revoked ones too.")
final class ListKeys extends ApiCommand {
    @Option(names = "--tenant", paramLabel = "NAME", description = "Only this tenant's.")
    @Nullable
    String tenant;

    @Override
    protected int run(ApiClient api, Output out) {
        List<JsonNode> keys = new ArrayList<>();
        Pages.read(api, Route.of("keys").with("tenant", tenant), "keys", "after", Long.MAX_VALUE, keys::add);
        keys.sort(Comparator.comparing((JsonNode key) -> key.path("tenant").asString())
                .thenComparing(key -> Instant.parse(key.path("createdAt").asString())));
        out.show(JsonNodeFactory.instance.arrayNode().addAll(keys), () -> table(keys));
        return 0;
    }

    private static String table(List<JsonNode> keys) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("ID", "TENANT", "CREATED", "REVOKED", "LABEL"));
        for (JsonNode key : keys) {
            rows.add(List.of(
                    key.path("id").asString(),
                    key.path("tenant").asString(),
                    TerminalText.time(key.path("createdAt").asString()),
                    key.path("revokedAt")
                            .stringValueOpt()
                            .map(TerminalText::time)
                            .orElse("-"),
                    key.path("label").asString()));
        }
        return TerminalText.table(rows);
    }
}
