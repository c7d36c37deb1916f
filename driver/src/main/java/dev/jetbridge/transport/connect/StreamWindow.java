package dev.jetbridge.transport.connect;

import io.grpc.Attributes;
import io.grpc.ClientStreamTracer;
import io.grpc.Metadata;
import io.grpc.Status;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The HTTP/2 window of one call: how much its server may send that nobody has asked for. gRPC gives all calls one size,
 * which is either too small for a long link or too large for hundreds of downloads. So each starts small, and is widened
 * here. On the event loop only.
 */
public final class StreamWindow extends ClientStreamTracer.Factory {
    /** Small, so that hundreds of small downloads fit a connection's budget. */
    public static final int INITIAL = 16 << 10;

    private final Function<Attributes, @Nullable Http2Socket> sockets;
    private @Nullable Http2Socket socket;
    private int streamId;
    private int size = INITIAL;

    StreamWindow(Function<Attributes, @Nullable Http2Socket> sockets) {
        this.sockets = sockets;
    }

    /** Takes effect when the call has left, if it has not yet. A window never narrows. */
    public void widenTo(long bytes) {
        if (bytes > size) {
            size = Math.toIntExact(bytes);
            if (socket != null) {
                socket.widen(streamId, size);
            }
        }
    }

    int size() {
        return size;
    }

    /** There is one for each attempt. */
    @Override
    public ClientStreamTracer newClientStreamTracer(ClientStreamTracer.StreamInfo info, Metadata headers) {
        return new ClientStreamTracer() {
            private @Nullable Http2Socket carrier;

            @Override
            public void streamCreated(Attributes transport, Metadata headers) {
                carrier = sockets.apply(transport);
                if (carrier != null) {
                    carrier.expect(StreamWindow.this);
                }
            }

            @Override
            public void outboundHeaders() {
                socket = carrier;
                if (socket != null) {
                    socket.forget(StreamWindow.this);
                    streamId = socket.claimStream();
                    socket.widen(streamId, size);
                }
            }

            @Override
            public void streamClosed(Status status) {
                if (carrier != null) {
                    carrier.forget(StreamWindow.this);
                }
            }
        };
    }
}
