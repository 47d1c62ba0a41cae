package dev.pawl.e2b.client;

import static dev.pawl.e2b.client.ScriptedE2b.LIMIT;
import static dev.pawl.e2b.client.ScriptedE2b.body;
import static dev.pawl.e2b.client.ScriptedE2b.data;
import static dev.pawl.e2b.client.ScriptedE2b.events;
import static dev.pawl.e2b.client.ScriptedE2b.failure;
import static dev.pawl.e2b.client.ScriptedE2b.frame;
import static dev.pawl.e2b.client.ScriptedE2b.json;
import static dev.pawl.e2b.client.ScriptedE2b.openStream;
import static dev.pawl.e2b.client.ScriptedE2b.stream;
import static dev.pawl.e2b.client.ScriptedE2b.tree;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.e2b.client.E2bException.Kind;
import dev.pawl.e2b.client.internal.Frame;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import mockwebserver3.RecordedRequest;
import okio.Buffer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class CommandsTest {
    private static final Command TRUE = Command.of("true");

    @AutoClose
    private final ScriptedE2b e2b = new ScriptedE2b();

    private final Commands commands = e2b.sandbox.commands();

    @Test
    void startsWithStdinClosedAndNoDeadline() throws Exception {
        e2b.reply(stream(events("{'keepalive':{}}", "{'end':{'exited':true}}")));

        CommandResult result = commands.run(
                Command.of("echo", "$HOME")
                        .withCwd("/a")
                        .withEnv(Map.of("K", "v"))
                        .withTag("t"),
                LIMIT);

        RecordedRequest request = e2b.request();
        assertThat(result).isEqualTo(new CommandResult(0, "", ""));
        assertThat(Frame.read(new Buffer().write(request.getBody())).message())
                .isEqualTo(
                        tree(
                                "{'stdin':false,'tag':'t','process':{'cmd':'echo','args':['$HOME'],'envs':{'K':'v'},'cwd':'/a'}}"));
        assertThat(request.getHeaders().toMultimap())
                .containsEntry("content-type", List.of("application/connect+json"))
                .containsEntry("x-access-token", List.of("envd-secret"))
                .containsEntry("e2b-sandbox-id", List.of("abc1"))
                .doesNotContainKeys("connect-timeout-ms", "x-api-key");
    }

    @Test
    void sendsADeadlineWhenAsked() throws Exception {
        e2b.reply(stream(events().write(
                        frame(2, "{'error':{'code':'deadline_exceeded'}}").readByteString())));

        failure(Kind.TIMEOUT, () -> commands.run(TRUE.withKillAfter(Duration.ofSeconds(2)), LIMIT));

        assertThat(e2b.request().getHeaders().get("Connect-Timeout-Ms")).isEqualTo("2000");
    }

    @Test
    void aStreamWithNoEndEventIsBroken() {
        e2b.reply(
                stream(events()),
                stream(events().write(frame(2, "{}").readByteString())),
                json(200, "<html>Sign in</html>"));

        for (int reply = 0; reply < 3; reply++) {
            failure(Kind.BROKEN_CONNECTION, () -> commands.run(TRUE, LIMIT));
        }
    }

    @Test
    void errorsAreTypedWhereverTheyArrive() {
        e2b.reply(
                stream(frame(2, "{'error':{'code':'not_found','message':'no pid 7'}}")),
                json(502, "{'sandboxId':'abc1','code':502,'message':'The sandbox was not found'}"),
                json(404, "{'code':'not_found'}"));

        assertThat(failure(Kind.NOT_FOUND, () -> commands.attach(7))).hasMessageContaining("no pid 7");
        failure(Kind.SANDBOX_NOT_RUNNING, () -> commands.start(TRUE));
        assertThat(commands.signal(7, Signal.SIGKILL)).isFalse();
    }

    @Test
    void aRunPastItsLimitIsKilled() throws Exception {
        e2b.reply(openStream(events()), json(200, "{}"));

        failure(Kind.TIMEOUT, () -> commands.run(TRUE, Duration.ofSeconds(1)));

        e2b.request();
        assertThat(body(e2b.request())).isEqualTo(tree("{'process':{'pid':7},'signal':'SIGNAL_SIGKILL'}"));
    }

    @Test
    void aRunThatFloodsIsKilled() throws Exception {
        String[] flood =
                Collections.nCopies(17, data("stdout", new byte[1 << 20])).toArray(String[]::new);
        e2b.reply(openStream(events(flood)), json(200, "{}"));

        failure(Kind.INVALID, () -> commands.run(TRUE, LIMIT));

        e2b.request();
        assertThat(e2b.request().getTarget()).endsWith("/SendSignal");
    }

    @Test
    void hundredsOfStreamsStayOpenAtOnceAndDetachFromAnotherThread() throws Exception {
        int count = 300;
        CountDownLatch allReading = new CountDownLatch(count);
        List<RunningCommand> streams = new ArrayList<>();
        List<Future<OptionalInt>> exits = new ArrayList<>();
        ExecutorService readers = Executors.newCachedThreadPool();
        try {
            for (int i = 0; i < count; i++) {
                e2b.reply(openStream(events(data("stdout", new byte[1]))));
                RunningCommand running = commands.attach(7);
                streams.add(running);
                exits.add(readers.submit(() -> running.await(output -> allReading.countDown())));
            }
            allReading.await();
            assertThat(exits).noneMatch(Future::isDone);

            streams.forEach(RunningCommand::close);

            for (Future<OptionalInt> exit : exits) {
                assertThat(exit.get()).isEmpty();
            }
            assertThat(e2b.server.getRequestCount()).isEqualTo(count);
        } finally {
            readers.shutdownNow();
        }
    }
}
