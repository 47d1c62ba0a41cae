package dev.pawl.core.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.pawl.domain.Limits;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.domain.project.Service;
import dev.pawl.domain.project.Settings;
import dev.pawl.domain.version.FileEntry;
import dev.pawl.domain.version.SecretFiles;
import dev.pawl.store.command.Workspaces;
import dev.pawl.store.version.Tree;
import dev.pawl.store.version.Trees;
import dev.pawl.store.version.Versions;
import jakarta.inject.Named;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The one place that knows what a version's secrets are: its env, its services' credentials, and those in its files. */
@Named
public final class Secrets {
    private static final int CACHED_BYTES = 16 << 20;
    private static final int BYTES_OF_AN_ENTRY = 8 << 10;

    private static final int MOST_EARLIER_ENVS = 32;
    private static final int MOST_EARLIER_CHARS = 4 << 20;

    private record Key(String projectId, int version) {}

    private final Versions versions;
    private final Trees trees;
    private final Workspaces workspaces;
    private final Cache<Key, Spellings> known = Caffeine.newBuilder()
            .maximumWeight(CACHED_BYTES)
            .weigher((Key _, Spellings secrets) -> secrets.weight() + BYTES_OF_AN_ENTRY)
            .build();

    public Secrets(Versions versions, Trees trees, Workspaces workspaces) {
        this.workspaces = workspaces;
        this.versions = versions;
        this.trees = trees;
    }

    /** Version 0 has none. */
    public SecretMask mask(ProjectRef project, int... versionNumbers) {
        return new SecretMask(IntStream.of(versionNumbers)
                .filter(version -> version > 0)
                .distinct()
                .mapToObj(
                        version -> known.get(new Key(project.id(), version), _ -> new Spellings(of(project, version))))
                .toList());
    }

    /** Also hides the variables of one command, and what the workspace's installs may have left in its files. */
    public SecretMask ofWorkspace(ProjectRef project, int version, Map<String, String> env) {
        Set<String> earlier = givenToInstalls(project);
        if (version > 0) {
            versions.settings(project.id(), version).env().values().forEach(earlier::remove);
        }
        return mask(project, version)
                .and(Stream.concat(env.values().stream(), earlier.stream())
                        .flatMap(SecretParts::ofSecret)
                        .toList());
    }

    /** Call it before a workspace's install gets the version's env. */
    public void noteInstall(ProjectRef project, int version) {
        if (!givenToInstalls(project)
                .containsAll(versions.settings(project.id(), version).env().values())) {
            workspaces.installsWith(project.id(), version);
        }
    }

    /** The values of env that the workspace's latest installs were given, though env may have changed since. */
    public Set<String> givenToInstalls(ProjectRef project) {
        Set<String> values = new HashSet<>();
        long chars = 0;
        for (int version : workspaces.installedWith(project.id(), MOST_EARLIER_ENVS)) {
            Settings settings = versions.settings(project.id(), version);
            chars += settings.envChars();
            if (chars > MOST_EARLIER_CHARS && !values.isEmpty()) {
                break;
            }
            values.addAll(settings.env().values());
        }
        return values;
    }

    private List<String> of(ProjectRef project, int version) {
        Settings settings = versions.settings(project.id(), version);
        List<String> found = new ArrayList<>();
        settings.env().values().stream().flatMap(SecretParts::ofSecret).forEach(found::add);
        settings.services().stream().flatMap(Secrets::of).forEach(found::add);
        Tree tree = trees.at(project, version);
        tree.readEach(
                worthMasking(tree),
                (_, content) -> SecretParts.inFile(new String(content, UTF_8)).forEach(found::add));
        return found;
    }

    /** Only a version of an older release can have more than fits. */
    private static List<String> worthMasking(Tree tree) {
        List<String> paths = new ArrayList<>();
        long room = Limits.SECRET_FILE_BYTES;
        for (Map.Entry<String, FileEntry> file : tree.secretFiles().entrySet()) {
            if (!SecretFiles.isExample(file.getKey()) && file.getValue().size() <= room) {
                room -= file.getValue().size();
                paths.add(file.getKey());
            }
        }
        return paths;
    }

    private static Stream<String> of(Service service) {
        Stream<String> handedOver = Stream.ofNullable(service.onHealthy())
                .flatMap(greeting -> Stream.concat(
                        greeting.headers().entrySet().stream()
                                .filter(header -> !header.getKey().matches("(?i)content-type|accept"))
                                .map(Map.Entry::getValue),
                        Stream.ofNullable(greeting.body())));
        return Stream.concat(service.env().values().stream(), handedOver).flatMap(SecretParts::ofSecret);
    }
}
