package judge.warm;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Checks one of a program's class files against Rules, and makes it call StandIn. */
final class ClassFile {
    private static final int UTF8 = 1, LONG = 5, DOUBLE = 6, CLASS = 7, FIELD = 9, METHOD = 10, INTERFACE_METHOD = 11, NAME_AND_TYPE = 12;

    /** The bytes that follow each tag in the constant pool. */
    private static final int[] SIZES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

    private static final String STAND_IN = "judge/warm/StandIn", RUNTIME = "java/lang/Runtime";

    /** An entry of the constant pool: a text, or else the bytes after its tag. */
    private static final class Constant {
        int tag;
        String text;
        ByteBuffer body;
    }

    private final byte[] data;
    private final List<Constant> pool = new ArrayList<>(); // null where an index is unused
    private final ByteBuffer rest; // what follows the pool

    ClassFile(byte[] data) throws IOException {
        this.data = data;
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(data, 8, data.length - 8));
        pool.add(null);
        for (int count = in.readUnsignedShort(); pool.size() < count; ) {
            Constant c = new Constant();
            c.tag = in.readUnsignedByte();
            if (c.tag == UTF8) {
                c.text = in.readUTF();
            } else {
                c.body = ByteBuffer.wrap(in.readNBytes(SIZES[c.tag]));
            }
            pool.add(c);
            if (c.tag == LONG || c.tag == DOUBLE) {
                pool.add(null);
            }
        }
        rest = ByteBuffer.wrap(in.readAllBytes());
    }

    /** Returns the class file to load in place of this one. */
    byte[] rewrite(Rules rules) throws IOException, Unservable {
        int standIn = add(CLASS, add(STAND_IN));
        for (Constant c : pool) {
            if (c != null && c.tag >= FIELD && c.tag <= INTERFACE_METHOD) {
                String owner = name(c.body.getChar(0)), member = name(c.body.getChar(2));
                if (Rules.isRedirected(owner, member)) {
                    c.body.putChar(0, (char) standIn);
                } else {
                    rules.checkMember(owner, member);
                }
            }
        }
        for (Constant c : pool) {
            if (c != null && c.tag == UTF8) {
                rules.checkText(c.text);
                // The methods of Runtime take a receiver, so its whole type is replaced.
                c.text = c.text.equals(RUNTIME) ? STAND_IN + "$Runtime" : c.text.replace("L" + RUNTIME + ";", "L" + STAND_IN + "$Runtime;");
            }
        }
        byte[] tail = withHashCode(standIn);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.write(data, 0, 8);
        if (pool.size() > Character.MAX_VALUE) {
            throw new Unservable("it has a class with too many constants");
        }
        out.writeShort(pool.size());
        for (Constant c : pool) {
            if (c == null) {
                continue;
            }
            out.write(c.tag);
            if (c.tag == UTF8) {
                out.writeUTF(c.text);
            } else {
                out.write(c.body.array());
            }
        }
        out.write(tail);
        return bytes.toByteArray();
    }

    /** Returns what follows the pool. A class that would inherit Object's hashCode gets one that calls StandIn. */
    private byte[] withHashCode(int standIn) {
        boolean inherits = !Modifier.isInterface(rest.getChar(0)) && rest.getChar(4) != 0 && name(rest.getChar(4)).equals("java/lang/Object");
        rest.position(8 + 2 * rest.getChar(6));
        members();
        int methodsAt = rest.position();
        List<String> methods = members();
        if (!inherits || methods.contains("hashCode()I")) {
            return rest.array();
        }
        int target = add(METHOD, standIn, add(NAME_AND_TYPE, add("identityHashCode"), add("(Ljava/lang/Object;)I")));
        byte[] code = {0x2a, (byte) 0xb8, (byte) (target >> 8), (byte) target, (byte) 0xac}; // aload_0, invokestatic, ireturn
        ByteBuffer out = ByteBuffer.allocate(rest.capacity() + 26 + code.length);
        out.put(rest.array(), 0, methodsAt).putChar((char) (methods.size() + 1));
        out.put(shorts(Modifier.PUBLIC, add("hashCode"), add("()I"), 1, add("Code"))).putInt(12 + code.length);
        out.put(shorts(1, 1)).putInt(code.length).put(code).put(shorts(0, 0)); // one stack slot and local; no handlers or attributes
        return out.put(rest.position(methodsAt + 2)).array();
    }

    /** Reads a table of fields or methods, and returns each one's name and descriptor. */
    private List<String> members() {
        List<String> members = new ArrayList<>();
        for (int count = rest.getChar(); count > 0; count--) {
            rest.getChar(); // access flags
            members.add(pool.get(rest.getChar()).text + pool.get(rest.getChar()).text);
            for (int attributes = rest.getChar(); attributes > 0; attributes--) {
                rest.position(rest.position() + 6 + rest.getInt(rest.position() + 2));
            }
        }
        return members;
    }

    /** Returns the name in a CLASS or a NAME_AND_TYPE. */
    private String name(int index) {
        return pool.get(pool.get(index).body.getChar(0)).text;
    }

    private int add(String text) {
        int index = add(UTF8);
        pool.get(index).text = text;
        return index;
    }

    private int add(int tag, int... indexes) {
        Constant c = new Constant();
        c.tag = tag;
        c.body = ByteBuffer.wrap(shorts(indexes));
        pool.add(c);
        return pool.size() - 1;
    }

    private static byte[] shorts(int... values) {
        ByteBuffer bytes = ByteBuffer.allocate(2 * values.length);
        for (int value : values) {
            bytes.putChar((char) value);
        }
        return bytes.array();
    }
}
