package dev.pawl.cli.keys;

import dev.pawl.cli.ApiCommand;
import dev.pawl.cli.api.ApiClient;
import dev.pawl.cli.api.Route;
import dev.pawl.cli.display.Output;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

@Command(name = "create", description = "Make a key, and print it. It cannot be shown again.")
final class CreateKey extends ApiCommand {
    @Option(
            names = "--tenant",
            paramLabel = "NAME",
            description = "Whose key it is; a new name makes the tenant. By default, your own.")
    @Nullable
    String tenant;

    @Option(names = "--label", paramLabel = "TEXT", description = "What the key is for.")
    @Nullable
    String label;

    @Override
    protected int run(ApiClient api, Output out) {
        JsonNode made = api.post(
                Route.of("keys"),
                JsonNodeFactory.instance.objectNode().put("tenant", tenant).put("label", label));
        out.show(made, () -> made.path("key").asString() + "\n");
        out.note("Made key %s for the tenant %s. Keep it now: it cannot be shown again."
                .formatted(made.path("id").asString(), made.path("tenant").asString()));
        return 0;
    }
}
