package dev.pawl.core.imports;

import static java.util.Objects.requireNonNull;

import dev.pawl.domain.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URL;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Optional;
import javax.net.ssl.TrustManager;
import okhttp3.HttpUrl;
import org.eclipse.jgit.transport.http.HttpConnection;
import org.eclipse.jgit.transport.http.HttpConnectionFactory;
import org.eclipse.jgit.transport.http.JDKHttpConnection;
import org.jspecify.annotations.Nullable;

/** The connections of one fetch. JGit asks here for each, after a redirect too, so this is where the rules hold. */
final class GitConnections implements HttpConnectionFactory {
    private final ImportSettings settings;
    private final GitRemote remote;
    private final @Nullable TrustManager trust;
    private final Instant deadline;
    private long received;
    private @Nullable Refusal refusal;

    GitConnections(ImportSettings settings, GitRemote remote, @Nullable TrustManager trust) {
        this.settings = settings;
        this.remote = remote;
        this.trust = trust;
        deadline = Instant.now().plus(settings.gitTimeout());
    }

    /** Why a connection was refused or cut. JGit would bury the reason in its own. */
    Optional<Refusal> refusal() {
        return isLate()
                ? Optional.of(new Refusal(
                        Refusal.Code.GIT_FAILED,
                        "The fetch took longer than the limit of "
                                + settings.gitTimeout().toSeconds() + " seconds."))
                : Optional.ofNullable(refusal);
    }

    boolean isLate() {
        return Instant.now().isAfter(deadline);
    }

    @Override
    public HttpConnection create(URL url) throws IOException {
        return create(url, null);
    }

    @Override
    public HttpConnection create(URL url, @Nullable Proxy proxy) throws IOException {
        HttpUrl target = HttpUrl.parse(url.toString());
        if (target == null
                || !target.isHttps()
                || settings.gitHosts().stream().noneMatch(GitRemote.hostOf(target)::equalsIgnoreCase)) {
            refusal = new Refusal(
                    Refusal.Code.GIT_HOST_NOT_ALLOWED,
                    "Imports may not come from " + url.getProtocol() + "://"
                            + (target == null ? "" : GitRemote.hostOf(target)) + ". They use https, and these hosts: "
                            + settings.gitHosts() + ".");
        }
        count(0);
        // The URL that was checked is the one that is opened, whatever another parser would make of the first.
        Connection connection = new Connection(requireNonNull(target).url(), proxy);
        if (remote.authorization() != null && GitRemote.hostOf(target).equals(GitRemote.hostOf(remote.url()))) {
            connection.setRequestProperty("Authorization", remote.authorization());
        }
        return connection;
    }

    private void count(int bytes) throws IOException {
        received += bytes;
        if (received > settings.gitDownloadBytes()) {
            refusal = new Refusal(
                    Refusal.Code.LIMIT_EXCEEDED,
                    "The commit is over the download limit of "
                            + (settings.gitDownloadBytes() >> 20)
                            + " MiB. Import an archive of the part that you need.");
        }
        if (refusal().isPresent()) {
            throw new IOException("Refused");
        }
    }

    private final class Connection extends JDKHttpConnection {
        Connection(URL url, @Nullable Proxy proxy) throws IOException {
            super(url, proxy);
            setInstanceFollowRedirects(false);
            if (trust != null) {
                try {
                    configure(null, new TrustManager[] {trust}, null);
                } catch (GeneralSecurityException e) {
                    throw new IOException(e);
                }
            }
        }

        /** JGit would inflate a compressed reply after it is counted. A pack is compressed anyway. */
        @Override
        public @Nullable String getHeaderField(String name) {
            return name.equalsIgnoreCase("Content-Encoding") ? null : super.getHeaderField(name);
        }

        @Override
        public void setRequestProperty(String name, String value) {
            super.setRequestProperty(name, name.equalsIgnoreCase("Accept-Encoding") ? "identity" : value);
        }

        @Override
        public InputStream getInputStream() throws IOException {
            return new MeteredStream(super.getInputStream(), GitConnections.this::count);
        }
    }
}
