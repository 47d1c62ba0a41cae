package dev.pawl.api.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pawl.api.Workflow;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.project.Wish;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import okhttp3.RequestBody;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WakingTest {
    private static final String NOT_FOUND =
            "{\"sandboxId\":\"i\",\"message\":\"The sandbox was not found\",\"code\":502}";
    private static final String PORT_CLOSED =
            "{\"sandboxId\":\"i\",\"message\":\"The sandbox is running but port is not open\",\"port\":1,\"code\":502}";
    private static final WaitLimits PATIENCE = new WaitLimits(
            Duration.ofMillis(300),
            Duration.ofSeconds(8),
            Duration.ofSeconds(2),
            Duration.ofSeconds(5),
            WaitLimits.DEFAULT.visitor(),
            WaitLimits.DEFAULT.sandbox());

    private static Rig rig;
    private final Workflow workflow = rig.serving();
    private final String url = rig.url(workflow);

    @BeforeAll
    static void start(@TempDir Path folder) {
        rig = new Rig(folder, PATIENCE);
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    private void awaitWake() {
        await().until(() -> workflow.project().wish() == Wish.WAKE);
    }

    private void proxyDenies(String reply) {
        String lost = workflow.project().sandboxId();
        rig.upstream = request -> {
            if (request.getHeader("Host").contains(lost)) {
                request.response().setStatusCode(502).end(reply);
            } else {
                Rig.echo(request);
            }
        };
    }

    @Test
    void visitorsOfAPausedProjectShareOneWakeAndAreHeldUntilItServes() {
        rig.get(url);
        workflow.pause();
        List<CompletableFuture<Rig.Reply>> held = IntStream.range(0, 20)
                .mapToObj(i -> rig.start(url, RequestBody.create(("body" + i).getBytes(UTF_8))))
                .toList();
        awaitWake();
        assertThat(held).noneMatch(CompletableFuture::isDone);

        workflow.wake();

        IntStream.range(0, 20)
                .forEach(i -> assertThat(held.get(i).join().text()).endsWith("body" + i));
        assertThat(workflow.project().wishNumber()).isEqualTo(1);
        assertThat(workflow.project().visited()).isTrue();
    }

    @Test
    void aBrowserGetsAWaitingPageThatGivesUpInTheEnd() {
        workflow.pause();
        Rig.Reply page = rig.get(url, Rig.PERSON);
        assertThat(page.status()).isEqualTo(503);
        assertThat(page.text()).contains("Waking the preview", "class=\"busy\"");
        await().until(
                        () -> rig.get(url, Rig.SCRIPTED_RELOAD).text(),
                        text -> text.contains("taking too long") && text.contains("class=\"idle\""));
    }

    @Test
    void aVisitDuringAPauseWakesTheProjectAfterIt() {
        workflow.pause();
        rig.store.projects().wish(workflow.project().id(), Wish.PAUSE);
        assertThat(rig.get(url, Rig.PERSON).status()).isEqualTo(503);
        workflow.fulfil();
        awaitWake();
    }

    @Test
    void aFirstBuildHoldsVisitorsAndABrokenOneSaysSo() {
        Workflow first = rig.submit();
        assertThat(rig.get(rig.url(first), Rig.PERSON).text()).contains("Building the preview");
        CompletableFuture<Rig.Reply> held = rig.start(rig.url(first), null);
        first.pass(1);
        assertThat(held.join().status()).isEqualTo(200);

        Workflow broken = rig.submit();
        broken.fail(1, BuildError.of(ErrorCode.SYNTAX_ERROR, "secret"));
        assertThat(rig.get(rig.url(broken), Rig.PERSON).text())
                .contains("No working version")
                .doesNotContain("secret");
        assertThat(broken.project().wishNumber()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {NOT_FOUND, PORT_CLOSED, "<h1 class=\"error-title\">Sandbox Not Found</h1>"})
    void aSandboxThatTheProxyCannotReachIsRebuiltAndTheRequestRepeated(String reply) {
        proxyDenies(reply);
        CompletableFuture<Rig.Reply> held = rig.start(url, null);
        awaitWake();
        workflow.wake();
        assertThat(held.join().text()).contains(workflow.project().sandboxId());
    }

    @ParameterizedTest
    @CsvSource({"true,10,200", "true,2000000,503", "false,10,503"})
    void aWriteIsRepeatedOnlyIfItIsKeptAndCannotHaveArrived(boolean notFound, int size, int status) {
        proxyDenies(notFound ? NOT_FOUND : PORT_CLOSED);
        CompletableFuture<Rig.Reply> held = rig.start(url, RequestBody.create(new byte[size]));
        awaitWake();
        workflow.wake();
        assertThat(held.join().status()).isEqualTo(status);
    }

    @Test
    void aFailedWakeShowsNoDetailAndIsNotRepeatedForAWhile() {
        workflow.pause();
        CompletableFuture<Rig.Reply> held = rig.start(url, null);
        awaitWake();
        workflow.failToWake(BuildError.of(ErrorCode.E2B_UNAVAILABLE, "secret"));

        assertThat(held.join().text()).contains("could not start");
        assertThat(rig.get(url, Rig.PERSON).text())
                .contains("could not start", "class=\"idle\"")
                .doesNotContain("secret");
        assertThat(workflow.project().wishNumber()).isEqualTo(1);
        await().until(() -> rig.get(url, Rig.PERSON).text().contains("Waking"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /                     | Accept:text/x-vite-ping
            /__vite_ping          | Accept:*/*
            /                     | Upgrade:websocket Connection:Upgrade Sec-WebSocket-Protocol:vite-ping
            /chat                 | Upgrade:websocket Connection:Upgrade
            /_next/webpack-hmr    | Accept:*/*
            /_next/hmr            | Accept:*/*
            /stream               | Accept:text/event-stream
            /socket.io/?EIO=4     | Accept:*/*
            /                     | Sec-Fetch-Site:same-origin Sec-Fetch-Mode:navigate
            /                     | Accept:text/html Referer:SELF
            """)
    void whatAForgottenTabSendsNeitherCountsNorWakes(String path, String headerList) {
        String[] headers = Stream.of(headerList.split("[ :]"))
                .map(part -> part.replace("SELF", url + "/"))
                .toArray(String[]::new);
        assertThat(rig.get(url + path, headers).status()).isEqualTo(200);
        proxyDenies(NOT_FOUND);
        assertThat(rig.get(url + path, headers).status()).isIn(307, 503);
        workflow.pause();
        assertThat(rig.get(url + path, headers).status()).isIn(307, 503);

        assertThat(workflow.project().wishNumber()).isZero();
        assertThat(workflow.project().visited()).isFalse();
    }

    @Test
    void aPagesPollingDoesNotWakeButRealInputDoes() {
        rig.get(url, Rig.PERSON);
        rig.get(url + "/api/poll?t=1", Rig.PAGE_FETCH);
        workflow.pause();
        assertThat(rig.get(url + "/api/poll?t=2", Rig.PAGE_FETCH).text()).contains("asleep");
        assertThat(workflow.project().wishNumber()).isZero();

        CompletableFuture<Rig.Reply> held = rig.start(url + "/src/Lazy.tsx", null, Rig.PAGE_FETCH);
        rig.start(url + "/__pawl/report/input", RequestBody.EMPTY, Rig.PAGE_FETCH);
        awaitWake();
        workflow.wake();
        assertThat(held.join().status()).isEqualTo(200);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Sec-Fetch-Site:cross-site Sec-Fetch-Mode:navigate",
                "Sec-Fetch-Site:same-origin Sec-Fetch-Mode:cors X-Pawl-Wake:1"
            })
    void anotherSitesFrameAndTheButtonWake(String headers) {
        workflow.pause();
        CompletableFuture<Rig.Reply> held = rig.start(url, null, headers.split("[ :]"));
        awaitWake();
        workflow.wake();
        held.join();
    }

    @Test
    void visitsAreRecordedOnceInAWhile() {
        rig.get(url);
        await().until(() -> workflow.project().visited());
        Instant first = workflow.project().activeAt();
        IntStream.range(0, 5).forEach(i -> rig.get(url));
        assertThat(workflow.project().activeAt()).isEqualTo(first);
    }
}
