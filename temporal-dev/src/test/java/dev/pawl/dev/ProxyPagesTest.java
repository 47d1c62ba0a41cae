package dev.pawl.dev;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.e2b.client.E2bException.Kind;
import dev.pawl.e2b.client.internal.ProxyErrors;
import dev.pawl.e2b.local.LocalE2b;
import dev.pawl.e2b.local.LocalE2bConfig;
import java.io.IOException;
import java.nio.file.Path;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProxyPagesTest {
    /** The gateway wakes a project on this page, so the two modules must agree on it. */
    @Test
    void theClientKnowsThePageThatABrowserGetsForAStoppedSandbox(@TempDir Path folder) throws IOException {
        try (var local = LocalE2b.start(LocalE2bConfig.in(folder));
                Response page = new OkHttpClient()
                        .newCall(new Request.Builder()
                                .url(local.url())
                                .header("Host", "3000-igone." + local.domain())
                                .header("User-Agent", "Mozilla/5.0")
                                .build())
                        .execute()) {
            assertThat(page.header("Content-Type")).startsWith("text/html");
            assertThat(ProxyErrors.recognize(page.code(), page.body().string())).contains(Kind.SANDBOX_NOT_RUNNING);
        }
    }
}
