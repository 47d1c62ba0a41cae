package dev.pawl.activities.recipe;

import dev.pawl.activities.framework.Framework;
import dev.pawl.domain.Hashes;
import dev.pawl.domain.version.SourceFiles;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * A package whose start is one framework's dev server, and nothing else.
 *
 * @param manifest its package.json, with no other script and nothing that only describes the app
 * @param input a hash of that, apart from the dependencies
 */
public record BareServer(Framework framework, String manifest, String input) {
    private static final List<String> DESCRIPTIVE = List.of("""
            name version private description keywords author contributors license homepage repository bugs""".split(" "));

    /** @param readsItsPackage whether the app's code can tell what its package is called */
    public static Optional<BareServer> of(SourceFiles files, boolean readsItsPackage) {
        Manifest manifest = Manifest.read(files, Manifest.FILE);
        String script = manifest.script("dev").orElse("");
        List<ScriptCommand> commands = ScriptCommand.split(script);
        if (commands.size() != 1
                || !commands.getFirst().startsDevServer()
                || manifest.script("predev").isPresent()) {
            return Optional.empty();
        }
        ObjectNode json = manifest.json().deepCopy().asObject().remove(readsItsPackage ? List.of() : DESCRIPTIVE);
        json.putObject("scripts").put("dev", script);
        ObjectNode rest = json.deepCopy().remove(Manifest.DEPENDENCY_FIELDS);
        return commands.getFirst()
                .framework()
                .map(framework -> new BareServer(framework, Manifest.write(json), Hashes.sha256(Manifest.write(rest))));
    }
}
