package dev.pawl.cli;

import dev.pawl.cli.api.ApiClient;
import dev.pawl.cli.display.Output;
import dev.pawl.cli.display.TerminalText;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "diff", description = "Print the difference between two versions, as git does.")
final class DiffCommand extends ProjectCommand {
    private static final Pattern MARKED_LINE = Pattern.compile("(?md)^(?:diff |@@|[-+]).*");

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "FROM",
            description = "A number, live or head. By default, the version before head.")
    @Nullable
    String from;

    @Parameters(index = "2", arity = "0..1", paramLabel = "TO", description = "By default, head.")
    @Nullable
    String to;

    @Option(names = "--raw", description = "Keep control characters.")
    boolean raw;

    @Override
    protected int run(ApiClient api, Output out) {
        JsonNode diff = api.get(route("diff").with("from", from).with("to", to));
        String patch = diff.path("files")
                .valueStream()
                .map(file -> file.path("patch").asString())
                .collect(Collectors.joining());
        if (json) {
            out.show(diff, () -> patch);
        } else if (raw) {
            out.write(patch);
        } else {
            String printable = TerminalText.printable(patch);
            out.write(out.hasColour() ? coloured(printable) : printable);
            if (!printable.equals(patch)) {
                out.note("Control characters were left out. For a patch to apply, use --raw.");
            }
        }
        return 0;
    }

    private static String coloured(String patch) {
        return MARKED_LINE.matcher(patch).replaceAll(line -> {
            int style = switch (line.group().charAt(0)) {
                case '+' -> 32;
                case '-' -> 31;
                case '@' -> 36;
                default -> 1;
            };
            return "\033[" + style + "m$0\033[0m";
        });
    }
}
