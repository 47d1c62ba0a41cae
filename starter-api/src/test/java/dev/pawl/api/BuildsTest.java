package dev.pawl.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.store.project.Projects;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class BuildsTest {
    private final Api api = Api.shared();
    private final String project = Api.newProject();
    private final String builds = project + "/builds";

    @Test
    void storesABuildWhileTemporalIsDown() {
        Api.Reply reply = api.post(builds, Api.files("index.html", "hi"));

        ProjectRef ref = api.workflow(project).project().ref();
        assertThat(reply.status()).isEqualTo(202);
        assertThat(reply.header("Location")).isEqualTo(builds + "/1");
        assertThat(reply.at("/status")).isEqualTo("queued");
        assertThat(reply.at("/previewUrl")).matches("http://[0-9a-f]{32}\\.localhost:\\d+");
        assertThat(reply.at("/workflowUrl"))
                .isEqualTo("http://localhost:8233/namespaces/default/workflows/" + ref.buildWorkflowId(1));
        assertThat(Instant.parse(reply.at("/createdAt"))).isInThePast();
        assertThat(api.store().projects().unsignalled(1000))
                .extracting(Projects.Unsignalled::project)
                .contains(ref);
    }

    @Test
    void waitsForTheVerdict() {
        api.post(builds, Api.files("index.html", "hi"));
        Workflow workflow = api.workflow(project);
        workflow.pass(1);
        CompletableFuture<Api.Reply> waiting = api.waitFor("POST", builds, Api.files("index.html", "broken"));
        await().until(() -> workflow.project().headVersion() == 2);
        assertThat(waiting).isNotDone();

        workflow.fail(
                2,
                BuildError.of(ErrorCode.MISSING_EXPORT, "No Foo")
                        .at("src/App.tsx", 2)
                        .inPackage("icons"));

        Api.Reply reply = waiting.join();
        assertThat(reply.status()).isEqualTo(200);
        assertThat(reply.at("/status")).isEqualTo("rolled_back");
        assertThat(reply.at("/liveVersion")).isEqualTo("1");
        assertThat(reply.json().get("error")).isEqualTo(JsonMapper.shared().readTree("""
                {"code":"MISSING_EXPORT","blame":"code","message":"No Foo","file":"src/App.tsx","line":2,"package":"icons"}"""));
    }

    @Test
    void answers202WhenTheWaitRunsOut() {
        Api.Reply reply = api.post(builds, Api.files("a", "1"), "Prefer", "respond-async, wait=1");
        assertThat(reply.status() + " " + reply.at("/status")).isEqualTo("202 queued");
    }

    @Test
    void moreWaitsThanThreadsLeaveTheApiAnswering() {
        api.post(builds, Api.files("a", "1"));
        List<CompletableFuture<Api.Reply>> waits = IntStream.range(0, 250)
                .mapToObj(i -> api.waitFor("GET", builds + "/1", ""))
                .toList();

        assertThat(api.post(builds + "/1/cancel", "").at("/status")).isEqualTo("cancelled");

        assertThat(waits)
                .allSatisfy(wait -> assertThat(wait.join().at("/status")).isEqualTo("cancelled"));
    }

    @Test
    void aWaitEndsWhenItsProjectIsDeleted() {
        api.post(builds, Api.files("a", "1"));
        Workflow workflow = api.workflow(project);
        CompletableFuture<Api.Reply> waiting = api.waitFor("POST", builds, "{}");
        await().until(() -> workflow.project().headVersion() == 2);
        api.call("DELETE", project, "");
        waiting.join().isProblem(404, "PROJECT_NOT_FOUND", "deleted");
    }

    @Test
    void anIdempotencyKeyMakesOneVersion() {
        api.post(builds, Api.files("a", "1"), "Idempotency-Key", "k");
        assertThat(api.post(builds, Api.files("a", "1"), "Idempotency-Key", "k").at("/version"))
                .isEqualTo("1");
        api.post(builds, Api.files("a", "2"), "Idempotency-Key", "k")
                .isProblem(422, "IDEMPOTENCY_MISMATCH", "version 1");
    }

    @Test
    void pagesTheHistoryAndSaysWhatSupersededABuild() {
        api.post(builds, Api.files("a", "1"));
        api.post(builds, "{\"build\":false,\"message\":\"Half done\"}");
        api.post(builds, "");
        api.store().builds().takeNewestQueued(api.workflow(project).project().id());

        Api.Reply first = api.get(builds + "?limit=2");
        assertThat(first.json().findValuesAsString("status")).containsExactly("queued", "stored");
        assertThat(first.at("/builds/1/message")).isEqualTo("Half done");
        Api.Reply second = api.get(builds + "?limit=2&before=" + first.at("/next"));
        assertThat(second.at("/builds/0/supersededBy")).isEqualTo("3");
        assertThat(second.at("/next")).isEqualTo("null");
    }

    @Test
    void refusesAChangeToAFileThatHasChangedSince() {
        api.post(builds, Api.files("a", "1"));
        api.post(builds, Api.files("a", "2"));
        api.post(builds, "{\"baseVersion\":1,\"files\":[{\"path\":\"a\",\"content\":\"3\"}]}")
                .isProblem(409, "VERSION_CONFLICT", ": a");
    }

    @Test
    void restoresAnOldVersionAsANewOne() {
        api.post(builds, Api.files("a", "1"));
        api.post(builds, Api.files("a", "2"));
        assertThat(api.post(project + "/restore", "{\"version\":1}").at("/version"))
                .isEqualTo("3");
        assertThat(api.get(project + "/files/a").text()).isEqualTo("1");
        api.post(project + "/restore", "{\"version\":9}").isProblem(404, "VERSION_NOT_FOUND", "9");
        api.post(project + "/restore", "{}").isProblem(400, "INVALID_CHANGE", "version is missing");
    }

    @Test
    void servesTheScreenshotOnceItArrives() {
        api.post(builds, Api.files("a", "1"));
        api.get(builds + "/1/screenshot").isProblem(404, "SCREENSHOT_NOT_FOUND", "Version 1");
        CompletableFuture<Api.Reply> waiting = api.waitFor("GET", builds + "/1/screenshot", "");

        api.store().progress().keepScreenshot(api.workflow(project).project().ref(), 1, new byte[] {1, 2});

        assertThat(waiting.join().body()).containsExactly(1, 2);
        assertThat(api.get(api.get(builds + "/1").at("/screenshotUrl")).header("Content-Type"))
                .isEqualTo("image/png");
    }
}
