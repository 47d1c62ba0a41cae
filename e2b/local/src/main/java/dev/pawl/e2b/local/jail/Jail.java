package dev.pawl.e2b.local.jail;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs programs in isolation. From the outside in: supervise.sh ties the processes to the server's life, stage.sh
 * gathers folders, pasta gives a network, network.sh closes its private ranges, and bubblewrap hides the rest of the host.
 *
 * <p>Root stages first and then becomes nobody. Anyone else can only mount inside pasta's user namespace.
 */
public final class Jail {
    private static final int NOBODY = 65_534;
    private static final Duration COPY_LIMIT = Duration.ofMinutes(10);
    private static final List<String> BWRAP_OPTIONS = words(
            "--unshare-user --unshare-pid --unshare-ipc --unshare-uts --unshare-cgroup-try"
                    + " --uid 1000 --gid 1000 --hostname e2b.local --new-session --clearenv"
                    + " --proc /proc --dev /dev --tmpfs /dev/shm --tmpfs /run --tmpfs /var/tmp --tmpfs /sys/fs/cgroup/user");

    private final Image image;
    private final boolean root;
    private final Pasta pasta = new Pasta();
    private final String bwrap = HostTools.require("bwrap", "bubblewrap").toString();

    public Jail(Image image) throws IOException {
        this.image = image;
        HostTools.require("ip", "iproute2");
        this.root = Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0);
    }

    public Map<String, String> environment() {
        return image.environment();
    }

    /** Starts envd on a disk. It listens in {@code folder/handover}. */
    JailedProcess boot(Path folder, Disk disk, boolean internet) throws IOException {
        for (Path each : List.of(
                disk.changes(), disk.changes().resolve("home"), disk.changes().resolve("tmp"))) {
            createForGuest(each);
        }
        Map<String, Path> staged = new HashMap<>(Map.of("handover", createForGuest(folder.resolve("handover"))));
        String overlay = "";
        if (disk.base() == null) {
            staged.put("disk", disk.changes());
        } else {
            createForGuest(folder.resolve("work"));
            overlay = "lowerdir=%s,upperdir=%s,workdir=work"
                    .formatted(folder.relativize(disk.base()), folder.relativize(disk.changes()));
        }
        return start(
                folder,
                overlay,
                staged,
                (internet ? "" : "--unshare-net ")
                        + "--bind /mnt/disk/home /home/user --bind /mnt/disk/tmp /tmp --bind /mnt/handover /run/handover"
                        + " --remount-ro / node " + Image.ENVD + (overlay.isEmpty() ? "" : " --on-snapshot"));
    }

    /** Copies what a sandbox sees of its disk to {@code folder/disk}. This runs jailed too: the files are untrusted. */
    public Path copy(Disk disk, Path folder) throws IOException {
        Path copy = createForGuest(Files.createDirectories(folder).resolve("disk"));
        Map<String, Path> staged = new HashMap<>(Map.of("copy", copy));
        String overlay = "";
        if (disk.base() == null) {
            staged.put("disk", disk.changes());
        } else {
            overlay = "lowerdir=%s:%s".formatted(folder.relativize(disk.changes()), folder.relativize(disk.base()));
        }
        JailedProcess process = start(
                folder,
                overlay,
                staged,
                "--cap-add CAP_DAC_OVERRIDE --ro-bind /mnt/disk /disk --bind /mnt/copy /copy cp -a /disk/home /disk/tmp /copy");
        process.awaitSuccess("Copying the sandbox's disk", COPY_LIMIT);
        return copy;
    }

    private JailedProcess start(Path folder, String overlay, Map<String, Path> staged, String bwrapTail)
            throws IOException {
        Files.createDirectories(folder.resolve("stage"));
        staged.putAll(image.staged());
        List<String> stage = new ArrayList<>(
                List.of("unshare", "--mount", "sh", image.script("stage.sh").toString(), overlay));
        staged.forEach((name, source) -> stage.addAll(List.of(source.toString(), name)));
        stage.add("--");
        List<String> network = pasta.command();
        List<String> dropRoot = words("setpriv --reuid " + NOBODY + " --regid " + NOBODY + " --clear-groups");

        // Older releases of pasta leave the host's /proc, where bubblewrap would look for its child under a wrong
        // number.
        List<String> firewall = new ArrayList<>(words("unshare --mount-proc sh /mnt/image/network.sh"));
        firewall.addAll(image.openPorts().now());
        firewall.add("--");

        List<String> command = new ArrayList<>(
                List.of("setsid", "sh", image.script("supervise.sh").toString()));
        (root ? List.of(stage, dropRoot, network) : List.of(network, stage)).forEach(command::addAll);
        List.of(firewall, List.of(bwrap), BWRAP_OPTIONS, image.arguments(), words(bwrapTail))
                .forEach(command::addAll);

        Path log = folder.resolve("log");
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(folder.toFile()).redirectError(log.toFile());
        // A sandbox can read the environment of its first process, which is bubblewrap itself.
        builder.environment().clear();
        builder.environment().put("PATH", "/usr/bin:/bin:/usr/sbin:/sbin");
        return new JailedProcess(builder.start(), log);
    }

    private Path createForGuest(Path folder) throws IOException {
        Files.createDirectories(folder);
        if (root) {
            Files.setAttribute(folder, "unix:uid", NOBODY);
            Files.setAttribute(folder, "unix:gid", NOBODY);
        }
        return folder;
    }

    private static List<String> words(String line) {
        return List.of(line.split(" "));
    }
}
