package dev.jetbridge.transport;

import com.google.protobuf.ByteString;
import dev.jetbridge.auth.CookieJar;
import dev.jetbridge.auth.CredentialChoice;
import dev.jetbridge.auth.Credentials;
import dev.jetbridge.auth.LoginKind;
import dev.jetbridge.config.HostPort;
import dev.jetbridge.config.Options;
import dev.jetbridge.config.Settings;
import dev.jetbridge.transport.connect.ChannelPool;
import dev.jetbridge.transport.connect.LoopbackServer;
import dev.jetbridge.transport.connect.Route;
import dev.jetbridge.transport.connect.Threads;
import dev.jetbridge.transport.wire.FlightMethods;
import dev.jetbridge.transport.wire.Marshalling.Request;
import io.grpc.Metadata;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.arrow.flight.impl.Flight.Action;
import org.apache.arrow.flight.impl.Flight.FlightDescriptor;
import org.apache.arrow.flight.impl.Flight.FlightEndpoint;
import org.apache.arrow.flight.impl.Flight.FlightInfo;
import org.apache.arrow.flight.impl.Flight.PollInfo;
import org.apache.arrow.flight.impl.Flight.PutResult;
import org.apache.arrow.flight.impl.Flight.Result;
import org.jspecify.annotations.Nullable;

/** A {@link FlightClient} over gRPC. */
public final class GrpcFlightClient implements FlightClient {
    private static final Duration ASYNC_ACTION_LIMIT = Duration.ofSeconds(10);
    private static final Duration LINGER = Duration.ofSeconds(5);

    private final FlightStub server;
    private final OpenHosts hosts;
    private final Peer peer;
    private final EndpointLocations locations;
    private final AtomicReference<@Nullable FlightInfo> sqlInfoReply = new AtomicReference<>();

    private GrpcFlightClient(FlightStub server, OpenHosts hosts, Peer peer) {
        this.server = server;
        this.hosts = hosts;
        this.peer = peer;
        this.locations = new EndpointLocations(server.channels());
    }

    /**
     * Reaches a server and logs in. A failure is 08001 or 28000, and {@link ConnectFailure#stepOf} tells its step.
     *
     * @param tokenSupplier asked now and whenever the server refuses its token; it wins over all other credentials
     */
    public static GrpcFlightClient connect(Settings settings, @Nullable Supplier<String> tokenSupplier, CallScope scope)
            throws SQLException {
        return connect(Connector.routes(settings), settings, tokenSupplier, scope);
    }

    /** The same, to one host of the URL and no other. */
    public static GrpcFlightClient connectTo(HostPort host, Settings settings, CallScope scope) throws SQLException {
        return connect(List.of(Route.to(host, settings.get(Options.USE_ENCRYPTION))), settings, null, scope);
    }

    private static GrpcFlightClient connect(
            List<Route> routes, Settings settings, @Nullable Supplier<String> tokenSupplier, CallScope scope)
            throws SQLException {
        Credentials credentials =
                CredentialChoice.of(settings, tokenSupplier, Threads::runInBackground, LoopbackServer::new);
        Connector.Connected connected = new Connector(settings, credentials, scope).connect(routes);
        FlightStub server = connected.server();
        GrpcFlightClient client = new GrpcFlightClient(server, new OpenHosts(server.channels()), connected.peer());
        client.sqlInfoReply.set(connected.sqlInfo());
        return client;
    }

    /** What connecting reached. */
    public Peer peer() {
        return peer;
    }

    @Override
    public FlightInfo getFlightInfo(FlightDescriptor descriptor, CallScope scope) throws SQLException {
        return server.unary(FlightMethods.GET_FLIGHT_INFO, Request.of(descriptor), scope);
    }

    @Override
    public ByteString getSchema(FlightDescriptor descriptor, CallScope scope) throws SQLException {
        return server.unary(FlightMethods.GET_SCHEMA, Request.of(descriptor), scope)
                .getSchema();
    }

    @Override
    public PollInfo pollFlightInfo(FlightDescriptor descriptor, CallScope scope) throws SQLException {
        return server.unary(FlightMethods.POLL_FLIGHT_INFO, Request.of(descriptor), scope);
    }

    @Override
    public CompletionStage<List<PollInfo>> pollFlightInfoAsync(FlightDescriptor descriptor, CallScope scope) {
        return new Call<>(server.channels(), server.login().cleanUpStamp(), FlightMethods.POLL_FLIGHT_INFO, scope)
                .send(Request.of(descriptor))
                .ending();
    }

    @Override
    public List<ByteString> doAction(String type, ByteString body, CallScope scope) throws SQLException {
        return bodies(server.call(FlightMethods.DO_ACTION, scope)
                .send(action(type, body))
                .all());
    }

    @Override
    public List<ByteString> doAction(String type, ByteString body, CallScope scope, Consumer<List<ByteString>> unwanted)
            throws SQLException {
        Call<Result> call =
                server.call(FlightMethods.DO_ACTION, scope).lingering(LINGER).send(action(type, body));
        try {
            return bodies(call.all());
        } catch (SQLException e) {
            if (scope.isStopped()) {
                var unused = call.ending().thenAccept(results -> unwanted.accept(bodies(results)));
            }
            throw e;
        }
    }

    @Override
    public CompletionStage<List<ByteString>> doActionAsync(String type, ByteString body) {
        return sendOff(action(type, body), server.login().cleanUpStamp(), new Metadata(), ASYNC_ACTION_LIMIT)
                .thenApply(GrpcFlightClient::bodies);
    }

    @Override
    public CompletionStage<?> startCleanUp(String type, ByteString body, CallScope scope) throws SQLException {
        Login login = server.login();
        return scope.cannotWait()
                ? sendOff(action(type, body), login.cleanUpStamp().inBackground(), new Metadata(), ASYNC_ACTION_LIMIT)
                : sendOff(
                        action(type, body),
                        login.stamp(scope).inBackground(),
                        login.hook().ask(),
                        CallScope.CLEAN_UP_LIMIT);
    }

    private CompletableFuture<List<Result>> sendOff(
            Request action, Login.Stamp stamp, Metadata headers, Duration limit) {
        CompletableFuture<List<Result>> ending = new Call<>(
                        server.channels(), stamp, FlightMethods.DO_ACTION, CallScope.within(Duration.ZERO))
                .withHeaders(headers)
                .within(limit)
                .send(action)
                .ending();
        hosts.track(ending);
        return ending;
    }

    @Override
    public void doCleanUp(String type, ByteString body, CallScope scope) throws SQLException {
        server.call(FlightMethods.DO_ACTION, server.login().stamp(scope).onAnySocket(), scope)
                .send(action(type, body))
                .all();
    }

    @Override
    public List<ByteString> doPut(FlightDescriptor descriptor, MessageSource data, CallScope scope)
            throws SQLException {
        return Uploader.run(server.call(FlightMethods.DO_PUT, scope), descriptor, data).stream()
                .map(PutResult::getAppMetadata)
                .toList();
    }

    @Override
    public MessageStream doGet(FlightEndpoint endpoint, ReadAhead.Share share, CallScope scope) {
        return new Download(locations, server, hosts, endpoint, share, scope).startEarly();
    }

    @Override
    public void ping(CallScope scope) throws SQLException {
        server.ping(scope, Duration.ZERO);
    }

    @Override
    public @Nullable FlightInfo takeSqlInfoReply() {
        return sqlInfoReply.getAndSet(null);
    }

    @Override
    public boolean discardCredentials() {
        return server.login().discardCredentials();
    }

    @Override
    public FlightClient successor(boolean onNextHost) throws SQLException {
        Route route = server.channels().route();
        if (onNextHost) {
            List<HostPort> all = distinctHosts();
            route = Route.to(all.get((all.indexOf(route.hosts().get(0)) + 1) % all.size()), route.tls());
        }
        return new GrpcFlightClient(
                new FlightStub(hosts.channelsTo(route), server.login().successor()), hosts, peer);
    }

    @Override
    public void logIn(CallScope scope) throws SQLException {
        if (server.login().kind() == LoginKind.PASSWORD) {
            server.logIn(scope, Duration.ZERO);
        } else {
            server.login().stamp(scope);
        }
    }

    @Override
    public String host() {
        return server.channels().route().toString();
    }

    @Override
    public boolean hasNextHost() {
        return !server.channels().route().balanced() && distinctHosts().size() > 1;
    }

    private List<HostPort> distinctHosts() {
        return server.channels().settings().hosts().stream().distinct().toList();
    }

    @Override
    public boolean takeUnresponsive() {
        return server.channels().takeUnresponsive();
    }

    @Override
    public void pinLink(boolean on) {
        server.login().pin(on);
    }

    @Override
    public CookieJar cookies() {
        return server.login().cookies();
    }

    @Override
    public void setHeader(String name, @Nullable String value) {
        server.login().setHeader(name, value);
    }

    @Override
    public void setSessionHeaders(Map<String, String> headers) {
        server.login().setSessionHeaders(headers);
    }

    @Override
    public boolean hasServerSession() {
        return server.login().hasServerSession();
    }

    @Override
    public boolean revealsLogin(ByteString bytes) {
        return server.login().secrets().showsToken(bytes.toStringUtf8());
    }

    @Override
    public void setCallHeaders(Supplier<Map<String, String>> headers) {
        server.login().hook().set(headers);
    }

    @Override
    public Map<String, String> callHeaders() throws SQLException {
        return server.login().hook().values();
    }

    @Override
    public void schedule(Runnable task, Duration delay) {
        ChannelPool channels = server.channels();
        channels.execute(() -> {
            var unused = channels.schedule(task, delay);
        });
    }

    @Override
    public void close() {
        hosts.close();
    }

    private static List<ByteString> bodies(List<Result> results) {
        return results.stream().map(Result::getBody).toList();
    }

    private static Request action(String type, ByteString body) {
        return Request.of(Action.newBuilder().setType(type).setBody(body).build());
    }
}
