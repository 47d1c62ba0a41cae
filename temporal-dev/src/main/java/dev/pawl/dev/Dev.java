package dev.pawl.dev;

import dev.pawl.cli.Pawl;
import dev.pawl.dev.template.TemplateCommand;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What bin/dev runs: the stack, until it is told to stop. The script holds the help text. */
@Command(name = "bin/dev")
public final class Dev implements Callable<Integer> {
    @Parameters(arity = "0..1", paramLabel = "DIR")
    @Nullable
    Path folder;

    @Option(names = "--port", paramLabel = "N")
    int port = 8080;

    @Option(names = "--e2b")
    boolean cloud;

    private final Path home =
            Path.of(System.getenv().getOrDefault("PAWL_HOME", ".pawl")).toAbsolutePath();
    private final AtomicBoolean stopping = new AtomicBoolean();
    private final Thread watcher = new Thread(this::watch, "watch");

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Dev()).setExpandAtFiles(false).execute(arguments));
    }

    @Override
    public Integer call() {
        if (folder != null && !Files.isDirectory(folder)) {
            return fail(ExitCode.USAGE, folder + " is not a folder.");
        }
        if (port < 0 || port > 65_535) {
            return fail(ExitCode.USAGE, "--port takes a number from 0 to 65535.");
        }
        int template = cloud ? TemplateCommand.commandLine(System.getenv()).execute("--if-missing") : ExitCode.OK;
        if (template != ExitCode.OK) {
            return template;
        }
        System.out.println("Starting Pawl with sandboxes " + (cloud ? "at E2B." : "on this machine."));
        try {
            return serve(DevStack.start(DevOptions.in(home)
                    .withPort(port)
                    .withCloud(cloud)
                    .withProperty("logging.threshold.console", "OFF")));
        } catch (StartException e) {
            return fail(ExitCode.SOFTWARE, String.valueOf(e.getMessage()));
        }
    }

    private int serve(DevStack stack) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(stack)));
        // A browser sends the fragment to no server.
        System.out.println(
                "  Console   " + stack.info().apiUrl() + "/#key=" + stack.info().apiKey());
        System.out.println(
                "  API       " + stack.info().apiUrl() + "  (its key is in " + home.resolve("dev.json") + ")");
        System.out.println("  Temporal  " + stack.info().temporalUiUrl());
        System.out.println("  Metrics   " + stack.managementUrl() + "/metrics");
        System.out.println("  Logs      " + home.resolve("logs") + "\n");
        if (stack.previewsMoved()) {
            System.out.println(
                    "The last run's preview port is taken, so previews are on " + stack.gatewayPort() + ".\n");
        }
        String next = folder == null ? "Build with: bin/pawl build DIR" : "Each save in " + folder + " is built.";
        System.out.println("Pawl is running. " + next + "\nCtrl-C stops it, and keeps its state.\n");
        watcher.start();
        stack.awaitTemporalExit();
        return stopping.get()
                ? ExitCode.OK
                : fail(
                        ExitCode.SOFTWARE,
                        Failures.withLog("Temporal's dev server has stopped.", Home.log(home, "temporal")));
    }

    private void watch() {
        if (folder != null) {
            Pawl.commandLine(Map.of("PAWL_HOME", home.toString())).execute("watch", "--", folder.toString());
        }
    }

    private void stop(DevStack stack) {
        stopping.set(true);
        watcher.interrupt();
        System.out.println("\nStopping Pawl.");
        List<String> failures = stack.stop();
        if (!failures.isEmpty()) {
            System.err.println(Failures.withLog(String.join("\n", failures), Home.log(home, "pawl")));
        }
    }

    private static int fail(int exitCode, String message) {
        System.err.println(message);
        return exitCode;
    }
}
