package dev.jetbridge.it.bench;

import java.sql.Connection;
import java.sql.DriverManager;

/** The process of one driver. Arguments: the workload, the divisor of its size, and the URL. */
public final class JdbcClient {
    private JdbcClient() {}

    public static void main(String[] args) throws Exception {
        Workload workload = Workload.named(args[0]).divided(Integer.parseInt(args[1]));
        try (Connection connection = DriverManager.getConnection(args[2])) {
            Meter.measure(workload, new JdbcWork(connection, workload)::round);
        }
        System.exit(0);
    }
}
