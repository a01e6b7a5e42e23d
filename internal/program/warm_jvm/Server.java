package judge.warm;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;

/**
 * Runs a Java or Kotlin program on one input after another, by the protocol of package warm. Each input gets a new class
 * loader, so the program's static fields start afresh, while the library stays loaded and compiled.
 */
public final class Server {
    /** Only a full collection unloads old classes, and closes the files that their fields hold. */
    private static final int INPUTS_PER_COLLECTION = 256;

    /** What a fresh JVM uses besides its heap. */
    private static final long RUNTIME_BYTES = 32 << 20;

    /** A shorter run is charged its wall time, since the process's CPU time is coarse and slow to read. */
    private static final long SHORT_MICROS = 10_000;

    private final DataInputStream requests = new DataInputStream(new BufferedInputStream(new FileInputStream("/dev/fd/3")));
    private final OutputStream replies = new FileOutputStream("/dev/fd/4");
    private final Charset argumentCharset = Charset.forName(System.getProperty("sun.jnu.encoding"));
    private long cpuMicros; // of the process, when last read

    private Server() throws IOException {}

    public static void main(String[] launch) {
        try {
            Server server = new Server();
            try {
                server.serve(new Program(launch));
            } catch (Unservable e) {
                server.reply("cold " + e.getMessage().replace('\n', ' '));
            }
        } catch (Throwable e) {
            System.err.println(e);
        }
        Runtime.getRuntime().halt(1); // whatever threads the program has left
    }

    private void serve(Program program) throws IOException, InterruptedException {
        cpuSinceLastRead();
        reply("ready");
        for (long inputs = 1; ; inputs++) {
            Execution execution = new Execution(program, readArguments());
            long start = System.nanoTime();
            if (!execution.complete()) {
                return;
            }
            if (execution.hashed) {
                reply("hashed");
                return;
            }
            long micros = (System.nanoTime() - start) / 1000;
            if (micros > SHORT_MICROS) {
                micros = Math.min(micros, cpuSinceLastRead());
            }
            Runtime runtime = Runtime.getRuntime();
            long heap = runtime.totalMemory() - runtime.freeMemory();
            reply("done " + execution.exitCode + " " + micros + " " + (RUNTIME_BYTES + heap));
            if (inputs % INPUTS_PER_COLLECTION == 0 || heap > runtime.maxMemory() / 4) {
                runtime.gc();
            }
        }
    }

    private String[] readArguments() throws IOException {
        String[] args = new String(requests.readNBytes(requests.readInt()), argumentCharset).split("\0", -1);
        return Arrays.copyOf(args, args.length - 1);
    }

    private void reply(String line) throws IOException {
        replies.write((line + "\n").getBytes(StandardCharsets.UTF_8));
    }

    private long cpuSinceLastRead() {
        Duration total = ProcessHandle.current().info().totalCpuDuration().orElse(null);
        if (total == null) {
            return Long.MAX_VALUE;
        }
        long before = cpuMicros;
        cpuMicros = total.toNanos() / 1000;
        return cpuMicros - before;
    }
}
