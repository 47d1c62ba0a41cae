package dev.pawl.e2b.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("full")
class ForwarderTest extends SharedServer {
    /** Prints each listener as the kernel does: 127.0.0.21:5000 is 1500007F:1388. */
    private static final String LISTENERS = "awk '$4 == \"0A\" { print $2 }' /proc/net/tcp";

    @Test
    void aLoopbackPortHasATwinThatFollowsItEvenWhenTheirNumberStaysTheSame() {
        TestSandbox box = api.create();
        box.upload("server.js", """
                const serve = (port, host) => require('http').createServer((_, reply) => reply.end('hi')).listen(port, host);
                serve(6000, '0.0.0.0');
                const first = serve(5000, '127.0.0.1');
                process.on('SIGUSR2', () => first.close(() => serve(5001, '127.0.0.1')));
                """);
        String server = box.runInBackground("node server.js");
        await().untilAsserted(() -> assertThat(box.run(LISTENERS).lines())
                .containsExactlyInAnyOrder("00000000:1770", "0100007F:1388", "1500007F:1388"));
        assertThat(box.run("curl -s 127.0.0.21:5000 -H 'Connection: close'; sleep 1.1"))
                .isEqualTo("hi");

        box.run("kill -USR2 " + server);
        await().untilAsserted(() -> assertThat(box.run(LISTENERS).lines())
                .containsExactlyInAnyOrder("00000000:1770", "0100007F:1389", "1500007F:1389"));

        box.run("kill " + server);
        await().untilAsserted(() -> assertThat(box.run(LISTENERS)).isEmpty());
    }
}
