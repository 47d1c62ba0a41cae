package dev.pawl.dev.chaos;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.build.ErrorCode;
import java.util.Map;

/** The kinds of change that a user makes to an app that keeps its orders in a file, and the error that each must give. */
enum Edit {
    PAGE(null),
    INSTALL(null),
    /** It outlasts the takeover from a dead worker, so that a second install would overlap it. */
    SLOW_INSTALL(null),
    SLOW_START(null),
    SLOW_PAGE(null),
    BROKEN_INSTALL(ErrorCode.INSTALL_FAILED),
    BROKEN_SERVER(ErrorCode.SERVER_EXITED),
    BROKEN_PAGE(ErrorCode.RUNTIME_ERROR);

    static final String OVERLAP = "two installs at once";

    final ErrorCode error;

    Edit(ErrorCode error) {
        this.error = error;
    }

    boolean changesInstall() {
        return this == INSTALL || this == SLOW_INSTALL || this == BROKEN_INSTALL;
    }

    /** Whatever runs it, or any process that it started, holds the lock. */
    String installScript(String text) {
        return """
                exec 9>/tmp/install.lock
                flock -n 9 || { echo '%s'; exit 1; }
                echo "installing %s with $API_KEY"
                sleep %s
                exit %d
                """.formatted(OVERLAP, text, this == SLOW_INSTALL ? "8" : "0.3", this == BROKEN_INSTALL ? 1 : 0);
    }

    /** With a package, npm runs the install script, and Pawl makes spares that have it. */
    Map<String, String> files(String text, String installScript, boolean hasPackage) {
        String server = """
                console.log('serving with', process.env.API_KEY);
                const fs = require('fs');
                if (%b) fs.writeFileSync('orders.txt', ''), process.exit(1);
                let delay = %d;
                const server = require('http').createServer((request, response) => setTimeout(() => {
                  if (request.url.startsWith('/order/')) fs.appendFileSync('orders.txt', request.url.slice(7) + ' ');
                  if (request.url === '/orders') return response.end(fs.readFileSync('orders.txt', { flag: 'a+' }));
                  if (request.headers['sec-fetch-dest']) delay = 0;
                  response.setHeader('content-type', 'text/html').end('<h1>%s</h1>%s');
                }, request.headers['sec-fetch-dest'] ? delay : 0));
                setTimeout(() => server.listen(process.env.PORT), %d);
                """.formatted(
                        this == BROKEN_SERVER,
                        this == SLOW_PAGE ? 1500 : 0,
                        text,
                        this == BROKEN_PAGE ? "<script>throw Error(\"broken\")</script>" : "",
                        this == SLOW_START ? 1500 : 0);
        String manifest = hasPackage
                ? """
   {"dependencies": {"ms": "2.1.3"}, "scripts": {"start": "node server.js", "postinstall": "bash install.sh %s"}}""".formatted(Hashes.sha256(installScript))
                : "{\"scripts\": {\"start\": \"node server.js\"}}";
        return Map.of("package.json", manifest, "server.js", server, "install.sh", installScript);
    }
}
