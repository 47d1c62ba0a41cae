package dev.pawl.cli.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** The API's rule for project names, and a name for any folder. */
public final class ProjectNames {
    public static final String RULE =
            "up to 128 letters, digits, dots, dashes and underscores, starting with a letter or digit";

    private static final Pattern VALID = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,127}");
    private static final int MAX_STEM = 100;

    private ProjectNames() {}

    public static boolean isValid(String name) {
        return VALID.matcher(name).matches();
    }

    /** The project that an argument means: the one of that name, or the one named after that folder. */
    public static String parse(String argument) {
        if (isValid(argument)) {
            return argument;
        }
        if (argument.isEmpty() || !Files.isDirectory(Path.of(argument))) {
            throw new TypeConversionException("it is no folder, and a project's name is " + RULE + ".");
        }
        return forFolder(Path.of(argument));
    }

    public static String forFolder(Path folder) {
        return forFolder(Objects.toString(folder.toAbsolutePath().normalize().getFileName(), ""));
    }

    /** A name that had to change ends in a hash of the folder's, so that two folders do not replace each other. */
    static String forFolder(String folderName) {
        if (isValid(folderName)) {
            return folderName;
        }
        String decomposed = Normalizer.normalize(folderName, Normalizer.Form.NFD);
        String stem = decomposed
                .replaceAll("\\p{M}", "")
                .replaceAll("[^A-Za-z0-9]+", "-")
                .replaceAll("^-|-$", "");
        String hash =
                UUID.nameUUIDFromBytes(decomposed.getBytes(UTF_8)).toString().substring(0, 6);
        return (stem.isEmpty() ? "project" : stem.substring(0, Math.min(stem.length(), MAX_STEM))) + "-" + hash;
    }
}
