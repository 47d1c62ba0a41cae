package dev.pawl.workflows.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.grpc.Grpc;
import io.grpc.InsecureServerCredentials;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerCredentials;
import io.grpc.ServerInterceptor;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import io.temporal.api.workflowservice.v1.GetSystemInfoRequest;
import io.temporal.api.workflowservice.v1.GetSystemInfoResponse;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc;
import io.temporal.client.WorkflowClient;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Connects to a gRPC endpoint on loopback, which notes how it was called. */
class TemporalConnectionTest {
    private static final String NAME = "temporal.test";

    @TempDir
    static Path folder;

    private static Path certificate;
    private static Path key;

    private Server server;
    private volatile String authorization;
    private volatile boolean encrypted;

    /** One self-signed certificate serves as the server's, the client's and their authority. */
    @BeforeAll
    static void makeCertificate() throws Exception {
        Path keys = folder.resolve("keys.p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        Process made = new ProcessBuilder(
                        keytool,
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=" + NAME,
                        "-ext",
                        "san=dns:" + NAME,
                        "-storepass",
                        "password",
                        "-keystore",
                        keys.toString())
                .start();
        assertThat(made.waitFor()).isZero();
        char[] password = "password".toCharArray();
        KeyStore store = KeyStore.getInstance(keys.toFile(), password);
        certificate = pem("CERTIFICATE", store.getCertificate("mykey").getEncoded());
        key = pem("PRIVATE KEY", store.getKey("mykey", password).getEncoded());
    }

    @AfterEach
    void stop() {
        server.shutdownNow();
    }

    @Test
    void anApiKeyIsSentOverTls() throws IOException {
        serve(tls().build());

        call(Map.of("API_KEY", "secret", "TLS_SERVER_CA_CERT_PATH", certificate, "TLS_SERVER_NAME", NAME));

        assertThat(encrypted).isTrue();
        assertThat(authorization).isEqualTo("Bearer secret");
    }

    @Test
    void anApiKeyIsKeptFromAServerThatIsNotTrusted() throws IOException {
        serve(tls().build());

        assertThatThrownBy(() -> call(Map.of("API_KEY", "secret"))).hasCauseInstanceOf(SSLHandshakeException.class);
        assertThat(authorization).isNull();
    }

    @Test
    void aClientCertificateIsShown() throws IOException {
        serve(tls().trustManager(certificate.toFile())
                .clientAuth(TlsServerCredentials.ClientAuth.REQUIRE)
                .build());

        call(Map.of(
                "TLS_CLIENT_CERT_PATH", certificate,
                "TLS_CLIENT_KEY_DATA", Files.readString(key),
                "TLS_SERVER_CA_CERT_PATH", certificate,
                "TLS_SERVER_NAME", NAME));

        assertThat(encrypted).isTrue();
    }

    @Test
    void tlsCanBeLeftToAProxy() throws IOException {
        serve(InsecureServerCredentials.create());

        call(Map.of("API_KEY", "secret", "TLS", "false"));

        assertThat(authorization).isEqualTo("Bearer secret");
    }

    private void call(Map<String, Object> settings) {
        Map<String, String> variables = new HashMap<>(Map.of("TEMPORAL_ADDRESS", "127.0.0.1:" + server.getPort()));
        settings.forEach((name, value) -> variables.put("TEMPORAL_" + name, value.toString()));
        WorkflowClient client = TemporalConnection.connect(variables::get);
        try {
            client.getWorkflowServiceStubs().blockingStub().getSystemInfo(GetSystemInfoRequest.getDefaultInstance());
        } finally {
            client.getWorkflowServiceStubs().shutdownNow();
        }
    }

    private void serve(ServerCredentials credentials) throws IOException {
        server = NettyServerBuilder.forAddress(new InetSocketAddress("127.0.0.1", 0), credentials)
                .addService(new WorkflowServiceGrpc.WorkflowServiceImplBase() {
                    @Override
                    public void getSystemInfo(
                            GetSystemInfoRequest request, StreamObserver<GetSystemInfoResponse> reply) {
                        reply.onNext(GetSystemInfoResponse.getDefaultInstance());
                        reply.onCompleted();
                    }
                })
                .intercept(new ServerInterceptor() {
                    @Override
                    public <Q, R> ServerCall.Listener<Q> interceptCall(
                            ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
                        authorization = headers.get(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER));
                        encrypted = call.getAttributes().get(Grpc.TRANSPORT_ATTR_SSL_SESSION) != null;
                        return next.startCall(call, headers);
                    }
                })
                .build()
                .start();
    }

    private static TlsServerCredentials.Builder tls() throws IOException {
        return TlsServerCredentials.newBuilder().keyManager(certificate.toFile(), key.toFile());
    }

    private static Path pem(String type, byte[] content) throws IOException {
        return Files.writeString(
                folder.resolve(type),
                "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
                        .formatted(type, Base64.getMimeEncoder().encodeToString(content)));
    }
}
