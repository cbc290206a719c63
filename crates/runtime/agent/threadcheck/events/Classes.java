package threadcheck.events;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import jdk.internal.vm.annotation.DontInline;

/**
 * The hooks for a class's initialisation, which happens before each use of the class (JLS 12.4.2), and
 * those that keep a program from noticing the fields that its classes have gained.
 */
public final class Classes {
    private Classes() {}

    /** On entry to a static initialiser. */
    @DontInline
    public static void initialises(int site) {
        Actor actor = Actor.current();
        if (actor.quiet == 0) {
            Layout layout = Sites.get(site).target(null).layout;
            actor.acquire(initialisation(layout));
            layout.isInitialising = true;
        }
    }

    /** When it returns. */
    @DontInline
    public static void initialised(int site) {
        Actor actor = Actor.current();
        if (actor.quiet == 0) {
            Layout layout = Sites.get(site).target(null).layout;
            layout.initialised = actor.release();
            layout.isInitialising = false;
        }
    }

    /** After code has used a class in a way that initialises it. */
    @DontInline
    public static void uses(Actor actor, int site) {
        Stamp initialised = (Stamp) Sites.states[site];
        if (initialised == null || !actor.hasSeen(initialised)) {
            learnOfUse(actor, site);
        }
    }

    @DontInline
    private static void learnOfUse(Actor actor, int site) {
        if (actor.quiet == 0) {
            Layout layout = Sites.get(site).target(null).layout;
            boolean isFinal = !layout.isInitialising && Sites.states[site] == null;
            Stamp initialised = initialisation(layout);
            actor.acquire(initialised);
            if (isFinal) {
                Sites.states[site] = initialised;
            }
        }
    }

    /** After reflection has given a class that it may have initialised. */
    @DontInline
    public static void found(Object type) {
        Actor actor = Actor.current();
        if (actor.quiet == 0 && type != null) {
            actor.acquire(initialisation(Layout.of((Class<?>) type)));
        }
    }

    /** That of the class or of the nearest superclass that has an initialiser. */
    static Stamp initialisation(Layout layout) {
        for (Layout next = layout; next != null; next = next.above) {
            if (next.initialised != null) {
                return next.initialised;
            }
        }
        return Stamp.START;
    }

    /** After {@code Object.clone}. */
    @DontInline
    public static void cloned(Object copy) {
        if (copy != null) {
            Layout.of(copy.getClass()).clear(copy);
        }
    }

    /** The JDK passes all fields that reflection is to show through this. */
    public static Field[] withoutOurs(Field[] fields) {
        Field[] shown = new Field[fields.length];
        int kept = 0;
        for (Field field : fields) {
            if (!isOurs(field)) {
                shown[kept++] = field;
            }
        }
        return Arrays.copyOf(shown, kept);
    }

    private static boolean isOurs(Field field) {
        return field.getName().startsWith(Layout.PREFIX) && !Modifier.isStatic(field.getModifiers());
    }
}
