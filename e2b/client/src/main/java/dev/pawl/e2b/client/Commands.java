package dev.pawl.e2b.client;

import dev.pawl.e2b.client.E2bException.Kind;
import dev.pawl.e2b.client.internal.Envd;
import dev.pawl.e2b.client.internal.Frame;
import dev.pawl.e2b.client.internal.Json;
import dev.pawl.e2b.client.internal.Transport;
import dev.pawl.e2b.client.internal.Transport.Delivery;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import okhttp3.Request;
import okhttp3.RequestBody;
import tools.jackson.databind.JsonNode;

/** Runs processes in a sandbox. A start is never resent: after a failed one, {@link #find} says whether it ran. */
public final class Commands {
    /** Several pings fit in the time after which silence counts as a broken connection. */
    private static final String PING_SECONDS = "20";

    private static final int MAX_COLLECTED_CHARACTERS = 16 << 20;

    private final Envd envd;
    private final Transport transport;

    Commands(Envd envd, Transport transport) {
        this.envd = envd;
        this.transport = transport;
    }

    /**
     * Runs a command to its end; a non-zero exit is a result, not a failure. It is killed once it has run for {@code
     * limit} (TIMEOUT) or has written 16 Mi characters (INVALID). If the connection breaks, it runs on.
     */
    public CommandResult run(Command command, Duration limit) {
        Duration checkedLimit = Transport.positive(limit);
        StringBuilder stdout = new StringBuilder();
        StringBuilder stderr = new StringBuilder();
        long startedAt = System.nanoTime();
        try (RunningCommand running = start(command, checkedLimit)) {
            OptionalInt exitCode = running.await(checkedLimit.minusNanos(System.nanoTime() - startedAt), output -> {
                (output.channel() == Output.Channel.STDOUT ? stdout : stderr).append(output.text());
                if (stdout.length() + stderr.length() > MAX_COLLECTED_CHARACTERS) {
                    running.close();
                }
            });
            if (exitCode.isPresent()) {
                return new CommandResult(exitCode.getAsInt(), stdout.toString(), stderr.toString());
            }
            E2bException failure = stdout.length() + stderr.length() > MAX_COLLECTED_CHARACTERS
                    ? new E2bException(
                            Kind.INVALID, command + " wrote more output than run collects; stream it with start")
                    : new E2bException(Kind.TIMEOUT, command + " did not end within " + limit.toMillis() + " ms");
            killAfterFailure(command, running.pid(), failure);
            throw failure;
        }
    }

    /** Starts a command and returns once it has a pid. The caller closes the attachment. */
    public RunningCommand start(Command command) {
        return start(command, Transport.REQUEST_LIMIT);
    }

    private RunningCommand start(Command command, Duration limit) {
        Request.Builder request = envd.processCall("Start");
        Duration killAfter = command.killAfter();
        if (killAfter != null) {
            request.header("Connect-Timeout-Ms", String.valueOf(killAfter.toMillis()));
        }
        return stream(request, command.startRequest(), Delivery.AT_MOST_ONCE, limit);
    }

    /** Follows a process from now on: earlier output is not replayed. NOT_FOUND from about 30 s after it ended. */
    public RunningCommand attach(int pid) {
        return stream(
                envd.processCall("Connect"),
                Map.of("process", Map.of("pid", pid)),
                Delivery.IDEMPOTENT,
                Transport.REQUEST_LIMIT);
    }

    public List<ProcessInfo> list() {
        return unary("List", Map.of(), Delivery.IDEMPOTENT)
                .path("processes")
                .valueStream()
                .map(ProcessInfo::parse)
                .toList();
    }

    /** A live process with this tag. It searches the list, because envd's own lookup by tag can miss one. */
    public Optional<ProcessInfo> find(String tag) {
        return list().stream().filter(process -> tag.equals(process.tag())).findFirst();
    }

    /** Signals one process, and not its children. False if it had ended already. */
    public boolean signal(int pid, Signal signal) {
        try {
            // Many programs take a second SIGTERM as an order to skip their clean-up.
            Delivery delivery = signal == Signal.SIGKILL ? Delivery.IDEMPOTENT : Delivery.AT_MOST_ONCE;
            unary("SendSignal", Map.of("process", Map.of("pid", pid), "signal", "SIGNAL_" + signal), delivery);
            return true;
        } catch (E2bException e) {
            if (e.kind() == Kind.NOT_FOUND) {
                return false;
            }
            throw e;
        }
    }

    /** Signals a process started {@link Command#inOwnGroup} and its children. False if all had ended already. */
    public boolean signalGroup(int pid, Signal signal) {
        if (pid <= 1) {
            // To kill, these mean the caller's own group and every process.
            throw new E2bException(Kind.INVALID, pid + " is not a process group");
        }
        return run(Command.of("/bin/bash", "-c", "kill -s " + signal + " -- -" + pid), Transport.REQUEST_LIMIT)
                .succeeded();
    }

    private void killAfterFailure(Command command, int pid, E2bException failure) {
        try {
            if (!command.ownGroup() || !signalGroup(pid, Signal.SIGKILL)) {
                signal(pid, Signal.SIGKILL);
            }
        } catch (E2bException e) {
            failure.addSuppressed(e);
        }
    }

    private JsonNode unary(String method, Object message, Delivery delivery) {
        return transport.send(
                envd.processCall(method).post(Json.body(message)).build(),
                delivery,
                Transport.REQUEST_LIMIT,
                Transport::readJson);
    }

    private RunningCommand stream(Request.Builder call, Object message, Delivery delivery, Duration limitToStart) {
        Request request = call.header("Keepalive-Ping-Interval", PING_SECONDS)
                .header("Accept-Encoding", "identity")
                .post(RequestBody.create(Frame.encode(message), Frame.MEDIA_TYPE))
                .build();
        return transport.stream(request, delivery, limitToStart, RunningCommand::new);
    }
}
