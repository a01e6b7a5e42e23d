package judge.warm;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.IOError;
import java.io.IOException;
import java.io.InputStreamReader;

/** What a program's classes use in place of the members that Rules redirects. */
public final class StandIn {
    public static FileDescriptor in, out, err;

    static BufferedReader lines;

    public static void exit(int code) {
        Execution.current.exit(code);
    }

    /** A fresh JVM gives the same codes every time, and a warm one cannot give those. */
    public static int identityHashCode(Object object) {
        Execution.current.hashed = true;
        return System.identityHashCode(object);
    }

    public static synchronized String readln() {
        if (lines == null) {
            lines = new BufferedReader(new InputStreamReader(System.in, Globals.charset("stdin")));
        }
        try {
            return lines.readLine();
        } catch (IOException e) {
            throw new IOError(e);
        }
    }

    public static String readln(String prompt) {
        System.out.print(prompt);
        return readln();
    }

    /** Replaces java.lang.Runtime. */
    public static final class Runtime {
        private static final java.lang.Runtime REAL = java.lang.Runtime.getRuntime();

        public static Runtime getRuntime() { return new Runtime(); }
        public void exit(int code) { StandIn.exit(code); }
        public void halt(int code) { StandIn.exit(code); }
        public void gc() { REAL.gc(); }
        public int availableProcessors() { return REAL.availableProcessors(); }
        public long freeMemory() { return REAL.freeMemory(); }
        public long maxMemory() { return REAL.maxMemory(); }
        public long totalMemory() { return REAL.totalMemory(); }
    }
}
