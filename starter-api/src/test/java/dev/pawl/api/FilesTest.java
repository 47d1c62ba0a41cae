package dev.pawl.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.domain.Hashes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.eclipse.jgit.patch.Patch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.web.util.UriUtils;
import tools.jackson.databind.JsonNode;

class FilesTest {
    private final Api api = Api.shared();
    private final String project = Api.newProject();
    private final String builds = project + "/builds";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "app/[...slug]/(x)/page.tsx",
                "100%.txt",
                "a%2Fb%41",
                "a;b=c/d;e",
                "a+b c.ts",
                "routes/$id.tsx",
                "café/日本語😀.md",
                "a?b#c",
                "files/.env",
                "{x}"
            })
    void aPathRoundTripsInAUrl(String path) {
        api.post(builds, Api.files(path, path));
        assertThat(api.get(project + "/files").at("/files/0/path")).isEqualTo(path);
        assertThat(api.get(project + "/files/" + UriUtils.encodePath(path, UTF_8))
                        .text())
                .isEqualTo(path);
        assertThat(api.get(project + "/files/" + UriUtils.encode(path, UTF_8)).text())
                .isEqualTo(path);
    }

    @Test
    void bracketsNeedNoEncoding() throws IOException {
        api.post(builds, Api.files("app/[id].tsx", "found"));
        try (Socket socket = api.rawGet(project + "/files/app/[id].tsx")) {
            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .endsWith("found");
        }
    }

    @Test
    void aFileNeverRunsAsAPageAndHasAnEtag() {
        api.post(builds, Api.files("index.html", "<script>1</script>"));
        Api.Reply file = api.get(project + "/files/index.html", "Accept", "text/html");
        assertThat(file.header("Content-Type")).startsWith("text/plain");
        assertThat(file.header("X-Content-Type-Options")).isEqualTo("nosniff");
        assertThat(file.header("Content-Security-Policy")).startsWith("sandbox");
        assertThat(api.get(project + "/files/index.html", "If-None-Match", file.header("ETag"))
                        .status())
                .isEqualTo(304);
        api.get(project + "/files/other.html").isProblem(404, "FILE_NOT_FOUND", "other.html");
    }

    @Test
    void readsAnyVersion() {
        api.post(builds, Api.files("a", "1"));
        api.get(project + "/files?version=live").isProblem(409, "NO_LIVE_VERSION", "passed");
        api.workflow(project).pass(1);
        api.post(builds, Api.files("a", "2"));
        assertThat(Stream.of("", "?version=head", "?version=live", "?version=1")
                        .map(query -> api.get(project + "/files/a" + query).text()))
                .containsExactly("2", "2", "1", "1");
        api.get(project + "/files?version=3").isProblem(404, "VERSION_NOT_FOUND", "3");
        api.get(project + "/files?version=new").isProblem(400, "INVALID_PARAMETER", "new");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            *.ts              | a.ts src/b.ts src/é/d.ts
            /*.ts             | a.ts
            src/*             | src/b.ts src/c.tsx src/é/d.ts
            src/*.ts          | src/b.ts
            src/**/*.{ts,tsx} | src/b.ts src/c.tsx src/é/d.ts
            **/é/**           | src/é/d.ts
            """)
    void listsByGlob(String glob, String paths) {
        api.post(builds, Api.files("a.ts", "", "src/b.ts", "", "src/c.tsx", "", "src/é/d.ts", ""));
        assertThat(api.get(project + "/files?glob=" + URLEncoder.encode(glob, UTF_8))
                        .json()
                        .findValuesAsString("path"))
                .containsExactly(paths.split(" "));
    }

    @Test
    void contentAndArchiveKeepEveryByteAndTheExecutableBit() throws IOException {
        api.post(builds, """
                {"files":[{"path":"bin/é.sh","content":"\\ufeffa\\r\\n","executable":true},{"path":"logo.png","content":"/wCJ\\n","encoding":"base64"},{"path":"z","content":""}]}""");

        JsonNode listing = api.get(project + "/files?content=true").json();
        assertThat(listing.findValuesAsString("content")).containsExactly("\uFEFFa\r\n", "/wCJ", "");
        assertThat(listing.findValuesAsString("encoding")).containsExactly("utf-8", "base64", "utf-8");
        try (ZipFile zip = ZipFile.builder()
                .setByteArray(api.get(project + "/archive").body())
                .get()) {
            assertThat(zip.getEntry("bin/é.sh").getUnixMode()).isEqualTo(0100755);
            assertThat(zip.getEntry("logo.png").getUnixMode()).isEqualTo(0100644);
            assertThat(zip.getInputStream(zip.getEntry("logo.png"))).hasBinaryContent(new byte[] {-1, 0, -119});
        }
    }

    @Test
    void diffsAsGitDoes() {
        api.post(builds, Api.files("a b.txt", "one\ntwo\n", "gone", "x", "run", "x", "same", "x"));
        api.post(builds, """
                {"delete":["gone"],"files":[{"path":"a b.txt","content":"one\\n2\\n"},{"path":"logo","content":"\\u0000"},{"path":"run","content":"x","executable":true}]}""");

        Api.Reply diff = api.get(project + "/diff");

        assertThat(diff.json().findValuesAsString("status"))
                .containsExactly("modified", "deleted", "added", "modified");
        assertThat(diff.at("/files/0/patch")).endsWith("@@ -1,2 +1,2 @@\n one\n-two\n+2\n");
        assertThat(diff.at("/files/2/binary")).isEqualTo("true");
        assertThat(diff.at("/files/3/patch")).endsWith("old mode 100644\nnew mode 100755\n");
        Patch parsed = new Patch();
        byte[] all = String.join("", diff.json().findValuesAsString("patch")).getBytes(UTF_8);
        parsed.parse(all, 0, all.length);
        assertThat(parsed.getErrors()).isEmpty();
        assertThat(parsed.getFiles()).hasSize(4);
        assertThat(api.get(project + "/diff?from=2&version=1").at("/files/1/status"))
                .isEqualTo("added");
    }

    /** Its characters lie across the ends of the pieces and buffers that it is read in. */
    @Test
    void aLargeFileIsTheSameInEveryReply() throws IOException {
        String text = "a😀\"é\n".repeat(500_000);
        Map<String, String> files = Map.of("a", "", "binary", text + "\0", "small", "😀", "text", text);
        api.post(builds, Api.files("a", "", "binary", text + "\0", "small", "😀", "text", text));

        Map<String, String> listed = new HashMap<>();
        for (JsonNode file : api.get(project + "/files?content=true").json().path("files")) {
            String content = file.path("content").asString();
            boolean isText = file.path("encoding").asString().equals("utf-8");
            assertThat(isText).isEqualTo(!file.path("path").asString().equals("binary"));
            listed.put(
                    file.path("path").asString(),
                    isText ? content : new String(Base64.getDecoder().decode(content), UTF_8));
        }
        Map<String, String> zipped = new HashMap<>();
        try (ZipInputStream zip = new ZipInputStream(
                new ByteArrayInputStream(api.get(project + "/archive").body()))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                zipped.put(entry.getName(), new String(zip.readAllBytes(), UTF_8));
            }
        }

        files.forEach((path, content) -> {
            Api.Reply download = api.get(project + "/files/" + path);
            assertThat(download.header("Content-Type"))
                    .startsWith(path.equals("binary") ? "application/octet-stream" : "text/plain");
            assertThat(Stream.of(download.text(), listed.get(path), zipped.get(path))
                            .map(Hashes::sha256))
                    .as(path)
                    .containsOnly(Hashes.sha256(content));
        });
    }
}
