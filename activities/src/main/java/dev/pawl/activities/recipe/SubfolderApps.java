package dev.pawl.activities.recipe;

import dev.pawl.core.sandbox.ShellWords;
import dev.pawl.domain.project.Settings;
import dev.pawl.domain.version.ProjectPaths;
import dev.pawl.domain.version.SourceFiles;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds what to start in a project whose root starts nothing: one front end, and each other server beside it. */
record SubfolderApps(SourceFiles files, Manifest root, Installer installer, Settings settings) {
    private static final Pattern NOT_THE_APP = Pattern.compile(
            "(?i)(?:^|/)(?:\\..*|docs?|examples?|samples?|tests?|e2e|fixtures|templates?|scripts|tools|coverage)/");
    private static final Pattern LIKE_A_SITE = Pattern.compile("(?:.*/)?(?:web|app|client|front-?end|site|www)/");

    record Script(String command, boolean isFrontEnd) {}

    Optional<String> ofWorkspace() {
        return commandFor(PackageWorkspaces.manifests(files, root));
    }

    Optional<String> ofFolders() {
        return commandFor(files.named(Manifest.FILE).stream()
                .filter(path -> path.matches("(?:[^/]+/){1,2}[^/]+"))
                .toList());
    }

    /** The folder of a plain site that was zipped with it. */
    Optional<String> onlySite() {
        List<String> folders = files.named("index.html").stream()
                .filter(path -> path.matches("[^/]+/[^/]+")
                        && !NOT_THE_APP.matcher(path).find())
                .map(ProjectPaths::folder)
                .toList();
        return folders.stream()
                .findFirst()
                .filter(_ -> folders.size() == 1 && files.named(Manifest.FILE).isEmpty());
    }

    private Optional<String> commandFor(List<String> manifests) {
        List<String> folders = manifests.stream()
                .filter(path -> !NOT_THE_APP.matcher(path).find())
                .map(path -> Manifest.read(files, path).folder())
                .sorted(Comparator.comparing(
                        folder -> !LIKE_A_SITE.matcher(folder).matches()))
                .toList();
        List<String> commands = new ArrayList<>();
        boolean hasFrontEnd = false;
        for (String folder : folders) {
            Script script = scriptIn(folder).orElse(null);
            if (script != null && !(script.isFrontEnd && hasFrontEnd)) {
                commands.add("cd " + ShellWords.quote("./" + folder) + " && " + script.command);
                hasFrontEnd |= script.isFrontEnd;
            }
        }
        // The first to end ends them all, so that none dies unseen.
        return commands.isEmpty()
                ? Optional.empty()
                : Optional.of(String.join(" & ", commands) + (commands.size() > 1 ? " & wait -n" : ""));
    }

    private Optional<Script> scriptIn(String folder) {
        SourceFiles inside = new Subfolder(files, folder);
        Manifest own = Manifest.read(inside, Manifest.FILE);
        boolean isMember = PackageWorkspaces.manifests(files, root).contains(folder + Manifest.FILE);
        return new StartDetector(inside, own, isMember ? installer : Installer.of(inside, own), settings)
                .firstServingScript();
    }
}
