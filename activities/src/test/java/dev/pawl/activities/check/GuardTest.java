package dev.pawl.activities.check;

import static dev.pawl.activities.check.LocalSidecar.LIMIT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import okio.ByteString;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which files the front keeps from visitors, in front of a server that would give away any. */
class GuardTest {
    /** The request says what kind of server to be. */
    private static final String SERVER = """
            require('http').createServer((request, response) => {
              const file = () => require('fs').readFileSync('.' + request.url);
              const isOwn = /package.json|server.js/.test(request.url);
              const kinds = {
                modules: () => response.setHeader('content-type', 'text/javascript').end('export default 1'),
                vite: () => response.setHeader('etag', `W/"${file().length}-${Date.now()}"`).end(file()),
                compiled: () => response.setHeader('etag', `W/"1-${'a'.repeat(27)}"`) && kinds.modules(),
                fails: () => response.writeHead(500).end(),
                files: () => response.end(file()),
                shows: () => response.setHeader('content-disposition', 'inline').end(file()),
                saves: () => response.setHeader('content-disposition', 'attachment').end(file()),
                chunks: () => response.writeHead(200, { 'content-type': 'text/javascript' }).end('// another script'),
                streams: () => response.writeHead(200, { 'content-type': 'text/html' }).end(file()),
                routes: () => response.setHeader('content-type', 'application/json').end('["what a route makes"]'),
              };
              // The guard's own question has no kind.
              kinds[request.headers['x-kind'] ?? (isOwn && !require('fs').existsSync('../choosy') ? 'files' : 'routes')]();
            }).listen(process.env.PORT, '127.0.0.1');
            """;

    private static final Map<String, String> VERSION = Map.ofEntries(
            entry("index.html", "<script type=module src=/src/main.js></script><p>Put the key in '.env'"),
            entry("src/main.js", """
                    import own from './db.json';
                    import prices from '@/prices';
                    // fetch('/app.sqlite')
                    const words = import.meta.glob('./words/**/*.json');
                    fetch('/atlas.sqlite'), fetch(`/reports/${year}.csv`), fetch(`/data/${id}`), fetch('/seed.db');
                    link.download = 'app.sqlite';
                    import '@shared/schema';
                    import '@common/money';
                    import type { Routes } from '../server/routes';
                    import 'firebase/auth';
                    import.meta.glob('../shared/rules/*.{js,ts}'), import(`../shared/words/${language}.js`);
                    new Worker(new URL('../shared/work.js', import.meta.url)), fetch(`/api/${name}`), fetch('/auth');
                    """),
            entry("server.js", """
                    const fs = require('fs'), db = open('./db.json'), orders = open(__dirname + '/data/orders.json');
                    app.get('/backup.sqlite', send);
                    const link = (name) => `/pictures/${name}`;
                    require('./settings'), require('./keys.json'), require('./auth'), require('./api/users');
                    require('./shared/schema'), require('./shared/money'), require('./shared/work'), require('./shared/inline');
                    require('./shared/rules/tax'), require('./shared/words/de'), require('./shared/virtual');
                    require('./shared/loaded'), require('./shared/drawn');
                    app.use('/exports', auth(), express.static('exports')).get('/data/:id', list).get('/sheets/:name', download);
                    const cart = (id) => read(`./carts/${id}.json`), link = '<a href="tariff.csv">';
                    const staff = fs.readFileSync('staff.json'), tag = `<script>fetch('dishes.json')</script>`;
                    const page = `<script type=module>import './shared/inline.js'</script>`;
                    app.listen(3000);
                    """),
            entry("vite.config.js", "const load = () => `export * from '@shared/virtual'`;"),
            entry("tsconfig.json", "{\"include\": [\"vite.config.js\"]}"),
            entry("seed.js", "import './settings.js';"),
            entry("keys.json", "[]"),
            entry("staff.json", "[]"),
            entry("carts/7.json", "[]"),
            entry("tariff.csv", "a,b"),
            entry("dishes.json", "[]"),
            entry("shared/schema.ts", "export * from './deep.js';"),
            entry("src/routes/server/+page.ts", "import '../../../shared/loaded';"),
            entry("src/routes/+page.server.ts", "import '$lib/server/db';"),
            entry("app/routes/logout.ts", "import bcrypt from 'bcrypt';\nimport '../session.server';"),
            entry("views/home.ejs", "<script src=\"/lib/drawn.js\"></script>"),
            entry("jobs/mail.js", "import mailer from 'nodemailer';"),
            entry("vendor/sql.js", "var fs = require('fs');\nwindow.sql = 1;"),
            entry("shared/names.js", "export const DATABASE = 'app.sqlite';"),
            entry("src/db.json", "{}"),
            entry("src/prices.json", "[]"),
            entry("src/words/en/credentials.json", "{}"),
            entry("src/menu.json", "[]"),
            entry("data/orders.json", "[1]"),
            entry("public/seed.db", "public"),
            entry("seed.db", "not public"),
            entry("atlas.sqlite", "maps"),
            entry("backup.sqlite", "rows"),
            entry("db.json", "{\"users\": []}"),
            entry("server/users.json", "[]"),
            entry("certs/localhost-key.pem", "key"),
            entry(".env", "A=1"),
            entry("api/.env.local", "A=1"),
            entry(".npmrc", "token=1"));

    /** Code that no page leads to. */
    private static final List<String> FOR_THE_SERVER = List.of("""
            server.js settings.js auth.js api/users.js server/routes.ts vite.config.js jobs/mail.js
            src/routes/+page.server.ts src/lib/server/db.ts app/session.server.ts""".split("\\s"));

    /** Code that a page gets, though a server runs it too or it looks like a server's. */
    private static final List<String> FOR_PAGES_TOO = List.of("""
            shared/schema.ts shared/deep.ts shared/money.js shared/work.js shared/inline.js shared/rules/tax.js
            shared/words/de.js shared/virtual.js shared/loaded.js shared/drawn.js src/routes/server/+page.ts app/root.tsx
            app/routes/logout.ts vendor/sql.js server/public/chat.js""".split("\\s"));

    /** What installs, the app and its visitors have written since. */
    private static final Map<String, String> WRITTEN = Map.ofEntries(
            entry("app.sqlite", "rows"),
            entry("app.sqlite-wal", "rows"),
            entry("data/orders.json", "[2]"),
            entry("src/prices.json", "[3]"),
            entry("src/routes.gen.ts", "export {}"),
            entry("reports/2026.csv", "a,b"),
            entry("exports/all.csv", "a,b"),
            entry("sheets/one.csv", "a,b"),
            entry("node_modules/firebase/auth.js", "1"),
            entry("pictures/cat.png", "cat"),
            entry("pictures/index.json", "[]"),
            entry("uploads/passport.pdf", "pdf"),
            entry("uploads/talk.key", "slides"),
            entry("uploads/trick.js", "fetch('/app.sqlite')"),
            entry("public/made/chart.json", "[]"),
            entry("dist/assets/logo.png", "logo"),
            entry("dist/data/carts.json", "[]"),
            entry(".sessions/1.json", "{}"),
            entry(".velite/posts.json", "[]"),
            entry("node_modules/mime-db/db.json", "{}"),
            entry(".git/config", "url"),
            entry("../data/rows.json", "[]"),
            entry("../notes.js", "1"),
            entry("../.npm/_npx/1/node_modules/vite/env.mjs", "1"));

    private static final List<String> PRIVATE = List.of("""
            .env api/.env.local .npmrc .git/config db.json app.sqlite app.sqlite-wal seed.db backup.sqlite data/orders.json
            server/users.json certs/localhost-key.pem pictures/index.json uploads/passport.pdf ../data/rows.json
            ../notes.js ../.pawl/sidecar.token dist/data/carts.json .sessions/1.json""".split("\\s"));

    private static final List<String> PUBLISHED = List.of("""
            src/main.js src/db.json src/prices.json src/menu.json src/routes.gen.ts src/words/en/credentials.json
            atlas.sqlite reports/2026.csv pictures/cat.png public/made/chart.json dist/assets/logo.png
            node_modules/mime-db/db.json .velite/posts.json""".split("\\s"));

    private static final List<String> QUERIES = List.of(
            "",
            "?raw",
            "?raw??",
            "?import&raw??",
            "?import&inline=1.wasm?init",
            "?.svg?.wasm?init",
            "?t=1767225600000");

    private static LocalSidecar local;
    private static Path project;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        local = new LocalSidecar(home);
        project = home.resolve("project");
        VERSION.forEach(GuardTest::write);
        WRITTEN.forEach(GuardTest::write);
        Files.createSymbolicLink(project.resolve("node_modules/api"), project.resolve("server"));
        VERSION.forEach(GuardTest::list);
        for (String path :
                Stream.concat(FOR_THE_SERVER.stream(), FOR_PAGES_TOO.stream()).toList()) {
            if (!VERSION.containsKey(path)) {
                write(path, "// " + path);
                list(path, "// " + path);
            }
        }
        local.startNode(SERVER);
        local.release();
    }

    @AfterAll
    static void stop() {
        local.close();
    }

    @Test
    void noSpellingOfAPrivateFileGetsThrough() {
        Random random = new Random(15);
        for (int i = 0; i < 600; i++) {
            Path file = project.resolve(pick(random, PRIVATE)).normalize();
            String relative = project.relativize(file).toString();
            String path = pick(
                    random,
                    List.of(
                            "/" + relative,
                            file.toString(),
                            "/@fs" + file,
                            "/@id/" + file,
                            "/@id/./" + relative,
                            "/@id/file://" + file,
                            "/@id/__x00__" + file,
                            "/@fs/proc/self/cwd/" + relative,
                            "/src/../" + relative,
                            "/src/..%2f" + relative,
                            "/any?/../" + relative,
                            "/@fs" + project + "/#/../" + relative));
            String url = pick(random, List.of("", "/shop", "/a/_nuxt"))
                    + disguised(random, path)
                    + pick(random, List.of("", "", "/", "/.", "&", "&import"))
                    + pick(random, QUERIES);
            assertThat(status("modules", url)).as(url).isEqualTo(403);
        }
    }

    @Test
    void whatTheAppPublishesGetsThroughAsAPageWouldAskForIt() {
        for (String file : PUBLISHED) {
            assertThat(status("vite", "/" + file)).as(file).isEqualTo(200);
            for (String url :
                    List.of("/" + file + "?import", "/shop/" + file + "?raw", "/@fs" + project + "/" + file)) {
                assertThat(status("modules", url)).as(url).isEqualTo(200);
            }
        }
        assertThat(status("modules", "/@fs" + project.getParent() + "/.npm/_npx/1/node_modules/vite/env.mjs"))
                .isEqualTo(200);
    }

    @Test
    void codeIsRefusedIfOnlyAServerRunsIt() {
        for (String kind : List.of("compiled", "files", "streams")) {
            assertThat(FOR_THE_SERVER)
                    .filteredOn(file -> status(kind, "/" + file) != 403)
                    .as(kind)
                    .isEmpty();
            assertThat(FOR_PAGES_TOO)
                    .filteredOn(file -> status(kind, "/" + file) != 200)
                    .as(kind)
                    .isEmpty();
        }
    }

    @Test
    void recordsAreRefusedOnlyFromAServerThatHandsOutItsOwnFolder() throws IOException {
        assertThat(status("files", "/data/orders.json")).isEqualTo(403);

        write("../choosy", "");
        int status = status("files", "/data/orders.json");
        Files.delete(project.resolveSibling("choosy"));

        assertThat(status).isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # Vite finds a file by a shorter name, an alias, a link or its source map.
            modules | /db                                                | 403
            modules | /@id/@/orders.json                                 | 403
            modules | /node_modules/api/users.json?import                | 403
            routes  | /db.json.map                                       | 403
            modules | /@id/virtual:nuxt:..%2F..%2F.nuxt%2Fcss.mjs        | 200
            routes  | /src/..%2f..%2fnotes.js                            | 403
            # No server may hand out a secret or a database as a file.
            vite    | /app.sqlite                                        | 403
            files   | /app.sqlite                                        | 403
            streams | /db.json                                           | 403
            streams | /.env                                              | 403
            # Other data is for the app's own server to hand out.
            vite    | /uploads/passport.pdf                              | 403
            files   | /uploads/passport.pdf                              | 200
            files   | /uploads/talk.key                                  | 200
            files   | /keys.json                                         | 403
            files   | /reports/2026.csv                                  | 200
            files   | /exports/all.csv                                   | 200
            saves   | /sheets/one.csv                                    | 200
            files   | /sheets/one.csv                                    | 403
            shows   | /data/orders.json                                  | 403
            files   | /carts/7.json                                      | 403
            files   | /tariff.csv                                        | 200
            files   | /staff.json                                        | 403
            files   | /dishes.json                                       | 200
            routes  | /data/orders.json                                  | 200
            # Vite has many names for a server's code, and another script may have one of them.
            compiled | /server/routes                                    | 403
            compiled | /server/routes.js                                 | 403
            compiled | /shop/settings.js?raw                             | 403
            compiled | /settings.js.map                                  | 403
            compiled | /@id/$lib/server/db.ts                            | 403
            compiled | /node_modules/.vite/deps/settings.js              | 200
            compiled | /@id/__x00__plugin/settings.js                    | 200
            modules | /settings.js                                       | 200
            chunks  | /settings.js                                       | 200
            fails   | /api/users                                         | 500
            routes  | /api/users                                         | 200
            # A route may have any name.
            routes  | /db.json                                           | 200
            routes  | /db?url=https://shop.test/a/../b                   | 200
            routes  | /api/files/.env                                    | 200
            routes  | /wiki/etc/passwd                                   | 200
            routes  | /__manifest?p=/db&p=/data/orders                   | 200
            files   | /backup.sqlite                                     | 200
            vite    | /backup.sqlite                                     | 403
            # Dev servers have endpoints for the developer alone, and some that take a file.
            routes  | /shop/__open-in-editor?file=src/main.js            | 403
            routes  | /__nextjs_launch-editor?file=src/main.js           | 403
            routes  | /webpack-dev-server/open-editor?fileName=server.js | 403
            routes  | /__nuxt_vite_node__/module/server.js               | 403
            routes  | /@id/__x00__virtual:env/static/private             | 403
            routes  | /__nextjs_source-map?filename=src%2Fmain.js        | 403
            routes  | /__nextjs_original-stack-frames                    | 403
            routes  | /__source?filename=..%2Fnotes.js                   | 403
            routes  | /_image?href=%2Fuploads%2Fpassport.pdf&w=9         | 403
            routes  | /_image?href=%2Fpictures%2Fcat.png%3ForigWidth%3D9 | 200
            """)
    void aRequestIsJudgedByWhatAnswersIt(String kind, String url, int status) {
        assertThat(status(kind, url)).isEqualTo(status);
    }

    @Test
    void theNextVersionPublishesAFileAtOnce() {
        write("stock.db", "rows");
        assertThat(status("vite", "/stock.db")).isEqualTo(403);

        write("stock.js", "fetch('stock.db')");
        list("stock.js", "fetch('stock.db')");
        write("../.pawl/files", "2 2");

        assertThat(status("vite", "/stock.db")).isEqualTo(200);
    }

    @Test
    void theNextVersionMayShareAServersCodeAndTakeItBack() {
        for (String code : List.of("import './tax.js'", "")) {
            Map.of("server/tax.js", "export {}", "server/cart.jsx", code).forEach((path, content) -> {
                write(path, content);
                list(path, content);
            });
            write("../.pawl/files", "3 " + code.length());

            assertThat(status("compiled", "/server/tax.js")).isEqualTo(code.isEmpty() ? 403 : 200);
        }
    }

    /** Hides a few of its characters as a server would find them again. */
    private static String disguised(Random random, String path) {
        StringBuilder spelt = new StringBuilder("/");
        boolean isStamped = false;
        for (int i = 1; i < path.length(); i++) {
            char letter = path.charAt(i);
            boolean startsAName = path.charAt(i - 1) == '.' && Character.isLetter(letter);
            if (startsAName && !isStamped && random.nextInt(6) == 0) {
                spelt.append("t=1767225600000&").append(letter);
                isStamped = true;
            } else if (letter == '/' && !path.startsWith("/@") && random.nextInt(6) == 0) {
                spelt.append(pick(random, List.of("//", "/./", "\\")));
            } else if ("./abcdenv".indexOf(letter) >= 0 && random.nextInt(15) == 0) {
                spelt.append("%%%x".formatted((int) letter));
            } else {
                spelt.append(letter);
            }
        }
        return spelt.toString();
    }

    private static String pick(Random random, List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** An HTTP client would tidy the URL. */
    private static int status(String kind, String url) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), local.frontPort)) {
            socket.setSoTimeout((int) LIMIT.toMillis());
            socket.getOutputStream()
                    .write("GET %s HTTP/1.1\r\nHost: shop.test\r\nX-Kind: %s\r\nConnection: close\r\n\r\n"
                            .formatted(url, kind)
                            .getBytes(UTF_8));
            return Integer.parseInt(new String(socket.getInputStream().readAllBytes(), UTF_8).split(" ", 3)[1]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void write(String path, String content) {
        try {
            Files.createDirectories(project.resolve(path).normalize().getParent());
            Files.writeString(project.resolve(path), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Makes it one of the version's files, as pawl.sh does. */
    private static void list(String path, String content) {
        ByteString bytes = ByteString.encodeUtf8(content);
        String record = bytes.sha256().hex() + " " + bytes.size() + " " + path + "\0";
        try {
            Files.writeString(project.resolveSibling(".pawl/sources"), record, CREATE, APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
