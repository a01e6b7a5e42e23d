package judge.warm;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;

/** The state of the JVM that a program may change, set as a fresh run finds it. */
final class Globals {
    private static final int LAUNCHER_BUFFER = 128; // of System.out; what is left in it at the end is lost

    private static final Properties PROPERTIES = (Properties) System.getProperties().clone();
    private static final Locale LOCALE = Locale.getDefault();
    private static final Locale FORMAT = Locale.getDefault(Locale.Category.FORMAT), DISPLAY = Locale.getDefault(Locale.Category.DISPLAY);

    // The streams are opened again for each input, so that a program may close them.
    private final FileInputStream in = new FileInputStream("/dev/fd/0");
    private final FileOutputStream out = new FileOutputStream("/dev/fd/1"), err = new FileOutputStream("/dev/fd/2");

    Globals() throws IOException {
        System.setProperties((Properties) PROPERTIES.clone());
        Locale.setDefault(LOCALE);
        Locale.setDefault(Locale.Category.FORMAT, FORMAT);
        Locale.setDefault(Locale.Category.DISPLAY, DISPLAY);
        TimeZone.setDefault(null);
        Thread.setDefaultUncaughtExceptionHandler(null);
        System.setIn(new BufferedInputStream(in));
        System.setOut(new PrintStream(new BufferedOutputStream(out, LAUNCHER_BUFFER), true, charset("stdout")));
        System.setErr(new PrintStream(new BufferedOutputStream(err, LAUNCHER_BUFFER), true, charset("stderr")));
        StandIn.in = in.getFD();
        StandIn.out = out.getFD();
        StandIn.err = err.getFD();
        StandIn.lines = null;
    }

    /** Closes the streams and flushes nothing, like the end of a process. */
    void close() throws IOException {
        in.close();
        out.close();
        err.close();
    }

    static Charset charset(String stream) {
        String name = Runtime.version().feature() < 19 ? null : PROPERTIES.getProperty(stream + ".encoding");
        return name == null ? Charset.defaultCharset() : Charset.forName(name);
    }
}
