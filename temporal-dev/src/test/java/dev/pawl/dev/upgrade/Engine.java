package dev.pawl.dev.upgrade;

import dev.pawl.store.ThrowawayPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A kind of database, and how to write one out as SQL. */
public enum Engine {
    SQLITE {
        @Override
        Sql newDatabase(Path folder) {
            return new Sql("jdbc:sqlite:" + folder.toAbsolutePath().resolve("pawl.db"));
        }

        @Override
        String dump(Sql database) {
            List<String> statements = new ArrayList<>(
                    database.column("select sql from sqlite_master where sql is not null order by rowid"));
            for (String table : database.tables()) {
                String values = database.columns(table).stream()
                        .map(column -> "quote(" + column + ")")
                        .collect(Collectors.joining(" || ', ' || "));
                database.column("select " + values + " from " + table + " order by rowid")
                        .forEach(row -> statements.add("INSERT INTO " + table + " VALUES (" + row + ")"));
            }
            return statements.stream().collect(Collectors.joining(";\n", "BEGIN;\n", ";\nCOMMIT;\n"));
        }
    },

    POSTGRESQL {
        @Override
        Sql newDatabase(Path folder) {
            return new Sql(ThrowawayPostgres.newDatabase());
        }

        /** Without psql's commands and the session's settings, which differ between versions of PostgreSQL. */
        @Override
        String dump(Sql database) throws IOException {
            return Programs.run(
                            Path.of("."),
                            ThrowawayPostgres.programs().resolve("pg_dump").toString(),
                            "--dbname=" + database.url().replace("jdbc:", ""),
                            "--inserts",
                            "--no-owner")
                    .replaceAll("(?m)^(--.*|\\\\.*|SET .*|SELECT pg_catalog.set_config.*|)\n", "");
        }
    };

    abstract Sql newDatabase(Path folder);

    abstract String dump(Sql database) throws IOException;
}
