package dev.pawl.cli.doctor;

import dev.pawl.cli.Pawl;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.E2bConfig;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** {@code pawl doctor}: says whether Pawl can work with an E2B account and template. */
@CommandLine.Command(
        name = "doctor",
        description = "Tries each E2B call that Pawl depends on, checks the template, and cleans up.",
        footer =
                "%nReads E2B_API_KEY, E2B_TEMPLATE (default: pawl), E2B_DOMAIN, E2B_API_URL, E2B_SANDBOX_URL and E2B_PROXY_URL.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class DoctorCommand implements Callable<Integer> {
    @Option(names = "--e2b", description = "Use the configured E2B service, which bills for two short-lived sandboxes.")
    boolean e2b;

    @ParentCommand
    Pawl pawl;

    @Spec
    CommandSpec spec;

    @Override
    public Integer call() {
        PrintWriter err = spec.commandLine().getErr();
        if (!e2b) {
            err.println("pawl: doctor creates sandboxes in your E2B account, which E2B bills. Pass --e2b to go ahead.");
            return ExitCode.USAGE;
        }
        E2bConfig config;
        try {
            config = E2bConfig.fromEnvironment(pawl.environment());
        } catch (IllegalArgumentException e) {
            err.println("pawl: " + e.getMessage());
            return ExitCode.USAGE;
        }
        String named = pawl.environment().getOrDefault("E2B_TEMPLATE", "").strip();
        String template = named.isEmpty() ? "pawl" : named;
        PrintWriter out = spec.commandLine().getOut();
        out.println("Checking template " + template + " at " + config.apiUrl().host());
        try (E2bClient client = new E2bClient(config)) {
            return examine(client, template, new Checklist(out)) ? ExitCode.OK : ExitCode.SOFTWARE;
        }
    }

    private static boolean examine(E2bClient client, String template, Checklist checklist) {
        Resources resources = new Resources(client);
        Runnable finish = () -> checklist.finish("clean up", resources::removeAll);
        Thread onInterrupt = new Thread(finish, "doctor-clean-up");
        Runtime.getRuntime().addShutdownHook(onInterrupt);
        try {
            checklist.require("create private", () -> resources.create(template));
            resources.sandbox().ifPresent(sandbox -> {
                PortProbe probe = new PortProbe(sandbox);
                new SandboxChecks(client, sandbox, probe).run(checklist);
                new TemplateChecks(client, sandbox).run(checklist);
                new LifecycleChecks(client, sandbox, probe, resources, template).run(checklist);
            });
        } finally {
            finish.run();
            removeHook(onInterrupt);
        }
        return checklist.conclude();
    }

    private static void removeHook(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException alreadyShuttingDown) {
            // The hook has run, or finds nothing left to do.
        }
    }
}
