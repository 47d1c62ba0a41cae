package dev.pawl.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.domain.version.Change;
import dev.pawl.store.version.Tree;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConnection;

/** Counts the database's own work, not time: an edit must cost about the same in a large or old project as in a new one. */
class ScaleTest extends OnEachEngine {
    private static final String EDITED = "src/App.tsx";

    @Test
    void anEditAndItsLookupsScanNeitherFilesNorHistory() {
        try (Store own = Store.open(engine.newDatabase(), Engine.KEY)) {
            store = own;
            store.tenants().addKey(tenant, "key");
            long baseline = work(create("small", 3));
            assertCheap(create("before-statistics", 10_000), baseline);
            ProjectRef old = create("old", 3);
            age(old, 5000);
            if (engine == Engine.POSTGRES) {
                store.database().read(handle -> handle.execute("analyze"));
            }
            assertCheap(old, baseline);
            assertCheap(create("after-statistics", 10_000), baseline);
        }
    }

    /** PostgreSQL plans a statement anew once it has run several times. */
    private void assertCheap(ProjectRef project, long baseline) {
        List<Long> rounds = Stream.generate(() -> work(project)).limit(12).toList();
        assertThat(rounds).as(project.name()).allMatch(work -> work < 3 * baseline, "under 3 times " + baseline);
    }

    private ProjectRef create(String name, int fileCount) {
        List<Change.File> files = Stream.concat(
                        Stream.of(file(EDITED, ""), file("package.json", "{}"), file("patches/a.patch", "")),
                        IntStream.range(3, fileCount).mapToObj(i -> file("src/" + i % 100 + "/" + i + ".ts", "" + i)))
                .toList();
        Project project = store.versions()
                .submit(tenant, name, Change.of(files, null), null)
                .project();
        store.builds().cancel(project.id(), 1);
        return project.ref();
    }

    /** Writes the rows that so many edits of one file would leave. */
    private void age(ProjectRef project, int head) {
        String versions =
                "with recursive versions(n) as (select 2 union all select n + 1 from versions where n < :head) ";
        store.database()
                .update(
                        project.id(),
                        handle -> Stream.of(
                                        versions
                                                + "insert into builds (project, version, status, settings, file_count, total_bytes, created_at) select project, n, 'READY', settings, 3, 2, 0 from builds, versions where project = :id",
                                        versions
                                                + "insert into files select project, path, name, n - 1, n, hash, size, executable from files, versions where project = :id and name = 'App.tsx'",
                                        versions
                                                + "insert into events select :id, n + 100, n, 'LOG', '{}', 0 from versions",
                                        "update files set from_version = :head where project = :id and name = 'App.tsx' and until_version > :head",
                                        "update projects set head_version = :head, last_event = :head + 100 where id = :id")
                                .forEach(sql -> handle.createUpdate(sql)
                                        .bind("id", project.id())
                                        .bind("head", head)
                                        .execute()));
    }

    private void edit(ProjectRef project) {
        String unique = Hashes.randomToken();
        int version = store.versions()
                .submit(
                        tenant,
                        project.name(),
                        Change.of(List.of(file(EDITED, unique), file("src/" + unique, "")), null),
                        null)
                .build()
                .version();
        Tree tree = store.trees().at(project, version);
        assertThat(tree.read(EDITED)).isPresent();
        assertThat(tree.named("package.json")).hasSize(1);
        assertThat(tree.beneath("patches")).hasSize(1);
        assertThat(store.trees().diff(project.id(), version - 1, version)).hasSize(2);
        assertThat(store.builds().takeNewestQueued(project.id())).contains(version);
        store.builds().cancel(project.id(), version);
        assertThat(store.events().after(project.id(), 0, version, null, 100)).hasSize(2);
    }

    private long work(ProjectRef project) {
        return store.database()
                .write(handle ->
                        engine == Engine.POSTGRES ? rowsAndPages(handle, project) : instructions(handle, project));
    }

    private long rowsAndPages(Handle handle, ProjectRef project) {
        Supplier<Long> soFar = () -> handle.select("""
                select sum(pg_stat_get_xact_tuples_returned(oid) + pg_stat_get_xact_blocks_fetched(oid))
                from pg_class where relnamespace = 'public'::regnamespace""").mapTo(long.class).one();
        long before = soFar.get();
        edit(project);
        return soFar.get() - before;
    }

    private long instructions(Handle handle, ProjectRef project) {
        AtomicLong count = new AtomicLong();
        try {
            SQLiteConnection connection = handle.getConnection().unwrap(SQLiteConnection.class);
            ProgressHandler.setHandler(connection, 1, new ProgressHandler() {
                @Override
                protected int progress() {
                    count.incrementAndGet();
                    return 0;
                }
            });
            edit(project);
            ProgressHandler.clearHandler(connection);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return count.get();
    }
}
