package dev.pawl.e2b.client;

import static dev.pawl.e2b.client.ScriptedE2b.LIMIT;
import static dev.pawl.e2b.client.ScriptedE2b.failure;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pawl.e2b.client.E2bException.Kind;
import dev.pawl.e2b.local.Fault;
import dev.pawl.e2b.local.LocalE2b;
import dev.pawl.e2b.local.LocalE2bConfig;
import dev.pawl.e2b.local.Operation;
import dev.pawl.e2b.local.PlanLimits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Every call, against real local sandboxes. */
@Timeout(90)
class RealSandboxesTest {
    private static final Duration LIFETIME = Duration.ofMinutes(5);
    private static final NewSandbox SPEC = NewSandbox.of("base", LIFETIME);

    private static LocalE2b server;
    private static E2bClient client;

    private Sandbox sandbox;
    private Commands commands;

    @BeforeAll
    static void startServer(@TempDir Path state) {
        server = LocalE2b.start(LocalE2bConfig.in(state));
        client = new E2bClient(E2bConfig.fromEnvironment(Map.of(
                "E2B_API_KEY",
                server.apiKey(),
                "E2B_DOMAIN",
                server.domain(),
                "E2B_API_URL",
                server.url(),
                "E2B_SANDBOX_URL",
                server.url(),
                "E2B_PROXY_URL",
                server.url())));
    }

    @AfterAll
    static void stopServer() {
        client.close();
        server.close();
    }

    @BeforeEach
    void createSandbox() {
        sandbox = client.sandbox(
                client.create(SPEC.withMetadata(Map.of("role", "first"))).ref());
        commands = sandbox.commands();
    }

    @AfterEach
    void killSandboxes() {
        server.script().reset();
        server.sandboxIds().forEach(client::kill);
    }

    private static PortReply get(Sandbox handle) {
        return handle.send(3000, handle.endpoint(3000).request("/").build(), LIMIT);
    }

    private String shell(String script) {
        return commands.run(Command.shell(script), LIMIT).stdout();
    }

    @Test
    void filesKeepTheirNamesAndBytes(@TempDir Path folder) throws IOException {
        List<String> names = List.of(
                "app/[...slug]/page.tsx",
                "café ☕.txt",
                "say \"hi\"; it's.txt",
                "back\\slash",
                "100%41+*?#&.txt",
                " spaced ");
        byte[] large = new byte[5 << 20];
        new Random(1).nextBytes(large);

        sandbox.files()
                .upload(names.stream()
                        .map(name -> Upload.of("/home/user/p/" + name, name))
                        .toList());
        sandbox.files().upload(Upload.of("large", Files.write(folder.resolve("large"), large)), Upload.of("empty", ""));

        assertThat(shell("find p -type f -printf '%P\\0'").split("\0")).containsExactlyInAnyOrderElementsOf(names);
        names.forEach(name -> assertThat(sandbox.files().download("p/" + name))
                .asString(UTF_8)
                .isEqualTo(name));
        assertThat(sandbox.files().download("large")).isEqualTo(large);
        assertThat(sandbox.files().download("empty")).isEmpty();
        failure(Kind.NOT_FOUND, () -> sandbox.files().download("missing"));
        failure(Kind.INVALID, () -> sandbox.files().upload(Upload.of("p", "a folder")));
    }

    @Test
    void commandsGetTheirArgumentsFolderAndVariables() {
        Command script = Command.shell("cat; echo $PWD $WORD; echo bad >&2; exit 3")
                .withCwd("/tmp")
                .withEnv(Map.of("WORD", "é"));

        assertThat(commands.run(script, LIMIT)).isEqualTo(new CommandResult(3, "/tmp é\n", "bad\n"));
        assertThat(commands.run(Command.of("echo", "$HOME; *").inOwnGroup(), LIMIT)
                        .stdout())
                .isEqualTo("$HOME; *\n");
        assertThat(shell("yes € | head -n 100000")).isEqualTo("€\n".repeat(100_000));
        failure(Kind.INVALID, () -> commands.start(script.withCwd("/missing")));
    }

    @Test
    void aDetachedProcessCanBeFoundAttachedAndSignalled() {
        commands.start(Command.of("sleep", "60").withTag("nap")).close();
        int pid = commands.find("nap").orElseThrow().pid();

        try (RunningCommand running = commands.attach(pid)) {
            assertThat(commands.list()).containsExactly(new ProcessInfo(pid, "nap", "sleep", List.of("60")));
            assertThat(commands.signal(pid, Signal.SIGTERM)).isTrue();
            assertThat(running.await(LIMIT, output -> {})).hasValue(-1);
        }
        assertThat(commands.signal(pid, Signal.SIGKILL)).isFalse();
        failure(Kind.NOT_FOUND, () -> commands.attach(99_999));
    }

    @Test
    void timeLimitsEndWhatTheyStarted() {
        failure(
                Kind.TIMEOUT,
                () -> commands.run(Command.shell("sleep 60 & sleep 60").inOwnGroup(), Duration.ofSeconds(1)));
        failure(
                Kind.TIMEOUT,
                () -> commands.run(Command.of("sleep", "60").withKillAfter(Duration.ofMillis(200)), LIMIT));

        await().until(() -> shell("pgrep -r S -x sleep -a | grep 'sleep 60'").isEmpty());
    }

    @Test
    void aPrivatePortSurvivesAPause() {
        failure(Kind.PORT_CLOSED, () -> get(sandbox));
        RunningCommand app = commands.start(Command.of(
                "node",
                "-e",
                "let n = 0; http.createServer((q, r) => r.end(q.headers.host + ' ' + ++n)).listen(3000)"));
        assertThat(await().ignoreExceptions()
                        .until(() -> get(sandbox), reply -> true)
                        .text())
                .isEqualTo(sandbox.host(3000) + " 1");
        Sandbox stranger = client.sandbox(new SandboxRef(sandbox.id(), server.domain(), null, null));
        failure(Kind.DENIED, () -> get(stranger));
        failure(Kind.DENIED, stranger.commands()::list);

        assertThat(client.pause(sandbox.id())).isTrue();
        assertThat(client.pause(sandbox.id())).isFalse();
        failure(Kind.BROKEN_CONNECTION, () -> app.await(LIMIT, output -> {}));
        failure(Kind.SANDBOX_NOT_RUNNING, () -> get(sandbox));
        failure(Kind.SANDBOX_NOT_RUNNING, () -> shell("true"));
        failure(Kind.NOT_FOUND, () -> client.setTimeout(sandbox.id(), LIFETIME));

        Connected connected = client.connect(sandbox.id(), LIFETIME);
        assertThat(connected.resumed()).isTrue();
        assertThat(connected.sandbox().ref()).isEqualTo(sandbox.ref());
        assertThat(client.connect(sandbox.id(), LIFETIME).resumed()).isFalse();
        assertThat(get(sandbox).text()).endsWith(" 2");
    }

    @Test
    void expiryKillsOrPauses() {
        Sandbox pausing = client.create(SPEC.withAutoPause(true));

        client.setTimeout(sandbox.id(), Duration.ofSeconds(1));
        client.setTimeout(pausing.id(), Duration.ofSeconds(1));

        await().until(() -> client.get(sandbox.id()).isEmpty());
        await().until(() -> client.list(Map.of(), SandboxState.PAUSED).size() == 1);
        assertThat(client.kill(sandbox.id())).isFalse();
        assertThat(client.kill(pausing.id())).isTrue();
    }

    @Test
    void aSnapshotMakesSandboxesUntilItIsDeleted() {
        sandbox.files().upload(Upload.of("kept", "yes"));
        client.createSnapshot(sandbox.id(), "layer");
        Snapshot snapshot = client.createSnapshot(sandbox.id(), "layer");
        Sandbox copy = client.create(NewSandbox.of(snapshot.id(), LIFETIME));

        assertThat(copy.files().download("kept")).asString(UTF_8).isEqualTo("yes");
        assertThat(client.listSnapshots()).containsExactly(snapshot).isEqualTo(client.listSnapshots(sandbox.id()));
        failure(Kind.INVALID, () -> client.deleteSnapshot(snapshot.id()));
        client.kill(copy.id());
        assertThat(client.deleteSnapshot(snapshot.id())).isTrue();
        assertThat(client.deleteSnapshot(snapshot.id())).isFalse();
    }

    @Test
    void aCreateWhoseReplyIsLostCanBeFoundOrRepeated() {
        server.script().idempotencyKeys(true).once(Operation.CREATE, Fault.dropReply());
        NewSandbox spec =
                SPEC.withMetadata(Map.of("role", "lost", "run", "1.a_b-c")).withIdempotencyKey("Project/1");

        failure(Kind.BROKEN_CONNECTION, () -> client.create(spec));
        Sandbox repeated = client.create(spec);

        assertThat(client.list(spec.metadata())).singleElement().satisfies(info -> {
            assertThat(info.id()).isEqualTo(repeated.id());
            assertThat(info.metadata()).isEqualTo(spec.metadata());
        });
    }

    @Test
    void thePlansTwoLimitsAreToldApart() {
        server.script().limits(PlanLimits.DEFAULT.withConcurrentSandboxes(1));
        failure(Kind.CONCURRENCY_LIMIT, () -> client.create(SPEC));

        server.script().limits(PlanLimits.DEFAULT.withCreatesPerSecond(0));
        assertThat(failure(Kind.RATE_LIMIT, () -> client.create(SPEC)).retryAfter())
                .isPresent();
    }
}
