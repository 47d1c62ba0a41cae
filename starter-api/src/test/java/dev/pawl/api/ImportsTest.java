package dev.pawl.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.Limits;
import dev.pawl.domain.project.Settings;
import dev.pawl.domain.version.ProjectPaths;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.archivers.zip.UnixStat;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImportsTest {
    private static final byte[] BINARY = {-1, 0, -119, 13, 10};

    private final Api api = Api.shared();
    private final String project = Api.newProject();

    private record Entry(String name, byte[] content, int mode) {
        static Entry file(String name) {
            return new Entry(name, "text".getBytes(UTF_8), 0100644);
        }

        static Entry link(String name, String target) {
            return new Entry(name, target.getBytes(UTF_8), UnixStat.LINK_FLAG | 0777);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"zip", "tar.gz"})
    void aFolderPackedOnAMacGivesItsSourceFiles(String format) throws IOException {
        api.post(project + "/builds", Api.files("old.txt", "old"));

        Api.Reply reply = upload(
                "",
                pack(
                        format,
                        Entry.file("._shop"),
                        Entry.file("__MACOSX/shop/._index.html"),
                        Entry.file("shop/.DS_Store"),
                        Entry.file("shop/Icon\r"),
                        Entry.file("shop/.git/config"),
                        Entry.file("shop/.gitignore"),
                        Entry.file("shop/node_modules/react/index.js"),
                        Entry.file("shop/cafe\u0301.md"),
                        Entry.file("shop/" + "日本語".repeat(20) + ".md"),
                        new Entry("shop/bin/run", BINARY, 0100755),
                        Entry.link("shop/docs/run", "../bin/run"),
                        Entry.link("shop/loop", "loop"),
                        Entry.link("shop/up", "../../elsewhere"),
                        Entry.link("shop/python", "/bin/run")));

        assertThat(reply.at("/build/version")).as(reply.text()).isEqualTo("2");
        assertThat(paths()).containsExactly(".gitignore", "bin/run", "café.md", "docs/run", "日本語".repeat(20) + ".md");
        assertThat(api.get(project + "/files").json().findValuesAsString("executable"))
                .containsExactly("false", "true", "false", "true", "false");
        assertThat(api.get(project + "/files/docs/run").body()).isEqualTo(BINARY);
        assertThat(reply.at("/notes"))
                .contains("shop/ is the project's root", "node_modules", "copies: docs/run", "loop, python, up");
    }

    @Test
    void aZipFromWindowsHasBackslashesAndACodePage() throws IOException {
        Api.Reply reply = upload(
                "",
                zip(
                        Charset.forName("IBM850"),
                        Entry.file("app\\app\\src\\"),
                        Entry.file("app\\app\\src\\café.ts"),
                        Entry.file("app\\app\\index.html"),
                        Entry.file("desktop.ini"),
                        Entry.file("app\\Desktop.ini"),
                        Entry.file("app\\Thumbs.db")));

        assertThat(paths()).containsExactly("index.html", "src/café.ts");
        assertThat(reply.at("/notes")).contains("code page 437");
    }

    @Test
    void aSubfolderIsFoundInsideTheWrapper() throws IOException {
        byte[] archive = pack("zip", Entry.file("web/README"), Entry.file("web/web/index.html"));

        upload("?subfolder=api", archive).isProblem(400, "INVALID_PARAMETER", "no subfolder \"api\"");
        assertThat(upload("?subfolder=web/&build=false", archive).at("/build/status"))
                .isEqualTo("stored");

        assertThat(paths()).containsExactly("index.html");
    }

    @ParameterizedTest
    @CsvSource({
        "zip, ../x",
        "zip, a/../../x",
        "zip, ..\\x",
        "zip, C:\\x",
        "zip, /x",
        "tar.gz, ../x",
        "tar.gz, /x",
        "tar.gz, node_modules/../../x"
    })
    void anEntryThatEscapesRefusesTheWholeArchive(String format, String name) throws IOException {
        upload("", pack(format, Entry.file("index.html"), Entry.file(name)))
                .isProblem(400, "INVALID_PATH", "outside the project");

        assertThat(api.get(project).status()).isEqualTo(404);
    }

    @ParameterizedTest
    @ValueSource(strings = {"zip", "tar.gz"})
    void anArchiveThatUnpacksPastALimitIsRefused(String format) throws IOException {
        upload("", pack(format, new Entry("big", new byte[Limits.FILE_BYTES + 1], 0100644)))
                .isProblem(413, "LIMIT_EXCEEDED", "big");

        Stream<Entry> links = IntStream.range(0, 300).mapToObj(n -> Entry.link("copy" + n, "one"));
        upload(
                        "",
                        pack(
                                format,
                                Stream.concat(Stream.of(new Entry("one", new byte[1 << 20], 0100644)), links)
                                        .toArray(Entry[]::new)))
                .isProblem(413, "LIMIT_EXCEEDED", "unpacked size");
    }

    @Test
    void aTarHeaderCannotBeEndless() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(new GZIPOutputStream(bytes))) {
            TarArchiveEntry entry = new TarArchiveEntry("a");
            entry.addPaxHeader("comment", "a".repeat(2 << 20));
            tar.putArchiveEntry(entry);
            tar.closeArchiveEntry();
        }

        upload("", bytes.toByteArray()).isProblem(400, "INVALID_ARCHIVE", "header");
    }

    @ParameterizedTest
    @ValueSource(strings = {"zip", "tar.gz"})
    void aDamagedArchiveNeverGivesOtherFiles(String format) throws IOException {
        byte[] whole = pack(format, Entry.file("a"), new Entry("b", BINARY, 0100644));
        Random random = new Random(6);
        for (int round = 0; round < 60; round++) {
            byte[] damaged = round % 3 == 0 ? Arrays.copyOf(whole, random.nextInt(whole.length)) : whole.clone();
            if (damaged.length == whole.length) {
                damaged[random.nextInt(whole.length)] ^= (byte) (1 << random.nextInt(8));
            }
            Api.Reply reply = upload("?build=false", damaged);
            assertThat(reply.status()).as(reply.text()).isIn(202, 400, 413);
            if (reply.status() == 202) {
                assertThat(api.get(project + "/files").json().findValuesAsString("sha256"))
                        .containsExactlyInAnyOrder(Hashes.sha256("text"), Hashes.sha256(BINARY));
            }
        }
        upload("", "<html>Sign in</html>".getBytes(UTF_8)).isProblem(400, "INVALID_ARCHIVE", "not a zip");
    }

    @Test
    void aRepeatedUploadMakesOneVersion() throws IOException {
        byte[] archive = pack("zip", Entry.file("a"));

        upload("", archive, "Idempotency-Key", "k");

        assertThat(upload("", archive, "Idempotency-Key", "k").at("/build/version"))
                .isEqualTo("1");
        upload("", pack("zip", Entry.file("b")), "Idempotency-Key", "k")
                .isProblem(422, "IDEMPOTENCY_MISMATCH", "version 1");
    }

    @Test
    void aCopyTakesFilesAndSettingsButNoSecret() {
        String source = Api.newProject();
        api.call("PATCH", source, "{\"env\": {\"KEY\": \"secret\"}, \"startCommand\": \"./run\"}");
        api.post(source + "/builds", "{\"files\": [{\"path\": \"run\", \"content\": \"one\", \"executable\": true}]}");
        api.post(source + "/builds", Api.files("later", ""));
        String request = "{\"project\": \"" + ProjectPaths.fileName(source) + "\", \"version\": 1}";

        Api.Reply reply = api.post(project + "/imports", request);
        api.store().tenants().addKey("other", "key-of-another-tenant");
        api.post(project + "/imports", request, "Authorization", "Bearer key-of-another-tenant")
                .isProblem(404, "PROJECT_NOT_FOUND", "no project");
        api.call("DELETE", source, "");

        assertThat(paths()).containsExactly("run");
        assertThat(api.get(project + "/files").at("/files/0/executable")).isEqualTo("true");
        Settings settings =
                api.store().versions().settings(api.workflow(project).project().id(), 1);
        assertThat(settings.startCommand()).isEqualTo("./run");
        assertThat(settings.env()).isEmpty();
        assertThat(reply.at("/notes")).contains("KEY");
    }

    private List<String> paths() {
        return api.get(project + "/files").json().findValuesAsString("path");
    }

    private Api.Reply upload(String query, byte[] archive, String... headers) {
        return api.start("POST", project + "/imports/archive" + query, BodyPublishers.ofByteArray(archive), headers)
                .join();
    }

    private static byte[] pack(String format, Entry... entries) throws IOException {
        return format.equals("zip") ? zip(UTF_8, entries) : tar(entries);
    }

    /** Like Finder and Windows, it does not say which encoding its names have. */
    private static byte[] zip(Charset names, Entry... entries) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(bytes)) {
            zip.setEncoding(names.name());
            zip.setUseLanguageEncodingFlag(false);
            for (Entry entry : entries) {
                ZipArchiveEntry header = new ZipArchiveEntry(entry.name()) {
                    @Override
                    public String getName() {
                        return entry.name();
                    }
                };
                header.setTime(0);
                header.setUnixMode(entry.mode());
                zip.putArchiveEntry(header);
                zip.write(entry.content());
                zip.closeArchiveEntry();
            }
        }
        return bytes.toByteArray();
    }

    private static byte[] tar(Entry... entries) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(new GZIPOutputStream(bytes), UTF_8.name())) {
            tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
            // GitHub starts with a header that names the commit.
            TarArchiveEntry global =
                    new TarArchiveEntry("pax_global_header", TarConstants.LF_PAX_GLOBAL_EXTENDED_HEADER);
            global.addPaxHeader("comment", "0".repeat(40));
            global.setModTime(0);
            tar.putArchiveEntry(global);
            for (Entry entry : entries) {
                boolean isLink = (entry.mode() & UnixStat.FILE_TYPE_FLAG) == UnixStat.LINK_FLAG;
                TarArchiveEntry header = new TarArchiveEntry(
                        entry.name(), isLink ? TarConstants.LF_SYMLINK : TarConstants.LF_NORMAL, true);
                byte[] content = isLink ? new byte[0] : entry.content();
                header.setLinkName(isLink ? new String(entry.content(), ISO_8859_1) : "");
                header.setMode(entry.mode());
                header.setModTime(0);
                header.setSize(content.length);
                tar.putArchiveEntry(header);
                tar.write(content);
                tar.closeArchiveEntry();
            }
        }
        return bytes.toByteArray();
    }
}
