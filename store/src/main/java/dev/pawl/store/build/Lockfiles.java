package dev.pawl.store.build;

import dev.pawl.domain.build.Recipe;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.store.database.Database;
import dev.pawl.store.version.Blobs;
import java.util.Optional;

/** The lockfiles that installs produced, so that a rebuild gets the same package versions. */
public record Lockfiles(Database database, Blobs blobs) {

    /** The first lockfile for a set of dependencies stays. */
    public void record(ProjectRef project, int version, Recipe.Install install, byte[] content) {
        database.update(
                project.id(),
                handle -> handle.execute(
                        "insert into lockfiles select id, ?, ?, ?, ? from projects where id = ? on conflict do nothing",
                        install.key(),
                        install.lineage(),
                        version,
                        blobs.put(handle, project.tenant(), content),
                        project.id()));
    }

    /** Whether these dependencies were ever installed to a good end. */
    public boolean has(ProjectRef project, Recipe.Install install) {
        return database.find(
                        int.class,
                        "select 1 from lockfiles where project = ? and install_key = ?",
                        project.id(),
                        install.key())
                .isPresent();
    }

    /** The lockfile of these very dependencies, or else one that grew from the same beginning: that of the live version's
     * install, since a later one may be what broke, and failing that the latest. */
    public Optional<byte[]> best(ProjectRef project, Recipe.Install install, String liveKey) {
        return database.find(String.class, """
                        select hash from lockfiles where project = ? and (install_key = ? or lineage = ?)
                        order by install_key = ? desc, install_key = ? desc, version desc limit 1""", project.id(), install.key(), install.lineage(), install.key(), liveKey)
                .flatMap(hash -> blobs.get(project.tenant(), hash));
    }
}
