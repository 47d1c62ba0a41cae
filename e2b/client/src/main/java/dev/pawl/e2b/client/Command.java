package dev.pawl.e2b.client;

import dev.pawl.e2b.client.E2bException.Kind;
import dev.pawl.e2b.client.internal.Json;
import dev.pawl.e2b.client.internal.Transport;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A program to run, with its stdin closed. E2B logs arguments and variables, so put secrets in an uploaded file. */
public record Command(
        List<String> argv,
        @Nullable String cwd,
        Map<String, String> env,
        @Nullable String tag,
        boolean ownGroup,
        @Nullable Duration killAfter) {
    public Command {
        if (argv.isEmpty()) {
            throw new E2bException(Kind.INVALID, "A command needs a program");
        }
        argv = List.copyOf(argv);
        env = Map.copyOf(env);
    }

    /** A program and its arguments, which no shell interprets. */
    public static Command of(String... argv) {
        return of(List.of(argv));
    }

    public static Command of(List<String> argv) {
        return new Command(argv, null, Map.of(), null, false, null);
    }

    /** A script for a bash login shell, as the official SDKs run it. */
    public static Command shell(String script) {
        return of("/bin/bash", "-l", "-c", script);
    }

    public Command withCwd(String cwd) {
        return new Command(argv, cwd, env, tag, ownGroup, killAfter);
    }

    public Command withEnv(Map<String, String> env) {
        return new Command(argv, cwd, env, tag, ownGroup, killAfter);
    }

    /** A label to find the process by in {@link Commands#list}. It does not stop a second start. */
    public Command withTag(String tag) {
        return new Command(argv, cwd, env, tag, ownGroup, killAfter);
    }

    /** Runs under {@code setsid}, so that {@link Commands#signalGroup} and a run's time limit reach its children. */
    public Command inOwnGroup() {
        return new Command(argv, cwd, env, tag, true, killAfter);
    }

    /** Has the sandbox itself kill the process, though not its children, after this long, attached or not. */
    public Command withKillAfter(Duration killAfter) {
        return new Command(argv, cwd, env, tag, ownGroup, Transport.positive(killAfter));
    }

    ObjectNode startRequest() {
        List<String> words = ownGroup
                ? Stream.concat(Stream.of("setsid", "--wait", "--"), argv.stream())
                        .toList()
                : argv;
        ObjectNode request = Json.object().put("stdin", false);
        ObjectNode process = request.putObject("process")
                .put("cmd", words.getFirst())
                .putPOJO("args", words.subList(1, words.size()))
                .putPOJO("envs", env);
        if (cwd != null) {
            process.put("cwd", cwd);
        }
        return tag == null ? request : request.put("tag", tag);
    }

    @Override
    public String toString() {
        return "Command[" + argv.getFirst() + "]";
    }
}
