package dev.pawl.domain.project;

import static dev.pawl.domain.project.SettingsRules.checkText;
import static dev.pawl.domain.project.SettingsRules.require;

import dev.pawl.domain.Limits;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/** What a caller may put in a project's services. */
final class ServiceRules {
    private static final int SERVICES = 8;
    private static final int HEADERS = 20;
    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9-]{0,31}");
    private static final Pattern PATH = Pattern.compile("/[!-~]{0,2047}");
    private static final Pattern HEADER_NAME = Pattern.compile("[\\w-]{1,100}");
    private static final Pattern HEADER_VALUE = Pattern.compile("[ -~]{0,8192}");

    private ServiceRules() {}

    static void check(Settings settings) {
        Limits.check(settings.services().size(), SERVICES, "The number of services");
        Set<String> names = new HashSet<>();
        Set<String> ports = new HashSet<>(Set.of(true + " " + settings.port()));
        for (Service service : settings.services()) {
            require(
                    NAME.matcher(service.name()).matches(),
                    "A service's name has 1 to 32 small letters, digits and hyphens, and starts with a letter.");
            require(names.add(service.name()), "Two services are named " + service.name() + ".");
            String field = "services." + service.name();
            require(!service.command().isBlank(), field + ".command is missing or empty.");
            checkText(field + ".command", service.command());
            SettingsRules.checkPort(field + ".port", service.port());
            require(ports.add(service.inPreview() + " " + service.port()), field + ".port is taken in that sandbox.");
            checkPath(field + ".healthPath", service.healthPath());
            SettingsRules.checkEnv(service.env());
            if (service.onHealthy() != null) {
                check(field + ".onHealthy", service.onHealthy());
            }
        }
    }

    private static void check(String field, Service.Greeting greeting) {
        require(
                Set.of("POST", "PUT", "PATCH").contains(greeting.method()),
                field + ".method must be POST, PUT or PATCH.");
        checkPath(field + ".path", greeting.path());
        Limits.check(greeting.headers().size(), HEADERS, "The number of " + field + ".headers");
        greeting.headers()
                .forEach((name, value) -> require(
                        HEADER_NAME.matcher(name).matches()
                                && HEADER_VALUE.matcher(value).matches(),
                        field + ".headers must be HTTP headers in printable ASCII."));
        checkText(field + ".body", greeting.body());
    }

    private static void checkPath(String field, String path) {
        require(PATH.matcher(path).matches(), field + " must be a percent-encoded path, such as /healthz.");
    }
}
