package dev.jetbridge.transport.connect;

import io.grpc.Attributes;
import io.grpc.Grpc;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.http2.DefaultHttp2LocalFlowController;
import io.netty.handler.codec.http2.Http2ConnectionHandler;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2FrameListener;
import io.netty.handler.codec.http2.Http2FrameListenerDecorator;
import io.netty.handler.codec.http2.Http2Stream;
import java.util.HashSet;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What gRPC keeps to itself about one of its sockets: the streams, their windows and their limit. On the loop only. */
final class Http2Socket {
    /** gRPC refills the socket's own window as bytes arrive, so it bounds no memory and need only be out of the way. */
    private static final int SOCKET_WINDOW = 256 << 20;

    /** A stream's window is refilled when this much of it is left. At Netty's half, a long link would carry half as much. */
    private static final float REFILL_AT = 0.875f;

    private final Channel socket;

    /** Those of the calls that have been given to this socket, and have not claimed their streams yet. */
    private final Set<StreamWindow> unclaimed = new HashSet<>();

    private int lastClaimed = -1;

    Http2Socket(Channel socket) {
        this.socket = socket;
    }

    boolean isOpen() {
        return socket.isOpen();
    }

    /** Both ends count, because sockets to different replicas may be given the same local port. */
    boolean carries(Attributes transport) {
        return socket.isActive()
                && Objects.equals(socket.localAddress(), transport.get(Grpc.TRANSPORT_ATTR_LOCAL_ADDR))
                && Objects.equals(socket.remoteAddress(), transport.get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR));
    }

    /** The server's limit on concurrent streams. Empty until it has said. */
    OptionalInt streamLimit() {
        Http2ConnectionHandler http2 = http2();
        return http2 == null || !http2.decoder().prefaceReceived()
                ? OptionalInt.empty()
                : OptionalInt.of(http2.connection().local().maxActiveStreams());
    }

    /** A call is about to leave on this socket. */
    void expect(StreamWindow window) {
        unclaimed.add(window);
    }

    /** The call has left, or never will. */
    void forget(StreamWindow window) {
        unclaimed.remove(window);
    }

    /**
     * The stream of the call whose headers have just been written. gRPC does not name it, but it reports those writes in
     * the order of their streams, for each stream that is still open. So every call must claim its own.
     */
    int claimStream() {
        Http2ConnectionHandler http2 = http2();
        if (http2 != null) {
            if (lastClaimed < 0) {
                tune(http2);
            }
            do {
                lastClaimed += 2;
            } while (http2.connection().stream(lastClaimed) == null
                    && lastClaimed < http2.connection().local().lastStreamCreated());
        }
        return lastClaimed;
    }

    void widen(int streamId, int size) {
        if (writeWindowUpdate(streamId, size)) {
            // Later, because a flush may be in progress.
            socket.eventLoop().execute(socket::flush);
        }
    }

    private void tune(Http2ConnectionHandler http2) {
        http2.setCumulator(Http2Socket::cumulate);
        http2.decoder().frameListener(new SmallFrameCopier(http2.decoder().frameListener()));
        socket.pipeline().addLast(new EarlyWidener());
        widen(0, SOCKET_WINDOW);
    }

    /**
     * Joins a read to the start of a frame that the last one left. Merging copies the whole read. Chaining keeps its buffer
     * alive while the frame waits, so that is for a buffer that is well filled.
     */
    private static ByteBuf cumulate(ByteBufAllocator allocator, ByteBuf left, ByteBuf read) {
        boolean filled = read.readableBytes() > read.capacity() / 2;
        return (filled ? ByteToMessageDecoder.COMPOSITE_CUMULATOR : ByteToMessageDecoder.MERGE_CUMULATOR)
                .cumulate(allocator, left, read);
    }

    /** False if the stream has ended, or its window is that wide already. */
    private boolean writeWindowUpdate(int streamId, int size) {
        Http2ConnectionHandler http2 = http2();
        Http2Stream stream = http2 == null ? null : http2.connection().stream(streamId);
        if (http2 == null || stream == null) {
            return false;
        }
        var flow = (DefaultHttp2LocalFlowController) http2.decoder().flowController();
        int more = size - flow.initialWindowSize(stream);
        try {
            if (more > 0) {
                flow.incrementWindowSize(stream, more);
                flow.windowUpdateRatio(stream, REFILL_AT);
            }
        } catch (Http2Exception e) {
            socket.pipeline().fireExceptionCaught(e);
        }
        return more > 0;
    }

    private @Nullable Http2ConnectionHandler http2() {
        return socket.pipeline().get(Http2ConnectionHandler.class);
    }

    /**
     * Sends a stream's wider window in the packet that opens it, which spares each call a write to the socket.
     * Until the packet has left nobody knows whose stream it is, so each gets what all of the calls may have.
     */
    private final class EarlyWidener extends ChannelOutboundHandlerAdapter {
        @Override
        public void flush(ChannelHandlerContext context) {
            Http2ConnectionHandler http2 = http2();
            if (http2 != null && !unclaimed.isEmpty()) {
                int size = Integer.MAX_VALUE;
                for (StreamWindow window : unclaimed) {
                    size = Math.min(size, window.size());
                }
                for (int id = http2.connection().local().lastStreamCreated(); id > lastClaimed; id -= 2) {
                    writeWindowUpdate(id, size);
                }
            }
            context.flush();
        }
    }

    /** A frame that waits in a window keeps its whole read buffer alive, which may be a thousand times its size. */
    private static final class SmallFrameCopier extends Http2FrameListenerDecorator {
        private static final int SMALL = 8 << 10;

        SmallFrameCopier(Http2FrameListener grpc) {
            super(grpc);
        }

        @Override
        public int onDataRead(ChannelHandlerContext context, int stream, ByteBuf data, int padding, boolean last)
                throws Http2Exception {
            ByteBuf kept = data.readableBytes() < SMALL ? Unpooled.wrappedBuffer(ByteBufUtil.getBytes(data)) : data;
            return super.onDataRead(context, stream, kept, padding, last);
        }
    }
}
