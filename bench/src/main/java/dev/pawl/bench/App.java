package dev.pawl.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pawl.activities.recipe.FilesInMemory;
import dev.pawl.domain.version.SourceFiles;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * The files that every contender gets, and how to edit them.
 *
 * @param editPath the file that edits change
 * @param heading text in that file that an edit replaces; with none, an edit adds a statement
 * @param servedAt the URL path whose reply holds the heading
 */
record App(
        String name,
        Map<String, byte[]> files,
        String editPath,
        @Nullable String heading,
        String servedAt) {
    static final String MANIFEST = "package.json";
    static final String LOCKFILE = "package-lock.json";

    private static final JsonMapper JSON = JsonMapper.shared();
    private static final List<String> EXTRA_PACKAGES = List.of("dayjs", "mitt", "nanoid");

    App with(String path, byte[] content) {
        Map<String, byte[]> changed = new TreeMap<>(files);
        changed.put(path, content);
        return new App(name, changed, editPath, heading, servedAt);
    }

    Map<String, byte[]> only(String... paths) {
        return Stream.of(paths).collect(Collectors.toMap(path -> path, path -> requireNonNull(files.get(path))));
    }

    App without(String... paths) {
        Map<String, byte[]> changed = new TreeMap<>(files);
        Stream.of(paths).forEach(changed::remove);
        return new App(name, changed, editPath, heading, servedAt);
    }

    /** Another app with the same dependencies. */
    App renamed() {
        App app = with(MANIFEST, JSON.writeValueAsBytes(json(MANIFEST).put("name", "another-app")));
        if (files.containsKey(LOCKFILE)) {
            ObjectNode lock = json(LOCKFILE).put("name", "another-app");
            lock.withObjectProperty("packages").withObjectProperty("").put("name", "another-app");
            app = app.with(LOCKFILE, JSON.writeValueAsBytes(lock));
        }
        return app.with(editPath, edited("Another app"));
    }

    App withMorePackages() {
        App app = this;
        for (String name : EXTRA_PACKAGES) {
            app = app.withPackage(name);
        }
        return app;
    }

    /** An ES module also imports it. The lockfile is left as it was. */
    App withPackage(String name) {
        ObjectNode manifest = json(MANIFEST);
        manifest.withObjectProperty("dependencies").put(name, "*");
        App app = with(MANIFEST, JSON.writeValueAsBytes(manifest));
        return source().lines().anyMatch(line -> line.startsWith("import "))
                ? app.with(editPath, appended("import '" + name + "';"))
                : app;
    }

    /** Empty if it has none of the usual configuration files. */
    Optional<App> withOtherConfiguration(int variant) {
        return Stream.of("tailwind", "next", "vite")
                .flatMap(tool -> files.keySet().stream().filter(path -> path.startsWith(tool + ".config.")))
                .findFirst()
                .map(path -> with(path, (text(path) + "\n// Variant " + variant + "\n").getBytes(UTF_8)));
    }

    SourceFiles asText() {
        return new FilesInMemory(files.keySet().stream().collect(Collectors.toMap(path -> path, this::text)));
    }

    byte[] edited(String text) {
        return heading == null
                ? appended("console.debug('" + text + "');")
                : source().replace(heading, heading + " " + text).getBytes(UTF_8);
    }

    /** The edited file with a syntax error. */
    byte[] broken() {
        return appended("const = ;");
    }

    /** Whether a reply from {@link #servedAt} shows an edit. An edit with no heading cannot be told. */
    boolean shows(String reply, String text) {
        return heading == null || reply.contains(text);
    }

    String scriptName() {
        return json(MANIFEST).path("scripts").has("dev") ? "dev" : "start";
    }

    String script() {
        return json(MANIFEST).path("scripts").path(scriptName()).asString("node server.js");
    }

    String describe() {
        String packages = files.containsKey(LOCKFILE)
                ? json(LOCKFILE).path("packages").size() - 1
                        + " packages in its lockfile, those of other platforms included"
                : "no lockfile";
        return name + ": " + files.size() + " files, " + packages + ". Edits change `" + editPath + "`.";
    }

    private byte[] appended(String code) {
        return (source() + "\n" + (editPath.endsWith(".html") ? "<script>" + code + "</script>" : code) + "\n")
                .getBytes(UTF_8);
    }

    private String source() {
        return text(editPath);
    }

    private String text(String path) {
        return new String(requireNonNull(files.get(path)), UTF_8);
    }

    private ObjectNode json(String path) {
        return (ObjectNode) JSON.readTree(requireNonNull(files.get(path)));
    }
}
