package dev.pawl.dev.upgrade;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A database through plain JDBC, which migrates nothing. */
public record Sql(String url) {
    private interface Query {
        ResultSet on(Connection connection) throws SQLException;
    }

    void execute(String script) {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.executeUpdate(script);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The first value of each row. */
    public List<String> column(String select) {
        return read(connection -> connection.createStatement().executeQuery(select), 1);
    }

    List<String> tables() {
        return read(connection -> connection.getMetaData().getTables(null, null, "%", new String[] {"TABLE"}), 3);
    }

    List<String> columns(String table) {
        return read(connection -> connection.getMetaData().getColumns(null, null, table, "%"), 4);
    }

    /** Each table.column in which no row has more than null or an empty list. */
    List<String> unusedColumns() {
        return tables().stream()
                .flatMap(table -> columns(table).stream()
                        .filter(name -> column("select 1 from %s where cast(%s as text) <> '[]'".formatted(table, name))
                                .isEmpty())
                        .map(name -> table + "." + name))
                .toList();
    }

    private List<String> read(Query query, int column) {
        try (Connection connection = DriverManager.getConnection(url);
                ResultSet rows = query.on(connection)) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(column));
            }
            return values;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
