package dev.pawl.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.core.build.BuildRequest;
import dev.pawl.core.build.RestoreRequest;
import dev.pawl.core.imports.ImportRequest;
import dev.pawl.core.workspace.CommandRequest;
import dev.pawl.domain.Hashes;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.json.JsonMapper;

class IdempotencyKeysTest {
    record Earlier(Integer version) {}

    record Later(List<String> added, Integer version) {}

    @Test
    void aFieldThatARequestGainsCountsOnlyIfItIsSent() {
        assertThat(hash(new Later(null, 1)))
                .isEqualTo(hash(new Earlier(1)))
                .isNotEqualTo(hash(new Later(List.of(), 1)));
    }

    static List<Arguments> storedFormat() {
        return List.of(
                Arguments.of(BuildRequest.class, """
                    {"files":[{"path":"a","content":"b","encoding":null,"executable":null}],"delete":null,\
                    "addPackages":null,"removePackages":null,"base":null,"baseVersion":null,"replace":null,\
                    "build":null,"message":null}"""),
                Arguments.of(CommandRequest.class, """
                    {"command":"ls","cwd":null,"env":null,"timeoutSeconds":null}"""),
                Arguments.of(ImportRequest.class, """
                    {"gitUrl":null,"ref":null,"project":null,"version":null,"subfolder":null,"build":null,"message":null}"""),
                Arguments.of(RestoreRequest.class, """
                    {"version":1}"""));
    }

    @ParameterizedTest
    @MethodSource("storedFormat")
    void aRequestHasTheHashThatTheFirstReleaseStored(Class<? extends Record> type, String hashed) {
        assertThat(hash(JsonMapper.shared().readValue(hashed, type))).isEqualTo(Hashes.sha256(hashed));
    }

    private static String hash(Record request) {
        return IdempotencyKeys.of("key", request).requestHash();
    }
}
