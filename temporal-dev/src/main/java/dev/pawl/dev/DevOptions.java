package dev.pawl.dev;

import dev.pawl.e2b.local.LocalE2bConfig;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * How to start a {@link DevStack}.
 *
 * @param home holds all state and logs
 * @param port the API's, or 0 for free ports for all parts
 * @param cloud whether sandboxes run at the E2B service that the environment names, and not on this machine
 * @param environment stands in for the process's variables
 * @param properties for Spring; they override the stack's own
 * @param localE2b has the last word on the local sandbox server's configuration
 */
public record DevOptions(
        Path home,
        int port,
        boolean cloud,
        Map<String, String> environment,
        Map<String, String> properties,
        UnaryOperator<LocalE2bConfig> localE2b) {

    public DevOptions {
        environment = Map.copyOf(environment);
        properties = Map.copyOf(properties);
    }

    /** Free ports and local sandboxes. */
    public static DevOptions in(Path home) {
        return new DevOptions(home, 0, false, System.getenv(), Map.of(), UnaryOperator.identity());
    }

    public DevOptions withPort(int value) {
        return new DevOptions(home, value, cloud, environment, properties, localE2b);
    }

    public DevOptions withCloud(boolean value) {
        return new DevOptions(home, port, value, environment, properties, localE2b);
    }

    public DevOptions withVariable(String name, String value) {
        return new DevOptions(home, port, cloud, with(environment, name, value), properties, localE2b);
    }

    public DevOptions withProperty(String name, String value) {
        return new DevOptions(home, port, cloud, environment, with(properties, name, value), localE2b);
    }

    public DevOptions withLocalE2b(UnaryOperator<LocalE2bConfig> value) {
        return new DevOptions(home, port, cloud, environment, properties, value);
    }

    /** The variables that the parts may see. Temporal is always the stack's own, and so is E2B without the cloud. */
    Map<String, String> visibleEnvironment() {
        String hidden = cloud ? "(?i)TEMPORAL[_.-].*" : "(?i)(TEMPORAL|E2B)[_.-].*";
        var visible = new HashMap<>(environment);
        visible.keySet().removeIf(name -> name.matches(hidden));
        return visible;
    }

    private static Map<String, String> with(Map<String, String> map, String name, String value) {
        var changed = new HashMap<>(map);
        changed.put(name, value);
        return changed;
    }

    @Override
    public String toString() {
        return "DevOptions[home=" + home + ", port=" + port + ", cloud=" + cloud + "]";
    }
}
