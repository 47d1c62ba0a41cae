package dev.pawl.workflows.client;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.MethodDescriptor;
import io.temporal.client.WorkflowClient;
import io.temporal.envconfig.ClientConfigProfile;
import io.temporal.envconfig.LoadClientConfigProfileOptions;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Connects to Temporal as its own tools do. */
public final class TemporalConnection {
    private static final List<String> VARIABLES = Stream.of(
                    "ADDRESS",
                    "NAMESPACE",
                    "API_KEY",
                    "TLS",
                    "TLS_CLIENT_CERT_PATH",
                    "TLS_CLIENT_CERT_DATA",
                    "TLS_CLIENT_KEY_PATH",
                    "TLS_CLIENT_KEY_DATA",
                    "TLS_SERVER_CA_CERT_PATH",
                    "TLS_SERVER_CA_CERT_DATA",
                    "TLS_SERVER_NAME",
                    "TLS_DISABLE_HOST_VERIFICATION",
                    "CONFIG_FILE",
                    "PROFILE")
            .map(name -> "TEMPORAL_" + name)
            .toList();

    private static final Duration RECONNECT = Duration.ofSeconds(1);

    private TemporalConnection() {}

    /** Reads the TEMPORAL_* variables. A profile in a file counts only if one of them names the file or the profile. */
    public static WorkflowClient connect(Function<String, @Nullable String> variables) {
        Map<String, String> environment = new HashMap<>();
        for (String name : VARIABLES) {
            String value = variables.apply(name);
            if (value != null && !value.isBlank()) {
                environment.put(name, value);
            }
        }
        try {
            ClientConfigProfile profile = ClientConfigProfile.load(LoadClientConfigProfileOptions.newBuilder()
                    .setEnvOverrides(environment)
                    .setDisableFile(!environment.containsKey("TEMPORAL_CONFIG_FILE")
                            && !environment.containsKey("TEMPORAL_PROFILE"))
                    .build());
            return WorkflowClient.newInstance(
                    WorkflowServiceStubs.newServiceStubs(options(profile)),
                    profile.toWorkflowClientOptions().toBuilder()
                            .setDataConverter(Payloads.CONVERTER)
                            .build());
        } catch (IOException e) {
            throw new UncheckedIOException("Could not read Temporal's configuration", e);
        }
    }

    private static WorkflowServiceStubsOptions options(ClientConfigProfile profile) {
        WorkflowServiceStubsOptions.Builder options = WorkflowServiceStubsOptions.newBuilder(
                        profile.toWorkflowServiceStubsOptions())
                .setConnectionBackoffResetFrequency(RECONNECT)
                .addGrpcClientInterceptor(new PatientPolls());
        if (profile.getTls() != null && Boolean.TRUE.equals(profile.getTls().isDisabled())) {
            // With an API key, the SDK would turn TLS on regardless.
            options.setEnableHttps(false);
        }
        return options.build();
    }

    /** Polls wait out an outage. If they failed, the SDK would back off for up to a minute after its end. */
    private static final class PatientPolls implements ClientInterceptor {
        @Override
        public <Q, R> ClientCall<Q, R> interceptCall(MethodDescriptor<Q, R> method, CallOptions options, Channel next) {
            return next.newCall(
                    method, method.getFullMethodName().contains("/Poll") ? options.withWaitForReady() : options);
        }
    }
}
