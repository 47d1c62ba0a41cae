package dev.pawl.workflows;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.common.WorkflowExecutionHistory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Recorded histories: a folder for each release that may still have workflows running, and one event on each line. */
final class Histories {
    static final Path ROOT = Path.of(System.getProperty("pawl.root"), "workflows/src/test/histories");
    static final Path UNRELEASED = ROOT.resolve("unreleased");

    /** These name the recording machine or its code, or only take room. A replay reads none of them. */
    private static final Set<String> DROPPED = Set.of(
            "identity",
            "stack_trace",
            "task_queue",
            "binary_checksum",
            "worker_version",
            "request_id",
            "user_metadata",
            "retry_policy",
            "history_size_bytes",
            "metering_metadata");

    private Histories() {}

    static List<Path> in(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(".json"))
                    .sorted()
                    .toList();
        }
    }

    static WorkflowExecutionHistory read(Path file) throws IOException {
        return WorkflowExecutionHistory.fromJson(Files.readString(file));
    }

    static String type(WorkflowExecutionHistory history) {
        return history.getEvents()
                .get(0)
                .getWorkflowExecutionStartedEventAttributes()
                .getWorkflowType()
                .getName();
    }

    static String toJson(WorkflowExecutionHistory history) throws InvalidProtocolBufferException {
        List<String> lines = new ArrayList<>();
        for (HistoryEvent event : history.getEvents()) {
            HistoryEvent.Builder kept = (HistoryEvent.Builder) scrub(event).toBuilder();
            if (kept.hasWorkflowExecutionStartedEventAttributes()) {
                // The replayer takes its queue from here. The others may be sticky, and named after a host.
                kept.getWorkflowExecutionStartedEventAttributesBuilder()
                        .setTaskQueue(event.getWorkflowExecutionStartedEventAttributes()
                                .getTaskQueue());
            }
            lines.add(JsonFormat.printer().omittingInsignificantWhitespace().print(kept));
        }
        return "{\"events\":[\n" + String.join(",\n", lines) + "\n]}\n";
    }

    private static Message scrub(Message message) {
        Message.Builder kept = message.toBuilder();
        for (FieldDescriptor field : message.getAllFields().keySet()) {
            if (DROPPED.contains(field.getName())) {
                kept.clearField(field);
            } else if (message.getField(field) instanceof Message inner) {
                kept.setField(field, scrub(inner));
            }
        }
        return kept.build();
    }
}
