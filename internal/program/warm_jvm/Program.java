package judge.warm;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/** A program's classes. They are read and rewritten once, and loaded again for each input. */
final class Program {
    private static final String SUFFIX = ".class";

    private final Map<String, byte[]> classes = new HashMap<>(); // by binary name
    private final String mainClass;

    /** Takes the end of java's command line: "-cp FOLDER CLASS" or "-jar FILE". */
    Program(String[] launch) throws IOException, Unservable {
        if (launch[0].equals("-cp")) {
            readFolder(new File(launch[1]), "");
            mainClass = launch[2];
        } else {
            try (JarFile jar = new JarFile(launch[1])) {
                for (JarEntry entry : Collections.list(jar.entries())) {
                    if (entry.getName().endsWith(SUFFIX)) {
                        add(entry.getName(), jar.getInputStream(entry).readAllBytes());
                    }
                }
                mainClass = jar.getManifest().getMainAttributes().getValue("Main-Class");
            }
        }
        Rules rules = new Rules(classes.keySet());
        for (Map.Entry<String, byte[]> entry : classes.entrySet()) {
            entry.setValue(new ClassFile(entry.getValue()).rewrite(rules));
        }
    }

    private void readFolder(File folder, String prefix) throws IOException {
        for (File file : folder.listFiles()) {
            if (file.isDirectory()) {
                readFolder(file, prefix + file.getName() + "/");
            } else if (file.getName().endsWith(SUFFIX)) {
                add(prefix + file.getName(), Files.readAllBytes(file.toPath()));
            }
        }
    }

    private void add(String path, byte[] data) {
        classes.put(path.substring(0, path.length() - SUFFIX.length()).replace('/', '.'), data);
    }

    ClassLoader newLoader() {
        return new ClassLoader(Program.class.getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                byte[] data = classes.get(name);
                if (data == null) {
                    return Class.forName(name, false, getParent());
                }
                Class<?> loaded = findLoadedClass(name);
                return loaded != null ? loaded : defineClass(name, data, 0, data.length);
            }
        };
    }

    /** Calls main as the launcher does. Since Java 25 it need not be static, nor have a parameter. */
    void callMain(ClassLoader loader, String[] args) throws ReflectiveOperationException {
        Class<?> type = loader.loadClass(mainClass);
        Method main = findMain(type);
        main.setAccessible(true);
        Object receiver = null;
        if (!Modifier.isStatic(main.getModifiers())) {
            Constructor<?> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            receiver = constructor.newInstance();
        }
        main.invoke(receiver, main.getParameterCount() == 0 ? new Object[0] : new Object[] {args});
    }

    private static Method findMain(Class<?> type) throws NoSuchMethodException {
        try {
            return type.getDeclaredMethod("main", String[].class);
        } catch (NoSuchMethodException e) {
            return type.getDeclaredMethod("main");
        }
    }
}
