package dev.pawl.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.core.ProjectLookup;
import dev.pawl.core.build.BuildService;
import dev.pawl.core.imports.ImportRequest;
import dev.pawl.core.imports.ImportService;
import dev.pawl.core.imports.ImportSettings;
import dev.pawl.core.imports.ImportView;
import dev.pawl.core.memory.NodeBudget;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.version.ProjectPaths;
import dev.pawl.store.tenant.Tenants;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class GitImportsTest {
    private static GitServer git;
    private static String host;
    private static String firstCommit;

    private final Api api = Api.shared();
    private final String project = Api.newProject();
    private List<String> allowed = List.of(host);
    private Duration timeout = Duration.ofSeconds(30);

    @BeforeAll
    static void serve(@TempDir Path folder) throws Exception {
        git = new GitServer(folder);
        host = "127.0.0.1:" + git.port();
        // The first commit is over the download limit, so only a shallow fetch of a later one succeeds.
        firstCommit = git.shell("""
                git config --global user.name test; git config --global user.email test@example.invalid
                git init -q -b trunk app; cd app
                head -c 2000000 /dev/urandom > big; git add .; git commit -qm big; git tag big; git rm -q big
                echo one > index.html; git add .; git commit -qm one; git tag -am v1 v1; git branch fix/one; git rev-parse HEAD
                mkdir -p web/node_modules; echo two > index.html; printf '\\377\\0' > web/run; chmod +x web/run
                touch web/node_modules/a; ln -s run web/link; echo 'version https://git-lfs.invalid/spec/v1' > video
                git add .; git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),vendor; git commit -qm two
                git init -q ../empty
                """);
    }

    @AfterAll
    static void stop() {
        git.close();
    }

    @Test
    void takesTheMainBranchWithoutItsHistory() {
        ImportView imported = fetch(url("open"), null, null);

        assertThat(paths()).containsExactly("index.html", "video", "web/link", "web/run");
        assertThat(imported.build().message()).matches("Import https://127.0.0.1:\\d+/open/app at [0-9a-f]{40}");
        assertThat(String.join("\n", imported.notes())).contains("Submodules left out: vendor", "not fetched: video");
    }

    @Test
    void takesABranchATagOrACommit() {
        for (String ref : List.of("fix/one", "v1", "refs/tags/v1", firstCommit)) {
            assertThat(fetch(url("open"), ref, null).build().message()).endsWith(firstCommit);
            assertThat(api.get(project + "/files/index.html").text()).isEqualTo("one\n");
        }
    }

    @Test
    void takesASubfolderWithItsBytesAndModes() {
        fetch(url("open"), null, "./web/");

        assertThat(paths()).containsExactly("link", "run");
        assertThat(api.get(project + "/files/run").body()).containsExactly(-1, 0);
        assertThat(api.get(project + "/files").at("/files/1/executable")).isEqualTo("true");
    }

    /** The forges make their downloads with git archive. */
    @Test
    void anArchiveFromGitHoldsWhatTheFetchDoes() throws IOException {
        fetch(url("open"), null, null);
        JsonNode fetched = api.get(project + "/files").json().path("files");

        for (String format : List.of("zip", "tar.gz", "tar")) {
            Path archive = Path.of(git.shell(
                    "git -C app archive --prefix=app-trunk/ -o ../a.%1$s HEAD; realpath a.%1$s".formatted(format)));
            Api.Reply reply = api.start("POST", project + "/imports/archive", BodyPublishers.ofFile(archive))
                    .join();

            assertThat(reply.status()).as(reply.text()).isEqualTo(202);
            assertThat(api.get(project + "/files").json().path("files")).isEqualTo(fetched);
        }
    }

    @Test
    void saysWhatIsMissing() {
        refused(url("open"), "v9", Refusal.Code.GIT_FAILED, "has no \"v9\"");
        refused(url("open") + "/tree/trunk", null, Refusal.Code.GIT_FAILED, "no repository");
        refused(url("open").replace("app", "empty"), null, Refusal.Code.GIT_FAILED, "has no \"HEAD\"");
        refused(url("open"), "a:b", Refusal.Code.INVALID_PARAMETER, "ref must be");
        assertThatThrownBy(() -> fetch(url("open"), null, "video")).hasMessageContaining("no subfolder");
    }

    @Test
    void onlyReachesAllowedHostsOverHttpsAfterARedirectToo() {
        git.requests.clear();

        refused(url("open").replace("127.0.0.1", "localhost"), null, Refusal.Code.GIT_HOST_NOT_ALLOWED, "localhost");
        refused(url("open").replace("https", "http"), null, Refusal.Code.INVALID_PARAMETER, "https");
        refused("file:///app", null, Refusal.Code.INVALID_PARAMETER, "https");
        refused(url("https~localhost"), null, Refusal.Code.GIT_HOST_NOT_ALLOWED, "localhost");
        refused(url("http~127.0.0.1"), null, Refusal.Code.GIT_FAILED, "not allowed");
        api.post(project + "/imports", "{\"gitUrl\": \"" + url("open") + "\"}")
                .isProblem(403, "GIT_HOST_NOT_ALLOWED", host);

        assertThat(git.requests).hasSize(2).allMatch(request -> request.startsWith(host) && request.contains("~"));
    }

    @Test
    void aTokenGoesOnlyToItsHostAndIntoNoMessage() {
        String withToken = "https://user:" + GitServer.TOKEN + "@";
        allowed = List.of(host, "localhost:" + git.port());

        refused(url("private"), null, Refusal.Code.GIT_FAILED, "private");
        refused(
                url("private").replace("https://", withToken.replace("user", "wrong")),
                null,
                Refusal.Code.GIT_FAILED,
                "private");
        assertThat(fetch(url("private").replace("https://", withToken), null, null)
                        .toString())
                .doesNotContain(GitServer.TOKEN);
        git.requests.clear();
        fetch(url("https~localhost").replace("https://", withToken), null, null);

        assertThat(git.requests)
                .filteredOn(request -> request.startsWith("localhost"))
                .isNotEmpty()
                .allMatch(request -> request.endsWith(" null"));
    }

    @Test
    void aFetchHasALimitOfSizeAndOfTime() {
        refused(url("open"), "big", Refusal.Code.LIMIT_EXCEEDED, "1 MiB");
        timeout = Duration.ofSeconds(1);
        refused(url("slow"), null, Refusal.Code.GIT_FAILED, "longer than the limit");

        assertThat(api.get(project).status()).isEqualTo(404);
    }

    private void refused(String url, String ref, Refusal.Code code, String words) {
        assertThatThrownBy(() -> fetch(url, ref, null))
                .hasMessageContaining(words)
                .hasMessageNotContaining(GitServer.TOKEN)
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo(code));
    }

    private ImportView fetch(String url, String ref, String subfolder) {
        ImportSettings settings = new ImportSettings(allowed, git.certificate.toString(), timeout, 1 << 20, 10 << 20);
        try (ImportService imports = new ImportService(
                settings,
                api.store().versions(),
                api.store().trees(),
                api.store().blobs(),
                api.bean(ProjectLookup.class),
                api.bean(BuildService.class),
                api.bean(NodeBudget.class))) {
            return imports.fromSource(
                            new ImportService.Destination(
                                    Tenants.DEFAULT, ProjectPaths.fileName(project), null, Duration.ZERO),
                            new ImportRequest(url, ref, null, null, subfolder, null, null))
                    .join();
        } catch (CompletionException e) {
            throw (RuntimeException) e.getCause();
        }
    }

    private List<String> paths() {
        return api.get(project + "/files").json().findValuesAsString("path");
    }

    private static String url(String behaviour) {
        return "https://" + host + "/" + behaviour + "/app";
    }
}
