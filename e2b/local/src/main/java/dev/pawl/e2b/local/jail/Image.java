package dev.pawl.e2b.local.jail;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What every sandbox sees of the host: its system folders, Node, chosen tools and a few settings. All read-only. */
public final class Image {
    static final String ENVD = "/opt/envd.cjs";

    private static final List<String> SYSTEM = List.of("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64");
    /** The rest of /etc can hold credentials. */
    private static final List<String> ETC = List.of(
            "alternatives",
            "ca-certificates",
            "chromium",
            "chromium.d",
            "fonts",
            "ld.so.cache",
            "localtime",
            "os-release",
            "pki/ca-trust",
            "pki/tls/certs",
            "protocols",
            "services",
            "ssl/cert.pem",
            "ssl/certs",
            "ssl/openssl.cnf");
    /** npm keeps its global settings, tokens included, in its prefix's etc. */
    private static final List<String> HIDDEN = List.of("/usr/etc", "/usr/local/etc");

    private final Path folder;
    private final OpenPorts openPorts = new OpenPorts(HostTools.resolverSettings(), HostTools.npmRegistry());
    private final Map<String, Path> staged = new LinkedHashMap<>();
    private final List<String> arguments = new ArrayList<>();
    private final List<String> path = new ArrayList<>();
    private final Map<String, String> variables = new HashMap<>();

    public Image(Path folder, List<Path> toolFolders) throws IOException {
        this.folder = folder;
        for (String resource : List.of("envd.cjs", "network.sh", "stage.sh", "supervise.sh")) {
            try (InputStream content = requireNonNull(Image.class.getResourceAsStream(resource), resource)) {
                write(resource, new String(content.readAllBytes(), UTF_8));
            }
        }
        staged.put("image", folder);
        add("--ro-bind", "/mnt/image/envd.cjs", ENVD);
        addSystem();
        for (Path tools : toolFolders) {
            addTools(tools);
        }
        addNode(HostTools.node());
        path.add("/usr/local/bin:/usr/bin:/bin:/usr/local/sbin:/usr/sbin:/sbin");
        addEtc();
        addEnvironment();
    }

    Path script(String name) {
        return folder.resolve(name);
    }

    OpenPorts openPorts() {
        return openPorts;
    }

    /** Host folders that {@link #arguments} expect under /mnt, by name. */
    Map<String, Path> staged() {
        return staged;
    }

    /** For bubblewrap. */
    List<String> arguments() {
        return arguments;
    }

    /** For commands. envd starts without them, since loading extra certificates slows Node's start. */
    Map<String, String> environment() {
        return variables;
    }

    private void addSystem() throws IOException {
        for (String name : SYSTEM) {
            if (Files.isSymbolicLink(Path.of(name))) {
                add("--symlink", Files.readSymbolicLink(Path.of(name)).toString(), name);
            } else {
                add("--ro-bind-try", name, name);
            }
        }
        HIDDEN.stream()
                .filter(name -> Files.isDirectory(Path.of(name)))
                .forEach(name -> add("--tmpfs", name, "--remount-ro", name));
        ETC.forEach(name -> add("--ro-bind-try", "/etc/" + name, "/etc/" + name));
    }

    private void addNode(Path node) {
        Path bin = requireNonNull(node.getParent());
        if (node.startsWith("/usr")) {
            path.add(bin.toString());
            return;
        }
        // Not the whole prefix, which may be someone's home.
        for (String part : List.of("lib", "include")) {
            if (Files.isDirectory(bin.resolveSibling(part))) {
                expose(bin.resolveSibling(part), "/opt/node/" + part);
            }
        }
        expose(bin, "/opt/node/bin");
        path.add("/opt/node/bin");
    }

    private void addTools(Path tools) {
        if (!Files.isDirectory(tools)) {
            throw new IllegalArgumentException("The tool folder " + tools + " does not exist");
        }
        String inside = "/opt/tools/" + staged.size();
        expose(tools, inside);
        path.add(Stream.of("bin", "node_modules/.bin")
                .filter(bin -> Files.isDirectory(tools.resolve(bin)))
                .map(bin -> inside + "/" + bin)
                .findFirst()
                .orElse(inside));
    }

    private void addEtc() throws IOException {
        addEtcFile(
                "passwd",
                "root:x:0:0::/root:/bin/bash\nuser:x:1000:1000::/home/user:/bin/bash\nnobody:x:65534:65534::/:/bin/false\n");
        addEtcFile("group", "root:x:0:\nuser:x:1000:\nnogroup:x:65534:\n");
        addEtcFile("hosts", "127.0.0.1 localhost e2b.local\n::1 localhost\n");
        addEtcFile("nsswitch.conf", "passwd: files\ngroup: files\nhosts: files dns\n");
        addEtcFile("resolv.conf", openPorts.resolverSettings());
    }

    private void addEnvironment() throws IOException {
        add("--setenv", "PATH", String.join(":", path));
        variables.putAll(Map.of("HOME", "/home/user", "USER", "user", "LOGNAME", "user"));
        for (String name : List.of("NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE")) {
            String file = System.getenv(name);
            if (file != null && Files.isRegularFile(Path.of(file))) {
                addEtcFile(name + ".pem", HostTools.certificatesIn(Path.of(file)));
                variables.put(name, "/etc/" + name + ".pem");
            }
        }
        openPorts.registry().ifPresent(url -> variables.put("npm_config_registry", url));
    }

    private void addEtcFile(String name, String content) throws IOException {
        write(name, content);
        add("--ro-bind", "/mnt/image/" + name, "/etc/" + name);
    }

    private void expose(Path source, String inside) {
        String name = "host" + staged.size();
        staged.put(name, source);
        add("--ro-bind", "/mnt/" + name, inside);
    }

    private void write(String name, String content) throws IOException {
        Files.setPosixFilePermissions(Files.createDirectories(folder), PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.setPosixFilePermissions(
                Files.writeString(folder.resolve(name), content), PosixFilePermissions.fromString("rw-r--r--"));
    }

    private void add(String... words) {
        arguments.addAll(List.of(words));
    }
}
