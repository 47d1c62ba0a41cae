package dev.pawl.cli.keys;

import dev.pawl.cli.ApiCommand;
import dev.pawl.cli.api.ApiClient;
import dev.pawl.cli.api.Route;
import dev.pawl.cli.display.Output;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.JsonNodeFactory;

@Command(name = "revoke", description = "Revoke a key, and the tokens that it made, for good.")
final class RevokeKey extends ApiCommand {
    @Parameters(paramLabel = "ID", description = "The key's id, from pawl keys list.")
    String id = "";

    /** A whole key must not travel in a URL, or be quoted back. */
    @Override
    protected void checkArguments() {
        if (!id.matches("[0-9a-f]{16}")) {
            throw wrongUse("Give the key's id: the 16 characters that pawl keys list shows, and not the key itself.");
        }
    }

    @Override
    protected int run(ApiClient api, Output out) {
        api.delete(Route.of("keys", id));
        out.show(
                JsonNodeFactory.instance.objectNode().put("id", id).put("revoked", true),
                () -> "Revoked key " + id + ".\n");
        return 0;
    }
}
