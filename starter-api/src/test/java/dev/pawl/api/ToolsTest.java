package dev.pawl.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.project.Project;
import dev.pawl.store.project.Event;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

class ToolsTest {
    private final Api api = Api.shared();
    private final String project = Api.newProject();

    @Test
    void readsInPagesAndSaysWhatIsLeftOut() {
        store(
                "a.txt",
                "\uFEFFone\r\ntwo\r\nthree",
                "long.txt",
                ("x".repeat(99) + "\n").repeat(1000),
                "min.js",
                "a😀".repeat(5000),
                "empty",
                "");

        assertThat(text("read_file", "path", "a.txt")).isEqualTo("1\tone\n2\ttwo\n3\tthree");
        assertThat(text("read_file", "path", "/home/user/project/a.txt", "offset", 2, "limit", 1))
                .isEqualTo("2\ttwo\n[Lines 3 to 3 are left out. Read on with offset 3.]");
        assertThat(text("read_file", "path", "a.txt", "offset", 9)).isEqualTo("The file ends at line 3.");
        assertThat(text("read_file", "path", "empty")).isEqualTo("The file is empty.");
        assertThat(text("read_file", "path", "long.txt"))
                .hasSizeLessThan(30_100)
                .endsWith("Read on with offset 290.]")
                .contains("\n289\tx");
        Api.Reply minified = call("read_file", "path", "min.js");
        assertThat(minified.at("/truncated")).isEqualTo("true");
        assertThat(minified.at("/text")).contains("characters left out").matches("1\t[a😀]+\\[….*…][a😀]+");
    }

    @Test
    void badArgumentsGetTheApisCodes() {
        store("a.txt", "a", "bin", "\0");

        refused(call("read_file"), "INVALID_PARAMETER", "path is missing");
        refused(call("read_file", "file", "a.txt"), "UNKNOWN_FIELD", "limit, offset, path, version");
        refused(call("read_file", "path", "a.txt", "offset", "2"), "INVALID_FIELD", "offset must be a whole number");
        refused(call("read_file", "path", "../a"), "INVALID_PATH", "outside the project");
        refused(call("read_file", "path", "b.txt"), "FILE_NOT_FOUND", "b.txt");
        refused(call("read_file", "path", "bin"), "NOT_TEXT", "show_file");
        refused(call("write_file", "path", "a.txt"), "INVALID_PARAMETER", "content is missing");
        refused(
                call("apply_changes", "files", List.of(Map.of("path", "b"))),
                "INVALID_PARAMETER",
                "files[0].content is missing");
        refused(call("browse", "path", "http://elsewhere.invalid/"), "INVALID_PARAMETER", "must start with /");
        refused(
                call("browse", "actions", List.of(Map.of("action", "click"))),
                "INVALID_PARAMETER",
                "actions[0].target");
        refused(call("browse"), "NO_LIVE_VERSION", "passed its check");
        refused(call("import_project", "project", "other"), "UNKNOWN_FIELD", "project is not a field");
        refused(
                api.post(project + "/tools/write_file", "{\"path\": \"a\", \"content\": \"\\ud800\"}"),
                "INVALID_FIELD",
                "surrogate");
        api.post(project + "/tools/launch", "{}").isProblem(404, "NOT_FOUND", "/v1/tools");
        assertThat(api.get(project).at("/headVersion")).isEqualTo("1");
    }

    @Test
    void aVersionThatIsOnlyStoredHasNoDiagnosticsToWaitFor() {
        store("a.ts", "a");

        assertThat(api.get(project + "/builds/1/diagnostics").at("/status")).isEqualTo("skipped");
    }

    @Test
    void anEditReplacesExactlyOnePlace() {
        store("a.txt", "x = 1\ny = 1\naaa");

        refused(edit("a.txt", "= 1", "= 2"), "EDIT_AMBIGUOUS", "2 times, first at lines 1, 2");
        refused(edit("a.txt", "aa", "b"), "EDIT_AMBIGUOUS", "2 times");
        refused(edit("a.txt", "z = 1", "z"), "EDIT_NO_MATCH", "a.txt");
        refused(edit("a.txt", "", "z"), "INVALID_PARAMETER", "empty");
        edit("a.txt", "x = 1", "x = $1\\");
        call("edit_file", "path", "a.txt", "oldText", " = ", "newText", "=", "replaceAll", true, "build", false);

        assertThat(api.get(project + "/files/a.txt").text()).isEqualTo("x=$1\\\ny=1\naaa");
    }

    @Test
    void anEditThatIsRepeatedWithItsKeyIsMadeOnce() {
        store("a.txt", "one");
        String edit = "{\"path\": \"a.txt\", \"oldText\": \"one\", \"newText\": \"%s\", \"build\": false}";

        for (String newText : List.of("one two", "one two")) {
            assertThat(api.post(project + "/tools/edit_file", edit.formatted(newText), "Idempotency-Key", "k")
                            .at("/ok"))
                    .isEqualTo("true");
        }

        assertThat(api.post(project + "/tools/edit_file", edit.formatted("1"), "Idempotency-Key", "k")
                        .at("/code"))
                .isEqualTo("IDEMPOTENCY_MISMATCH");
        assertThat(api.get(project + "/files/a.txt").text()).isEqualTo("one two");
    }

    @Test
    void anEditKeepsAWindowsFileAsItWasSaved() {
        store("a.txt", "\uFEFFun café\r\ndeux\r\ntrois\r\n");

        edit("a.txt", "un café\ndeux", "1\n2");
        edit("a.txt", "trois", "3\n4");

        assertThat(api.get(project + "/files/a.txt").text()).isEqualTo("\uFEFF1\r\n2\r\n3\r\n4\r\n");
    }

    @Test
    void editsAtTheSameTimeAreAllKept() {
        List<Integer> numbers = IntStream.range(0, 16).boxed().toList();
        store("a.txt", numbers.stream().map(n -> "<old " + n + ">").collect(Collectors.joining()));

        numbers.stream()
                .map(n -> start(
                        "edit_file",
                        "path",
                        "a.txt",
                        "oldText",
                        "<old " + n + ">",
                        "newText",
                        "<new " + n + ">",
                        "build",
                        false))
                .toList()
                .forEach(reply -> assertThat(reply.join().at("/ok")).isEqualTo("true"));

        assertThat(api.get(project + "/files/a.txt").text())
                .isEqualTo(numbers.stream().map(n -> "<new " + n + ">").collect(Collectors.joining()));
    }

    @Test
    void aWriteReturnsTheVerdictOfTheVersionThatOvertookIt() {
        store("a.txt", "a");
        CompletableFuture<Api.Reply> first = start("write_file", "path", "b.txt", "content", "b");
        awaitHead(2);
        CompletableFuture<Api.Reply> second = start("write_file", "path", "c.txt", "content", "c");
        awaitHead(3);
        api.store().builds().takeNewestQueued(api.workflow(project).project().id());

        api.workflow(project)
                .fail(3, new BuildError(ErrorCode.MISSING_EXPORT, "No export named Cart", "c.txt", 2, null, "the log"));

        refused(second.join(), "MISSING_EXPORT", "in c.txt:2: No export named Cart");
        refused(first.join(), "MISSING_EXPORT", "Version 2 was overtaken by version 3");
        assertThat(first.join().at("/data/version")).isEqualTo("3");
        refused(call("build_status"), "MISSING_EXPORT", "3\tfailed\tWrite c.txt\n2\tsuperseded");
    }

    @Test
    void aWaitThatEndsFirstSaysHowToGoOn() {
        store("a.txt", "a");

        assertThat(api.post(project + "/tools/restore", "{\"version\": 1}", "Prefer", "wait=0")
                        .at("/text"))
                .contains("Call build_status");
        api.workflow(project).pass(2);

        assertThat(text("build_status")).contains("Version 2 passed its check. The preview is at http://");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            *.tsx                      | app/[...all]/page.tsx app/[id]/page.tsx
            app/[id]/*                 | app/[id]/page.tsx
            app/[...all]               | app/[...all]/page.tsx
            ./[a-b].ts                 | a.ts
            /home/user/project/src/    | src/a.ts
            {src/*,[!b]}.{t{s,sx},css} | a.ts src/a.ts
            """)
    void globsFindRoutesAsTheyAreSpelled(String pattern, String paths) {
        store("a.ts", "", "src/a.ts", "", "app/[id]/page.tsx", "", "app/[...all]/page.tsx", "");

        assertThat(text("glob", "pattern", pattern).split("\n")).containsExactly(paths.split(" "));
    }

    @Test
    void grepShowsMatchesWithContextAndCountsTheRest() {
        store(
                "a.ts",
                "one\r\nTwo\r\nthree\r\nfour",
                "b.bin",
                "two\0",
                "min.js",
                "x".repeat(9000) + "needle" + "y".repeat(9000),
                "many",
                "hay\n".repeat(9000));

        assertThat(text("grep", "pattern", "^two$", "ignoreCase", true, "context", 1))
                .isEqualTo("a.ts-1-one\na.ts:2:Two\na.ts-3-three");
        assertThat(text("grep", "pattern", "needle"))
                .startsWith("min.js:1:…x")
                .contains("xneedley")
                .hasSizeLessThan(500);
        assertThat(text("grep", "pattern", "one", "glob", "*.js")).isEqualTo("No line matches.");
        String many = text("grep", "pattern", "hay");
        assertThat(many).contains("[" + (9000 - (many.lines().count() - 1)) + " more matches are left out");
    }

    @Test
    void patternsThatWouldBacktrackOrExplodeEnd() {
        store("a".repeat(200), "a".repeat(5000) + "!");

        assertThat(text("grep", "pattern", "^(a+)+$")).isEqualTo("No line matches.");
        assertThat(text("glob", "pattern", "*a".repeat(40) + "*b")).isEqualTo("No file matches.");
        refused(call("grep", "pattern", "((a{999}){999}){999}"), "LIMIT_EXCEEDED", "repeats too much");
        refused(call("grep", "pattern", "useState("), "INVALID_PARAMETER", "backslash");
    }

    @Test
    void showsAnImageByWhatItIsAndNotByItsName() {
        String png = Base64.getEncoder().encodeToString(HexFormat.of().parseHex("89504e470d0a1a0a0000000d49"));
        call("write_file", "path", "é.jpg", "content", png, "encoding", "base64", "build", false);
        store("fake.png", "text");

        Api.Reply shown = call("show_file", "path", "é.jpg");

        assertThat(shown.at("/image/mediaType") + shown.at("/image/data")).isEqualTo("image/png" + png);
        assertThat(api.get(shown.at("/data/url")).body())
                .isEqualTo(Base64.getDecoder().decode(png));
        assertThat(call("show_file", "path", "fake.png").json().has("image")).isFalse();
    }

    @Test
    void logsStartFromTheEndAndNoReadWakesTheProject() {
        api.post(project + "/builds", Api.files("a", "a"));
        Workflow workflow = api.workflow(project);
        workflow.pass(1);
        workflow.pause();
        api.store().events().log(workflow.project().id(), 1, Event.LogSource.SERVER, List.of("one", "two", "three"));
        Project before = workflow.project();

        String last = text("logs", "limit", 2);
        assertThat(last).endsWith("]\nv1 server: two\nv1 server: three");
        assertThat(text("logs", "before", Integer.valueOf(last.replaceFirst("(?s).*before (\\d+).*", "$1"))))
                .isEqualTo("v1 server: one");
        text("read_file", "path", "a");
        text("show_file", "path", "a");
        text("grep", "pattern", "a");
        text("glob");
        text("build_status");

        assertThat(workflow.project()).isEqualTo(before);
    }

    @Test
    void aCommandThatOutlastsTheWaitCanBeCancelled() {
        Api.Reply started = api.post(project + "/tools/run_command", "{\"command\": \"sleep 9\"}", "Prefer", "wait=0");

        assertThat(started.at("/text"))
                .isEqualTo("Command 1 is still queued. Call command_status with id 1 to wait for it.");
        refused(call("command_status", "id", 1, "cancel", true), "CANCELLED", "was cancelled");
        refused(call("command_status", "id", 2), "COMMAND_NOT_FOUND", "2");
        refused(
                api.post(project + "/tools/run_command", "{\"command\": \"x\", \"env\": {\"A\": null}}"),
                "INVALID_FIELD",
                "env.A");
    }

    private void store(String... pathsAndContents) {
        assertThat(api.post(project + "/builds", Api.files(pathsAndContents).replaceFirst("\\{", "{\"build\": false, "))
                        .status())
                .isEqualTo(202);
    }

    private void awaitHead(int version) {
        await().until(() -> api.workflow(project).project().headVersion() == version);
    }

    private Api.Reply edit(String path, String oldText, String newText) {
        return call("edit_file", "path", path, "oldText", oldText, "newText", newText, "build", false);
    }

    private String text(String tool, Object... namesAndValues) {
        Api.Reply reply = call(tool, namesAndValues);
        assertThat(reply.at("/ok")).as(reply.text()).isEqualTo("true");
        return reply.at("/text");
    }

    private Api.Reply call(String tool, Object... namesAndValues) {
        return start(tool, namesAndValues).join();
    }

    private CompletableFuture<Api.Reply> start(String tool, Object... namesAndValues) {
        Map<Object, Object> arguments = new HashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            arguments.put(namesAndValues[i], namesAndValues[i + 1]);
        }
        return api.waitFor(
                "POST", project + "/tools/" + tool, JsonMapper.shared().writeValueAsString(arguments));
    }

    private static void refused(Api.Reply reply, String code, String words) {
        assertThat(reply.status() + " " + reply.at("/ok")).as(reply.text()).isEqualTo("200 false");
        assertThat(reply.at("/code")).as(reply.text()).isEqualTo(code);
        assertThat(reply.at("/text")).contains(words);
    }
}
