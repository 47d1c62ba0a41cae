package dev.pawl.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pawl.domain.WireNames;
import dev.pawl.domain.project.Wish;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

class ProjectsTest {
    private final Api api = Api.shared();
    private final String project = Api.newProject();

    @Test
    void aPatchKeepsWhatIsAbsentAndResetsWhatIsNull() {
        Api.Reply made = api.call("PATCH", project, """
                {"env":{"A":"secret-a","B":"secret-b"},"port":4000,"startCommand":"node .","checkPaths":["/a"],"pauseAfterSeconds":5}""");
        assertThat(made.status() + " " + made.at("/build")).isEqualTo("200 null");

        Api.Reply patched = api.call("PATCH", project, """
                {"env":{"A":null,"C":"secret-c"},"port":null,"pauseAfterSeconds":null}""");

        assertThat(patched.json().at("/project/settings"))
                .isEqualTo(JsonMapper.shared().readTree("""
                {"env":["B","C"],"installCommand":null,"startCommand":"node .","port":null,"checkPaths":["/a"],"template":null,"services":[],"dataPaths":[],"pauseAfterSeconds":300}"""));
        assertThat(made.text() + patched.text() + api.get(project).text()).doesNotContain("secret");
        assertThat(api.store()
                        .projects()
                        .settings(api.workflow(project).project().id())
                        .env())
                .isEqualTo(Map.of("B", "secret-b", "C", "secret-c"));
        assertThat(api.call("PATCH", project, "{\"env\":null}").at("/project/settings/env"))
                .isEqualTo("[]");
    }

    @Test
    void settingsMakeAVersionOnceThereAreFiles() {
        api.post(project + "/builds", Api.files("a", "1"));
        Workflow workflow = api.workflow(project);
        CompletableFuture<Api.Reply> waiting = api.waitFor("PATCH", project, "{\"port\":4000}");
        await().until(() -> workflow.project().headVersion() == 2);
        workflow.pass(2);

        Api.Reply reply = waiting.join();
        assertThat(reply.status() + " " + reply.at("/build/status") + " " + reply.at("/project/liveVersion"))
                .isEqualTo("200 ready 2");
        assertThat(api.call("PATCH", project, "{\"port\":4000,\"pauseAfterSeconds\":0}")
                        .at("/build"))
                .isEqualTo("null");
        assertThat(api.call("PATCH", project, "{\"port\":4001}").status()).isEqualTo(202);
    }

    @ParameterizedTest
    @CsvSource({"pause,PAUSE", "resume,WAKE", "stop,STOP", "restart,RESTART"})
    void aLifecycleCallStoresAWishAndCanWaitForIt(String call, Wish wish) {
        api.post(project + "/builds", Api.files("a", "1"));
        Workflow workflow = api.workflow(project);
        workflow.pass(1);
        Api.Reply accepted = api.post(project + "/" + call, "");
        assertThat(accepted.status() + " " + accepted.at("/pending")).isEqualTo("202 " + WireNames.name(wish));

        CompletableFuture<Api.Reply> waiting = api.waitFor("POST", project + "/" + call, "");
        await().until(() -> workflow.project().wishNumber() == 2);
        workflow.fulfil();

        assertThat(waiting.join().status()).isEqualTo(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"resume", "restart"})
    void nothingStartsWithNoLiveVersion(String call) {
        api.post(project + "/builds", Api.files("a", "1"));
        api.post(project + "/" + call, "").isProblem(409, "NO_LIVE_VERSION", "passed");
        assertThat(api.workflow(project).project().wish()).isNull();
    }

    @Test
    void aDeletedNameStartsAfresh() {
        String url = api.post(project + "/builds", Api.files("a", "1")).at("/previewUrl");
        assertThat(api.call("DELETE", project, "").status()).isEqualTo(204);
        api.get(project).isProblem(404, "PROJECT_NOT_FOUND", "no project");

        Api.Reply again = api.post(project + "/builds", Api.files("b", "1"));
        assertThat(again.at("/version") + " " + again.at("/fileCount")).isEqualTo("1 1");
        assertThat(again.at("/previewUrl")).isNotEqualTo(url);
    }

    @Test
    void replacesThePreviewUrl() {
        String leaked = api.post(project + "/builds", Api.files("a", "1")).at("/previewUrl");
        assertThat(api.post(project + "/preview-url", "").at("/previewUrl"))
                .isNotEqualTo(leaked)
                .isEqualTo(api.get(project).at("/previewUrl"));
    }

    @Test
    void aTenantListsAndReadsOnlyItsOwn() {
        api.post(project + "/builds", Api.files("a", "1"));
        api.store().tenants().addKey("other", "other-key");
        String[] other = {"Authorization", "Bearer other-key"};
        Stream.of("b", "c", "a").forEach(name -> api.call("PATCH", "/v1/projects/" + name, "{}", other));

        Api.Reply first = api.get("/v1/projects?limit=2", other);
        assertThat(first.json().findValuesAsString("id")).containsExactly("a", "b");
        assertThat(api.get("/v1/projects?after=" + first.at("/next"), other)
                        .json()
                        .findValuesAsString("id"))
                .containsExactly("c");
        for (String call :
                List.of("", "/builds", "/builds/1", "/files", "/files/a", "/archive", "/diff", "/logs", "/events")) {
            api.get(project + call, other).isProblem(404, "PROJECT_NOT_FOUND", "no project");
            api.get(project + call, "Authorization", "Bearer wrong").isProblem(401, "UNAUTHORIZED", "Bearer");
        }
    }

    @Test
    void aPageOfSeveralSlicesHasEachRowOnce() {
        api.store().tenants().addKey("many", "many-key");
        String[] many = {"Authorization", "Bearer many-key"};
        List<String> names = IntStream.range(10, 35).mapToObj(n -> "p" + n).toList();
        names.forEach(name -> api.call("PATCH", "/v1/projects/" + name, "{}", many));

        Api.Reply most = api.get("/v1/projects?limit=23", many);
        Api.Reply all = api.get("/v1/projects", many);

        assertThat(most.json().findValuesAsString("id")).isEqualTo(names.subList(0, 23));
        assertThat(most.at("/next")).isEqualTo("p32");
        assertThat(all.json().findValuesAsString("id")).isEqualTo(names);
        assertThat(all.json().path("next").isNull()).isTrue();
    }
}
