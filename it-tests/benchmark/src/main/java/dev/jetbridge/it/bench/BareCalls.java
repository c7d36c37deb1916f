package dev.jetbridge.it.bench;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.NettyChannelBuilder;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLException;
import org.apache.arrow.flight.impl.Flight;
import org.apache.arrow.flight.impl.FlightServiceGrpc;
import org.apache.arrow.flight.sql.impl.FlightSql;

/** Flight SQL's calls on gRPC alone. No result is decoded, and nothing is checked. */
final class BareCalls {
    private final ManagedChannel channel;
    private final MethodDescriptor<Flight.Ticket, byte[]> doGet = RawStream.doGet();

    BareCalls(ManagedChannel channel) {
        this.channel = channel;
    }

    static ManagedChannel channel(int port, boolean tls) throws SSLException {
        NettyChannelBuilder builder = NettyChannelBuilder.forAddress("127.0.0.1", port)
                .directExecutor()
                .flowControlWindow(64 << 20)
                .maxInboundMessageSize(Integer.MAX_VALUE);
        if (!tls) {
            return builder.usePlaintext().build();
        }
        return builder.sslContext(GrpcSslContexts.forClient()
                        .trustManager(InsecureTrustManagerFactory.INSTANCE)
                        .build())
                .build();
    }

    /** Starts to receive the result, and gives the number of its messages when it has ended. */
    CompletableFuture<Integer> query(String sql) {
        return fetch(FlightSql.CommandStatementQuery.newBuilder().setQuery(sql).build());
    }

    /** The same, once the values are bound. */
    CompletableFuture<Integer> query(ByteString handle, List<Flight.FlightData> values)
            throws InvalidProtocolBufferException {
        var command = FlightSql.CommandPreparedStatementQuery.newBuilder().setPreparedStatementHandle(handle);
        var bound = FlightSql.DoPutPreparedStatementResult.parseFrom(put(command.build(), values));
        return fetch(command.setPreparedStatementHandle(bound.getPreparedStatementHandle())
                .build());
    }

    void update(ByteString handle, List<Flight.FlightData> rows) {
        put(
                FlightSql.CommandPreparedStatementUpdate.newBuilder()
                        .setPreparedStatementHandle(handle)
                        .build(),
                rows);
    }

    ByteString prepare(String sql) throws InvalidProtocolBufferException {
        var request = FlightSql.ActionCreatePreparedStatementRequest.newBuilder()
                .setQuery(sql)
                .build();
        Any reply = Any.parseFrom(
                act("CreatePreparedStatement", request).join().get(0).getBody());
        return FlightSql.ActionCreatePreparedStatementResult.parseFrom(reply.getValue())
                .getPreparedStatementHandle();
    }

    /** Does not wait for the answer. */
    void close(ByteString handle) {
        var request = FlightSql.ActionClosePreparedStatementRequest.newBuilder()
                .setPreparedStatementHandle(handle)
                .build();
        var unused = act("ClosePreparedStatement", request);
    }

    private CompletableFuture<Integer> fetch(MessageLite command) {
        Flight.FlightInfo info = call(FlightServiceGrpc.getGetFlightInfoMethod(), List.of(descriptor(command)))
                .join()
                .get(0);
        return call(doGet, List.of(info.getEndpoint(0).getTicket())).thenApply(List::size);
    }

    private ByteString put(MessageLite command, List<Flight.FlightData> data) {
        List<Flight.FlightData> upload = new ArrayList<>(data);
        upload.set(
                0,
                data.get(0).toBuilder().setFlightDescriptor(descriptor(command)).build());
        return call(FlightServiceGrpc.getDoPutMethod(), upload).join().get(0).getAppMetadata();
    }

    private CompletableFuture<List<Flight.Result>> act(String type, MessageLite request) {
        return call(
                FlightServiceGrpc.getDoActionMethod(),
                List.of(Flight.Action.newBuilder()
                        .setType(type)
                        .setBody(pack(request))
                        .build()));
    }

    private static Flight.FlightDescriptor descriptor(MessageLite command) {
        return Flight.FlightDescriptor.newBuilder()
                .setType(Flight.FlightDescriptor.DescriptorType.CMD)
                .setCmd(pack(command))
                .build();
    }

    /** {@code Any.pack} would load protobuf's descriptors, which a start can do without. */
    private static ByteString pack(MessageLite message) {
        return Any.newBuilder()
                .setTypeUrl("type.googleapis.com/arrow.flight.protocol.sql."
                        + message.getClass().getSimpleName())
                .setValue(message.toByteString())
                .build()
                .toByteString();
    }

    private <Q, R> CompletableFuture<List<R>> call(MethodDescriptor<Q, R> method, List<Q> requests) {
        CompletableFuture<List<R>> done = new CompletableFuture<>();
        ClientCall<Q, R> call = channel.newCall(method, CallOptions.DEFAULT);
        call.start(
                new ClientCall.Listener<>() {
                    private final List<R> replies = new ArrayList<>();

                    @Override
                    public void onMessage(R reply) {
                        replies.add(reply);
                    }

                    @Override
                    public void onClose(Status status, Metadata trailers) {
                        if (status.isOk()) {
                            done.complete(replies);
                        } else {
                            done.completeExceptionally(status.asException());
                        }
                    }
                },
                new Metadata());
        call.request(Integer.MAX_VALUE);
        requests.forEach(call::sendMessage);
        call.halfClose();
        return done;
    }
}
