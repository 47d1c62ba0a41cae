package dev.pawl.store.project;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.project.Service;
import dev.pawl.store.database.Database;
import java.util.List;
import java.util.Optional;

/** The unguessable names in services' URLs. None follows from the preview's, which is shown to more people. */
public record ServiceLabels(Database database) {
    /** The service that a label stands for. The settings may no longer have it. */
    public record Named(String projectId, String name, boolean inPreview) {}

    /** Made when it is first asked for. */
    public String of(String projectId, Service service) {
        return find(projectId, service)
                .orElseGet(() -> database.write(projectId, handle -> {
                    String label = Hashes.randomToken();
                    handle.execute(
                            "insert into service_labels select ?, id, ?, ? from projects where id = ? on conflict do nothing",
                            label,
                            service.name(),
                            service.inPreview(),
                            projectId);
                    return find(projectId, service).orElse(label);
                }));
    }

    public Optional<Named> named(String label) {
        return database.read(handle -> handle.select("select * from service_labels where label = ?", label)
                .map((row, context) ->
                        new Named(row.getString("project"), row.getString("name"), row.getBoolean("in_preview")))
                .findOne());
    }

    /** The labels of the previews and services whose sandboxes are up. */
    public List<String> running(int limit) {
        return database.list(String.class, """
                select p.preview_label from sandboxes s join projects p on p.id = s.project
                where s.state = 'SERVING' and s.role = 'PREVIEW'
                union all
                select l.label from sandboxes s join service_labels l on l.project = s.project and l.in_preview = (s.role = 'PREVIEW')
                where s.state in ('BOOTED', 'SERVING')
                limit ?""", limit);
    }

    private Optional<String> find(String projectId, Service service) {
        return database.find(
                String.class,
                "select label from service_labels where project = ? and name = ? and in_preview = ?",
                projectId,
                service.name(),
                service.inPreview());
    }
}
