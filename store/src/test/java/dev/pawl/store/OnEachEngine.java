package dev.pawl.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.build.Build;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.version.Change;
import dev.pawl.store.sandbox.SandboxRecord;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a class's tests on SQLite and on PostgreSQL. */
@ParameterizedClass
@EnumSource(Engine.class)
abstract class OnEachEngine {
    static final String NAME = "shop";

    @Parameter
    Engine engine;

    final String tenant = Hashes.randomToken();
    Store store;

    @BeforeEach
    void addTenant() {
        store = engine.store();
        store.tenants().addKey(tenant, "key-" + tenant);
    }

    static Change.File file(String path, String content) {
        return new Change.File(path, content.getBytes(UTF_8), null);
    }

    static Change write(String path, String content) {
        return Change.of(List.of(file(path, content)), null);
    }

    static void assertRefused(Refusal.Code code, Runnable call) {
        assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo(code));
    }

    int submit(Change change) {
        return store.versions().submit(tenant, NAME, change, null).build().version();
    }

    Project project() {
        return store.projects().byName(tenant, NAME).orElseThrow();
    }

    String id() {
        return project().id();
    }

    Build build(int version) {
        return store.builds().get(id(), version).orElseThrow();
    }

    String boot(long epoch) {
        String key = Hashes.randomToken();
        store.sandboxes().claim(id(), key, SandboxRecord.Role.PREVIEW, "template", epoch);
        store.sandboxes()
                .created(key, new SandboxRecord.Access("i" + key, "sandbox.test", "envd-secret", "traffic-secret"));
        return key;
    }

    void pass(int version) {
        store.builds().begin(id(), version);
        assertThat(store.builds().promote(id(), version, boot(0), 0)).isTrue();
    }
}
