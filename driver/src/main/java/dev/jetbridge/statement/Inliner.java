package dev.jetbridge.statement;

import dev.jetbridge.dialect.ServerProfile;
import dev.jetbridge.error.SqlErrors;
import dev.jetbridge.error.SqlState;
import dev.jetbridge.session.FailureKind;
import dev.jetbridge.session.FlightSqlConnection;
import dev.jetbridge.session.Session;
import dev.jetbridge.sql.Effects;
import dev.jetbridge.sql.Literals;
import dev.jetbridge.sql.Spelling;
import dev.jetbridge.sql.SqlText;
import dev.jetbridge.sql.Syntax;
import dev.jetbridge.transport.CallScope;
import dev.jetbridge.types.bind.Parameter;
import dev.jetbridge.types.value.Texts;
import java.sql.SQLException;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAmount;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes values and names into SQL, in the spellings that this server has been seen to read rightly. */
public final class Inliner {
    private static final int LONGEST_NAME = 128;

    /** A {@code SET} can change how the server reads a string, so an answer holds for one context. */
    private record Answer(Session.Context context, boolean reads) {}

    private final FlightSqlConnection connection;
    private final Map<Spelling, Answer> answers = new ConcurrentHashMap<>();

    Inliner(FlightSqlConnection connection) {
        this.connection = connection;
    }

    SqlText inline(SqlText sql, List<Parameter> values, CallScope scope) throws SQLException {
        ServerProfile profile = connection.server().identify(scope);
        Syntax syntax = profile.syntax();
        Literals writer = new Literals(syntax, spelling -> reads(spelling, scope));
        List<String> literals = new ArrayList<>(values.size());
        for (Parameter value : values) {
            try {
                if (value.value() instanceof String text && profile.altersLiteral(text)) {
                    throw SqlState.DATA_ERROR.error("the server would take a part of the text for a comment");
                }
                literals.add(writer.of(syntax.keepsTimesAsText() ? timeAsText(value.value()) : value.value()));
            } catch (SQLException e) {
                throw SqlErrors.reword(
                        e, "Parameter " + (literals.size() + 1) + " cannot be inlined: " + e.getMessage());
            }
        }
        return sql.inlining(literals, syntax);
    }

    /** The text that binding would send. */
    private static @Nullable Object timeAsText(@Nullable Object value) {
        return value instanceof Temporal || value instanceof TemporalAmount ? Texts.toText(value) : value;
    }

    private boolean reads(Spelling spelling, CallScope scope) throws SQLException {
        Session.Context context = connection.run(scope, attempt -> {
            connection.transactions().join(Effects.READ, attempt);
            return attempt.session().context();
        });
        Answer known = answers.get(spelling);
        if (known != null && known.context.equals(context)) {
            return known.reads;
        }
        List<Boolean> rows = new ArrayList<>();
        try {
            connection
                    .results()
                    .query(
                            spelling.sampleQuery(),
                            true,
                            scope,
                            (schema, row) -> rows.add(row.size() == 1 && spelling.isMeaningOfSample(row.get(0))));
        } catch (SQLException e) {
            if (!FailureKind.of(e).isServerStatus()
                    || String.valueOf(e.getSQLState()).matches("(25|28|40|53|42501).*")) {
                throw e;
            }
            if (!SqlState.SYNTAX_ERROR.matches(e)) {
                // Any other failure may pass, so it is not remembered.
                return false;
            }
        }
        boolean reads = rows.equals(List.of(true));
        answers.put(spelling, new Answer(context, reads));
        return reads;
    }

    /** Asks the server only about a quote or a backslash. */
    public String quoteLiteral(String text, CallScope scope) throws SQLException {
        return new Literals(connection.server().profile().syntax(), spelling -> reads(spelling, scope)).enquote(text);
    }

    /** A name that comes in SQL's quotes, or in the server's, is taken out of them first. */
    public String quoteIdentifier(String given, CallScope scope) throws SQLException {
        String quote = connection.server().identifierQuote(scope);
        boolean quoted = given.length() > 2
                && Stream.of(quote, "\"").anyMatch(mark -> given.startsWith(mark) && given.endsWith(mark));
        String name = quoted ? given.substring(1, given.length() - 1) : given;
        if (name.isEmpty()
                || given.length() > LONGEST_NAME
                || Stream.of(quote, "\"", "\0").anyMatch(name::contains)) {
            throw SqlState.INVALID_ARGUMENT.error("The identifier must be 1 to 128 characters, with no quote or NUL");
        }
        String escaped = connection.server().identify(scope).escapeName(name);
        if (escaped.equals(name) && name.endsWith("\\") && !reads(Spelling.PLAIN_BACKSLASH, scope)) {
            throw SqlState.INVALID_ARGUMENT.error(
                    "The identifier ends in a backslash, which this server might read as escaping the closing quote");
        }
        return quote + escaped + quote;
    }
}
