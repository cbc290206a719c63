import com.google.errorprone.ErrorProneVersion;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonDeserializer;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;

/** Keeps all that does not depend on threadcheck, in files that are named by a hash of their inputs. */
final class Cache {
    private static final Gson GSON = new GsonBuilder()
            .registerTypeAdapter(byte[].class, (JsonSerializer<byte[]>)
                    (bytes, type, context) -> new JsonPrimitive(Base64.getEncoder().encodeToString(bytes)))
            .registerTypeAdapter(byte[].class, (JsonDeserializer<byte[]>)
                    (json, type, context) -> Base64.getDecoder().decode(json.getAsString()))
            .create();

    /** A change to one of these classes can change the list of mutants. */
    private static final List<Class<?>> GENERATOR =
            List.of(Mutants.class, Mutant.class, Regions.class, Protection.class, Names.class, LockName.class);

    /** A change to one of these classes can change the result of a compilation. */
    private static final List<Class<?>> COMPILER = List.of(Compilation.class, Library.class);

    private interface Computation<T> {
        T run() throws IOException;
    }

    private final Library library;
    private final Path folder;

    Cache(Path work, Library library) throws IOException {
        this.library = library;
        List<String> inputs = code(COMPILER);
        inputs.add(Runtime.version().toString());
        inputs.add(ErrorProneVersion.loadVersionFromPom().toString());
        inputs.add(hash(Files.readAllBytes(library.jar())));
        for (Path dependency : library.dependencies()) {
            inputs.add(hash(Files.readAllBytes(dependency)));
        }
        // The order of the class path does not matter, as long as no two jars have the same class.
        inputs.sort(null);
        folder = Files.createDirectories(work.resolve(hash(inputs)));
    }

    List<Mutant> mutants() throws IOException {
        List<String> inputs = code(GENERATOR);
        inputs.addAll(library.sources().values());
        return List.of(get("mutants-" + hash(inputs), Mutant[].class, () -> Mutants.find(library).toArray(Mutant[]::new)));
    }

    Compilation compile(String file, String text) throws IOException {
        return get("compiled-" + hash(List.of(file, text)), Compilation.class, () -> Compilation.of(library, file, text));
    }

    private <T> T get(String name, Class<T> type, Computation<T> computation) throws IOException {
        Path file = folder.resolve(name + ".json");
        if (!Files.exists(file)) {
            // The file appears all at once, so that an interrupted run leaves no half of an entry.
            String json = GSON.toJson(computation.run());
            Path partial = Files.writeString(Files.createTempFile(folder, name, ".partial"), json);
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        }
        return GSON.fromJson(Files.readString(file), type);
    }

    /** Returns the hashes of these classes of the harness, and of the classes that are nested in them. */
    private static List<String> code(List<Class<?>> hosts) throws IOException {
        List<String> hashes = new ArrayList<>();
        for (Class<?> host : hosts) {
            for (Class<?> member : host.getNestMembers()) {
                try (InputStream code = member.getResourceAsStream(member.getName() + ".class")) {
                    hashes.add(hash(code.readAllBytes()));
                }
            }
        }
        return hashes;
    }

    private static String hash(List<String> texts) {
        return hash(String.join("\0", texts).getBytes(StandardCharsets.UTF_8));
    }

    private static String hash(byte[] bytes) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes), 0, 12);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JVM has SHA-256", e);
        }
    }
}
