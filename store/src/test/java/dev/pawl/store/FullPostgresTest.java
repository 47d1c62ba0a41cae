package dev.pawl.store;

import static dev.pawl.store.OnEachEngine.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.store.database.Disk;
import org.junit.jupiter.api.Test;

/** A trigger raises the error that PostgreSQL gives when a table cannot grow. */
class FullPostgresTest {
    @Test
    void aWriteThatFindsNoSpaceIsNoticedQuotesNoContentAndLeavesDeletingPossible() {
        try (Store store = Store.open(Engine.POSTGRES.newDatabase(), Engine.KEY)) {
            store.tenants().addKey("tenant", "key");
            String id = store.versions()
                    .submit("tenant", "shop", write("a", "1"), null)
                    .project()
                    .id();
            store.database()
                    .execute(
                            "create function no_space() returns trigger language plpgsql as 'begin raise disk_full; end'");
            store.database().execute("create trigger no_space before insert on blobs execute function no_space()");
            assertThat(store.vitals().read().diskFull()).isFalse();

            assertThatThrownBy(() -> store.versions().submit("tenant", "shop", write("a", "x".repeat(1 << 20)), null))
                    .matches(Disk::caused)
                    .satisfies(failure ->
                            assertThat(failure.getCause().getMessage()).hasSizeLessThan(1000));

            assertThat(store.vitals().read().diskFull()).isTrue();
            store.projects().delete(id);
            assertThat(store.projects().present(id)).isEmpty();
        }
    }
}
