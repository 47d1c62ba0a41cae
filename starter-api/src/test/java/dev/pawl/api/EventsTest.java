package dev.pawl.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.domain.build.Step;
import dev.pawl.store.project.Event;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 40, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EventsTest {
    private final Api api = Api.shared();
    private final String project = Api.newProject();
    private Workflow workflow;
    private String id;

    @BeforeEach
    void submit() {
        api.post(project + "/builds", Api.files("a", "1"));
        workflow = api.workflow(project);
        id = workflow.project().id();
    }

    private Stream<String> open(String query, String... headers) throws Exception {
        HttpRequest.Builder request = api.request(project + "/events" + query).header("Accept", "text/event-stream");
        HttpResponse<Stream<String>> reply = Api.HTTP.send(
                (headers.length == 0 ? request : request.headers(headers)).build(), BodyHandlers.ofLines());
        assertThat(reply.headers().firstValue("Content-Type").orElseThrow()).startsWith("text/event-stream");
        return reply.body();
    }

    private static Stream<String> field(Stream<String> lines, String name) {
        return lines.filter(line -> line.startsWith(name + ": ")).map(line -> line.substring(name.length() + 2));
    }

    private void log(String... lines) {
        api.store().events().log(id, 1, Event.LogSource.INSTALL, List.of(lines));
    }

    @Test
    void aBuildsStreamRunsFromItsStartToItsVerdict() throws Exception {
        Stream<String> lines = open("?version=1");
        api.store().builds().begin(id, 1);
        api.store().progress().beginStep(id, 1, Step.Name.INSTALL);
        log("added");
        workflow.pass(1);
        log("after the verdict");

        assertThat(field(lines, "event")).containsExactly("build", "build", "step", "log", "step", "build");
        assertThat(field(open("?version=1"), "data").toList())
                .hasSize(6)
                .endsWith("{\"version\":1,\"status\":\"ready\"}");
        assertThat(field(
                        open(
                                "?version=1",
                                "Last-Event-ID",
                                "" + api.store().events().lastId(id)),
                        "event"))
                .isEmpty();
    }

    @Test
    void aProjectsStreamStartsFromNowOrResumes() throws Exception {
        log("old");
        long seen = api.store().events().lastId(id);
        log("missed");
        try (Stream<String> fresh = open("");
                Stream<String> resumed = open("", "Last-Event-ID", "" + seen)) {
            log("new\n\nevent: é");
            assertThat(field(fresh, "data").findFirst())
                    .contains("{\"version\":1,\"source\":\"install\",\"line\":\"new\\n\\nevent: é\"}");
            assertThat(field(resumed, "data").findFirst().orElseThrow()).contains("missed");
        }
    }

    @Test
    void aStreamEndsWithItsProject() throws Exception {
        Stream<String> lines = open("");
        api.call("DELETE", project, "");
        assertThat(lines.toList()).startsWith(": keep-alive");
    }

    @Test
    void clientsThatDoNotReadStallNoOtherAndLoseNothing() throws Exception {
        log(Collections.nCopies(3000, "x".repeat(4000)).toArray(String[]::new));
        List<Socket> stalled = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            stalled.add(api.rawGet(project + "/events?version=1"));
        }
        workflow.pass(1);

        assertThat(field(open("?version=1"), "event").filter("log"::equals)).hasSize(3000);

        assertThat(new String(stalled.get(0).getInputStream().readAllBytes(), UTF_8))
                .hasSizeGreaterThan(12_000_000)
                .containsOnlyOnce("\"ready\"");
        for (Socket socket : stalled) {
            socket.close();
        }
    }

    @Test
    void pagesTheLogs() {
        log("one", "two", "three");
        Api.Reply first = api.get(project + "/logs?limit=2");
        assertThat(first.json().findValuesAsString("line")).containsExactly("one", "two");
        Api.Reply second = api.get(project + "/logs?version=1&after=" + first.at("/next"));
        assertThat(second.json().findValuesAsString("line")).containsExactly("three");
        assertThat(second.at("/next")).isEqualTo("null");
    }
}
