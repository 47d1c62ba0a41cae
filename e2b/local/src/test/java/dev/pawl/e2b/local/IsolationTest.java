package dev.pawl.e2b.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.e2b.local.jail.HostTools;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IsolationTest extends SharedServer {
    @TempDir
    Path hostFolder;

    @Test
    void hostFilesAreUnreachableEvenThroughALink() throws IOException {
        Path secret = Files.writeString(hostFolder.resolve("secret"), "host");
        Files.setPosixFilePermissions(hostFolder, PosixFilePermissions.fromString("rwxrwxrwx"));
        Files.setPosixFilePermissions(secret, PosixFilePermissions.fromString("rw-rw-rw-"));
        TestSandbox box = api.create();
        box.run("test ! -e " + secret + " && ln -s " + secret + " file && ln -s " + hostFolder + " folder");

        assertThat(box.download("file").status()).isEqualTo(404);
        assertThat(box.download("folder/secret").status()).isEqualTo(404);
        box.upload("file", "sandbox");
        box.upload("folder/new", "sandbox");
        assertThat(api.createFrom(box.snapshot("{}")).download("file").status()).isEqualTo(404);
        box.kill();

        assertThat(hostFolder.toFile().list()).containsExactly("secret");
        assertThat(secret).hasContent("host");
    }

    @Test
    void theHostsLoopbackIsUnreachable() throws IOException {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            TestSandbox box = api.create();

            assertThat(box.run("(exec 3<>/dev/tcp/127.0.0.1/" + listener.getLocalPort() + ") || true"))
                    .contains("Connection refused");
            assertThat(box.visit(listener.getLocalPort(), "/").status()).isEqualTo(502);
        }
    }

    @Test
    void sandboxesShareNoFilesOrProcesses() {
        TestSandbox first = api.create();
        first.run("touch ~/mine /tmp/mine /dev/shm/mine");
        first.runInBackground("sleep 60");

        assertThat(api.create().run("find ~ /tmp /dev/shm -mindepth 1; cat /proc/[0-9]*/comm"))
                .doesNotContain("mine", "sleep", "java");
    }

    @Test
    void onlyItsOwnFoldersAreWritableAndTheHostsEnvironmentStaysOut() {
        TestSandbox box = api.create();

        assertThat(
                        box.run(
                                "for path in / /usr /etc /etc/passwd /opt/envd.cjs; do test -w $path && echo $path; done; true"))
                .isEmpty();
        assertThat(box.run("touch /run/handover/envd.sock || true")).contains("No such file");
        assertThat(box.run("cat /proc/[0-9]*/environ | tr '\\0' '\\n' | grep = | cut -d= -f1")
                        .lines())
                .isSubsetOf(
                        "PATH",
                        "HOME",
                        "USER",
                        "LOGNAME",
                        "PWD",
                        "OLDPWD",
                        "SHLVL",
                        "_",
                        "E2B_SANDBOX",
                        "E2B_SANDBOX_ID",
                        "NODE_EXTRA_CA_CERTS",
                        "SSL_CERT_FILE",
                        "npm_config_registry");
    }

    @Test
    void withoutInternetThereIsOnlyLoopback() {
        assertThat(api.create("'allow_internet_access':false").run("tail -n +2 /proc/net/route"))
                .isEmpty();
    }

    @Test
    void credentialsAreTakenOutOfWhatIsPassedIn() throws IOException {
        String certificate = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
        Path bundle = Files.writeString(
                hostFolder.resolve("ca.pem"), certificate.replace("CERTIFICATE", "PRIVATE KEY") + certificate);

        assertThat(HostTools.certificatesIn(bundle)).isEqualTo(certificate);
        assertThat(HostTools.withoutCredentials("https://me:p@ss@registry.test/npm/?token=x"))
                .isEqualTo("https://registry.test/npm/");
    }
}
