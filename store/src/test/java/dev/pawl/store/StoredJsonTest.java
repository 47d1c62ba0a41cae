package dev.pawl.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.domain.BuildError;
import dev.pawl.domain.CommandRun;
import dev.pawl.domain.CommandSpec;
import dev.pawl.domain.Dependencies;
import dev.pawl.domain.Service;
import dev.pawl.domain.Settings;
import dev.pawl.domain.Step;
import dev.pawl.domain.Warning;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoredJsonTest {
    record Later(
            String name,
            List<String> list,
            Set<String> set,
            Map<String, String> map,
            int count,
            boolean on,
            Integer port) {}

    @Test
    void aFieldThatALaterReleaseAddsIsEmptyInAnOlderRow() {
        assertThat(Json.read("{\"name\": \"old\"}", Later.class))
                .isEqualTo(new Later("old", List.of(), Set.of(), Map.of(), 0, false, null));
    }

    @ParameterizedTest
    @ValueSource(
            classes = {
                Settings.class,
                Service.class,
                Service.Greeting.class,
                Step.class,
                Warning.class,
                BuildError.class,
                CommandRun.Exit.class,
                Commands.Printed.class,
                Dependencies.class,
                Layer.Result.class,
                SandboxRecord.Access.class,
                SandboxRecord.Origin.class
            })
    void eachStoredTypeOpensWithAnUnknownFieldAndNoneOfItsOwn(Class<?> type) throws Exception {
        Object read = Json.read("{\"later\": [{\"a\": 1}]}", type);

        for (RecordComponent field : type.getRecordComponents()) {
            if (Collection.class.isAssignableFrom(field.getType()) || field.getType() == Map.class) {
                assertThat(field.getAccessor().invoke(read)).as(field.getName()).isIn(List.of(), Set.of(), Map.of());
            }
        }
        assertThat(read).isInstanceOf(type);
    }

    @Test
    void aCommandOpensWithNoVariables() {
        assertThat(Json.read(
                        "{\"command\": \"ls\", \"cwd\": \".\", \"timeoutSeconds\": 5, \"later\": 1}",
                        CommandSpec.class))
                .isEqualTo(new CommandSpec("ls", ".", Map.of(), 5));
    }
}
