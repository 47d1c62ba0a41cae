package dev.pawl.store.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.domain.build.Blueprint;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.Dependencies;
import dev.pawl.domain.build.Footprint;
import dev.pawl.domain.build.Step;
import dev.pawl.domain.build.Warning;
import dev.pawl.domain.command.CommandRun;
import dev.pawl.domain.command.CommandSpec;
import dev.pawl.domain.project.Service;
import dev.pawl.domain.project.Settings;
import dev.pawl.store.command.Commands;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.Spare;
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
        assertThat(StoredJson.read("{\"name\": \"old\"}", Later.class))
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
                Blueprint.class,
                Blueprint.Server.class,
                Footprint.class,
                Footprint.Packages.class,
                Spare.Result.class,
                SandboxRecord.Access.class
            })
    void eachStoredTypeOpensWithAnUnknownFieldAndNoneOfItsOwn(Class<?> type) throws Exception {
        Object read = StoredJson.read("{\"later\": [{\"a\": 1}]}", type);

        for (RecordComponent field : type.getRecordComponents()) {
            if (Collection.class.isAssignableFrom(field.getType()) || field.getType() == Map.class) {
                assertThat(field.getAccessor().invoke(read)).as(field.getName()).isIn(List.of(), Set.of(), Map.of());
            }
        }
        assertThat(read).isInstanceOf(type);
    }

    @Test
    void aCommandOpensWithNoVariables() {
        assertThat(StoredJson.read(
                        "{\"command\": \"ls\", \"cwd\": \".\", \"timeoutSeconds\": 5, \"later\": 1}",
                        CommandSpec.class))
                .isEqualTo(new CommandSpec("ls", ".", Map.of(), 5));
    }
}
