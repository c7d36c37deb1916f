package dev.jetbridge.it.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import javax.management.JMException;
import javax.management.ObjectName;

/** The measuring side of a client process: one line of answer for each command on stdin, until it closes. */
final class Meter {
    static final String TIME = "time";
    static final String HEAP = "heap";

    private Meter() {}

    /** A start is measured once, by the parent. */
    static void measure(Workload workload, Callable<Long> round) throws Exception {
        if (workload.task() == Workload.Task.FIRST_ROW) {
            long checksum = round.call();
            // The parent stops its clock at this line, so nothing else may be loaded before it.
            System.out.println(checksum);
            System.out.println(cpuNanos());
        } else {
            obey(round);
        }
    }

    private static void obey(Callable<Long> round) throws Exception {
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String command = commands.readLine(); command != null; command = commands.readLine()) {
            System.out.println(
                    command.equals(HEAP)
                            ? Long.toString(peakLiveHeap(round))
                            : time(round).line());
        }
    }

    private static long cpuNanos() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
    }

    private static Round time(Callable<Long> round) throws Exception {
        long allocated = allocatedBytes();
        long cpu = cpuNanos();
        long start = System.nanoTime();
        long checksum = round.call();
        return new Round(System.nanoTime() - start, cpuNanos() - cpu, allocatedBytes() - allocated, checksum);
    }

    // The attribute counts threads that have ended too. JDK 17 has it from update 9, but not in its API.
    private static long allocatedBytes() throws JMException {
        return (long) ManagementFactory.getPlatformMBeanServer()
                .getAttribute(new ObjectName(ManagementFactory.THREAD_MXBEAN_NAME), "TotalThreadAllocatedBytes");
    }

    /** The most that survives a full collection, sampled throughout a round. Heap in use would only show its size. */
    private static long peakLiveHeap(Callable<Long> round) throws Exception {
        FutureTask<Long> running = new FutureTask<>(round);
        new Thread(running).start();
        long peak = 0;
        do {
            Thread.sleep(20);
            System.gc();
            long live = ManagementFactory.getMemoryPoolMXBeans().stream()
                    .filter(pool -> pool.getType() == MemoryType.HEAP)
                    .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                    .sum();
            peak = Math.max(peak, live);
        } while (!running.isDone());
        running.get();
        return peak;
    }
}
