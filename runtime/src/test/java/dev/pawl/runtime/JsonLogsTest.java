package dev.pawl.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.SpringApplication;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class JsonLogsTest {
    static class Empty {}

    @Test
    void aLineHasItsFieldsAndNoSecretFromAQuery(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("log");
        try (var application = SpringApplication.run(
                Empty.class,
                "--spring.config.import=classpath:dev/pawl/runtime/json-logs.yaml",
                "--spring.application.name=test",
                "--logging.file.name=" + file)) {
            Logger log = LoggerFactory.getLogger(JsonLogsTest.class);
            try (LogFields fields = LogFields.of(Map.of(LogFields.PROJECT, "shop", LogFields.VERSION, 4))) {
                log.warn(
                        "GET /events?after=3&token=s3cret\nfailed",
                        new IOException("jdbc:x://db?password=s3cret&ssl=1"));
            }
            log.warn("after");
        }

        List<JsonNode> lines = Files.readAllLines(file).stream()
                .map(JsonMapper.shared()::readTree)
                .toList();
        JsonNode line = lines.get(lines.size() - 2);
        assertThat(List.of("service", "project", "version", "message"))
                .map(name -> line.path(name).asString())
                .containsExactly("test", "shop", "4", "GET /events?after=3&token=***\nfailed");
        assertThat(line.path("stack_trace").asString()).contains("?password=***&ssl=1");
        assertThat(lines.get(lines.size() - 1).has("project")).isFalse();
    }
}
