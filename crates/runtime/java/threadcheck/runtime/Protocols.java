package threadcheck.runtime;

import java.lang.annotation.Annotation;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What the generated code of a monitor calls. {@link Checks} explains {@code site} and {@code about}. */
public final class Protocols {
    /** A class of its own, so that this one has no initialiser. */
    private static final class Trackers {
        static final Map<String, Tracker> ALL = new ConcurrentHashMap<>();
    }

    private Protocols() {}

    /** Whether advice runs. */
    public static boolean isOn() {
        return Checks.isOn();
    }

    /** The one tracker of the protocol that this constant describes. */
    public static Object tracker(String machine) {
        Headroom.require();
        Tracker fresh = new Tracker(new Machine(machine));
        Tracker known = Trackers.ALL.putIfAbsent(machine, fresh);
        return known == null ? fresh : known;
    }

    /** Whether the object's class has the annotation with this binary name. */
    public static boolean isAnnotated(Object object, String name) {
        for (Annotation annotation : object == null ? new Annotation[0] : object.getClass().getAnnotations()) {
            if (annotation.annotationType().getName().equals(name)) {
                return true;
            }
        }
        return false;
    }

    /** An event on one object. */
    public static void event(Object tracker, int symbol, Object object, String site, String about) {
        if (object != null && ((Tracker) tracker).mayAffect(symbol, 0, object)) {
            fire((Tracker) tracker, symbol, new Object[] {object}, site, about);
        }
    }

    /** An event on any number of objects. It does not happen if one is null. */
    public static void event(Object tracker, int symbol, Object[] objects, String site, String about) {
        boolean mayAffect = objects.length == 0;
        for (int index = 0; index < objects.length; index++) {
            if (objects[index] == null) {
                return;
            }
            mayAffect = mayAffect || ((Tracker) tracker).mayAffect(symbol, index, objects[index]);
        }
        if (mayAffect) {
            fire((Tracker) tracker, symbol, objects, site, about);
        }
    }

    private static void fire(Tracker tracker, int symbol, Object[] objects, String site, String about) {
        List<String> history = tracker.fire(symbol, objects, site, about);
        if (history == null) {
            return;
        }
        Headroom.require();
        if (!tracker.canBeExpected(symbol) || !Assertions.expectException()) {
            Reporter.report(site, about, null, () -> history, null);
        }
    }
}
