package dev.mocklesstester.fork.worker;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Lists the columns of a database, each as one line of fields with tabs between. Rust's {@code Column} reads them. */
final class Columns {
    private static final int ROWS_SAMPLED = 4;
    private static final Set<Integer> SAMPLED_TYPES = Set.of(Types.CHAR, Types.VARCHAR, Types.INTEGER, Types.BIGINT);
    private static final Pattern PLAIN_VALUE = Pattern.compile("[\\p{Print}]{1,40}");
    private static final Pattern SECRET_NAME = Pattern.compile("(?i).*(pass|pwd|secret|token|salt|hash|key).*");

    private Columns() {}

    static List<String> of(Connection connection) throws SQLException {
        List<String> tables = new ArrayList<>();
        String[] kinds = {"TABLE", "BASE TABLE"};
        try (ResultSet rows = connection.getMetaData().getTables(null, connection.getSchema(), "%", kinds)) {
            while (rows.next()) {
                tables.add(rows.getString("TABLE_NAME"));
            }
        }
        List<String> lines = new ArrayList<>();
        for (String table : tables) {
            addColumns(connection, table, lines);
        }
        return lines;
    }

    private static void addColumns(Connection connection, String table, List<String> lines) throws SQLException {
        DatabaseMetaData database = connection.getMetaData();
        String schema = connection.getSchema();
        Map<String, String> keys = pairs(database.getPrimaryKeys(null, schema, table), "COLUMN_NAME", "COLUMN_NAME");
        Map<String, String> parents =
                pairs(database.getImportedKeys(null, schema, table), "FKCOLUMN_NAME", "PKTABLE_NAME");
        Map<String, String> unique =
                pairs(database.getIndexInfo(null, schema, table, true, true), "INDEX_NAME", "COLUMN_NAME");
        try (ResultSet rows = database.getColumns(null, schema, table, "%")) {
            while (rows.next()) {
                // The table's name is taken as a pattern, in which an underscore matches any character.
                if (!rows.getString("TABLE_NAME").equals(table)) {
                    continue;
                }
                String name = rows.getString("COLUMN_NAME");
                int type = rows.getInt("DATA_TYPE");
                int size = rows.getInt("COLUMN_SIZE");
                boolean isRequired = rows.getInt("NULLABLE") == DatabaseMetaData.columnNoNulls;
                String flags = (isRequired ? "R" : "")
                        + (rows.getString("COLUMN_DEF") != null ? "D" : "")
                        + ("YES".equals(rows.getString("IS_AUTOINCREMENT")) ? "G" : "")
                        + (keys.containsKey(name) ? "K" : "")
                        + (unique.containsValue(name) ? "U" : "");
                List<String> fields = new ArrayList<>(
                        List.of(table, name, "" + type, "" + size, flags, parents.getOrDefault(name, "")));
                if (SAMPLED_TYPES.contains(type) && !SECRET_NAME.matcher(name).matches()) {
                    fields.addAll(samples(connection, table, name));
                }
                lines.add(String.join("\t", fields));
            }
        }
    }

    /** Maps one column of the result to another. The values of a key that is there several times are joined. */
    private static Map<String, String> pairs(ResultSet rows, String key, String value) throws SQLException {
        Map<String, String> pairs = new HashMap<>();
        try (rows) {
            while (rows.next()) {
                if (rows.getString(value) != null) {
                    pairs.merge(rows.getString(key), rows.getString(value), (one, other) -> one + "," + other);
                }
            }
        }
        return pairs;
    }

    /** Returns the values in the first rows, which the project's own scripts have put there. */
    private static Set<String> samples(Connection connection, String table, String column) throws SQLException {
        Set<String> values = new LinkedHashSet<>();
        try (Statement statement = connection.createStatement()) {
            statement.setMaxRows(ROWS_SAMPLED);
            ResultSet rows = statement.executeQuery("select " + quoted(column) + " from " + quoted(table));
            while (rows.next()) {
                String value = rows.getString(1);
                if (value != null && PLAIN_VALUE.matcher(value).matches()) {
                    values.add(value);
                }
            }
        }
        return values;
    }

    private static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }
}
