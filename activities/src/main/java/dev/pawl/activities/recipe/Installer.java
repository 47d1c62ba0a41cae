package dev.pawl.activities.recipe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.domain.version.SourceFiles;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The package managers, in the order in which their lockfiles win when a project has several. */
public enum Installer {
    PNPM("pnpm", "pnpm-lock.yaml"),
    YARN("yarn", "yarn.lock"),
    /** Yarn 2 and later. The scripts fetch it with npm, since a template's `yarn` is version 1. */
    BERRY("npm", "yarn.lock"),
    NPM("npm", "npm-shrinkwrap.json", "package-lock.json"),
    BUN("bun", "bun.lock", "bun.lockb");

    private final String program;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> lockfiles;

    Installer(String program, String... lockfiles) {
        this.program = program;
        this.lockfiles = List.of(lockfiles);
    }

    static Installer of(SourceFiles files, Manifest manifest) {
        String declared = manifest.text("/packageManager")
                .or(() -> manifest.text("/devEngines/packageManager/name"))
                .orElse("");
        Installer installer = Arrays.stream(values())
                .filter(candidate -> candidate.id().equals(declared.split("@", 2)[0]))
                .findFirst()
                .or(() -> Arrays.stream(values())
                        .filter(candidate -> candidate.ownLockfile(files).isPresent())
                        .findFirst())
                .or(() -> files.hash("pnpm-workspace.yaml").map(hash -> PNPM))
                .or(() -> files.hash(".yarnrc.yml").map(hash -> YARN))
                .orElse(NPM);
        return installer == YARN && isBerry(files, declared) ? BERRY : installer;
    }

    private static boolean isBerry(SourceFiles files, String declared) {
        if (declared.startsWith("yarn@")) {
            return !declared.matches("yarn@[~^]?1(?:\\..*)?");
        }
        return files.read("yarn.lock")
                .filter(lock -> lock.length > 0)
                .map(lock -> new String(lock, 0, Math.min(lock.length, 1024), UTF_8).contains("__metadata:"))
                .orElseGet(() -> files.hash(".yarnrc.yml").isPresent());
    }

    /** Its name in the scripts. */
    String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** What the template must have. */
    String program() {
        return program;
    }

    /** The command that runs a script of package.json. */
    String run(String script) {
        return (this == BERRY ? "yarn" : program) + " run " + script;
    }

    /** What must stand between {@link #run} and the script's own arguments. */
    String argumentSeparator() {
        return this == NPM ? " -- " : " ";
    }

    /** The lockfile among the files that this installer starts from. */
    Optional<String> ownLockfile(SourceFiles files) {
        return lockfiles.stream().filter(path -> files.hash(path).isPresent()).findFirst();
    }

    String writtenLockfile(SourceFiles files) {
        return this == NPM ? ownLockfile(files).orElse("package-lock.json") : lockfiles.getFirst();
    }

    List<String> lockfiles() {
        return lockfiles;
    }

    public static List<String> allLockfiles() {
        return Arrays.stream(values())
                .flatMap(installer -> installer.lockfiles.stream())
                .distinct()
                .toList();
    }
}
