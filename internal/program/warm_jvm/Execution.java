package judge.warm;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One run of the program, from the start of main until its threads have ended. */
final class Execution implements Runnable {
    private static final int POLL_MILLIS = 5, UNWIND_MILLIS = 1000;

    private static final ThreadGroup ROOT = Thread.currentThread().getThreadGroup().getParent();

    private static final ThreadGroup GROUP = new ThreadGroup(ROOT, "main") {
        @Override
        public void uncaughtException(Thread thread, Throwable e) {
            current.notice(e);
            if (!current.ended) {
                super.uncaughtException(thread, e);
            }
        }
    };

    private static final List<Thread> SERVER_THREADS = threads();

    static volatile Execution current;

    volatile int exitCode;
    volatile boolean hashed; // the program took an identity hash code

    private volatile boolean ended; // a fresh run's process would be gone
    private volatile boolean spoiled; // the JVM may be damaged
    private long filesAtEnd = -1; // bytes, if a thread was alive then

    private final Program program;
    private final String[] args;
    private final Globals globals = new Globals();

    Execution(Program program, String[] args) throws IOException {
        this.program = program;
        this.args = args;
    }

    /** Runs the program, and reports whether that was like a fresh run and has left nothing behind. */
    boolean complete() throws IOException, InterruptedException {
        current = this;
        Thread main = new Thread(GROUP, this, "main"); // with the stack that -Xss gives
        main.setContextClassLoader(program.newLoader());
        main.start();
        for (Thread t = main; t != null && !ended; t = awaited()) {
            t.join(POLL_MILLIS);
        }
        end();
        long deadline = System.nanoTime() + UNWIND_MILLIS * 1_000_000L;
        for (List<Thread> left = programThreads(); !left.isEmpty(); left = programThreads()) {
            if (System.nanoTime() - deadline > 0) {
                return false;
            }
            for (Thread t : left) {
                t.interrupt();
            }
            left.get(0).join(POLL_MILLIS);
        }
        return !spoiled && (filesAtEnd < 0 || filesAtEnd == sizeOfFiles());
    }

    @Override
    public void run() {
        Thread main = Thread.currentThread();
        try {
            program.callMain(main.getContextClassLoader(), args);
        } catch (InvocationTargetException e) {
            fail(main, e.getCause());
        } catch (ExceptionInInitializerError | Exit e) {
            fail(main, e);
        } catch (ReflectiveOperationException | Error e) {
            spoiled = true;
        }
    }

    private void fail(Thread main, Throwable e) {
        synchronized (this) {
            exitCode = ended ? exitCode : 1;
        }
        notice(e);
        main.getUncaughtExceptionHandler().uncaughtException(main, e);
    }

    /** A stack overflow may have struck while a class of the library was being initialised. */
    private void notice(Throwable e) {
        if (e instanceof VirtualMachineError) {
            spoiled = true;
        }
    }

    /** Unwinds a thread that has called exit. Its catch and finally blocks run, but can print nothing. */
    private static final class Exit extends Error {
        private static final long serialVersionUID = 1;

        Exit() {
            super(null, null, false, false);
        }
    }

    synchronized void exit(int code) {
        exitCode = ended ? exitCode : code & 0xff;
        end();
        throw new Exit();
    }

    private synchronized void end() {
        if (ended) {
            return;
        }
        ended = true;
        try {
            globals.close();
        } catch (IOException e) {
            spoiled = true;
        }
        if (!programThreads().isEmpty()) {
            filesAtEnd = sizeOfFiles();
        }
    }

    private static long sizeOfFiles() {
        long size = 0;
        for (File file : new File(".").listFiles()) {
            size += 1 + file.length();
        }
        return size;
    }

    /** Returns a thread that would keep a JVM alive, or null. */
    private static Thread awaited() {
        for (Thread t : programThreads()) {
            if (!t.isDaemon()) {
                return t;
            }
        }
        return null;
    }

    private static List<Thread> programThreads() {
        List<Thread> threads = threads();
        threads.removeAll(SERVER_THREADS);
        return threads;
    }

    private static List<Thread> threads() {
        for (int room = 32; ; room *= 2) {
            Thread[] threads = new Thread[room];
            int count = ROOT.enumerate(threads);
            if (count < room) {
                return new ArrayList<>(Arrays.asList(threads).subList(0, count));
            }
        }
    }
}
