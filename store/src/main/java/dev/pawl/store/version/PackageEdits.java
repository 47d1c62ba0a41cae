package dev.pawl.store.version;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.domain.Refusal;
import dev.pawl.store.database.StoredJson;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.node.ObjectNode;

/** Adds and removes dependencies in a package.json, as npm would write it. */
final class PackageEdits {
    static final String FILE = "package.json";

    private static final List<String> SECTIONS = List.of("dependencies", "devDependencies", "optionalDependencies");
    private static final Pattern SPEC =
            Pattern.compile("((?:@[\\w.~-]{1,100}/)?[A-Za-z0-9][\\w.~-]{0,213})(?:@(\\S[^\\p{Cntrl}]{0,500}))?");
    private static final DefaultIndenter INDENT = new DefaultIndenter("  ", "\n");
    private static final DefaultPrettyPrinter NPM_STYLE = new DefaultPrettyPrinter(Separators.createDefaultInstance()
                    .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                    .withObjectEmptySeparator("")
                    .withArrayEmptySeparator(""))
            .withObjectIndenter(INDENT)
            .withArrayIndenter(INDENT);

    private PackageEdits() {}

    static byte[] apply(Optional<byte[]> file, List<String> add, List<String> remove) {
        ObjectNode manifest = parse(file.orElseThrow(() -> refused("There is no package.json to change.")));
        for (String spec : remove) {
            String name = match(spec).group(1);
            SECTIONS.stream()
                    .filter(section -> manifest.path(section).has(name))
                    .forEach(section -> manifest.withObjectProperty(section).remove(name));
        }
        for (String spec : add) {
            Matcher parts = match(spec);
            String name = parts.group(1);
            Optional<String> declaredIn = SECTIONS.stream()
                    .filter(section -> manifest.path(section).has(name))
                    .findFirst();
            if (parts.group(2) != null || declaredIn.isEmpty()) {
                manifest.withObjectProperty(declaredIn.orElse("dependencies"))
                        .put(name, Objects.requireNonNullElse(parts.group(2), "latest"));
            }
        }
        return (StoredJson.MAPPER.writer().with(NPM_STYLE).writeValueAsString(manifest) + "\n").getBytes(UTF_8);
    }

    private static ObjectNode parse(byte[] file) {
        try {
            if (StoredJson.MAPPER.readTree(file) instanceof ObjectNode manifest
                    && SECTIONS.stream()
                            .allMatch(section -> !manifest.has(section)
                                    || manifest.get(section).isObject())) {
                return manifest;
            }
            throw refused("Packages cannot be changed: package.json and its dependency lists must be JSON objects.");
        } catch (JacksonException e) {
            throw refused(
                    "Packages cannot be changed, because package.json is not valid JSON: " + e.getOriginalMessage());
        }
    }

    private static Matcher match(String spec) {
        Matcher parts = SPEC.matcher(spec.strip());
        if (!parts.matches()) {
            throw refused("\"" + spec + "\" is not a package such as zod, zod@3 or @scope/name@^1.2.0.");
        }
        return parts;
    }

    private static Refusal refused(String message) {
        return new Refusal(Refusal.Code.INVALID_PACKAGE, message);
    }
}
