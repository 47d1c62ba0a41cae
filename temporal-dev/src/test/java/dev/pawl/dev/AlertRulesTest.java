package dev.pawl.dev;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

@Timeout(60)
class AlertRulesTest {
    private static final Path ROOT = Path.of(System.getProperty("pawl.root"));
    private static final Path RULES = ROOT.resolve("deploy/prometheus/alerts.yml");
    private static final Path RULE_TESTS = RULES.resolveSibling("alerts.test.yml");

    @Test
    void promtoolAcceptsTheRulesAndPassesTheirTests() throws Exception {
        promtool("check", "rules", RULES.toString());
        promtool("test", "rules", RULE_TESTS.toString());
    }

    @Test
    void eachAlertHasATestAndARemedy() throws IOException {
        List<String> alerts = Pattern.compile("alert: (\\w+)")
                .matcher(Files.readString(RULES))
                .results()
                .map(alert -> alert.group(1))
                .toList();

        assertThat(Files.readString(RULE_TESTS)).contains(alerts);
        assertThat(Files.readString(ROOT.resolve("docs/monitoring.md"))).contains(alerts);
    }

    @Test
    void promtoolParsesEachQueryOfTheDashboard(@TempDir Path folder) throws Exception {
        StringBuilder rules = new StringBuilder("groups:\n- name: panels\n  rules:\n");
        List<String> queries = JsonMapper.shared()
                .readTree(ROOT.resolve("deploy/grafana/pawl.json"))
                .findValuesAsString("expr");
        for (int i = 0; i < queries.size(); i++) {
            rules.append("  - {record: panel%d, expr: '%s'}\n"
                    .formatted(i, queries.get(i).replaceAll("\\$__\\w+", "5m")));
        }

        assertThat(queries).isNotEmpty();
        promtool(
                "check",
                "rules",
                Files.writeString(folder.resolve("panels.yml"), rules).toString());
    }

    private static void promtool(String... arguments) throws Exception {
        Process process = new ProcessBuilder(Stream.concat(Stream.of("promtool"), Stream.of(arguments))
                        .toList())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }
}
