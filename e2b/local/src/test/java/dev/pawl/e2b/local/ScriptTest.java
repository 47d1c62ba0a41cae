package dev.pawl.e2b.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScriptTest extends SharedServer {
    @Test
    void faultsApplyInOrderAndThenRunOut() {
        server.script()
                .times(2, Operation.CREATE, Fault.status(503, "Busy", "sandbox_capacity_unavailable"))
                .once(Operation.CREATE, Fault.status(500));

        assertThat(api.tryCreate("").json().path("error_code").asString()).isEqualTo("sandbox_capacity_unavailable");
        assertThat(Stream.generate(() -> api.tryCreate("").status()).limit(3)).containsExactly(503, 500, 201);
        assertThat(server.script().requests(Operation.CREATE)).hasSize(4);
        assertThat(server.sandboxIds()).hasSize(1);
    }

    @Test
    void aDroppedReplyStillDoesTheWork() {
        TestSandbox box = api.create();
        Stream.of(Operation.CREATE, Operation.START, Operation.UPLOAD)
                .forEach(each -> server.script().once(each, Fault.dropReply()));

        assertThatThrownBy(api::create).hasCauseInstanceOf(IOException.class);
        assertThatThrownBy(() -> box.start("echo ran > started")).hasCauseInstanceOf(IOException.class);
        assertThatThrownBy(() -> box.upload("uploaded", "sent")).hasCauseInstanceOf(IOException.class);

        assertThat(server.sandboxIds()).hasSize(2);
        await().untilAsserted(() -> assertThat(box.run("cat started uploaded")).isEqualTo("ran\nsent"));
    }

    @Test
    void aStalledRequestIsOvertakenAndThenDone() {
        TestSandbox box = api.create();
        server.script()
                .once(Operation.UPLOAD, Fault.stall(Duration.ofSeconds(2)))
                .roundTrip(Duration.ofMillis(1));
        CompletableFuture<Api.Answer> stalled = CompletableFuture.supplyAsync(() -> box.upload("file", "stalled"));
        await().until(() -> server.script().requests(Operation.UPLOAD).size() == 1);

        box.upload("file", "prompt");

        assertThat(stalled.join().status()).isEqualTo(200);
        assertThat(box.download("file").text()).isEqualTo("stalled");
    }

    @Test
    void theListCanLag() {
        server.script().listingLag(Duration.ofHours(1));
        TestSandbox box = api.create();

        assertThat(api.get("/v2/sandboxes").json()).isEmpty();
        assertThat(box.state()).isEqualTo("running");
    }

    @Test
    void aPauseCanBeRefusedOrDestroyItsSandbox() {
        TestSandbox box = api.create();
        server.script().once(Operation.PAUSE, Fault.status(503)).once(Operation.PAUSE, Fault.destroySandbox());

        assertThat(List.of(box.pause().status(), box.state(), box.pause().status(), box.state()))
                .isEqualTo(List.of(503, "running", 500, "gone"));
    }

    @Test
    void aResumeCanHandBackAnOlderDiskOrFailForOneSandbox() {
        TestSandbox box = api.create();
        TestSandbox doomed = api.create();
        box.upload("version", "1");
        server.rememberDisk(box.id());
        box.upload("version", "2");
        server.script()
                .always(Operation.RESUME, doomed.id(), Fault.status(500))
                .once(Operation.RESUME, Fault.olderDisk());
        box.pause();
        doomed.pause();

        assertThat(List.of(
                        doomed.connect().status(),
                        box.connect().status(),
                        doomed.connect().status()))
                .containsExactly(500, 201, 500);
        assertThat(box.download("version").text()).isEqualTo("1");
    }

    @Test
    void commandsAreRecordedAndFileContentsAreNot() {
        TestSandbox box = api.create();
        box.upload(".env", "SECRET=hunter2");
        box.run("source ./.env");

        assertThat(server.script().requests())
                .extracting(ReceivedRequest::operation)
                .containsExactly(Operation.CREATE, Operation.UPLOAD, Operation.START);
        assertThat(Json.MAPPER
                        .readTree(
                                server.script().requests(Operation.START).get(0).body())
                        .at("/process/args/2")
                        .asString())
                .endsWith("source ./.env");
        assertThat(server.script().requests().toString()).doesNotContain("hunter2");
    }
}
