package dev.pawl.workflows;

import io.temporal.activity.ActivityInterface;
import io.temporal.workflow.WorkflowInterface;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The module's workflows and activities, found among its classes, so that a new one cannot be overlooked. */
final class WorkflowTypes {
    private static final Path CLASSES = Path.of(System.getProperty("pawl.root"), "workflows/target/classes");

    static final Class<?>[] INTERFACES = find(type -> type.isAnnotationPresent(WorkflowInterface.class));
    static final Class<?>[] IMPLEMENTATIONS =
            find(type -> Stream.of(type.getInterfaces()).anyMatch(List.of(INTERFACES)::contains));
    static final Class<?>[] ACTIVITIES = find(type -> type.isAnnotationPresent(ActivityInterface.class));

    private WorkflowTypes() {}

    private static Class<?>[] find(Predicate<Class<?>> wanted) {
        try (Stream<Path> files = Files.walk(CLASSES)) {
            return files.map(file -> CLASSES.relativize(file).toString())
                    .filter(name -> name.endsWith(".class"))
                    .sorted()
                    .<Class<?>>map(name -> Class.forName(
                            WorkflowTypes.class.getModule(),
                            name.replace(".class", "").replace('/', '.')))
                    .filter(wanted)
                    .toArray(Class<?>[]::new);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
