package dev.pawl.core.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.pawl.domain.Limits;
import dev.pawl.domain.Refusal;
import dev.pawl.store.database.Disk;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.eclipse.jgit.errors.NoRemoteRepositoryException;
import org.eclipse.jgit.internal.JGitText;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.EmptyProgressMonitor;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectIdRef;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.transport.FetchConnection;
import org.eclipse.jgit.transport.RefSpec;
import org.eclipse.jgit.transport.Transport;
import org.eclipse.jgit.transport.TransportHttp;
import org.eclipse.jgit.transport.URIish;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.jspecify.annotations.Nullable;

/** Fetches one commit. There is no checkout, so no hook or filter runs, and no git config of the host applies. */
final class GitFetcher {

    private static final int MAX_ENTRIES = 250_000;
    private static final int SILENCE_SECONDS = 30;
    private static final byte[] LFS_POINTER = "version https://git-lfs.".getBytes(UTF_8);

    private final ImportSettings settings;
    private final @Nullable TrustManager trust;

    GitFetcher(ImportSettings settings) {
        this.settings = settings;
        trust = settings.gitCaFile().isBlank() ? null : alsoTrusting(Path.of(settings.gitCaFile()));
    }

    /** Adds the files of a branch, tag or commit, and returns the commit's id. */
    String fetch(GitRemote remote, String ref, String subfolder, ImportedFiles imported) {
        GitConnections connections = new GitConnections(settings, remote, trust);
        try (SpooledRepository repository = new SpooledRepository();
                TransportHttp transport = (TransportHttp)
                        Transport.open(repository, new URIish(remote.url().toString()))) {
            transport.setHttpConnectionFactory(connections);
            transport.setTimeout(
                    (int) Math.min(SILENCE_SECONDS, settings.gitTimeout().toSeconds() + 1));
            transport.setDepth(1);
            ObjectId tip = download(transport, ref, connections);
            try (RevWalk commits = new RevWalk(repository)) {
                RevCommit commit = commits.parseCommit(tip);
                collect(commits.getObjectReader(), root(commits.getObjectReader(), commit, subfolder), imported);
                return commit.name();
            }
        } catch (IOException | URISyntaxException | RuntimeException e) {
            throw e instanceof Refusal refusal ? refusal : connections.refusal().orElseGet(() -> explain(remote, e));
        }
    }

    private static ObjectId download(Transport transport, String ref, GitConnections connections) throws IOException {
        List<String> names = ref.equals(Constants.HEAD) || ref.startsWith(Constants.R_REFS)
                ? List.of(ref)
                : List.of(Constants.R_HEADS + ref, Constants.R_TAGS + ref);
        try (FetchConnection connection =
                transport.openFetch(names.stream().map(RefSpec::new).toList())) {
            Ref wanted = ObjectId.isId(ref)
                    ? new ObjectIdRef.Unpeeled(Ref.Storage.NETWORK, ref, ObjectId.fromString(ref))
                    : names.stream()
                            .map(connection::getRef)
                            .filter(found -> found != null && found.getObjectId() != null)
                            .findFirst()
                            .orElseThrow(() -> new Refusal(
                                    Refusal.Code.GIT_FAILED,
                                    "The repository has no \"" + ref
                                            + "\". ref is a branch, a tag, or all 40 digits of a commit."));
            EmptyProgressMonitor monitor = new EmptyProgressMonitor() {
                @Override
                public boolean isCancelled() {
                    return connections.isLate();
                }
            };
            connection.fetch(monitor, List.of(wanted), Set.of());
            return requireNonNull(wanted.getObjectId());
        }
    }

    private static ObjectId root(ObjectReader reader, RevCommit commit, String subfolder) throws IOException {
        if (subfolder.isEmpty()) {
            return commit.getTree();
        }
        try (TreeWalk found = TreeWalk.forPath(reader, subfolder, commit.getTree())) {
            if (found == null || !found.isSubtree()) {
                throw ImportedFiles.noSuchFolder(subfolder);
            }
            return found.getObjectId(0);
        }
    }

    private static void collect(ObjectReader reader, ObjectId tree, ImportedFiles imported) throws IOException {
        try (TreeWalk walk = new TreeWalk(reader)) {
            walk.addTree(tree);
            // A few trees that hold each other many times over stand for billions of entries.
            for (int entries = 1; walk.next(); entries++) {
                Limits.check(entries, MAX_ENTRIES, "The number of files and folders so far");
                Optional<String> path = imported.admit(walk.getPathString());
                if (path.isPresent() && walk.isSubtree()) {
                    walk.enterSubtree();
                } else if (path.isPresent()) {
                    add(reader, walk.getObjectId(0), walk.getFileMode(), path.get(), imported);
                }
            }
        }
    }

    private static void add(ObjectReader reader, ObjectId id, FileMode mode, String path, ImportedFiles imported)
            throws IOException {
        if (FileMode.GITLINK.equals(mode.getBits())) {
            imported.remark("Submodules left out", path);
            return;
        }
        long size = reader.getObjectSize(id, Constants.OBJ_BLOB);
        ImportedFiles.Content content = () -> {
            InputStream in = new BufferedInputStream(reader.open(id).openStream());
            in.mark(LFS_POINTER.length);
            if (Arrays.equals(in.readNBytes(LFS_POINTER.length), LFS_POINTER)) {
                imported.remark("Git LFS pointers, whose content was not fetched", path);
            }
            in.reset();
            return in;
        };
        if (FileMode.SYMLINK.equals(mode.getBits())) {
            imported.addSymlink(path, size, content);
        } else {
            imported.addFile(path, size, FileMode.EXECUTABLE_FILE.equals(mode.getBits()), content);
        }
    }

    private static Refusal explain(GitRemote remote, Exception failure) {
        if (Disk.caused(failure)) {
            return Disk.refusal();
        }
        String message = String.valueOf(failure.getMessage());
        if (failure instanceof NoRemoteRepositoryException || message.contains(JGitText.get().noCredentialsProvider)) {
            return new Refusal(
                    Refusal.Code.GIT_FAILED,
                    "There is no repository at " + remote
                            + ", or it is private. Give its clone URL, with any branch in ref"
                            + " and any folder in subfolder. For a private one, put user:token@ before the host.");
        }
        Throwable cause = Throwables.getRootCause(failure);
        return new Refusal(
                Refusal.Code.GIT_FAILED, String.format("Could not fetch %s: %.300s", remote, cause.getMessage()));
    }

    private static TrustManager alsoTrusting(Path pemFile) {
        try (InputStream pem = Files.newInputStream(pemFile)) {
            List<Certificate> certificates =
                    new ArrayList<>(CertificateFactory.getInstance("X.509").generateCertificates(pem));
            certificates.addAll(List.of(trusting(null).getAcceptedIssuers()));
            KeyStore roots = KeyStore.getInstance(KeyStore.getDefaultType());
            roots.load(null, null);
            for (Certificate certificate : certificates) {
                roots.setCertificateEntry(String.valueOf(roots.size()), certificate);
            }
            return trusting(roots);
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException("pawl.imports.git-ca-file must name a file of PEM certificates.", e);
        }
    }

    private static X509TrustManager trusting(@Nullable KeyStore roots) throws GeneralSecurityException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(roots);
        return (X509TrustManager) factory.getTrustManagers()[0];
    }
}
