package threadcheck.events;

import java.lang.ref.WeakReference;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** The sites of one class, as the crate {@code events} has encoded them. Each is decoded when it is first needed. */
final class SiteTable {
    private static final int NUMBERS_IN_RECORD = 8;

    final int first;
    final int count;
    final WeakReference<ClassLoader> loader;
    private final byte[] bytes;
    private volatile String[] texts;

    SiteTable(int first, byte[] bytes, ClassLoader loader) {
        this.first = first;
        this.bytes = bytes;
        this.loader = new WeakReference<>(loader);
        count = numberAt(0);
    }

    private int numberAt(int at) {
        return bytes[at] << 24 | (bytes[at + 1] & 0xFF) << 16 | (bytes[at + 2] & 0xFF) << 8 | bytes[at + 3] & 0xFF;
    }

    Site decode(int number) {
        int[] record = new int[NUMBERS_IN_RECORD];
        for (int part = 0; part < record.length; part++) {
            record[part] = numberAt(4 + 4 * (NUMBERS_IN_RECORD * (number - first) + part));
        }
        return new Site(number, this, record);
    }

    /** The first two are the class and its source file. */
    String text(int number) {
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
