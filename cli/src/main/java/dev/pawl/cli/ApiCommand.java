package dev.pawl.cli;

import dev.pawl.cli.api.ApiClient;
import dev.pawl.cli.display.Output;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A subcommand that calls the API. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public abstract class ApiCommand implements Callable<Integer> {
    /** What a shell reports of a program that a closed pipe has ended. */
    private static final int BROKEN_PIPE = 141;

    @Option(names = "--json", description = "Print JSON, and nothing else, on stdout.")
    boolean json;

    @Spec
    CommandSpec spec;

    /** Does the work, and returns the exit code. */
    protected abstract int run(ApiClient api, Output out) throws InterruptedException;

    /** Throws {@link #wrongUse} for arguments that cannot work. It runs before the API is looked for. */
    protected void checkArguments() {}

    @Override
    public Integer call() throws InterruptedException {
        checkArguments();
        var out = new Output(spec.commandLine(), json);
        try (var api = new ApiClient(environment(), out::note)) {
            return run(api, out);
        } catch (Output.Closed e) {
            return BROKEN_PIPE;
        }
    }

    protected final ParameterException wrongUse(String message) {
        return new ParameterException(spec.commandLine(), message);
    }

    final Map<String, String> environment() {
        return ((Pawl) spec.root().userObject()).environment();
    }
}
