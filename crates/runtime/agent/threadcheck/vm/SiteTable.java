package threadcheck.vm;

import java.lang.ref.WeakReference;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** The sites of one class, as the crate {@code events} has encoded them. Each is decoded when it is first needed. */
public final class SiteTable {
    /** A site's flags. The crate {@code events} explains them. */
    public static final int WRITES = 1;
    public static final int IS_OWN = 2;
    public static final int IS_ACCEPTED = 4;
    public static final int IS_STATIC = 8;
    public static final int IS_VOLATILE = 16;
    public static final int IS_UNGUARDED = 32;
    public static final int MAY_CHANGE = 64;

    private static final int NUMBERS_IN_RECORD = 8;

    public final int first;
    public final int count;
    public final WeakReference<ClassLoader> loader;
    private final byte[] bytes;
    private volatile String[] texts;

    public SiteTable(int first, byte[] bytes, ClassLoader loader) {
        this.first = first;
        this.bytes = bytes;
        this.loader = new WeakReference<>(loader);
        count = numberAt(0);
    }

    private int numberAt(int at) {
        return bytes[at] << 24 | (bytes[at + 1] & 0xFF) << 16 | (bytes[at + 2] & 0xFF) << 8 | bytes[at + 3] & 0xFF;
    }

    /** Its flags, method, line, owner, declaring class, name, position and count. A text is its number. */
    public int[] record(int number) {
        int[] record = new int[NUMBERS_IN_RECORD];
        for (int part = 0; part < record.length; part++) {
            record[part] = numberAt(4 + 4 * (NUMBERS_IN_RECORD * (number - first) + part));
        }
        return record;
    }

    /** The first two are the class and its source file. */
    public String text(int number) {
        if (texts == null) {
            String[] all = new String[16];
            int at = 4 + 4 * NUMBERS_IN_RECORD * count;
            for (int next = 0; at < bytes.length; next++) {
                int length = numberAt(at);
                all = next < all.length ? all : Arrays.copyOf(all, 2 * next);
                all[next] = new String(bytes, at + 4, length, StandardCharsets.UTF_8);
                at += 4 + length;
            }
            texts = all;
        }
        return texts[number];
    }
}
