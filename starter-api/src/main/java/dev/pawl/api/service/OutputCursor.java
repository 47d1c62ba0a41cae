package dev.pawl.api.service;

import dev.pawl.domain.CommandRun;
import dev.pawl.domain.Wire;
import dev.pawl.store.Commands;
import dev.pawl.store.Event;
import dev.pawl.store.Store;
import dev.pawl.store.StreamEvent;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.json.JsonMapper;

/** A reader's place in one command's output, which ends with the command's status. */
final class OutputCursor implements Cursor {
    private static final int BATCH = 50;

    private final Store store;
    private final String projectId;
    private final int command;
    private long position;
    private boolean ended;

    OutputCursor(Store store, String projectId, int command, long position) {
        this.store = store;
        this.projectId = projectId;
        this.command = command;
        this.position = position;
    }

    @Override
    public String projectId() {
        return projectId;
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public boolean hasEnded() {
        return ended;
    }

    @Override
    public List<Event> next() {
        if (ended) {
            return List.of();
        }
        // Read before the output: a command that has ended prints no more.
        Optional<CommandRun> run = store.commands().get(projectId, command);
        List<Commands.Printed> pieces = store.commands().output(projectId, command, position, BATCH);
        if (!pieces.isEmpty()) {
            position = pieces.get(pieces.size() - 1).offset();
            return pieces.stream()
                    .map(piece -> event(
                            piece.offset(), Event.Type.OUTPUT, new StreamEvent.Output(piece.stdout(), piece.stderr())))
                    .toList();
        }
        ended = run.map(found -> found.status().hasEnded()).orElse(true);
        return run.filter(found -> ended).stream()
                .map(found -> event(
                        position, Event.Type.COMMAND, new StreamEvent.Command(command, Wire.name(found.status()))))
                .toList();
    }

    private static Event event(long id, Event.Type type, StreamEvent data) {
        return new Event(id, null, type, JsonMapper.shared().writeValueAsString(data), Instant.now());
    }
}
