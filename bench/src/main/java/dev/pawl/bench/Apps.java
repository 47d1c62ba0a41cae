package dev.pawl.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.cli.folder.SourceFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The apps that are timed. */
final class Apps {
    enum Name {
        VITE,
        NEXT,
        EXPRESS
    }

    private static final String HEADING = "First heading";
    private static final List<String> USUAL_EDITS = List.of(
            "(src/)?app/page\\.[jt]sx?",
            "(src/)?pages/[iI]ndex\\.[jt]sx?",
            "src/App\\.[jt]sx?",
            "(src/)?(main|server|index|app)\\.[cm]?[jt]sx?",
            "index\\.html");

    private Apps() {}

    static App named(Name name) {
        return switch (name) {
            case VITE ->
                new App("vite", Templates.files("vite.txt"), "src/pages/Home.tsx", HEADING, "/src/pages/Home.tsx");
            case NEXT ->
                new App(
                        "next",
                        read(Path.of(System.getProperty("pawl.root", "."), "examples", "next")),
                        "app/page.tsx",
                        "What is for lunch?",
                        "/");
            case EXPRESS -> new App("express", Templates.files("express.txt"), "server.js", HEADING, "/");
        };
    }

    /** Other installers' lockfiles are left out, since the baselines use npm. */
    static App folder(Path folder, @Nullable String editPath) {
        Map<String, byte[]> files = read(folder);
        if (!files.containsKey(App.MANIFEST)) {
            throw new IllegalArgumentException(folder + " has no package.json, which the baselines need.");
        }
        String edited = Optional.ofNullable(editPath)
                .or(() -> USUAL_EDITS.stream()
                        .flatMap(usual -> files.keySet().stream().filter(path -> path.matches(usual)))
                        .findFirst())
                .filter(files::containsKey)
                .orElseThrow(() -> new IllegalArgumentException("Name a script or page of the app with --edit."));
        return new App(folder.toAbsolutePath().normalize().toFile().getName(), files, edited, null, "/")
                .without("pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb");
    }

    /** Plain HTML in this many files of about 1 KiB. No file is like another, or like one of another seed. */
    static App site(int fileCount, int seed) {
        Map<String, byte[]> files = new TreeMap<>();
        files.put("index.html", ("<!doctype html><h1>" + HEADING + "</h1>\n").getBytes(UTF_8));
        for (int page = 1; page < fileCount; page++) {
            String text = ("<p>This is page " + page + " of site " + seed + ".</p>\n").repeat(28);
            files.put("pages/" + page / 100 + "/" + page + ".html", text.getBytes(UTF_8));
        }
        return new App("html", files, "index.html", HEADING, "/");
    }

    private static Map<String, byte[]> read(Path folder) {
        Path pawlHome = Path.of(System.getenv().getOrDefault("PAWL_HOME", ".pawl"));
        Map<String, byte[]> files = new TreeMap<>();
        var source = new SourceFolder(folder, pawlHome, System.err::println);
        source.paths().forEach(path -> files.put(path, source.read(path)));
        return files;
    }
}
