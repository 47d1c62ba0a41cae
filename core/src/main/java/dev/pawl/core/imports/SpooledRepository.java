package dev.pawl.core.imports;

import dev.pawl.core.memory.Spool;
import dev.pawl.domain.Hashes;
import dev.pawl.domain.Limits;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.eclipse.jgit.internal.storage.dfs.DfsObjDatabase;
import org.eclipse.jgit.internal.storage.dfs.DfsOutputStream;
import org.eclipse.jgit.internal.storage.dfs.DfsPackDescription;
import org.eclipse.jgit.internal.storage.dfs.DfsReaderOptions;
import org.eclipse.jgit.internal.storage.dfs.DfsReftableDatabase;
import org.eclipse.jgit.internal.storage.dfs.DfsRepository;
import org.eclipse.jgit.internal.storage.dfs.DfsRepositoryDescription;
import org.eclipse.jgit.internal.storage.dfs.InMemoryRepository;
import org.eclipse.jgit.internal.storage.dfs.ReadableChannel;
import org.eclipse.jgit.internal.storage.pack.PackExt;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.RefDatabase;
import org.eclipse.jgit.transport.PackParser;
import org.jspecify.annotations.Nullable;

/** A repository for one fetch, with its packs in spools. One in a folder would read the host's git config. */
final class SpooledRepository extends DfsRepository {
    private static final int MAX_OBJECT_BYTES = 2 * Limits.FILE_BYTES;

    /** JGit streams a larger object, unless it is a delta. */
    private static final int WHOLE_OBJECT_BYTES = 1 << 20;

    private final Map<String, Spool> files = new HashMap<>();
    private final Packs packs = new Packs();
    private final RefDatabase refs = new DfsReftableDatabase(this) {};

    SpooledRepository() {
        super(new InMemoryRepository.Builder().setRepositoryDescription(new DfsRepositoryDescription()));
    }

    @Override
    public DfsObjDatabase getObjectDatabase() {
        return packs;
    }

    @Override
    public RefDatabase getRefDatabase() {
        return refs;
    }

    /** Refuses a huge object by its header, before it is inflated. */
    @Override
    public ObjectInserter newObjectInserter() {
        ObjectInserter inserter = super.newObjectInserter();
        return new ObjectInserter.Filter() {
            @Override
            protected ObjectInserter delegate() {
                return inserter;
            }

            @Override
            public PackParser newPackParser(InputStream in) throws IOException {
                PackParser parser = super.newPackParser(in);
                parser.setMaxObjectSizeLimit(MAX_OBJECT_BYTES);
                return parser;
            }
        };
    }

    @Override
    protected void doClose() {
        files.values().forEach(Spool::close);
        super.doClose();
    }

    private static int copy(Spool from, long position, ByteBuffer into) throws IOException {
        int count = from.read(position, into.array(), into.arrayOffset() + into.position(), into.remaining());
        into.position(into.position() + Math.max(count, 0));
        return count;
    }

    private final class Packs extends DfsObjDatabase {
        private final List<DfsPackDescription> committed = new ArrayList<>();
        private Set<ObjectId> shallow = Set.of();

        Packs() {
            super(SpooledRepository.this, new DfsReaderOptions().setStreamFileThreshold(WHOLE_OBJECT_BYTES));
        }

        /** JGit's cache of blocks is one for the process, and goes by this name. */
        @Override
        protected DfsPackDescription newPack(PackSource source) {
            return new DfsPackDescription(getDescription(), Hashes.randomToken(), source);
        }

        @Override
        protected void commitPackImpl(
                Collection<DfsPackDescription> added, @Nullable Collection<DfsPackDescription> replaced) {
            committed.addAll(added);
        }

        @Override
        protected void rollbackPack(Collection<DfsPackDescription> unwanted) {}

        @Override
        protected List<DfsPackDescription> listPacks() {
            return new ArrayList<>(committed);
        }

        @Override
        public Set<ObjectId> getShallowCommits() {
            return shallow;
        }

        @Override
        public void setShallowCommits(Set<ObjectId> commits) {
            shallow = commits;
        }

        @Override
        public long getApproximateObjectCount() {
            return committed.stream()
                    .mapToLong(DfsPackDescription::getObjectCount)
                    .sum();
        }

        @Override
        protected ReadableChannel openFile(DfsPackDescription pack, PackExt part) throws FileNotFoundException {
            Spool spool = files.get(pack.getFileName(part));
            if (spool == null) {
                throw new FileNotFoundException(pack.getFileName(part));
            }
            return new Channel(spool);
        }

        @Override
        protected DfsOutputStream writeFile(DfsPackDescription pack, PackExt part) {
            Spool spool = files.computeIfAbsent(pack.getFileName(part), _ -> new Spool());
            return new DfsOutputStream() {
                @Override
                public void write(byte[] bytes, int offset, int length) throws IOException {
                    spool.write(bytes, offset, length);
                }

                @Override
                public int read(long position, ByteBuffer into) throws IOException {
                    return copy(spool, position, into);
                }
            };
        }
    }

    private static final class Channel implements ReadableChannel {
        private final Spool spool;
        private long position;

        Channel(Spool spool) {
            this.spool = spool;
        }

        @Override
        public int read(ByteBuffer into) throws IOException {
            int count = copy(spool, position, into);
            position += Math.max(count, 0);
            return count;
        }

        @Override
        public long position() {
            return position;
        }

        @Override
        public void position(long to) {
            position = to;
        }

        @Override
        public long size() {
            return spool.size();
        }

        @Override
        public int blockSize() {
            return 0;
        }

        @Override
        public void setReadAheadBytes(int bytes) {}

        @Override
        public boolean isOpen() {
            return true;
        }

        @Override
        public void close() {}
    }
}
