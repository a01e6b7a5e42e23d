package judge.warm;

import java.util.Set;

/**
 * What a program may use: its own classes, and the library's packages for computing and for input and output, less
 * whatever in them changes the JVM in a way that the server does not undo.
 */
final class Rules {
    // Both lists hold packages, classes and members. The narrowest entry decides, and what has none is refused.
    private static final Set<String> ALLOWED = words("java/awt/Point java/awt/Polygon java/awt/Rectangle java/awt/geom java/io"
        + " java/lang java/lang/invoke/ConstantBootstraps java/lang/invoke/LambdaMetafactory java/lang/invoke/StringConcatFactory"
        + " java/lang/reflect/Array java/lang/runtime java/math java/nio java/security/MessageDigest java/security/SecureRandom"
        + " java/text java/time java/util kotlin"
        + " java/lang/Runtime.availableProcessors java/lang/Runtime.exit java/lang/Runtime.freeMemory java/lang/Runtime.gc"
        + " java/lang/Runtime.getRuntime java/lang/Runtime.halt java/lang/Runtime.maxMemory java/lang/Runtime.totalMemory");

    private static final Set<String> REFUSED = words("java/io/File.deleteOnExit java/lang/Class.forName java/lang/Class.getResource"
        + " java/lang/Class.getResourceAsStream java/lang/ClassLoader java/lang/Module java/lang/ProcessBuilder java/lang/ProcessHandle"
        + " java/lang/Runtime java/lang/System.console java/lang/System.getLogger java/lang/System.inheritedChannel java/lang/System.load"
        + " java/lang/System.loadLibrary java/lang/System.setSecurityManager java/lang/ThreadGroup java/lang/foreign java/lang/invoke"
        + " java/lang/management java/lang/ref java/lang/reflect java/util/IdentityHashMap java/util/logging java/util/prefs");

    /** The members that StandIn has under the same names. */
    private static final Set<String> REDIRECTED = words("java/io/FileDescriptor.err java/io/FileDescriptor.in java/io/FileDescriptor.out"
        + " java/lang/IO.readln java/lang/System.exit java/lang/System.identityHashCode");

    private final Set<String> own;

    /** own has the binary names of the program's classes. */
    Rules(Set<String> own) {
        this.own = own;
    }

    static boolean isRedirected(String owner, String member) {
        return REDIRECTED.contains(owner + "." + member);
    }

    void checkMember(String owner, String member) throws Unservable {
        if (owner.startsWith("[") || own.contains(owner.replace('/', '.'))) {
            return;
        }
        for (String name = owner + "." + member; !ALLOWED.contains(name); ) {
            int end = Math.max(name.lastIndexOf('.'), Math.max(name.lastIndexOf('$'), name.lastIndexOf('/')));
            if (end < 0 || REFUSED.contains(name)) {
                throw new Unservable("it uses " + owner.replace('/', '.') + (member.equals("<init>") ? "" : "." + member));
            }
            name = name.substring(0, end);
        }
    }

    /**
     * Checks a name or a string. A finalizer could run during a later input, the JDK reads its own properties only once,
     * and the server has descriptors that a fresh run lacks.
     */
    void checkText(String text) throws Unservable {
        boolean descriptor = (text.startsWith("/dev/fd") || text.startsWith("/proc/")) && !text.endsWith("/fd/0");
        if (descriptor || text.equals("finalize") || text.equals("java.util.Arrays.useLegacyMergeSort") || text.startsWith("jdk.")) {
            throw new Unservable("it uses " + text);
        }
    }

    private static Set<String> words(String text) {
        return Set.of(text.split(" "));
    }
}
