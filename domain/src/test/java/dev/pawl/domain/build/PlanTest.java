package dev.pawl.domain.build;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.domain.version.FileChange;
import dev.pawl.domain.version.FileEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PlanTest {
    private static final Recipe.Install NPM = new Recipe.Install("npm install", "k1", "package-lock.json", "l");
    private static final Plan.Launch VITE = launch(NPM, true, Map.of());
    private static final SandboxMarker AT_ONE = new SandboxMarker(1, 1, "k1", "package-lock.json", true);

    @Test
    void aSourceEditUnderHotReloadNeedsOnlyTheWrite() {
        Plan plan = Plan.between(AT_ONE, List.of(edit("src/App.tsx")), VITE, VITE);

        assertThat(plan.writes()).containsOnlyKeys("src/App.tsx");
        assertThat(List.of(plan.wipe(), plan.install(), plan.start())).containsOnly(false);
    }

    @Test
    void restartsForAConfigANewEnvADeadServerOrAServerWithNoHotReload() {
        Plan.Launch plain = launch(NPM, false, Map.of());
        SandboxMarker dead = new SandboxMarker(1, 1, "k1", "package-lock.json", false);

        assertThat(List.of(
                        Plan.between(AT_ONE, List.of(edit("vite.config.ts")), VITE, VITE),
                        Plan.between(AT_ONE, List.of(), VITE, launch(NPM, true, Map.of("A", "b"))),
                        Plan.between(dead, List.of(), VITE, VITE),
                        Plan.between(AT_ONE, List.of(edit("server.js")), plain, plain)))
                .allMatch(plan -> plan.start() && !plan.install());
    }

    @Test
    void installsAfterAnInstallThatDidNotEndWell() {
        Plan plan = Plan.between(new SandboxMarker(1, 1, null, "package-lock.json", false), List.of(), VITE, VITE);

        assertThat(plan.install()).isTrue();
        assertThat(plan.wipe()).isFalse();
    }

    @Test
    void wipesTheDependenciesOfAnotherInstallerOrOfAVersionWithNone() {
        Recipe.Install pnpm = new Recipe.Install("pnpm install", "k2", "pnpm-lock.yaml", "m");

        assertThat(Plan.between(AT_ONE, List.of(), VITE, launch(pnpm, true, Map.of())))
                .matches(plan -> plan.wipe() && plan.install());
        assertThat(Plan.between(AT_ONE, List.of(), VITE, launch(null, true, Map.of())))
                .matches(plan -> plan.wipe() && !plan.install());
    }

    @Property(seed = "7", tries = 300)
    void bringsAnyMixOfTheMarkersVersionsToTheTarget(@ForAll long seed) {
        Random random = new Random(seed);
        List<String> paths = List.of("a", "b", "c", "d", "e");
        List<Map<String, FileEntry>> versions = new ArrayList<>(List.of(Map.of()));
        for (int i = 0; i < 6; i++) {
            Map<String, FileEntry> next = new HashMap<>(versions.get(i));
            next.compute(
                    paths.get(random.nextInt(5)),
                    (path, old) -> random.nextInt(4) == 0 ? null : file("h" + random.nextInt(2)));
            versions.add(next);
        }
        int oldest = random.nextInt(7);
        int newest = oldest + random.nextInt(7 - oldest);
        int target = random.nextInt(7);
        Map<String, FileEntry> disk = new HashMap<>();
        paths.forEach(path -> disk.compute(
                path,
                (same, none) -> versions.get(oldest + random.nextInt(newest - oldest + 1))
                        .get(path)));
        List<Map<String, FileEntry>> span = versions.subList(Math.min(oldest, target), Math.max(newest, target) + 1);
        List<FileChange> touched = paths.stream()
                .filter(path ->
                        span.stream().map(files -> files.get(path)).distinct().count() > 1)
                .map(path -> new FileChange(
                        path,
                        versions.get(oldest).get(path),
                        versions.get(target).get(path)))
                .toList();

        Plan plan =
                Plan.between(new SandboxMarker(oldest, newest, "k1", "package-lock.json", true), touched, VITE, VITE);
        plan.deletes().forEach(disk::remove);
        disk.putAll(plan.writes());

        assertThat(disk).isEqualTo(versions.get(target));
    }

    private static Plan.Launch launch(Recipe.Install install, boolean hot, Map<String, String> env) {
        return new Plan.Launch(new Recipe(install, "serve", 3000, false, hot, List.of(), null, List.of()), env);
    }

    private static FileChange edit(String path) {
        return new FileChange(path, file("old"), file("new"));
    }

    private static FileEntry file(String hash) {
        return new FileEntry(hash, 1, false);
    }
}
