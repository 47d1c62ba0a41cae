package dev.pawl.core.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.domain.Refusal;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** A repository's address, with the credentials that were in it kept apart, so that no message can repeat them. */
record GitRemote(HttpUrl url, @Nullable String authorization) {
    static GitRemote parse(String text) {
        HttpUrl url = HttpUrl.parse(text.strip());
        if (url == null || !url.isHttps() || url.query() != null || url.fragment() != null) {
            throw Refusal.invalid(
                    "gitUrl must be an https clone URL with no query, such as https://github.com/owner/name.");
        }
        boolean anonymous = url.username().isEmpty() && url.password().isEmpty();
        return new GitRemote(
                url.newBuilder().username("").password("").build(),
                anonymous ? null : Credentials.basic(url.username(), url.password(), UTF_8));
    }

    /** The host as the settings name it. */
    static String hostOf(HttpUrl url) {
        return url.port() == 443 ? url.host() : url.host() + ":" + url.port();
    }

    @Override
    public String toString() {
        return url.toString();
    }
}
