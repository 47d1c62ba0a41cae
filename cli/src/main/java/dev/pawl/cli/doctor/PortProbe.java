package dev.pawl.cli.doctor;

import dev.pawl.e2b.client.Command;
import dev.pawl.e2b.client.E2bException.Kind;
import dev.pawl.e2b.client.PortReply;
import dev.pawl.e2b.client.Sandbox;
import java.util.Set;

/** A web server in the sandbox. It answers with a number that only its memory holds, so a restart would show. */
final class PortProbe {
    private static final int PORT = 49180;
    private static final String SERVER = """
            const answer = String(Math.random());
            require("node:http").createServer((request, response) => response.end(answer)).listen(%d, "0.0.0.0");
            """.formatted(PORT);

    private final Sandbox sandbox;
    private String firstAnswer = "";

    PortProbe(Sandbox sandbox) {
        this.sandbox = sandbox;
    }

    void start() {
        sandbox.commands().start(Command.of("node", "-e", SERVER)).close();
        firstAnswer = ask(sandbox);
    }

    boolean started() {
        return !firstAnswer.isEmpty();
    }

    boolean isSameProcess() {
        return ask(sandbox).equals(firstAnswer);
    }

    static String ask(Sandbox handle) {
        PortReply reply = Patience.despite(
                Set.of(Kind.PORT_CLOSED),
                () -> handle.send(PORT, handle.endpoint(PORT).request("/").build(), SandboxChecks.LIMIT));
        Finding.unless(reply.status() == 200, "the port answered HTTP " + reply.status());
        return reply.text();
    }
}
