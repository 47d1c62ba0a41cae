package dev.pawl.e2b.client;

import static dev.pawl.e2b.client.ScriptedE2b.LIMIT;
import static dev.pawl.e2b.client.ScriptedE2b.events;
import static dev.pawl.e2b.client.ScriptedE2b.failure;
import static dev.pawl.e2b.client.ScriptedE2b.json;
import static dev.pawl.e2b.client.ScriptedE2b.openStream;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.e2b.client.E2bException.Kind;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CallListenerTest {
    @Test
    void hearsEachCallOnceByANameWithNoIdOrPath() {
        List<String> heard = new ArrayList<>();
        CallListener listener = operation ->
                failure -> heard.add(operation + (failure instanceof E2bException e ? " " + e.kind() : ""));
        try (ScriptedE2b e2b = new ScriptedE2b(listener)) {
            e2b.reply(json(204, ""), json(503, "{}"), json(200, "text"), json(200, "page"), openStream(events()));

            e2b.client.kill("abc1");
            failure(Kind.UNAVAILABLE, () -> e2b.client.pause("abc1"));
            e2b.sandbox.files().download("/home/user/private.txt");
            e2b.sandbox.send(
                    3000, e2b.sandbox.endpoint(3000).request("/users/7?token=t").build(), LIMIT);
            e2b.sandbox.commands().start(Command.shell("sleep 9")).close();
        }

        assertThat(heard)
                .containsExactly(
                        "DELETE /sandboxes/{id}",
                        "POST /sandboxes/{id}/pause UNAVAILABLE",
                        "GET /files",
                        "port",
                        "POST /process.Process/Start");
    }
}
