import java.net.URI;
import javax.tools.SimpleJavaFileObject;

/** A Java source file that javac reads from memory. */
final class Source extends SimpleJavaFileObject {
    private final String text;

    Source(String file, String text) {
        super(URI.create("source:///" + file), Kind.SOURCE);
        this.text = text;
    }

    @Override
    public String getName() {
        return uri.getPath().substring(1);
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return text;
    }
}
