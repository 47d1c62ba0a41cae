package dev.pawl.dev.e2e.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Reply;
import dev.pawl.dev.e2e.Shell;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.domain.Limits;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import okhttp3.Headers;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class TransfersTest {
    private final Stack stack = Stack.shared();
    private final App app = stack.newApp("transfers");
    private final Shell shell = new Shell(app);

    @AfterEach
    void deleteTheProject() {
        app.close();
    }

    @Test
    void aCommandTurnsAnAttachedCsvIntoAnArtifactThatDownloads() {
        JsonNode upload = attach("ventes%20e%CC%81te%CC%81.csv", null, "a,2\r\nb,40\r\n".getBytes(UTF_8))
                .json();
        assertThat(upload.path("path").asString()).isEqualTo("/home/user/attachments/ventes été.csv");
        assertThat(upload.path("mediaType").asString()).isEqualTo("text/csv");
        attach("gone.bin", "image/png", new byte[] {0, -1});

        JsonNode result = shell.run("""
                cd ~/output/display; mkdir report
                awk -F, '{sum += $2} END {print sum}' ~/attachments/'ventes été.csv' >report/total.csv
                echo '<script>alert(1)</script>' >page.html; ln -s ~/attachments/gone.bin link; truncate -s 40M big.bin""");

        Map<String, JsonNode> artifacts = result.path("artifacts")
                .valueStream()
                .collect(Collectors.toMap(artifact -> artifact.path("path").asString(), artifact -> artifact));
        assertThat(artifacts.entrySet())
                .map(entry ->
                        entry.getKey() + " " + entry.getValue().path("status").asString())
                .containsExactlyInAnyOrder(
                        "report/total.csv stored", "page.html stored", "link unreadable", "big.bin too_large");
        assertThat(download(artifacts.get("report/total.csv")).text()).isEqualTo("42\n");
        Headers page = download(artifacts.get("page.html")).headers();
        assertThat(page.get("Content-Type")).isEqualTo("application/octet-stream");
        assertThat(page.get("Content-Disposition")).startsWith("attachment");
        assertThat(page.get("Content-Security-Policy")).startsWith("sandbox");
        assertThat(download(artifacts.get("big.bin")).status()).isEqualTo(404);

        assertThat(app.call("GET", "/attachments/gone.bin", null).body()).containsExactly(0, -1);
        app.call("DELETE", "/attachments/gone.bin", null);
        JsonNode next = shell.run("ls ~/attachments; cd ~/output/display; find . ! -type d | sort");
        assertThat(next.path("stdout").asString()).isEqualTo("ventes été.csv\n./big.bin\n./link\n");
        assertThat(next.path("artifacts")).isEmpty();

        shell.killSandbox(stack);
        assertThat(shell.stdout("cat ~/attachments/*")).isEqualTo("a,2\r\nb,40\r\n");
        app.call("DELETE", "/artifacts/" + artifacts.get("page.html").path("id"), null);
        assertThat(app.get("/artifacts").path("artifacts")).hasSize(3);
    }

    @Test
    void unsafeNamesFormsAndLargeFilesAreRefused() {
        for (String name : List.of("..%2Fproject%2Fx", ".bashrc", "-rf", "a%0Ab", "x".repeat(256))) {
            assertThat(attach(name, null, new byte[1]).status()).as(name).isEqualTo(400);
        }
        assertThat(attach("form.csv", "multipart/form-data; boundary=x", "--x--\r\n".getBytes(UTF_8))
                        .status())
                .isEqualTo(400);
        assertThat(attach("big", null, new byte[Limits.FILE_BYTES + 1]).status())
                .isEqualTo(413);
        assertThat(app.call("GET", "", null).status()).isEqualTo(404);
    }

    private Reply attach(String name, String type, byte[] content) {
        return Reply.to(app.request("GET", "/attachments/" + name, null)
                .put(RequestBody.create(content, type == null ? null : MediaType.get(type))));
    }

    private Reply download(JsonNode artifact) {
        return app.call("GET", "/artifacts/" + artifact.path("id"), null);
    }
}
