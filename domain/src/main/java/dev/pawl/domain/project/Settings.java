package dev.pawl.domain.project;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a version runs. What is null is detected from the files, or is the deployment's default. */
public record Settings(
        Map<String, String> env,
        @Nullable String installCommand,
        @Nullable String startCommand,
        @Nullable Integer port,
        List<String> checkPaths,
        @Nullable String template,
        List<Service> services,
        List<String> dataPaths) {

    public static final Settings DEFAULTS = new Settings(Map.of(), null, null, null, List.of(), null);

    public Settings {
        env = Map.copyOf(env);
        checkPaths = List.copyOf(checkPaths);
        services = List.copyOf(services);
        dataPaths = List.copyOf(dataPaths);
    }

    /** With no services and no data paths. */
    public Settings(
            Map<String, String> env,
            @Nullable String installCommand,
            @Nullable String startCommand,
            @Nullable Integer port,
            List<String> checkPaths,
            @Nullable String template) {
        this(env, installCommand, startCommand, port, checkPaths, template, List.of(), List.of());
    }

    /** The services of the preview's sandbox, or else of the workspace. */
    public List<Service> servicesOf(boolean preview) {
        return services.stream()
                .filter(service -> service.inPreview() == preview)
                .toList();
    }

    /** The characters in the names and values of all variables, the services' included. */
    public long envChars() {
        return chars(env)
                + services.stream().mapToLong(service -> chars(service.env())).sum();
    }

    public static long chars(Map<String, String> env) {
        return env.entrySet().stream()
                .mapToLong(variable ->
                        variable.getKey().length() + variable.getValue().length())
                .sum();
    }

    /** Leaves out every value, since any of them can hold a secret. */
    @Override
    public String toString() {
        return "Settings[env=" + env.keySet() + "]";
    }
}
