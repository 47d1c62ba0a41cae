package dev.pawl.activities.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.ErrorCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstallLogTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            PACKAGE_NOT_FOUND | @a/b | npm error 404 Not Found - GET http://r.test/npm/@a%2fb - Not found
            PACKAGE_NOT_FOUND | @a/b | ╰─▶ Failed to resolve dependency tree: GET http://r.test/@a%2Fb: Not Found - 404
            PACKAGE_NOT_FOUND | b    | error Error: http://r.test/b: Not found
            PACKAGE_NOT_FOUND | @a/b | ➤ YN0035: │ @a/b@npm:^1.0.0: Package not found
            PACKAGE_NOT_FOUND | b    | error: GET http://r.test/b - 404
            VERSION_NOT_FOUND | b    | npm error notarget No matching version found for b@^9.0.0.
            VERSION_NOT_FOUND | b    | No matching version found for b@^9.0.0 while fetching it from http://r.test/
            VERSION_NOT_FOUND | b    | error Couldn't find any versions for "b" that matches "^9.0.0"
            VERSION_NOT_FOUND | b    | ➤ YN0082: │ b@npm:^9.0.0: No candidates found
            VERSION_NOT_FOUND | b    | error: No version matching "9" found for specifier "b"⏎error: b@9 failed to resolve
            DEPENDENCY_CONFLICT | b  | npm error code ERESOLVE⏎npm error a@"2" from the root⏎npm error peer a@"^1.0.0" from b@1.0.0
            REGISTRY_DENIED   | b    | npm error code E401⏎npm error 401 Unauthorized - GET http://r.test/b - no
            REGISTRY_DENIED   | b    | error: GET http://r.test/b - 401
            INSTALL_SCRIPT_FAILED | b | npm error path /p/node_modules/b⏎npm error command sh -c x⏎npm error ECONNRESET
            INSTALL_SCRIPT_FAILED | b | .../node_modules/b postinstall: Failed⏎Error: ERR_PNPM_EXECUTOR_LIFECYCLE_SCRIPT_FAILED
            INSTALL_SCRIPT_FAILED | b | error /p/node_modules/b: Command failed.
            INSTALL_SCRIPT_FAILED | b | error: postinstall script from "b" exited with 3
            INSTALL_SCRIPT_FAILED |   | $ exit 4⏎error: postinstall script from "app" exited with 4
            REGISTRY_UNAVAILABLE |   | npm error code ERESOLVE⏎pawl: trying again⏎npm error code E503
            REGISTRY_UNAVAILABLE |   | Error: ERR_PNPM_RESOLVING_NPM_RESOLVER_NETWORK_ERROR
            REGISTRY_UNAVAILABLE |   | error Error: aborted
            REGISTRY_UNAVAILABLE |   | ➤ YN0001: │ ReadError: The server aborted pending request
            REGISTRY_UNAVAILABLE |   | error: ConnectionClosed downloading tarball b@1.0.0
            OUT_OF_MEMORY     |      | FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory
            DISK_FULL         |      | npm error code ENOSPC
            INSTALL_FAILED    |      | something new
            """)
    void namesTheCause(ErrorCode code, String packageName, String log) {
        BuildError error = InstallLog.failure(1, log.replace('⏎', '\n'));

        assertThat(error.code()).isEqualTo(code);
        assertThat(error.packageName()).isEqualTo(packageName);
        assertThat(error.logTail()).isNotBlank();
    }

    @Test
    void quotesAnErrorThatItDoesNotKnow() {
        assertThat(InstallLog.failure(1, "npm error code EODD\nnpm error Unsupported URL Type")
                        .message())
                .endsWith("Unsupported URL Type");
    }
}
