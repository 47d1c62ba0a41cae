package dev.pawl.activities.recipe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A script cannot tell from its variables that Pawl ran it without npm. */
class NpmVariablesTest {
    private static final String PRINT = """
            const wanted = /^(NODE$|INIT_CWD|npm_(?!config_)|npm_config_(user|global|local|prefix|cache|node_gyp|npm_v))/;
            for (const [name, value] of Object.entries(process.env)) if (wanted.test(name)) console.log(`= ${name} ${value}`);
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'name':'shop','version':'1.2.3','engines':{'node':'>=26 <99'} | node env.js
            'private':true                                                | node env.js
            'name':'shop','bin':'./env.js'                                | npm run dev
            'config':{'port':1}                                           | npm run dev
            """)
    void theyAreThoseOfNpm(String fields, String command, @TempDir Path home) throws IOException {
        Project project = Project.of(fields + ",'scripts':{'dev':'node env.js'}");
        Files.writeString(home.resolve("package.json"), project.files().get("package.json"));
        Files.writeString(home.resolve("env.js"), PRINT);
        String script = project.recipe().startScript();

        assertThat(script).endsWith("\n" + command + "\n");
        assertThat(printedBy(script, home)).isNotEmpty().isEqualTo(printedBy("npm run dev --no-update-notifier", home));
    }

    private static List<String> printedBy(String script, Path home) throws IOException {
        ProcessBuilder builder = new ProcessBuilder("timeout", "60", "bash", "-c", script)
                .directory(home.toFile())
                .redirectErrorStream(true);
        builder.environment().keySet().retainAll(List.of("PATH"));
        builder.environment().put("HOME", home.toString());
        return new String(builder.start().getInputStream().readAllBytes(), UTF_8)
                .lines()
                .filter(line -> line.startsWith("= "))
                .sorted()
                .toList();
    }
}
