package dev.pawl.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.data.DataFile;
import dev.pawl.domain.data.DataSave;
import dev.pawl.domain.project.Project;
import dev.pawl.store.Store;
import dev.pawl.store.data.DataChunks;
import dev.pawl.store.project.Event;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.tenant.Tenants;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.springframework.core.env.Environment;

/** A new tenant that has one of everything. */
final class Owner {
    static final String CONTENT = "private to the owner";
    static final String ENV_VALUE = "a value that is write-only";
    /** No worker runs beside this API, so nothing is ever sent. */
    static final String WEBHOOK = "{\"url\": \"https://receiver.test\"}";
    /** An archive, with a character for each byte. */
    static final String ZIP = zip();

    static final String ZIP_IN_BASE64 = Base64.getEncoder().encodeToString(ZIP.getBytes(ISO_8859_1));

    final String tenant = "t" + Hashes.randomToken();
    final String key;
    final String revokedKey;
    final String token;

    private final Api api;
    private final Project project;
    private final String spareKeyId;
    private final String webhookId;
    private final String deliveryId;

    Owner(Api api) {
        this.api = api;
        Store store = api.store();
        key = store.tenants().issueKey(tenant, CONTENT).secret();
        spareKeyId = store.tenants().issueKey(tenant, CONTENT).key().id();
        Tenants.Issued revoked = store.tenants().issueKey(tenant, CONTENT);
        store.tenants().revoke(revoked.key().id());
        revokedKey = revoked.secret();

        String path = Api.newProject();
        String[] own = Api.as(key);
        api.call("PATCH", path, "{\"env\": {\"OWNERS_VARIABLE\": \"" + ENV_VALUE + "\"}}", own);
        api.post(path + "/builds", Api.files("a.txt", CONTENT), own);
        api.post(path + "/commands", "{\"command\": \"echo " + CONTENT + "\"}", own);
        api.call("PUT", path + "/attachments/a.txt", CONTENT, own);
        token = api.post(path + "/tokens", "", own).at("/token");
        webhookId = api.post("/v1/webhooks", WEBHOOK, own).at("/webhook/id");
        deliveryId = api.post("/v1/webhooks/" + webhookId + "/test", "", own).at("/id");
        project = store.projects().list(tenant, "", 1).get(0);
        store.artifacts().keep(project.id(), 1, "a.txt", CONTENT.getBytes(UTF_8));
        store.progress().keepScreenshot(project.ref(), 1, CONTENT.getBytes(UTF_8));
        saveData(store);
        store.events().log(project.id(), 1, Event.LogSource.SERVER, List.of(CONTENT));
    }

    private void saveData(Store store) {
        String sandbox = Hashes.randomToken();
        store.sandboxes()
                .moveData(
                        store.sandboxes()
                                .claim(project.id(), sandbox, SandboxRecord.Role.PREVIEW, "template", 0)
                                .orElseThrow(),
                        SandboxRecord.Data.LIVE,
                        0);
        SandboxRecord live = store.sandboxes().get(sandbox).orElseThrow();
        byte[] content = CONTENT.getBytes(UTF_8);
        String hash = Hashes.sha256(content);
        store.dataSaves().prepare(live, DataSave.NONE, List.of(new DataChunks.Chunk("a.txt", hash, content)));
        store.dataSaves()
                .add(
                        live,
                        DataSave.NONE,
                        new DataSave(1, "token", 1, 1, 0, Instant.now()),
                        List.of(new DataFile(
                                "a.txt", DataFile.Kind.FILE, content.length, 0644, 0, null, false, List.of(hash))),
                        List.of());
    }

    /** Puts the names of this tenant's things in place of a route's variables. */
    String fill(String template) {
        return template.replace("{project}", project.ref().name())
                .replace("{tenant}", tenant)
                .replace("{version}", "1")
                .replace("{*path}", "a.txt")
                .replace("attachments/{name}", "attachments/a.txt")
                .replaceAll("(commands|artifacts)/\\{id}", "$1/1")
                .replace("webhooks/{id}", "webhooks/" + webhookId)
                .replace("{delivery}", deliveryId)
                .replace("keys/{id}", "keys/" + spareKeyId);
    }

    /** What only a reply about this tenant would hold. */
    String[] secrets() {
        return new String[] {
            CONTENT, Hashes.sha256(CONTENT), project.previewLabel(), tenant, spareKeyId, webhookId, "OWNERS_VARIABLE"
        };
    }

    /** Every row of the database that names the tenant, its project or its webhook. */
    List<String> rows() throws SQLException {
        List<String> rows = new ArrayList<>();
        String url = api.bean(Environment.class).getRequiredProperty("pawl.database.url");
        try (Connection database = DriverManager.getConnection(url);
                Statement statement = database.createStatement();
                ResultSet columns = statement.executeQuery("""
                        select t.name, c.name from sqlite_master t, pragma_table_info(t.name) c where t.type = 'table'
                          and (c.name in ('tenant', 'project', 'webhook') or t.name = 'tenants' and c.name = 'name')""")) {
            while (columns.next()) {
                try (PreparedStatement select = database.prepareStatement(
                        "select * from " + columns.getString(1) + " where " + columns.getString(2) + " in (?, ?, ?)")) {
                    select.setString(1, tenant);
                    select.setString(2, project.id());
                    select.setString(3, webhookId);
                    for (ResultSet row = select.executeQuery(); row.next(); ) {
                        for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                            rows.add(row.getMetaData().getColumnName(i) + "=" + row.getString(i));
                        }
                    }
                }
            }
        }
        return rows;
    }

    private static String zip() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            zip.putNextEntry(new ZipEntry("b.txt"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toString(ISO_8859_1);
    }
}
