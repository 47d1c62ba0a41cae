package dev.pawl.dev.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pawl.cli.Pawl;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Help;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One run of the pawl command, on a thread of its own. Closing it interrupts it. */
public final class Cli implements AutoCloseable {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();
    private final FutureTask<Integer> task;
    private final Thread thread;

    public Cli(Map<String, String> environment, String... arguments) {
        task = new FutureTask<>(() -> Pawl.commandLine(environment)
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .setColorScheme(Help.defaultColorScheme(Help.Ansi.OFF))
                .execute(arguments));
        thread = new Thread(task, "pawl " + arguments[0]);
        thread.setDaemon(true);
        thread.start();
    }

    public Cli exits(int code) throws Exception {
        assertThat(task.get(App.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .as(() -> out() + err())
                .isEqualTo(code);
        return this;
    }

    public Cli prints(String text) {
        await().atMost(App.PATIENCE)
                .untilAsserted(() -> assertThat(out() + err()).contains(text));
        return this;
    }

    public String out() {
        return out.toString();
    }

    public String err() {
        return err.toString();
    }

    public JsonNode json() {
        return JsonMapper.shared().readTree(out());
    }

    @Override
    public void close() throws InterruptedException {
        thread.interrupt();
        thread.join(App.PATIENCE.toMillis());
    }
}
