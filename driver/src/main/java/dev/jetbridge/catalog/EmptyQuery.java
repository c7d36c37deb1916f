package dev.jetbridge.catalog;

import dev.jetbridge.execution.Execution;
import dev.jetbridge.execution.Queries;
import dev.jetbridge.result.ResultStream;
import dev.jetbridge.session.ServerInfo;
import dev.jetbridge.transport.CallScope;
import dev.jetbridge.types.ColumnType;
import dev.jetbridge.types.ColumnType.ReadOptions;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementQuery;

/** Finds a table's columns from a query for none of its rows, on a server whose listing of tables leaves them out. */
final class EmptyQuery {
    private final ServerInfo server;
    private final Queries queries;
    private final ReadOptions options;

    EmptyQuery(ServerInfo server, Queries queries, ReadOptions options) {
        this.server = server;
        this.queries = queries;
        this.options = options;
    }

    /** Like a listing, it runs outside the open transaction, which its failure might end. */
    List<ColumnType> columns(TableName table, CallScope scope) throws SQLException {
        CommandStatementQuery query = CommandStatementQuery.newBuilder()
                .setQuery("SELECT * FROM " + quoted(table, scope) + " WHERE 1 = 0")
                .build();
        try (Execution execution = queries.list(query, scope)) {
            ResultStream stream = ResultStream.open(execution, options);
            // Closing it before its end would cancel it.
            stream.next();
            return stream.columns();
        }
    }

    /** Whether the name can be put in quotes that end where they should, whatever the server makes of a backslash. */
    static boolean canName(TableName table) {
        return parts(table).noneMatch(part -> part.indexOf('\\') >= 0 || part.indexOf(0) >= 0);
    }

    private String quoted(TableName table, CallScope scope) throws SQLException {
        String quote = server.identifierQuote(scope);
        return parts(table)
                .map(part -> quote + part.replace(quote, quote + quote) + quote)
                .collect(Collectors.joining("."));
    }

    private static Stream<String> parts(TableName table) {
        return Stream.of(table.catalog(), table.schema(), table.table()).flatMap(Stream::ofNullable);
    }
}
