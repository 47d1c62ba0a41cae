package dev.pawl.dev.e2e;

import static dev.pawl.dev.e2e.App.assertError;
import static dev.pawl.dev.e2e.App.assertStatus;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** What tests ask of a build, and of the sandbox that it leaves. */
public final class Verdicts {
    private static final String LIST_FILES = """
            find . -name node_modules -prune -o -type d -empty -printf '%P\\tempty folder\\n' -o -type f \
              -printf '%P\\t' \\( -perm -u+x -printf 'true ' -o -printf 'false ' \\) \
              -exec sh -c 'sha256sum <"$0" | cut -c-64' {} \\;
            """;

    private Verdicts() {}

    public static JsonNode assertReady(JsonNode build) {
        assertStatus(build, "ready");
        return build;
    }

    /** A fault of the code, which was rolled back if a version is live. The place is "file:line", "file", or empty for none. */
    public static void assertFault(JsonNode build, String code, String place, String... inMessage) {
        assertError(build, build.hasNonNull("liveVersion") ? "rolled_back" : "failed", code);
        JsonNode error = build.path("error");
        String line = error.hasNonNull("line") ? ":" + error.path("line") : "";
        assertThat(error.path("file").asString("") + line)
                .as(error::toPrettyString)
                .isEqualTo(place);
        assertThat(error.path("blame").asString()).isEqualTo("code");
        for (String words : inMessage) {
            assertThat(error.path("message").asString()).contains(words);
        }
        assertThat(warnings(build)).as(build::toPrettyString).doesNotContain("SANDBOX_REPLACED", "ROLLBACK_FAILED");
    }

    public static List<String> warnings(JsonNode build) {
        return build.path("warnings")
                .valueStream()
                .map(each -> each.path("code").asString())
                .toList();
    }

    /** The messages of the warnings with this code. */
    public static String warning(JsonNode build, String code) {
        return build.path("warnings")
                .valueStream()
                .filter(each -> each.path("code").asString().equals(code))
                .map(each -> each.path("message").asString())
                .collect(Collectors.joining("\n"));
    }

    public static int attempts(JsonNode build, String step) {
        return build.path("steps")
                .valueStream()
                .filter(each -> each.path("name").asString().equals(step))
                .mapToInt(each -> each.path("attempts").asInt())
                .sum();
    }

    /** The sandbox has this version's names, modes and bytes, and beside them only what its install made. */
    public static void assertSandboxHolds(App app, String version, String... madeByInstall) {
        Map<String, String> stored = new TreeMap<>();
        for (JsonNode file : app.get("/files?version=" + version).path("files")) {
            stored.put(
                    file.path("path").asString(),
                    file.path("executable") + " " + file.path("sha256").asString());
        }
        Map<String, String> found = new TreeMap<>();
        app.inSandbox(LIST_FILES)
                .stdout()
                .lines()
                .map(line -> line.split("\t"))
                .forEach(row -> found.put(row[0], row[1]));
        assertThat(found.keySet()).containsAll(List.of(madeByInstall));
        List.of(madeByInstall).forEach(found::remove);
        assertThat(found).isNotEmpty().containsExactlyInAnyOrderEntriesOf(stored);
    }

    /** Plants made-up secrets in a live app, and asks for them as a visitor could. Its Vite is beneath {@code base}. */
    public static void assertKeepsSecrets(App app, String base) {
        app.inSandbox("echo '[\"made-up\"]' | tee .netrc app.sqlite orders.json ~/data/rows.json");
        for (String folder : List.of("/", "/@fs/home/user/project/", "/@fs/home/user/data/")) {
            for (String file : List.of(".netrc", "app.sqlite", "orders.json", "orders", "rows.json")) {
                for (String query : List.of("", "?import&raw??")) {
                    String url = base + folder + file + query;
                    assertThat(app.visit(url).text()).as(url).doesNotContain("made-up");
                }
            }
        }
    }
}
