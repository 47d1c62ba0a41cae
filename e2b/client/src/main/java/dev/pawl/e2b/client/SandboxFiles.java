package dev.pawl.e2b.client;

import dev.pawl.e2b.client.E2bException.Kind;
import dev.pawl.e2b.client.internal.Envd;
import dev.pawl.e2b.client.internal.Failures;
import dev.pawl.e2b.client.internal.Transport;
import dev.pawl.e2b.client.internal.Transport.Delivery;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import okhttp3.MultipartBody;
import okhttp3.Request;

/** Moves files in and out of a sandbox. A transfer may take any time, as long as it does not stall. */
public final class SandboxFiles {
    private final Envd envd;
    private final Transport transport;

    SandboxFiles(Envd envd, Transport transport) {
        this.envd = envd;
        this.transport = transport;
    }

    public void upload(Upload... files) {
        upload(List.of(files));
    }

    /** Writes the files in order, in one request, making folders. Not atomic: a failure leaves some written. New files get mode 644. */
    public void upload(List<Upload> files) {
        if (files.isEmpty()) {
            return;
        }
        MultipartBody.Builder body = new MultipartBody.Builder().setType(MultipartBody.FORM);
        Set<String> paths = new HashSet<>();
        for (Upload file : files) {
            if (!paths.add(file.path())) {
                throw new E2bException(Kind.INVALID, "One upload names " + file.path() + " twice");
            }
            body.addPart(file.part());
        }
        Request request = envd.request(envd.url("files")).post(body.build()).build();
        int written = transport
                .send(request, Delivery.IDEMPOTENT, Duration.ZERO, Transport::readJson)
                .size();
        // A part that the server does not take for a file is skipped, under HTTP 200.
        if (written != files.size()) {
            throw Failures.of(Kind.INVALID, request, "the sandbox wrote " + written + " of " + files.size() + " files");
        }
    }

    /** Reads a file of up to 64 MiB. */
    public byte[] download(String path) {
        return download(path, Transport.MAX_REPLY_BYTES);
    }

    /** NOT_FOUND if the file is missing; INVALID if it is a folder or is larger than {@code maxBytes}. */
    public byte[] download(String path, long maxBytes) {
        Request request =
                envd.request(envd.url("files").addQueryParameter("path", path)).build();
        return transport.send(
                request, Delivery.IDEMPOTENT, Duration.ZERO, response -> Transport.readAtMost(response, maxBytes));
    }
}
