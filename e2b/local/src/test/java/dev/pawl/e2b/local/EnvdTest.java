package dev.pawl.e2b.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pawl.e2b.local.jail.Machine;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class EnvdTest extends SharedServer {
    @Test
    void callsNeedTheTokenAndAKnownUser() {
        TestSandbox box = api.create();

        assertThat(new TestSandbox(api, box.id(), "wrong").start("true").status())
                .isEqualTo(401);
        assertThat(box.download("x&username=stranger").status()).isEqualTo(401);
        assertThat(box.request(Machine.ENVD_PORT, "POST", "/control/signal", new byte[0])
                        .status())
                .isEqualTo(404);
    }

    @Test
    void streamsPingWhileSilentAndEndWithTheirDeadline() {
        List<JsonNode> frames = api.create()
                .start("sleep 60", "Keepalive-Ping-Interval", "1", "Connect-Timeout-Ms", "1300")
                .frames();

        assertThat(frames).hasSize(3);
        assertThat(frames.get(1).path("event").has("keepalive")).isTrue();
        assertThat(frames.get(2).at("/error/code").asString()).isEqualTo("deadline_exceeded");
    }

    @Test
    void aBrokenUploadIsAnsweredAndEnvdCarriesOn() {
        TestSandbox box = api.create();
        String part = "--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a.txt\"\r\n\r\nfirst\r\n";
        Function<String, Api.Answer> upload = body -> box.request(
                Machine.ENVD_PORT,
                "POST",
                "/files",
                body.getBytes(UTF_8),
                "Content-Type",
                "multipart/form-data; boundary=b");

        assertThat(upload.apply(part).status()).isEqualTo(500);
        assertThat(upload.apply(part + part + "--b--\r\n").status()).isEqualTo(400);
        assertThat(box.download("a.txt").text()).isEqualTo("first");
        assertThat(box.request(Machine.ENVD_PORT, "GET", "/files?path=a.txt", new byte[0], "Range", "bytes=2-")
                        .text())
                .isEqualTo("rst");
    }

    @Test
    void ordinaryProcessToolsWork() {
        TestSandbox box = api.create();
        String group = box.runInBackground("bash -c 'sleep 60 & sleep 60'");
        box.run("until [ $(cat /proc/[0-9]*/comm | grep -c sleep) = 2 ]; do :; done; kill -- -" + group);

        // Zombies would still be listed here.
        await().untilAsserted(() -> assertThat(box.run("cat /proc/[0-9]*/comm")).doesNotContain("sleep"));
        assertThat(box.run("flock lock -c 'flock -n lock true || echo held'")).isEqualTo("held");
        assertThat(box.run("touch log; (sleep 0.1; echo line >> log) & head -1 <(timeout 5 tail -s 60 -f log 2>&-)"))
                .isEqualTo("line");
    }

    @Test
    void envdOutlivesACommandThatSignalsItsOwnGroup() {
        TestSandbox box = api.create();
        box.start("kill 0");

        assertThat(box.run("echo alive")).isEqualTo("alive");
    }

    @Test
    void previewsCarryLargeBodiesBothWays() {
        TestSandbox box = api.create();
        box.upload(
                "echo.cjs",
                "require('http').createServer((request, response) => request.pipe(response)).listen(3000, '127.0.0.1')");
        box.runInBackground("node echo.cjs");
        await().until(() -> box.visit(3000, "/").status() == 200);
        byte[] body = Tokens.random().repeat(10_000).getBytes(UTF_8);

        assertThat(box.request(3000, "POST", "/", body).bytes()).isEqualTo(body);
        assertThat(box.request(3000, "HEAD", "/", new byte[0]).status()).isEqualTo(200);
        assertThat(box.run("cat /proc/net/tcp")).contains("0100007F:0BB8");
        assertThat(box.request(3001, "POST", "/", body, "User-Agent", "Mozilla/5.0")
                        .text())
                .contains("<h1 class=\"error-title\">Closed Port Error</h1>");
    }

    @Test
    void aPauseCutsStreamsAndHoldsProcessesStill() {
        TestSandbox box = api.create();
        CompletableFuture<Api.Answer> stream =
                CompletableFuture.supplyAsync(() -> box.start("echo $$ > pid; exec sleep 61.5"));
        await().until(() -> !HostProcesses.withArgument("61.5").isEmpty());

        box.pause();

        assertThat(stream)
                .failsWithin(Duration.ofSeconds(10))
                .withThrowableThat()
                .withCauseInstanceOf(IOException.class);
        Path status =
                Path.of("/proc/" + HostProcesses.withArgument("61.5").get(0).pid() + "/status");
        await().untilAsserted(() -> assertThat(status).content().contains("T (stopped)"));
        box.connect();
        assertThat(box.run("grep State /proc/$(cat pid)/status")).doesNotContain("stopped");
    }

    @Test
    @Tag("full")
    void anExitIsForgottenAfterHalfAMinute() {
        TestSandbox box = api.create();
        byte[] message = ("{\"process\":{\"pid\":" + box.run("echo $$") + "}}").getBytes(UTF_8);
        byte[] frame = ByteBuffer.allocate(5 + message.length)
                .put((byte) 0)
                .putInt(message.length)
                .put(message)
                .array();
        Supplier<String> attach = () -> box.request(
                        Machine.ENVD_PORT,
                        "POST",
                        "/process.Process/Connect",
                        frame,
                        "Content-Type",
                        "application/connect+json")
                .text();

        assertThat(attach.get()).contains("exit status 0");
        await().atMost(Duration.ofSeconds(60)).until(() -> attach.get().contains("not_found"));
    }
}
