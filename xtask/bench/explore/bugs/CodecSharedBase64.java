// broken: commons-codec:commons-codec:1.6
// fixed: commons-codec:commons-codec:1.7
// report: CODEC-96

import static support.Concurrently.together;

import java.nio.charset.StandardCharsets;
import org.apache.commons.codec.binary.Base64;

/**
 * An encoder keeps its buffer and position in fields, so threads that share it corrupt each other's
 * results.
 */
public final class CodecSharedBase64 {
    private CodecSharedBase64() {}

    public static void main(String[] args) throws Exception {
        Base64 codec = new Base64();
        together(() -> check(codec, "one", "b25l"), () -> check(codec, "two", "dHdv"));
    }

    private static void check(Base64 codec, String text, String expected) {
        byte[] encoded = codec.encode(text.getBytes(StandardCharsets.US_ASCII));
        String actual = new String(encoded, StandardCharsets.US_ASCII);
        if (!actual.equals(expected)) {
            throw new AssertionError(text + " was encoded as " + actual + ".");
        }
    }
}
