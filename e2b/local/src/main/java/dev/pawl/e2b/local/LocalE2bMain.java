package dev.pawl.e2b.local;

import static java.util.Objects.requireNonNullElse;

import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Runs the server as its own process, until it is stopped. Its one line of output is its address and key, as JSON. */
public final class LocalE2bMain {
    private static final String USAGE = """
            Usage: LocalE2bMain STATE_DIR [--port N] [--domain NAME] [--templates A,B] [--tools DIR:DIR]
            The API key is LOCAL_E2B_API_KEY, or else a random one.""";

    private LocalE2bMain() {}

    public static void main(String[] arguments) {
        try {
            LocalE2b server = LocalE2b.start(parse(arguments));
            Runtime.getRuntime().addShutdownHook(new Thread(server::close));
            System.out.println(Json.object()
                    .put("url", server.url())
                    .put("apiKey", server.apiKey())
                    .put("domain", server.domain()));
        } catch (IllegalArgumentException | IllegalStateException | UncheckedIOException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }

    private static LocalE2bConfig parse(String[] arguments) {
        if (arguments.length % 2 == 0 || arguments[0].startsWith("-")) {
            throw new IllegalArgumentException(USAGE);
        }
        LocalE2bConfig config = LocalE2bConfig.in(Path.of(arguments[0]));
        for (int i = 1; i < arguments.length; i += 2) {
            String value = arguments[i + 1];
            config = switch (arguments[i]) {
                case "--port" -> config.withPort(Integer.parseInt(value));
                case "--domain" -> config.withDomain(value);
                case "--templates" -> config.withTemplates(Set.copyOf(List.of(value.split(","))));
                case "--tools" ->
                    config.withToolFolders(
                            Stream.of(value.split(":")).map(Path::of).toList());
                default -> throw new IllegalArgumentException(USAGE);
            };
        }
        return config.withApiKey(requireNonNullElse(System.getenv("LOCAL_E2B_API_KEY"), config.apiKey()));
    }
}
