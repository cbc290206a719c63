package threadcheck.scheduler;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import threadcheck.vm.Memory;

/**
 * The hooks before an access to a field or an element. A volatile access is a scheduling point. A plain one is only
 * checked for races, and becomes one once it has raced: without a race, its order cannot differ (JLS 17.4.5).
 */
public final class Access {
    private Access() {}

    /** Before an instance field is read or written. */
    public static void field(Object object, int number) {
        Actor me = Actor.watched();
        if (me != null && object != null) {
            Site site = Sites.get(number);
            use(me, site, me.location(object, site.offset(object, false)), site.writes, site.isVolatile);
        } else if (me == null) {
            Calls.noteIfUnscheduled(number);
        }
    }

    /** Before a static field that is not final is read or written. */
    public static void staticField(int number) {
        Actor me = Actor.current();
        if (me != null && (me.isWatched() || me.nest != null)) {
            Site site = Sites.get(number);
            Class<?> type = site.target();
            if (type != null && me.isWatched()) {
                use(me, site, me.location(type, site.offset(type, true)), site.writes, site.isVolatile);
            } else if (type != null) {
                me.nest.noteStatic(type);
            }
        } else if (me == null) {
            Calls.noteIfUnscheduled(number);
        }
    }

    /** Before an element is read or written. */
    public static void element(Object array, int index, int number) {
        Actor me = Actor.watched();
        if (me != null && array != null) {
            Site site = Sites.get(number);
            use(me, site, me.location(array, index), site.writes, false);
        }
    }

    /** Before {@code System.arraycopy}. */
    public static void copies(Object from, int fromIndex, Object to, int toIndex, int length, int number) {
        Actor me = Actor.watched();
        if (me != null && fits(from, fromIndex, length) && fits(to, toIndex, length)) {
            useRanges(me, Sites.get(number), from, fromIndex, to, toIndex, length);
        }
    }

    /** Before the {@code clone} of an array, or that of {@code Object}. */
    public static void clones(Object object, int number) {
        Actor me = Actor.watched();
        if (me == null || !(object instanceof Cloneable)) {
            return;
        } else if (object.getClass().isArray()) {
            readsArray(object, number);
            return;
        }
        me.unscheduled++;
        Shape shape = StaticState.shapeIfKnown(object.getClass());
        me.unscheduled--;
        for (int at = 0; shape != null && at < shape.changing.length; at++) {
            use(me, Sites.get(number), me.location(object, shape.changing[at]), false, false);
        }
    }

    /** Before a call that reads a whole array in code which is not watched. */
    public static void readsArray(Object array, int number) {
        usesArray(array, 0, number);
    }

    /** The same for a call that reads (0) or writes (1) it. */
    public static void usesArray(Object array, int writes, int number) {
        if (Actor.watched() != null && fits(array, 0, 0)) {
            usesElements(array, 0, Array.getLength(array), writes, number);
        }
    }

    /** The same for the elements from {@code start} up to {@code end}. */
    public static void readsBetween(Object array, int start, int end, int number) {
        usesElements(array, start, end - start, 0, number);
    }

    /** The same for {@code getChars}. */
    public static void getsChars(int start, int end, Object array, int index, int number) {
        usesElements(array, index, end - start, 1, number);
    }

    /** The same for {@code length} elements. */
    public static void usesElements(Object array, int index, int length, int writes, int number) {
        Actor me = Actor.watched();
        if (me != null && fits(array, index, length)) {
            useRanges(me, Sites.get(number), writes == 0 ? array : null, index, writes == 0
                    ? null : array, index, length);
        }
    }

    private static boolean fits(Object array, int index, int length) {
        return array != null && array.getClass().isArray() && (index | length) >= 0
                && length <= Array.getLength(array) - index;
    }

    /** The JVM copies in one go, so that is one step. Either array may be null. */
    private static void useRanges(Actor me, Site site, Object from, int fromIndex, Object to, int toIndex, int length) {
        boolean isStep = site.isStep(me, false) && length > 0;
        if (isStep) {
            Step step = new Step(site, from == null ? "writes" : to == null ? "reads" : "copies");
            for (int at = 0; at < 2 * length; at++) {
                boolean writes = at >= length;
                if ((writes ? to : from) != null) {
                    Location location =
                            writes ? me.location(to, toIndex + at - length) : me.location(from, fromIndex + at);
                    Step.Touch touch = new Step.Touch(step, location, writes, false);
                    touch.nextOfStep = step.touches;
                    step.touches = touch;
                }
            }
            me.take(step);
        }
        for (int at = 0; at < length; at++) {
            if (from != null) {
                finish(me, site, me.location(from, fromIndex + at), false, false, isStep);
            }
            if (to != null) {
                finish(me, site, me.location(to, toIndex + at), true, false, isStep);
            }
        }
    }

    /** On entry to a method of {@code Field} that reads (0) or writes (1). */
    public static void reflects(Object reflected, Object object, int writes, int number) {
        Actor me = Actor.watched();
        Field field = (Field) reflected;
        Object holder = me != null && Modifier.isStatic(field.getModifiers()) ? field.getDeclaringClass() : object;
        if (me != null && holder != null) {
            me.unscheduled++;
            long offset = Memory.offset(field);
            me.unscheduled--;
            use(me, Sites.get(number), me.location(holder, offset), writes == 1,
                    Modifier.isVolatile(field.getModifiers()));
        }
    }

    /**
     * On entry to a method that reads (0) or writes (1) state of which no field is watched, such as a thread's name.
     */
    public static void usesState(Object object, int writes, int number) {
        Actor me = Actor.watched();
        if (me != null && object != null) {
            Location location = me.location(object, Location.STATE);
            me.take(new Step(Sites.get(number), writes == 1 ? "changes" : "looks at").on(location, writes == 1));
            me.spins.note(location, writes == 1);
        }
    }

    /** The same for a setting of the whole JVM, such as the default locale. */
    public static void usesSetting(int writes, int number) {
        usesState(System.class, writes, number);
    }

    /** On entry to a protocol's event, whose order among the events of its objects matters. */
    public static void firesEvent(Object tracker, Object objects, int number) {
        Object[] all = objects instanceof Object[] ? (Object[]) objects : new Object[] {objects};
        for (Object object : all.length > 0 ? all : new Object[] {tracker}) {
            usesState(object, 1, number);
        }
    }

    static void use(Actor me, Site site, Location location, boolean writes, boolean isVolatile) {
        boolean isStep = site.isStep(me, isVolatile);
        if (isStep && (writes || !me.spins.repeats(site, location))) {
            me.take(new Step(site, writes ? "writes" : "reads").on(location, writes));
        }
        finish(me, site, location, writes, isVolatile, isStep);
    }

    /** The access happens now. */
    static void finish(Actor me, Site site, Location location, boolean writes, boolean isVolatile, boolean isStep) {
        boolean mayBeReported = Races.check(me, site, location, writes, isVolatile, isStep);
        // A race that is not reported is there on purpose, and so publishes what its writer has done.
        if (isVolatile || isStep && !mayBeReported) {
            if (writes) {
                me.release(location);
            } else {
                me.acquire(location);
            }
        }
        me.spins.note(location, writes);
        if (writes && me.expired != null && (isStep || site.role == Role.OWN && !site.member.isEmpty())) {
            Timeout.noteWrite(me, site);
        }
    }
}
