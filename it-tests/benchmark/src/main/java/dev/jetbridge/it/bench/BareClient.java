package dev.jetbridge.it.bench;

import com.google.protobuf.ByteString;
import dev.jetbridge.it.rig.Ipc;
import dev.jetbridge.it.rig.Table;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.apache.arrow.flight.impl.Flight.FlightData;

/**
 * The limit: a process that makes a workload's calls with no driver. Its uploads are encoded beforehand. Where a scan
 * reads cells, it reads them from {@link ReadyRows} while the stream arrives. Arguments: the workload, the divisor of its
 * size, and the port.
 */
public final class BareClient {
    /** A schema and a batch. */
    private static final int MESSAGES_OF_A_ROW = 2;

    private final BareCalls calls;
    private final Workload workload;

    private BareClient(BareCalls calls, Workload workload) {
        this.calls = calls;
        this.workload = workload;
    }

    public static void main(String[] args) throws Exception {
        Workload workload = Workload.named(args[0]).divided(Integer.parseInt(args[1]));
        BareCalls calls = new BareCalls(BareCalls.channel(Integer.parseInt(args[2]), false));
        Meter.measure(workload, new BareClient(calls, workload).round());
        System.exit(0);
    }

    /** The number of messages, plus the checksum of the cells that are read or inserted. */
    static long expected(Workload workload) {
        return switch (workload.task()) {
            case NEXT_ONLY, ARROW_STREAM -> workload.messages();
            case PLAIN_QUERIES, PREPARED_QUERIES, FIRST_ROW -> (long) MESSAGES_OF_A_ROW * workload.size();
            case BATCH_INSERT -> Checksum.expected(workload, false);
            default -> workload.messages() + Checksum.expected(workload, false);
        };
    }

    private Callable<Long> round() throws SQLException {
        return switch (workload.task()) {
            case NEXT_ONLY, ARROW_STREAM ->
                () -> (long) calls.query(workload.scan()).join();
            case PLAIN_QUERIES, FIRST_ROW -> this::plainQueries;
            case PREPARED_QUERIES -> preparedQueries();
            case BATCH_INSERT -> insert();
            default -> scan();
        };
    }

    private Callable<Long> scan() throws SQLException {
        ReadyRows rows = new ReadyRows(workload);
        RowReader reader = new RowReader(workload);
        return () -> {
            CompletableFuture<Integer> messages = calls.query(workload.scan());
            rows.beforeFirst();
            return reader.read(0, rows) + messages.join();
        };
    }

    private long plainQueries() {
        long messages = 0;
        for (int id = 0; id < workload.size(); id++) {
            messages += calls.query(workload.lookUp(Integer.toString(id))).join();
        }
        return messages;
    }

    private Callable<Long> preparedQueries() {
        Table id = new Table(Table.of(Table.int64("id")).schema(), List.of(List.of(0L)));
        List<FlightData> values = List.of(Ipc.schema(id.schema()), id.batch());
        return () -> {
            long messages = 0;
            for (int request = 0; request < workload.size(); request++) {
                ByteString handle = calls.prepare(workload.lookUp("?"));
                messages += calls.query(handle, values).join();
                calls.close(handle);
            }
            return messages;
        };
    }

    /** The server has the checksum of what arrived. */
    private Callable<Long> insert() {
        List<FlightData> rows = Recording.upload(workload.data(), workload.size());
        return () -> {
            ByteString handle = calls.prepare(workload.insert());
            calls.update(handle, rows);
            calls.close(handle);
            return 0L;
        };
    }
}
