package dev.pawl.dev.e2e.verdicts;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Sources;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.dev.e2e.Verdicts;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One of the apps in src/test/inputs, with the changes to send to a new project. */
final class Input implements AutoCloseable {
    final App app = Stack.shared().newApp("input");
    private final JsonNode input;
    private int sent;

    Input(String name) {
        input = JsonMapper.shared().readTree(Sources.ROOT.resolve("temporal-dev/src/test/inputs/" + name + ".json"));
    }

    Input withItsSettings() {
        app.call("PATCH", "", input.get("settings"));
        return this;
    }

    /** Sends the next change, and gives its verdict. */
    JsonNode next() {
        return app.call("POST", "/builds", input.path("builds").get(sent++)).json();
    }

    /** The same, after checking that this one is ready. */
    JsonNode afterReady() {
        Verdicts.assertReady(next());
        return next();
    }

    /** A file of the first change. */
    String file(String path) {
        return input.at("/builds/0/files")
                .valueStream()
                .filter(file -> file.path("path").asString().equals(path))
                .findFirst()
                .orElseThrow()
                .path("content")
                .asString();
    }

    @Override
    public void close() {
        app.close();
    }
}
