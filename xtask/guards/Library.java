import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** A library's classes, its sources, and the jars that it depends on. */
record Library(Path jar, List<Path> dependencies, Map<String, byte[]> entries, Map<String, String> sources) {
    /** JVMS 4.1: the major version follows the magic number and the minor version. */
    private static final int MAJOR_VERSION_OFFSET = 6;

    /** JVMS 4.1: a class file for Java N has the major version N + 44. */
    private static final int MAJOR_VERSION_BASE = 44;

    static Library read(Path jar, Path sourcesJar, List<Path> dependencies) throws IOException {
        Map<String, String> sources = new TreeMap<>();
        for (Map.Entry<String, byte[]> entry : unzip(sourcesJar).entrySet()) {
            if (isOrdinary(entry.getKey(), ".java")) {
                sources.put(entry.getKey(), new String(entry.getValue(), StandardCharsets.UTF_8));
            }
        }
        return new Library(jar, dependencies, unzip(jar), sources);
    }

    String dependencyPath() {
        return dependencies.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
    }

    /**
     * Returns the options that compile a source file against the library. The target is the
     * library's own, so that private members are reached through accessors if they are in the jar.
     */
    List<String> javacOptions() {
        String classPath = dependencies.isEmpty() ? jar.toString() : jar + File.pathSeparator + dependencyPath();
        String release = Integer.toString(release());
        return new ArrayList<>(List.of(
                "-g", "-proc:none", "-implicit:none", "-sourcepath", "",
                "-source", release, "-target", release, "-classpath", classPath));
    }

    /** Writes the jar with these classes in place of all that have the same top-level classes. */
    void writeWith(Map<String, byte[]> classes, Path target) throws IOException {
        Set<String> replaced = classes.keySet().stream().map(Library::topLevel).collect(Collectors.toSet());
        Map<String, byte[]> merged = new TreeMap<>(entries);
        merged.keySet().removeIf(name -> name.endsWith(".class") && replaced.contains(topLevel(name)));
        merged.putAll(classes);
        try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(target)))) {
            zip.setLevel(Deflater.NO_COMPRESSION);
            for (Map.Entry<String, byte[]> entry : merged.entrySet()) {
                zip.putNextEntry(new ZipEntry(entry.getKey()));
                zip.write(entry.getValue());
            }
        }
    }

    private int release() {
        int release = 8;
        for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
            if (isOrdinary(entry.getKey(), ".class")) {
                int major = ByteBuffer.wrap(entry.getValue()).getShort(MAJOR_VERSION_OFFSET);
                release = Math.max(release, major - MAJOR_VERSION_BASE);
            }
        }
        return release;
    }

    private static String topLevel(String classFile) {
        return classFile.replaceFirst("(\\$[^/]*)?\\.class$", "");
    }

    private static boolean isOrdinary(String name, String extension) {
        return name.endsWith(extension) && !name.startsWith("META-INF/") && !name.endsWith("-info" + extension);
    }

    private static Map<String, byte[]> unzip(Path jar) throws IOException {
        Map<String, byte[]> entries = new TreeMap<>();
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (!entry.isDirectory()) {
                    entries.put(entry.getName(), zip.getInputStream(entry).readAllBytes());
                }
            }
        }
        return entries;
    }
}
