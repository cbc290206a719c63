package threadcheck.runtime;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What the generated code of a monitor calls. {@link Checks} explains {@code site} and {@code about}. */
public final class Protocols {
    private static final Map<String, Tracker> TRACKERS = new ConcurrentHashMap<>();

    private Protocols() {}

    /** Whether advice runs. */
    public static boolean isOn() {
        return Settings.ON;
    }

    /** The one tracker of the protocol that this constant describes. */
    public static Object tracker(String machine) {
        Tracker fresh = new Tracker(new Machine(machine));
        Tracker known = TRACKERS.putIfAbsent(machine, fresh);
        return known == null ? fresh : known;
    }

    /** An event on one object. */
    public static void event(Object tracker, int symbol, Object object, String site, String about) {
        if (object != null && ((Tracker) tracker).mayAffect(symbol, object)) {
            event(tracker, symbol, new Object[] {object}, site, about);
        }
    }

    /** An event on any number of objects. It does not happen if one is null. */
    public static void event(Object tracker, int symbol, Object[] objects, String site, String about) {
        for (Object object : objects) {
            if (object == null) {
                return;
            }
        }
        List<String> history = ((Tracker) tracker).fire(symbol, objects, site, about);
        if (history != null) {
            Reporter.report(site, about, null, () -> history, null);
        }
    }
}
