package threadcheck.events;

/** A lock that a thread holds, and through {@link #outer} those that it took before. */
final class Held {
    final Shadow shadow;
    final LockKind kind;
    final int site;
    final Held outer;
    /** The length of the list. */
    final int depth;
    /** The name of its class, or of the class that it is. */
    final String type;
    final boolean isClass;
    /** It is null once the lock is released, as a history keeps this node longer than that. */
    Object lock;
    int count = 1;

    Held(Object lock, Shadow shadow, LockKind kind, int site, Held outer) {
        this.lock = lock;
        this.shadow = shadow;
        this.kind = kind;
        this.site = site;
        this.outer = outer;
        depth = outer == null ? 1 : outer.depth + 1;
        isClass = lock instanceof Class;
        type = (isClass ? (Class<?>) lock : lock.getClass()).getName();
    }

    /** The list without one of its nodes. The nodes before that are copied. */
    Held without(Held released) {
        if (this == released) {
            return outer;
        }
        Held copy = new Held(lock, shadow, kind, site, outer.without(released));
        copy.count = count;
        lock = null;
        return copy;
    }

    /** Such as "the monitor of a.B (locked at a.B.m(B.java:12))", for each lock of a list that may be null. */
    static String describe(Held locks) {
        StringBuilder text = new StringBuilder();
        for (Held held = locks; held != null; held = held.outer) {
            Site site = Sites.get(held.site);
            text.append(held == locks ? "" : " and ");
            text.append(held.kind.describe(held.isClass ? held.type + ".class" : held.type, 0));
            text.append(site == null ? "" : " (locked at " + site.place() + ")");
        }
        return locks == null ? "no lock" : text.toString();
    }
}
