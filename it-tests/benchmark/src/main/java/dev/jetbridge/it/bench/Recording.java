package dev.jetbridge.it.bench;

import com.google.protobuf.ByteString;
import dev.jetbridge.it.rig.Ipc;
import dev.jetbridge.it.rig.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.arrow.flight.impl.Flight.FlightData;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * One period of a data set, serialised once.
 *
 * @param preamble the messages ahead of the first batch
 */
record Recording(ByteString schema, List<byte[]> preamble, List<byte[]> batches) {
    private static final ArrowType.Int INT32 = new ArrowType.Int(32, true);

    static Recording of(Dataset data) {
        Schema declared = schema(data, Recording::declared);
        List<byte[]> preamble = new ArrayList<>();
        preamble.add(Ipc.schema(declared).toByteArray());
        if (data.columns().contains(Column.DICTIONARY)) {
            preamble.add(dictionary().toByteArray());
        }
        Schema stored = schema(data, column -> FieldType.nullable(stored(column)));
        List<byte[]> batches = IntStream.range(0, data.period() / data.batchRows())
                .mapToObj(batch -> new Table(
                                stored, data.rows(batch * data.batchRows(), (batch + 1) * data.batchRows()))
                        .batch()
                        .toByteArray())
                .toList();
        return new Recording(Ipc.schemaBytes(declared), preamble, batches);
    }

    /** The message at a position in a stream that starts at the given batch. */
    byte[] message(int firstBatch, int position) {
        return position < preamble.size()
                ? preamble.get(position)
                : batches.get((firstBatch + position - preamble.size()) % batches.size());
    }

    /** The messages that would upload so many rows. */
    static List<FlightData> upload(Dataset data, int rows) {
        Schema schema = schema(data, Recording::declared);
        return List.of(Ipc.schema(schema), new Table(schema, data.rows(0, rows)).batch());
    }

    private static FlightData dictionary() {
        int size = Column.DICTIONARY_SIZE;
        int[] offsets = new int[size + 1];
        ByteString text = ByteString.EMPTY;
        for (int i = 0; i < size; i++) {
            text = text.concat(ByteString.copyFromUtf8(Column.dictionaryEntry(i)));
            offsets[i + 1] = text.size();
        }
        return Ipc.dictionary(
                0,
                false,
                size,
                List.of(new Ipc.Node(size, 0)),
                List.of(new byte[0], Ipc.ints(offsets), text.toByteArray()));
    }

    private static Schema schema(Dataset data, Function<Column, FieldType> type) {
        return new Schema(IntStream.range(0, data.columns().size())
                .mapToObj(
                        i -> new Field(data.label(i), type.apply(data.columns().get(i)), List.of()))
                .toList());
    }

    private static FieldType declared(Column column) {
        return column == Column.DICTIONARY
                ? new FieldType(true, ArrowType.Utf8.INSTANCE, new DictionaryEncoding(0, false, INT32))
                : FieldType.nullable(stored(column));
    }

    private static ArrowType stored(Column column) {
        return switch (column) {
            case BOOLEAN -> ArrowType.Bool.INSTANCE;
            case INT32, DICTIONARY -> INT32;
            case INT64 -> new ArrowType.Int(64, true);
            case FLOAT64 -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
            case DECIMAL -> new ArrowType.Decimal(15, 2, 128);
            case TEXT -> ArrowType.Utf8.INSTANCE;
            case BINARY -> ArrowType.Binary.INSTANCE;
            case DATE -> new ArrowType.Date(DateUnit.DAY);
            case TIME -> new ArrowType.Time(TimeUnit.MILLISECOND, 32);
            case TIMESTAMP -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
        };
    }
}
