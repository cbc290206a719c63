package threadcheck.events;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import threadcheck.vm.Memory;

/** Finds the lock that most accesses to a field hold, as {@code @GuardedBy} would name it. */
final class Guards {
    private static final SpinLock LOCK = new SpinLock();
    /** By the field's class and name, the sites that have held a lock. */
    private static final Map<String, List<Site>> LOCKING = new HashMap<>();

    private Guards() {}

    /** {@code object} is null for a static field. */
    @ForceInline
    static void note(Site site, Actor actor, Object object) {
        if (site.locks == null && actor.locks.held != null) {
            sample(site, actor, object);
        }
    }

    @DontInline
    private static void sample(Site site, Actor actor, Object object) {
        site.locksOwnObject = object != null && actor.locks.find(object, LockKind.MONITOR) != null;
        site.locks = actor.locks.held;
        String key = key(site);
        List<Site> sites = new ArrayList<>(2);
        sites.add(site);
        LOCK.lock();
        actor.quiet++;
        try {
            List<Site> known = LOCKING.putIfAbsent(key, sites);
            if (known != null) {
                known.add(site);
            }
        } finally {
            actor.quiet--;
            LOCK.state = 0;
        }
    }

    private static String key(Site site) {
        return site.declaring.concat(".").concat(site.member);
    }

    /** Null if no access holds a lock that the field's class can name. Call on a quiet thread. */
    static String usual(Site site, Object object) {
        String key = key(site);
        List<Site> sites = new ArrayList<>();
        LOCK.lock();
        try {
            sites.addAll(LOCKING.containsKey(key) ? LOCKING.get(key) : sites);
        } finally {
            LOCK.state = 0;
        }
        Class<?> declaring = (Class<?>) site.target(object).type.get();
        Map<String, Integer> counts = new HashMap<>();
        String best = null;
        for (Site other : declaring == null ? new ArrayList<Site>() : sites) {
            String name = other.locksOwnObject ? "this" : null;
            for (Held held = other.locks; held != null && name == null; held = held.outer) {
                name = nameOf(held, declaring, object);
            }
            if (name != null) {
                // A lock that writers hold is the better guess.
                counts.put(name, counts.getOrDefault(name, 0) + (other.writes ? 3 : 2));
                best = best == null || counts.get(name) > counts.get(best) ? name : best;
            }
        }
        return best;
    }

    /** The sample may be of another object, so a field is also taken if it alone has a lock of that class. */
    private static String nameOf(Held held, Class<?> declaring, Object object) {
        if (held.isClass) {
            return held.type.equals(declaring.getName()) ? declaring.getSimpleName() + ".class" : held.type + ".class";
        }
        List<String> alike = new ArrayList<>();
        for (Class<?> type = declaring; type != null && type.getClassLoader() != null; type = type.getSuperclass()) {
            for (Field field : fieldsOf(type)) {
                Object base = Modifier.isStatic(field.getModifiers()) ? type : object;
                Object lock = field.getType().isPrimitive() ? null : valueOf(base, type, field.getName());
                lock = lock == null || held.kind == LockKind.MONITOR ? lock : synchroniserOf(lock);
                if (lock != null && Shadow.find(lock) == held.shadow) {
                    return field.getName();
                } else if (lock != null && base == object && lock.getClass().getName().equals(held.type)) {
                    alike.add(field.getName());
                }
            }
        }
        return alike.size() == 1 ? alike.get(0) : null;
    }

    private static Field[] fieldsOf(Class<?> type) {
        try {
            return type.getDeclaredFields();
        } catch (LinkageError missingType) {
            return new Field[0];
        }
    }

    private static Object valueOf(Object base, Class<?> declaring, String field) {
        int offset = base == null ? Memory.ABSENT : Memory.offset(declaring, field);
        return offset == Memory.ABSENT ? null : Memory.getReference(base, offset);
    }

    /** The JDK's reentrant locks are known by their field {@code sync}. */
    private static Object synchroniserOf(Object lock) {
        for (Class<?> type = lock.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().startsWith("java.util.concurrent.locks.Reentrant")) {
                return valueOf(lock, type, "sync");
            }
        }
        return lock;
    }
}
