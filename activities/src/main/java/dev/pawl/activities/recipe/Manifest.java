package dev.pawl.activities.recipe;

import dev.pawl.activities.framework.Framework;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.BuildFailure;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.version.SourceFiles;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/** One package.json. A file that does not exist reads as an empty one. */
public record Manifest(String path, JsonNode json) {
    public static final String FILE = "package.json";

    static final List<String> DEPENDENCY_FIELDS =
            List.of("dependencies", "devDependencies", "optionalDependencies", "peerDependencies");
    private static final JsonMapper JSON =
            JsonMapper.builder().enable(JsonNodeFeature.WRITE_PROPERTIES_SORTED).build();

    public static Manifest read(SourceFiles files, String path) {
        return files.read(path)
                .map(content -> parse(path, content))
                .orElseGet(() -> new Manifest(path, JSON.createObjectNode()));
    }

    private static Manifest parse(String path, byte[] content) {
        // Jackson would read UTF-16, which npm and Node do not.
        Encodings.notUtf8(content).ifPresent(problem -> {
            throw invalid(path, null, problem);
        });
        JsonNode json;
        try {
            json = JSON.readTree(content);
        } catch (JacksonException e) {
            TokenStreamLocation at = e.getLocation();
            String reason = e.getOriginalMessage().split(" \\((?:start marker|for \\w+ starting) at ", 2)[0];
            throw invalid(path, at == null || at.getLineNr() < 1 ? null : at.getLineNr(), "is not JSON: " + reason);
        }
        if (!json.isObject()) {
            throw invalid(path, 1, "must hold a JSON object");
        }
        DEPENDENCY_FIELDS.forEach(field -> requireStrings(path, content, json, field));
        return new Manifest(path, json);
    }

    private static void requireStrings(String path, byte[] content, JsonNode json, String field) {
        JsonNode entries = json.path(field);
        if (!entries.isObject() && (entries.isValueNode() ? !entries.isNull() : !entries.isEmpty())) {
            throw invalid(path, lineOf(content, field, null), "must map names to versions in \"" + field + "\"");
        }
        for (Map.Entry<String, JsonNode> entry : entries.properties()) {
            if (!entry.getValue().isString()) {
                throw invalid(
                        path,
                        lineOf(content, field, entry.getKey()),
                        "must give the version of \"" + entry.getKey() + "\" as a string");
            }
        }
    }

    private static @Nullable Integer lineOf(byte[] content, String field, @Nullable String entry) {
        String pointer = "/" + field
                + (entry == null ? "" : "/" + entry.replace("~", "~0").replace("/", "~1"));
        try (JsonParser parser = JSON.createParser(content)) {
            while (parser.nextToken() != null) {
                if (parser.streamReadContext().pathAsPointer().toString().equals(pointer)) {
                    return parser.currentTokenLocation().getLineNr();
                }
            }
        }
        return null;
    }

    private static BuildFailure invalid(String path, @Nullable Integer line, String problem) {
        return new BuildFailure(BuildError.of(ErrorCode.INVALID_PACKAGE_JSON, path + " " + problem + ".")
                .at(path, line));
    }

    /** The folder with its final slash, or nothing for the root. */
    String folder() {
        return path.substring(0, path.length() - FILE.length());
    }

    Optional<String> text(String pointer) {
        return json.at(pointer).stringValueOpt().filter(value -> !value.isBlank());
    }

    Optional<String> script(String name) {
        return json.path("scripts").path(name).stringValueOpt().filter(value -> !value.isBlank());
    }

    public boolean dependsOn(String name) {
        return DEPENDENCY_FIELDS.stream().anyMatch(field -> json.path(field).has(name));
    }

    public List<Framework> frameworks() {
        return Framework.ALL.stream()
                .filter(each -> dependsOn(each.dependency()))
                .toList();
    }

    /** Each dependency's name, with what it asks for. */
    public Map<String, String> dependencies() {
        Map<String, String> all = new TreeMap<>();
        DEPENDENCY_FIELDS.forEach(field ->
                json.path(field).forEachEntry((name, specifier) -> all.putIfAbsent(name, specifier.asString())));
        return all;
    }

    /** What each dependency asks for: a range, a URL, a path. */
    Stream<String> specifiers() {
        return DEPENDENCY_FIELDS.stream()
                .flatMap(field -> json.path(field).valueStream())
                .map(JsonNode::asString);
    }

    /** Its text, less any dependency that is not among these. */
    String withOnly(Map<String, String> kept) {
        JsonNode fewer = json.deepCopy();
        DEPENDENCY_FIELDS.forEach(field -> fewer.path(field)
                .asObjectOpt()
                .ifPresent(entries -> entries.properties()
                        .removeIf(entry -> !entry.getValue().asString().equals(kept.get(entry.getKey())))));
        return write(fewer);
    }

    /** In a form that neither layout nor order changes. */
    static String write(JsonNode json) {
        return JSON.writeValueAsString(json);
    }

    /** The dependencies and these other fields. */
    String canonical(List<String> otherFields) {
        return write(json.deepCopy()
                .asObject()
                .retain(Stream.concat(DEPENDENCY_FIELDS.stream(), otherFields.stream())
                        .toList()));
    }
}
