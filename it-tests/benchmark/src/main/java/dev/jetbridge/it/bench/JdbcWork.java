package dev.jetbridge.it.bench;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** What an application does with a driver. The same code runs against each. */
final class JdbcWork {
    private final Connection connection;
    private final Workload workload;
    private final RowReader reader;
    private final Object[][] inserted;

    JdbcWork(Connection connection, Workload workload) {
        this.connection = connection;
        this.workload = workload;
        this.reader = new RowReader(workload);
        this.inserted =
                workload.data().rows(0, workload.task() == Workload.Task.BATCH_INSERT ? workload.size() : 0).stream()
                        .map(List::toArray)
                        .toArray(Object[][]::new);
    }

    /** Runs one round and gives the checksum of what it read. */
    long round() throws SQLException, IOException {
        return switch (workload.task()) {
            case NEXT_ONLY -> countRows();
            case TYPED_GETTERS, BY_LABEL, GET_OBJECT, GET_STRING, JAVA_TIME, WITH_CALENDAR -> query(0, workload.scan());
            case ARROW_STREAM -> ArrowWork.countMessages(connection, workload.scan());
            case PLAIN_QUERIES, FIRST_ROW -> plainQueries();
            case PREPARED_QUERIES -> preparedQueries();
            case BATCH_INSERT -> insert();
        };
    }

    private long query(long sum, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            return reader.read(sum, rows);
        }
    }

    private long countRows() throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(workload.scan())) {
            long count = 0;
            while (rows.next()) {
                count++;
            }
            return count;
        }
    }

    private long plainQueries() throws SQLException {
        long sum = 0;
        for (int id = 0; id < workload.size(); id++) {
            sum = query(sum, workload.lookUp(Integer.toString(id)));
        }
        return sum;
    }

    private long preparedQueries() throws SQLException {
        long sum = 0;
        for (int id = 0; id < workload.size(); id++) {
            try (PreparedStatement statement = connection.prepareStatement(workload.lookUp("?"))) {
                statement.setLong(1, id);
                try (ResultSet rows = statement.executeQuery()) {
                    sum = reader.read(sum, rows);
                }
            }
        }
        return sum;
    }

    /** Reads nothing: the server has the checksum of what arrived. */
    private long insert() throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(workload.insert())) {
            for (Object[] row : inserted) {
                statement.setLong(1, (long) row[0]);
                statement.setInt(2, (int) row[1]);
                statement.setDouble(3, (double) row[2]);
                statement.setString(4, (String) row[3]);
                statement.addBatch();
            }
            statement.executeBatch();
        }
        return 0;
    }
}
