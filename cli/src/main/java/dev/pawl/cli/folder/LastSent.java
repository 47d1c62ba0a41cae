package dev.pawl.cli.folder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.pawl.cli.api.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** How a folder was when it was last sent to a project. That tells the user's edits from others', across runs too. */
public final class LastSent {
    /** The time of its making tells a project from an earlier one of its name, and from one on another server. */
    record State(String projectCreatedAt, Map<String, FileFingerprint> files) {}

    private final Path file;
    private final Consumer<String> notes;
    private @Nullable State state;

    public LastSent(Path pawlHome, Path folder, String project, Consumer<String> notes) {
        String name = FileFingerprint.sha256((project + ":" + folder).getBytes(UTF_8));
        this.file = pawlHome.resolve("folders").resolve(name + ".json");
        this.notes = notes;
        try {
            state = Files.exists(file) ? Json.MAPPER.readValue(file, State.class) : null;
        } catch (JacksonException e) {
            notes.accept("Cannot read " + file + ", so the folder counts as never sent.");
        }
    }

    Optional<Map<String, FileFingerprint>> to(String projectCreatedAt) {
        return Optional.ofNullable(state)
                .filter(known -> projectCreatedAt.equals(known.projectCreatedAt()))
                .map(State::files);
    }

    void remember(String projectCreatedAt, Map<String, FileFingerprint> files) {
        var next = new State(projectCreatedAt, files);
        if (next.equals(state)) {
            return;
        }
        state = next;
        try {
            Path draft = Files.createTempFile(Files.createDirectories(file.getParent()), "draft", ".json");
            Files.write(draft, Json.MAPPER.writeValueAsBytes(next));
            Files.move(draft, file, ATOMIC_MOVE);
        } catch (IOException e) {
            notes.accept("Cannot write " + file + ", so the next run cannot tell your edits from others'."
                    + " Set PAWL_HOME to a folder of your own.");
        }
    }
}
