package dev.pawl.core;

import dev.pawl.domain.Refusal;
import dev.pawl.domain.build.Build;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.store.build.Builds;
import dev.pawl.store.project.Projects;
import jakarta.inject.Named;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/** Finds what a caller names, or refuses. */
@Named
public record ProjectLookup(Projects projects, Builds builds) {
    private static final int MAX_PAGE = 1000;

    public Project project(String tenant, String name) {
        return projects.byName(tenant, ProjectRef.checkName(name))
                .orElseThrow(() -> new Refusal(Refusal.Code.PROJECT_NOT_FOUND, "There is no project " + name + "."));
    }

    public Project again(Project project) {
        return projects.present(project.id())
                .orElseThrow(() -> new Refusal(Refusal.Code.PROJECT_NOT_FOUND, "The project was deleted."));
    }

    public Build build(Project project, int version) {
        return builds.get(project.id(), version).orElseThrow(() -> noSuchVersion(version));
    }

    /** Resolves a number, {@code live} or {@code head}. Version 0 is the empty tree. */
    public static int version(Project project, String name) {
        if (name.equals("head")) {
            return project.headVersion();
        }
        if (name.equals("live")) {
            return liveVersion(project);
        }
        if (!name.matches("[0-9]{1,9}")) {
            throw Refusal.invalid("A version is a number, live or head, not \"" + name + "\".");
        }
        int version = Integer.parseInt(name);
        if (version > project.headVersion()) {
            throw noSuchVersion(version);
        }
        return version;
    }

    public static int liveVersion(Project project) {
        Integer live = project.liveVersion();
        if (live == null) {
            throw new Refusal(Refusal.Code.NO_LIVE_VERSION, "No version of this project has passed its check yet.");
        }
        return live;
    }

    /** Reads one row more than the page holds, to learn whether another page follows. */
    public static <T> Page<T> page(int limit, IntFunction<List<T>> read) {
        checkLimit(limit);
        List<T> rows = read.apply(limit + 1);
        return rows.size() > limit
                ? new Page<>(rows.subList(0, limit), Optional.of(rows.get(limit - 1)))
                : new Page<>(rows, Optional.empty());
    }

    public static void checkLimit(int limit) {
        if (limit < 1 || limit > MAX_PAGE) {
            throw Refusal.invalid("limit must be from 1 to " + MAX_PAGE + ".");
        }
    }

    public record Page<T>(List<T> rows, Optional<T> continuesAfter) {}

    private static Refusal noSuchVersion(int version) {
        return new Refusal(Refusal.Code.VERSION_NOT_FOUND, "The project has no version " + version + ".");
    }
}
