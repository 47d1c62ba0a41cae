package dev.pawl.domain.version;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.domain.Limits;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.build.SandboxLayout;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The one place where a caller's path becomes a path inside a project. */
public final class ProjectPaths {
    private static final int NAME_BYTES = 255;
    private static final Pattern DRIVE = Pattern.compile("[A-Za-z]:/.*");

    private ProjectPaths() {}

    /** The path relative to the project's root, with no empty or dot parts. */
    public static String normalize(String path) {
        Limits.check(path.getBytes(UTF_8).length, Limits.PATH_BYTES, "The length of a path in bytes");
        if (path.codePoints().anyMatch(c -> Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE)) {
            throw refused(path, "has a control character or is not valid Unicode");
        }
        if (path.contains("\\")) {
            throw refused(path, "has a backslash; separate folders with /");
        }
        String root = SandboxLayout.PROJECT + "/";
        List<String> names = Arrays.stream(path.substring(path.startsWith(root) ? root.length() : 0)
                        .split("/"))
                .filter(name -> !name.isEmpty() && !name.equals("."))
                .toList();
        String relative = String.join("/", names);
        if ((path.startsWith("/") && !path.startsWith(root))
                || DRIVE.matcher(relative).matches()) {
            throw refused(path, "is outside the project; give it relative to the root, or beneath " + root);
        }
        if (names.isEmpty()) {
            throw refused(path, "names no file");
        }
        if (names.contains("..")) {
            throw refused(path, "has a .. part, which could lead outside the project");
        }
        if (names.contains("node_modules")) {
            throw refused(path, "is in node_modules, which the install makes");
        }
        if (names.stream().anyMatch(name -> name.getBytes(UTF_8).length > NAME_BYTES)) {
            throw refused(path, "has a name longer than " + NAME_BYTES + " bytes");
        }
        return relative;
    }

    public static String fileName(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** The folders above a path, outermost first. */
    public static List<String> folders(String path) {
        List<String> folders = new ArrayList<>();
        for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
            folders.add(path.substring(0, slash));
        }
        return folders;
    }

    private static Refusal refused(String path, String why) {
        return new Refusal(Refusal.Code.INVALID_PATH, "The path \"" + path + "\" " + why + ".");
    }

    /** The folder of a path, with its final slash, or nothing for the root. */
    public static String folder(String path) {
        return path.substring(0, path.lastIndexOf('/') + 1);
    }

    /** The path that a relative one means in a folder, unless that is outside the project. The root is "". */
    public static Optional<String> resolve(String folder, String relative) {
        Deque<String> parts = new ArrayDeque<>();
        for (String part : (folder + relative).split("/", -1)) {
            if (part.equals("..") && parts.pollLast() == null) {
                return Optional.empty();
            }
            if (!part.isEmpty() && !part.equals(".") && !part.equals("..")) {
                parts.add(part);
            }
        }
        return Optional.of(String.join("/", parts)).filter(_ -> !relative.startsWith("/"));
    }
}
