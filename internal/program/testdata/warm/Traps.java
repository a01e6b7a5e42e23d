package contest.traps;

import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.function.*;

// Does what its first argument names.
public class Traps {
    static int runs;
    static final ThreadLocal<int[]> LOCAL = ThreadLocal.withInitial(() -> new int[1]);

    static class Node {}

    static class Key {
        public int hashCode() { return 7; }
    }

    static class Broken {
        static int value = Integer.parseInt("x");
    }

    static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }

    static void echo(InputStream in) throws IOException {
        try (in) {
            System.out.print(new String(in.readAllBytes()));
        }
    }

    static void sleep(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            System.out.print("interrupted");
        }
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
        case "arguments":
            System.out.print(Arrays.toString(args));
            break;
        case "state":
            System.out.print(runs++ + " " + LOCAL.get()[0]++ + " " + System.getProperty("seen") + " " + System.getProperty("ONLINE_JUDGE")
                + String.format(" %.1f ", 0.5) + TimeZone.getDefault().getID().equals("Asia/Tokyo") + " " + new File("left").createNewFile()
                + " " + Thread.getDefaultUncaughtExceptionHandler() + " " + Thread.currentThread().getName() + " " + Thread.activeCount()
                + " " + (char) System.in.read());
            System.setProperty("seen", "yes");
            System.clearProperty("ONLINE_JUDGE");
            Locale.setDefault(Locale.GERMANY);
            TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
            Thread.setDefaultUncaughtExceptionHandler((t, e) -> {});
            System.setIn(new ByteArrayInputStream(new byte[0]));
            System.setOut(System.err);
            break;
        case "exit":
            try {
                System.out.print("before");
                System.exit(0);
            } catch (Throwable e) {
                System.out.print("catch");
                System.exit(9);
            } finally {
                System.out.print("finally");
            }
            break;
        case "halt":
            Runtime runtime = Runtime.getRuntime();
            runtime.halt(259);
            break;
        case "exit reference":
            IntConsumer exit = System::exit;
            exit.accept(4);
            break;
        case "exit in a thread":
            new Thread(() -> System.exit(5)).start();
            sleep(600_000);
            break;
        case "exit with a file":
            try (PrintWriter out = new PrintWriter("output.txt")) {
                out.print("lost");
                System.exit(0);
            }
            break;
        case "late thread":
            Thread main = Thread.currentThread();
            new Thread(null, () -> {
                while (main.isAlive()) {
                    sleep(1);
                }
                new Thread(() -> System.out.print(depth(1000))).start();
            }, "", 1 << 26).start();
            break;
        case "daemon":
            Thread daemon = new Thread(() -> sleep(600_000));
            daemon.setDaemon(true);
            daemon.start();
            break;
        case "endless daemon":
            Thread endless = new Thread(() -> {
                while (true) {
                    sleep(600_000);
                }
            });
            endless.setDaemon(true);
            endless.start();
            break;
        case "descriptors":
            try (InputStream in = new FileInputStream(FileDescriptor.in); OutputStream out = new FileOutputStream(FileDescriptor.out)) {
                in.transferTo(out);
            }
            System.out.print("closed");
            break;
        case "device":
            echo(new FileInputStream("/dev/stdin"));
            echo(Files.newInputStream(Paths.get("/dev/stdin")));
            break;
        case "close":
            echo(System.in);
            System.out.close();
            System.err.close();
            System.out.print("closed");
            break;
        case "unflushed":
            new PrintWriter(System.out).print("lost");
            System.out.write('a');
            System.out.write('\n');
            System.out.write('b');
            break;
        case "throw":
            System.out.print("before");
            throw new IllegalStateException("thrown");
        case "throw in a thread":
            new Thread(() -> System.out.print(Broken.value)).start();
            break;
        case "deep":
            System.out.print(depth(500_000));
            break;
        case "overflow":
            new Thread(null, () -> depth(-1), "", 1 << 20).start();
            break;
        case "lambdas":
            List<Integer> list = new ArrayList<>(List.of(1, 3, 2));
            list.sort(Comparator.comparing(x -> -x));
            System.out.print(list + " " + list.stream().mapToInt(x -> x).sum() + " " + new Key().hashCode() + " " + 5_000_000_000L);
            break;
        case "identity":
            System.out.print(new HashSet<>(List.of(new Node(), new Node())).size());
            break;
        }
    }
}
