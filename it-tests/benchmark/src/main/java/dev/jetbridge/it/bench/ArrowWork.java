package dev.jetbridge.it.bench;

import dev.jetbridge.api.ArrowResult;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** Copies a result's Arrow stream through a buffer, as a reader would, and counts its messages, as bare gRPC does. */
final class ArrowWork {
    /** Where a flatbuffer's vtable keeps the offset of {@code Message.bodyLength}, its fourth field. */
    private static final int BODY_LENGTH_SLOT = 10;

    private ArrowWork() {}

    static long countMessages(Connection connection, String sql) throws SQLException, IOException {
        try (Statement statement = connection.createStatement();
                InputStream in =
                        statement.executeQuery(sql).unwrap(ArrowResult.class).arrowStream()) {
            byte[] buffer = new byte[1 << 16];
            long messages = 0;
            for (int length = take(in, 8).getInt(4);
                    length > 0;
                    length = take(in, 8).getInt(4)) {
                for (long left = bodyLength(take(in, length)); left > 0; ) {
                    left -= in.read(buffer, 0, (int) Math.min(left, buffer.length));
                }
                messages++;
            }
            return messages;
        }
    }

    private static ByteBuffer take(InputStream in, int length) throws IOException {
        return ByteBuffer.wrap(in.readNBytes(length)).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static long bodyLength(ByteBuffer header) {
        int table = header.getInt(0);
        int vtable = table - header.getInt(table);
        int field = header.getShort(vtable) > BODY_LENGTH_SLOT ? header.getShort(vtable + BODY_LENGTH_SLOT) : 0;
        return field == 0 ? 0 : header.getLong(table + field);
    }
}
