package dev.pawl.activities.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.build.SandboxLayout;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerLogTest {
    /** In a sample, ~ is the project's root and ⏎ ends a line. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '§', textBlock = """
            SYNTAX_ERROR    | a.cjs | 2 |      | ~/a.cjs:2⏎const x = ;⏎    ^⏎⏎SyntaxError: Unexpected token ';'
            SYNTAX_ERROR    | a.ts  | 2 |      | Error [TransformError]: Transform failed with 1 error:⏎~/a.ts:2:18: ERROR: Unexpected ";"
            MISSING_FILE    | a.js  |   |      | Error [ERR_MODULE_NOT_FOUND]: Cannot find module '~/b.js' imported from ~/a.js
            MISSING_PACKAGE | a.cjs | 2 | @a/b | Error: Cannot find module '@a/b/c'⏎Require stack:⏎- ~/a.cjs⏎    at f (~/a.cjs:2:1)
            MISSING_EXPORT  | a.js  | 2 | b    | file://~/a.js:2⏎import {c} from "b"⏎  ^⏎SyntaxError: The requested module 'b' does not provide an export named 'c'
            RUNTIME_ERROR   | my (é)/a.js | 2 | | Error: Unexpected guest⏎    at file://~/my%20(%C3%A9)/a.js:2:7
            RUNTIME_ERROR   | a.js  | 6 |      | SyntaxError: Unexpected end of JSON input⏎    at JSON.parse (<anonymous>)⏎    at ~/a.js:6:1
            RUNTIME_ERROR   | a.js  | 3 |      | TypeError: no⏎    at g (~/node_modules/x/i.js:1:1)⏎    at file://~/a.js:3:29
            RUNTIME_ERROR   | vite.config.ts | | | failed to load config from ~/vite.config.ts⏎error when starting dev server:⏎  ReferenceError: x is not defined
            SYNTAX_ERROR    | next.config.mjs | | | ⨯ Failed to load next.config.mjs, see more⏎SyntaxError: Unexpected token ','
            SYNTAX_ERROR    | src/A.tsx | 2 |  | 5:40 PM [vite] Internal server error: Transform failed with 1 error:⏎⏎[PARSE_ERROR] Bad tag⏎ ╭─[ src/A.tsx:2:34 ]
            MISSING_FILE    | src/B.tsx | 2 |  | 5:40 PM [vite] Internal server error: Failed to resolve import "@/Cart" from "src/B.tsx".⏎  File: ~/src/B.tsx:2:14
            MISSING_FILE    | app/(shop)/page.js | 2 | | ⨯ ./app/(shop)/page.js:2:1⏎Error: Module not found: Can't resolve './Cart'
            MISSING_EXPORT  | app/page.js | 2 | | ⨯ ./app/page.js:2:1⏎Error: Export b doesn't exist in target module
            RUNTIME_ERROR   | app/page.js | 3 | | ⨯ TypeError: no⏎    at P (app/page.js:3:11)
            SYNTAX_ERROR    | src/a.astro | 2 | | 17:40:18 [ERROR] Unexpected ";"⏎  Stack trace:⏎    at ~/src/a.astro:2:10
            SYNTAX_ERROR    | pages/a.vue | 2 | | ✖ SyntaxError [VITE_ERROR] (500): Unexpected token (2:15)⏎  at <anonymous> pages/a.vue:2:15
            RUNTIME_ERROR   | pages/a.vue | 2 | | [request error] [GET] /a⏎  ✖ ReferenceError (500): no is not defined⏎    at setup pages/a.vue:2:15
            MISSING_PACKAGE |       |   | nodemon | sh: 1: nodemon: not found
            """)
    void namesTheCauseAndItsPlace(ErrorCode code, String file, Integer line, String packageName, String sample) {
        String log = "listening\n" + sample.replace("~", SandboxLayout.PROJECT).replace("⏎", "\r\n");
        BuildError error = ServerLog.exited(1, log);

        assertThat(error)
                .extracting(BuildError::code, BuildError::file, BuildError::line, BuildError::packageName)
                .containsExactly(code, file, line, packageName);
        assertThat(error.message()).doesNotContain(SandboxLayout.PROJECT);
        assertThat(ServerLog.find(log)).contains(error);
    }

    @Test
    void fallsBackOnTheExitCodeAndTheLog() {
        BuildError error = ServerLog.exited(3, "goodbye\n");

        assertThat(error.code()).isEqualTo(ErrorCode.SERVER_EXITED);
        assertThat(error.message()).contains("code 3");
        assertThat(error.logTail()).isEqualTo("goodbye");
        assertThat(ServerLog.exited(137, "").code()).isEqualTo(ErrorCode.OUT_OF_MEMORY);
        assertThat(ServerLog.find("ready\n GET / 200\n")).isEmpty();
    }

    @Test
    void cleansATerminalsOutput() {
        assertThat(LogText.clean("\u001b[31mré\u001b[0m\r\n10%\r100%\n\u001b]8;;x\u0007link\u001b[?25h"))
                .isEqualTo("ré\n100%\nlink");
    }

    @Property(tries = 40, seed = "7")
    void anyLogGivesAShortError(@ForAll("pieces") List<String> pieces) {
        String piece = String.join("", pieces);
        String log = piece.repeat(16_000 / piece.length() + 1);

        for (BuildError error : List.of(ServerLog.exited(1, log), InstallLog.failure(1, log))) {
            assertThat(error.message()).hasSizeBetween(1, 1500);
            assertThat(error.logTail()).hasSizeLessThan(4100).doesNotContain("\u001b");
        }
    }

    @Provide
    Arbitrary<List<String>> pieces() {
        return Arbitraries.of(
                        "\n",
                        "\r",
                        " ",
                        "^",
                        "at ",
                        "Error: ",
                        "⨯ ./",
                        "\u001b[",
                        "\u001b]",
                        ":99999999999",
                        "%",
                        "file://",
                        SandboxLayout.PROJECT + "/a.js",
                        "Cannot find module '",
                        "'",
                        "npm error ",
                        "GET ")
                .list()
                .ofMinSize(1)
                .ofMaxSize(12);
    }
}
