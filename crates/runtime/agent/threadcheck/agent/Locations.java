package threadcheck.agent;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Tells by where a class comes from whether it is the program's own. */
final class Locations {
    static final Place NOWHERE = new Place("", false, "");
    /** Where Maven and Gradle put the jar of a module. */
    private static final String[] OUTPUTS = {"target", "build" + File.separator + "libs"};

    private final Map<String, Place> known = new ConcurrentHashMap<>();
    private final File mainJar = findMainJar();
    private final String project;
    private final List<File> ownArchives = new ArrayList<>();

    /** A folder or an archive. */
    static final class Place {
        final String name;
        final boolean isOwn;
        /** Its path if it is a folder, or else "". */
        final String folder;

        Place(String name, boolean isOwn, String folder) {
            this.name = name;
            this.isOwn = isOwn;
            this.folder = folder;
        }
    }

    /** The jars that are built under {@code project} are its own too, unless that is "". */
    Locations(String project, List<String> ownFiles) {
        this.project = project;
        for (String file : ownFiles) {
            ownArchives.add(canonical(new File(file)));
        }
    }

    /** For the location of a class's code source, which a class that was made at run time may lack. */
    Place of(URL location) {
        String name = location == null ? "" : location.toString();
        Place place = known.get(name);
        if (place == null) {
            place = find(name, location);
            known.put(name, place);
        }
        return place;
    }

    private Place find(String name, URL location) {
        if (name.isEmpty() || !location.getProtocol().equals("file")) {
            // Spring Boot's own URLs, for the classes and the libraries inside one archive.
            return new Place(name, name.contains("BOOT-INF/classes") || name.contains("WEB-INF/classes"), "");
        }
        File file = fileOf(location);
        if (file.isDirectory()) {
            return new Place(name, true, file.getPath());
        }
        // Tomcat names a WAR that it has not unpacked for its classes, and has other URLs for its libraries.
        boolean isNamed = file.equals(mainJar) || ownArchives.contains(file);
        return new Place(name, isNamed || name.endsWith(".war") || isBuiltHere(file), "");
    }

    private boolean isBuiltHere(File jar) {
        String folder = String.valueOf(jar.getParent());
        boolean isOutput = false;
        for (String output : OUTPUTS) {
            isOutput |= folder.endsWith(File.separator + output);
        }
        return isOutput && !project.isEmpty() && folder.startsWith(project + File.separator);
    }

    private static File fileOf(URL location) {
        try {
            return canonical(new File(location.toURI()));
        } catch (URISyntaxException | IllegalArgumentException notEscaped) {
            return canonical(new File(location.getPath()));
        }
    }

    private static File canonical(File file) {
        try {
            return file.getCanonicalFile();
        } catch (IOException unresolved) {
            return file.getAbsoluteFile();
        }
    }

    /** That of {@code java -jar}, or null. */
    private static File findMainJar() {
        String path = System.getProperty("java.class.path", "");
        boolean isStartedFromIt = !path.isEmpty() && System.getProperty("sun.java.command", "").startsWith(path);
        return isStartedFromIt ? canonical(new File(path)) : null;
    }
}
