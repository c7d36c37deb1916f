package dev.jetbridge.session;

import dev.jetbridge.config.Options;
import dev.jetbridge.config.Settings;
import dev.jetbridge.dialect.KnownError;
import dev.jetbridge.dialect.Quirk;
import dev.jetbridge.dialect.ServerProfile;
import dev.jetbridge.dialect.profiles.Profiles;
import dev.jetbridge.error.SqlState;
import dev.jetbridge.ipc.Field;
import dev.jetbridge.sql.FunctionTemplates;
import dev.jetbridge.sql.SqlText;
import dev.jetbridge.transport.CallScope;
import dev.jetbridge.transport.FlightClient;
import dev.jetbridge.transport.Messages;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.arrow.flight.impl.Flight.FlightDescriptor;
import org.apache.arrow.flight.impl.Flight.FlightEndpoint;
import org.apache.arrow.flight.impl.Flight.FlightInfo;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetSqlInfo;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlInfo;
import org.jspecify.annotations.Nullable;

/** What the server is: its SqlInfo, of which any part may be missing, and the one profile that applies to it. */
public final class ServerInfo {
    /** Asks for no ids, and so for all: the Go, C++ and Java libraries fail the call for one id that they lack. */
    static final FlightDescriptor SQL_INFO = Messages.descriptor(CommandGetSqlInfo.getDefaultInstance());

    /** How the {@code Any} of a metadata command begins, after two bytes of tag and length. */
    private static final String LISTING = "type.googleapis.com/arrow.flight.protocol.sql.CommandGet";

    /** The answer is kept, and the profile depends on it, so a passing failure must not be taken for silence. */
    private static final int TRIES = 3;

    private final FlightSqlConnection connection;
    private final AtomicLong reads = new AtomicLong();
    private volatile @Nullable Map<Long, Object> values;
    private volatile ServerProfile profile = ServerProfile.GENERIC;

    /** Whether the user, the server's name or one of its replies has settled the profile. */
    private volatile boolean identified;

    private volatile boolean askedVersion;
    private volatile boolean askedForArrowJdbc;

    ServerInfo(FlightSqlConnection connection) {
        this.connection = connection;
    }

    void identifyAtConnect(CallScope scope) throws SQLException {
        Settings settings = connection.settings();
        if (settings.has(Options.DIALECT)) {
            profile = Profiles.named(settings.get(Options.DIALECT));
            identified = true;
        }
        checkPassword(settings.headers().keySet(), scope);
        try {
            identify(scope);
        } catch (SQLException e) {
            throw SqlState.CANNOT_CONNECT.error(
                    "Cannot read the server's SqlInfo: " + e.getMessage()
                            + ". To connect without it, name the server with the option dialect",
                    e.getCause());
        }
    }

    /** Some handshakes take any password, and only a call with these headers shows that it is wrong. */
    void checkPassword(Set<String> headers, CallScope scope) throws SQLException {
        List<ServerProfile> candidates = identified ? List.of(profile) : Profiles.ALL;
        if (connection.settings().has(Options.PASSWORD)
                && candidates.stream().anyMatch(each -> each.mayHaveSkippedPassword(headers))) {
            connection.session().client().ping(scope);
        }
    }

    /** The profile. Asks the server only if connecting got no sure answer, as from a gateway that had no route. */
    public ServerProfile identify(CallScope scope) throws SQLException {
        if (!identified && values == null) {
            values(scope);
        }
        return profile;
    }

    /** The same, ever more rarely, so that a server which never gives a sure answer does not cost each read a call. */
    public void identifyBeforeRead(CallScope scope) throws SQLException {
        if (Long.bitCount(reads.incrementAndGet()) == 1) {
            identify(scope);
        }
    }

    /** Never asks. */
    public ServerProfile profile() {
        return profile;
    }

    /** For the questions on which a server's versions differ. It may cost a query, the first time. */
    public ServerProfile exactProfile(CallScope scope) throws SQLException {
        if (identified && !askedVersion) {
            profile = profile.ofVersion(sql -> connection.results().text(sql, scope));
            askedVersion = true;
        }
        return profile;
    }

    /** DataFusion's own server gives no name, and only a query tells that it is that engine. */
    public FunctionTemplates functions(CallScope scope) throws SQLException {
        identify(scope);
        if (!identified && !askedVersion && names(values(scope)).isEmpty()) {
            try {
                List<String> version = new ArrayList<>();
                // Outside any transaction, which its failure might end.
                connection
                        .results()
                        .query(
                                "SELECT version()",
                                false,
                                scope,
                                (schema, row) -> version.add(String.valueOf(row.get(0))));
                recogniseName(version);
                askedVersion = !identified;
            } catch (SQLException e) {
                FailureKind failure = FailureKind.of(e);
                if (!failure.isAboutTheRequest() && !failure.isUnimplemented()) {
                    throw e;
                }
                askedVersion = failure != FailureKind.FAILED && failure.isServerStatus();
            }
        }
        return profile.functions();
    }

    /**
     * Whether the server's timestamps in milliseconds are arrow-jdbc's wall clocks. One that has no profile is asked to
     * prepare a parameter, once, since that library gives a parameter no name at all.
     */
    public boolean usesArrowJdbc() throws SQLException {
        if (!identified && !askedForArrowJdbc) {
            CallScope scope =
                    connection.scopes().forConnection(connection.settings().get(Options.CONNECT_TIMEOUT));
            SqlText sql = SqlText.withPlaceholders("SELECT CAST(? AS CHAR)");
            try {
                PreparedHandle probe =
                        connection.run(scope, attempt -> PreparedHandle.create(connection, sql, attempt));
                probe.close(CallScope.noWaiting());
                if (Stream.ofNullable(probe.parameters()).flatMap(List::stream).anyMatch(Field::nameless)) {
                    recogniseName(List.of("arrow-jdbc"));
                }
            } catch (SQLException e) {
                if (FailureKind.of(e) == FailureKind.BARE_UNIMPLEMENTED) {
                    return false;
                } else if (!FailureKind.of(e).isAboutTheRequest()) {
                    throw e;
                }
            }
            askedForArrowJdbc = true;
        }
        return profile.has(Quirk.ARROW_JDBC_TIMESTAMPS);
    }

    /** Whether the server's profile reads the error so. The error may be what identifies the server. */
    public boolean says(KnownError meaning, SQLException error) {
        if (!FailureKind.of(error).isServerStatus()) {
            return false;
        }
        String message = String.valueOf(error.getMessage());
        recognise(candidate -> candidate.recognisesError(message));
        return profile.says(meaning, message);
    }

    /** The endpoint without the locations that stand for none. They may be what identifies the server. */
    public FlightEndpoint withRealLocations(FlightEndpoint endpoint) {
        if (endpoint.getLocationCount() == 0) {
            return endpoint;
        }
        // Such a ticket is the command itself, so the server that was asked can answer it, whatever it calls itself.
        String ticket = endpoint.getTicket().getTicket().toString(StandardCharsets.ISO_8859_1);
        if (endpoint.getTicket().getTicket().equals(SQL_INFO.getCmd())
                || (profile.has(Quirk.SERVES_OWN_LISTINGS) && ticket.startsWith(LISTING, 2))) {
            return endpoint.toBuilder().clearLocation().build();
        }
        Predicate<ServerProfile> writesThem = candidate ->
                endpoint.getLocationList().stream().allMatch(each -> candidate.isPlaceholderLocation(each.getUri()));
        recognise(writesThem);
        return writesThem.test(profile) ? endpoint.toBuilder().clearLocation().build() : endpoint;
    }

    private void recogniseName(List<String> names) {
        for (String name : names) {
            recognise(candidate -> candidate.recognises(name.toLowerCase(Locale.ROOT)));
        }
    }

    private void recognise(Predicate<ServerProfile> test) {
        if (!identified) {
            Profiles.ALL.stream().filter(test).findFirst().ifPresent(found -> {
                profile = found;
                identified = true;
            });
        }
    }

    /** The value as {@code getObject} gives it, if the server sent one of that class. */
    public <T> Optional<T> find(SqlInfo id, Class<T> type, CallScope scope) throws SQLException {
        return Optional.ofNullable(values(scope).get((long) id.getNumber()))
                .filter(type::isInstance)
                .map(type::cast);
    }

    /** The mark around a name. No other that a server may claim is safe to write, so it is a backtick or SQL's own. */
    public String identifierQuote(CallScope scope) throws SQLException {
        return find(SqlInfo.SQL_IDENTIFIER_QUOTE_CHAR, String.class, scope)
                .filter(told -> told.equals("`"))
                .orElse("\"");
    }

    /**
     * Throws if calls do not reach the server just now, as far as the driver can tell. That tells a bare {@code
     * UNIMPLEMENTED} of the server's from a gateway's.
     */
    public void requireRoute(CallScope scope) throws SQLException {
        Map<Long, Object> known = values;
        if (known != null && !known.isEmpty()) {
            connection.run(
                    scope,
                    attempt -> attempt.call(
                            Operation.IDEMPOTENT,
                            () -> attempt.session().client().getFlightInfo(SQL_INFO, scope)));
        }
    }

    private static List<String> names(Map<Long, Object> info) {
        return Stream.of(SqlInfo.FLIGHT_SQL_SERVER_NAME, SqlInfo.FLIGHT_SQL_SERVER_VERSION)
                .map(id -> info.get((long) id.getNumber()))
                .filter(String.class::isInstance)
                .map(String.class::cast)
                .toList();
    }

    private Map<Long, Object> values(CallScope scope) throws SQLException {
        Map<Long, Object> known = values;
        for (int tries = 1; known == null; tries++) {
            try {
                known = fetch(scope);
            } catch (SQLException e) {
                FailureKind failure = FailureKind.of(e);
                // SqlInfo that cannot be decoded must not stop statements.
                boolean undecodable = failure == FailureKind.LOCAL
                        && String.valueOf(e.getSQLState()).matches("XX001|54000|HYC00|22.*");
                if (failure == FailureKind.BARE_UNIMPLEMENTED || says(KnownError.NEEDS_DATABASE, e)) {
                    return Map.of();
                } else if (!failure.isAboutTheRequest() && !undecodable) {
                    throw e;
                } else if (undecodable || (failure == FailureKind.FAILED && tries == TRIES)) {
                    connection
                            .warnings()
                            .add(SqlState.WARNING, "The server's SqlInfo cannot be read: " + e.getMessage());
                } else if (failure == FailureKind.FAILED) {
                    continue;
                }
                known = Map.of();
            }
            recogniseName(names(known));
            values = known;
        }
        return known;
    }

    private Map<Long, Object> fetch(CallScope scope) throws SQLException {
        return connection.run(scope, attempt -> {
            // A location that cannot be reached must be named before connecting times out.
            attempt.limitRetries(TRIES * connection.settings().hosts().size());
            FlightClient client = attempt.session().client();
            FlightInfo reply = identified ? null : client.takeSqlInfoReply();
            FlightInfo info = reply != null
                    ? reply
                    : attempt.call(Operation.IDEMPOTENT, () -> client.getFlightInfo(SQL_INFO, scope));
            Map<Long, Object> found = new HashMap<>();
            connection.results().fetch(info, attempt, (schema, row) -> {
                if (row.size() == 2 && row.get(0) instanceof Number id && row.get(1) != null) {
                    found.put(id.longValue(), row.get(1));
                }
            });
            return found;
        });
    }
}
