package dev.pawl.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.build.Recipe;
import dev.pawl.domain.project.Settings;
import dev.pawl.domain.version.Change;
import dev.pawl.store.tenant.ApiKey;
import dev.pawl.store.version.Versions;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class VersionsTest extends OnEachEngine {
    private static Change packages(List<String> add, List<String> remove) {
        return new Change(List.of(), List.of(), add, remove, false, null, false, true, null);
    }

    private Versions.Configured configure(Map<String, String> env) {
        return store.versions()
                .configure(tenant, NAME, before -> new Settings(env, null, null, null, List.of(), null), null);
    }

    @Test
    void aRefusedFirstChangeMakesNoProject() {
        assertRefused(
                Refusal.Code.INVALID_PATH, () -> submit(Change.of(List.of(file("a", ""), file("a/b", "")), null)));
        assertThat(store.projects().list(tenant, "", 10)).isEmpty();
    }

    @Test
    void settingsBelongToAVersionAndComeBackWithIt() {
        assertThat(configure(Map.of("A", "1")).build()).isNull();
        pass(submit(write("a", "1")));
        assertThat(configure(Map.of("A", "1")).build()).isNull();
        assertThat(configure(Map.of("A", "2")).build().version()).isEqualTo(2);

        submit(new Change(List.of(), List.of(), List.of(), List.of(), true, null, false, true, null));
        store.versions().restore(id(), 2, null);

        assertThat(IntStream.rangeClosed(1, 4)
                        .mapToObj(version ->
                                store.versions().settings(id(), version).env().get("A")))
                .containsExactly("1", "2", "1", "2");
    }

    @Test
    void editsPackagesInAManifestWithABom() {
        submit(write(
                "package.json", "\uFEFF{\"name\":\"café\",\r\n\"devDependencies\":{\"vite\":\"5\",\"old\":\"1\"}}"));
        submit(packages(List.of("zod@3", "vite@7", "@a/b"), List.of("old")));

        assertThat(new String(
                        store.trees()
                                .at(project().ref(), 2)
                                .read("package.json")
                                .orElseThrow(),
                        UTF_8))
                .isEqualTo("""
                {
                  "name": "café",
                  "devDependencies": {
                    "vite": "7"
                  },
                  "dependencies": {
                    "zod": "3",
                    "@a/b": "latest"
                  }
                }
                """);
        assertRefused(Refusal.Code.INVALID_PACKAGE, () -> submit(packages(List.of("--global"), List.of())));
    }

    @Test
    void contentsStayWithinTheirTenant() {
        submit(write("a", "private"));
        assertThat(store.blobs().get(tenant, Hashes.sha256("private"))).isPresent();
        assertThat(store.blobs().get("another", Hashes.sha256("private"))).isEmpty();
    }

    @Test
    void theFirstLockfileStaysAndSeedsItsLineage() {
        submit(write("a", "1"));
        Recipe.Install install = new Recipe.Install("", "key", "package-lock.json", "lineage");
        store.lockfiles().record(project().ref(), 1, install, new byte[] {1});
        store.lockfiles().record(project().ref(), 2, install, new byte[] {2});

        assertThat(store.lockfiles().best(project().ref(), install, "").orElseThrow())
                .containsExactly(1);
        assertThat(store.lockfiles().best(project().ref(), new Recipe.Install("", "next", "", "lineage"), ""))
                .isPresent();
        assertThat(store.lockfiles().best(project().ref(), new Recipe.Install("", "next", "", "other"), ""))
                .isEmpty();
    }

    @Test
    void aDatabaseKeepsItsIdAndOpensOnlyWithItsKey() {
        try (Store again = Store.open(engine.url(), Engine.KEY)) {
            assertThat(again.deployment().id()).isEqualTo(store.deployment().id());
            assertThat(again.tenants().authenticate("key-" + tenant).map(ApiKey::tenant))
                    .contains(tenant);
        }
        assertThatThrownBy(() -> Store.open(engine.url(), "B" + Engine.KEY.substring(1)))
                .hasMessageContaining("encryption key");
    }
}
