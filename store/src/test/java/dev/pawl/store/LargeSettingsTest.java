package dev.pawl.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.domain.Refusal;
import dev.pawl.domain.project.Settings;
import dev.pawl.store.database.Cipher;
import dev.pawl.store.tenant.Quotas;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;

class LargeSettingsTest extends OnEachEngine {
    @Test
    void editsAndRestoresShareThemAndAChangeStoresThemAgain() {
        store.versions().configure(tenant, NAME, _ -> withEnv(2), null);
        submit(write("a", "1"));
        submit(write("a", "2"));
        store.versions().configure(tenant, NAME, _ -> withEnv(3), null);
        submit(write("a", "4"));
        store.versions().restore(id(), 2, null);
        submit(write("a", "6"));

        assertThat(holders()).containsExactly(1, 3);
        assertThat(IntStream.rangeClosed(1, 6)
                        .mapToObj(version ->
                                store.versions().settings(id(), version).env().size()))
                .containsExactly(2, 2, 3, 3, 2, 2);
        assertThat(store.projects().settings(id())).isSameAs(store.versions().settings(id(), 1));
        assertRefused(
                Refusal.Code.LIMIT_EXCEEDED, () -> store.versions().configure(tenant, NAME, _ -> withEnv(64), null));
    }

    /** That release took an env that is now refused. */
    @Test
    void thoseThatTheFirstSchemaHoldsOpenWholeAndCanBeEditedOn() {
        String url = engine.newDatabase();
        Flyway.configure()
                .dataSource(url, null, null)
                .locations("classpath:dev/pawl/store/migrations")
                .placeholders(Map.of("bytewise", engine == Engine.POSTGRES ? "collate \"C\"" : ""))
                .target("1")
                .load()
                .migrate();
        byte[] encrypted = new Cipher(Engine.KEY).seal(withEnv(70), "old");
        Jdbi.create(url).useHandle(handle -> {
            handle.execute("insert into tenants values (?, 3, 4, 0)", tenant);
            handle.execute("""
                    insert into projects (id, tenant, name, preview_label, state, head_version, settings, pause_after_seconds, active_at, created_at, updated_at)
                    values ('old', ?, ?, 'label', 'STOPPED', 1, ?, 0, 0, 0, 0)""", tenant, NAME, encrypted);
            handle.execute("""
                    insert into builds (project, version, status, settings, file_count, total_bytes, created_at)
                    values ('old', 1, 'STORED', ?, 0, 0, 0)""", (Object) encrypted);
        });

        try (Store migrated = Store.open(url, Engine.KEY)) {
            store = migrated;
            assertThat(store.versions().settings("old", submit(write("a", "2"))).equals(withEnv(70)))
                    .isTrue();
            assertThat(holders()).containsExactly(1);
            assertThat(store.quotas().of(tenant)).contains(new Quotas.Quota(3, 4, null, null));
        }
    }

    private List<Integer> holders() {
        return store.database()
                .list(
                        Integer.class,
                        "select version from builds where project = ? and length(settings) > 0 order by version",
                        id());
    }

    private static Settings withEnv(int variables) {
        Map<String, String> env = IntStream.range(0, variables)
                .boxed()
                .collect(Collectors.toMap(number -> "V" + number, _ -> "x".repeat(32 << 10)));
        return new Settings(env, null, null, null, List.of(), null);
    }
}
