package dev.pawl.dev.template;

import dev.pawl.core.sandbox.WarmStart;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.E2bConfig;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.e2b.client.TemplateSpec;
import dev.pawl.e2b.client.Templates;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What bin/pawl-template runs. */
@Command(
        name = "bin/pawl-template",
        description = "Builds Pawl's template in your E2B account.",
        footer = "%nReads E2B_API_KEY, E2B_TEMPLATE (default: pawl), E2B_DOMAIN, E2B_API_URL and PAWL_BROWSER_ARGS.",
        showDefaultValues = true)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class TemplateCommand implements Callable<Integer> {
    private static final String USUAL_NAME = "pawl";
    private static final Duration LIMIT = Duration.ofHours(1);
    private static final Duration POLL = Duration.ofSeconds(1);

    @Option(names = "--file", paramLabel = "FILE", description = "The Dockerfile.")
    Path file = Path.of(System.getProperty("pawl.root", "."), "e2b/template/e2b.Dockerfile");

    @Option(names = "--memory-mb", paramLabel = "N", description = "Each sandbox's memory.")
    int memoryMb = 2048;

    @Option(names = "--cpu-count", paramLabel = "N", description = "Each sandbox's processors.")
    int cpuCount = 2;

    @Option(names = "--if-missing", description = "Do nothing if the template exists, or E2B_TEMPLATE names another.")
    boolean ifMissing;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Spec
    CommandSpec spec;

    private final Map<String, String> environment;

    private TemplateCommand(Map<String, String> environment) {
        this.environment = environment;
    }

    public static void main(String[] arguments) {
        System.exit(commandLine(System.getenv()).execute(arguments));
    }

    public static CommandLine commandLine(Map<String, String> environment) {
        return new CommandLine(new TemplateCommand(environment)).setExpandAtFiles(false);
    }

    @Override
    public Integer call() throws InterruptedException {
        String named = environment.getOrDefault("E2B_TEMPLATE", "").strip();
        String name = named.isEmpty() ? USUAL_NAME : named;
        PrintWriter out = spec.commandLine().getOut();
        try (E2bClient e2b = new E2bClient(E2bConfig.fromEnvironment(environment))) {
            Templates templates = e2b.templates();
            if (ifMissing && (!name.equals(USUAL_NAME) || templates.isReady(name))) {
                return ExitCode.OK;
            }
            TemplateSpec template = template(name);
            out.println("Building the template " + name + " at E2B, which takes a few minutes.");
            Templates.Progress end = follow(templates, templates.start(template), out);
            if (end.status() == Templates.Status.FAILED) {
                return fail(ExitCode.SOFTWARE, "E2B could not build the template: " + end.reason());
            }
            out.println("The template " + name + " is ready.");
            return ExitCode.OK;
        } catch (IllegalArgumentException e) {
            return fail(ExitCode.USAGE, String.valueOf(e.getMessage()));
        } catch (IOException e) {
            return fail(ExitCode.USAGE, "Cannot read " + file + ".");
        } catch (E2bException e) {
            return fail(
                    ExitCode.SOFTWARE,
                    (e.status() == 401 ? "E2B refused E2B_API_KEY. " : "A call to E2B failed. ") + e.getMessage());
        }
    }

    private TemplateSpec template(String name) throws IOException {
        Dockerfile dockerfile = Dockerfile.parse(Files.readString(file));
        List<TemplateSpec.Step> steps = new ArrayList<>();
        dockerfile.commands().forEach(command -> steps.add(new TemplateSpec.Run(command, "root")));
        // Last, so that another release of Pawl finds all other steps in E2B's cache.
        steps.add(WarmStart.programs(environment.getOrDefault("PAWL_BROWSER_ARGS", "")));
        return new TemplateSpec(
                name, cpuCount, memoryMb, dockerfile.image(), steps, WarmStart.START_COMMAND, WarmStart.READY_COMMAND);
    }

    /** Prints the build's log to its end. The build goes on through a call that fails, and so does this. */
    private static Templates.Progress follow(Templates templates, Templates.Build build, PrintWriter out)
            throws InterruptedException {
        int linesRead = 0;
        for (Instant deadline = Instant.now().plus(LIMIT); Instant.now().isBefore(deadline); Thread.sleep(POLL)) {
            try {
                Templates.Progress progress;
                do {
                    progress = templates.progress(build, linesRead);
                    progress.log().forEach(line -> out.println("  " + line.stripTrailing()));
                    linesRead += progress.log().size();
                } while (!progress.log().isEmpty());
                if (progress.status() != Templates.Status.BUILDING) {
                    return progress;
                }
            } catch (E2bException e) {
                if (!e.retryable()) {
                    throw e;
                }
            }
        }
        return new Templates.Progress(Templates.Status.FAILED, List.of(), "It did not end within an hour.");
    }

    private int fail(int exitCode, String message) {
        spec.commandLine().getErr().println(message);
        return exitCode;
    }
}
