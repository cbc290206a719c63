package threadcheck.scheduler;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The hooks for static initialisers.
 *
 * <p>Most make only new objects, so it does not matter which thread runs them or when. Such an initialiser runs once,
 * quietly, and {@link StaticState} restores its result for each schedule. If one turns out to depend on the schedule,
 * each schedule loads the program again, and {@link ClassLocks} schedules all of them.
 */
public final class Initialisers {
    /** An initialiser that runs once, with those that it sets off. */
    static final class Nest {
        private final Actor me;
        private final boolean isOwn;
        private final List<Class<?>> running = new ArrayList<>();
        private final List<Class<?>> all = new ArrayList<>();
        private final Map<StaticState.Entry, Object> changedBefore;

        Nest(Actor me, boolean isOwn) {
            this.me = me;
            this.isOwn = isOwn;
            changedBefore = StaticState.changed();
        }

        private boolean hasOwnClassOnTop() {
            return Sites.roleOf(running.get(running.size() - 1).getName()) == Role.OWN;
        }

        /** It uses a static field that is not final. */
        void noteStatic(Class<?> type) {
            me.unscheduled++;
            Role role = Sites.roleOf(type.getName());
            if (!all.contains(type) && role.isReset()
                    && (role == Role.OWN || isOwn && me.run.actors.size() > 1 || StaticState.hasChanged(type))) {
                dependsOnSchedule(me);
            }
            me.unscheduled--;
        }

        void noteUse(Site site, Class<?> type) {
            Class<?> innermost = running.get(running.size() - 1);
            // An object that another class of own code holds may have been changed by now, or may be later.
            if (site.mayChange && !all.contains(type) && Sites.roleOf(type.getName()) == Role.OWN
                    && StaticState.holdsState(type)) {
                dependsOnSchedule(me);
            }
            // Initialisers that need each other can deadlock, or see each other half done.
            for (Class<?> above = type; above != null && type != innermost; above = above.getSuperclass()) {
                if (running.contains(above) && !above.isEnum() && me.run.actors.size() > 1 && hasOwnClassOnTop()) {
                    dependsOnSchedule(me);
                }
            }
        }

        void end() {
            if (!StaticState.absorb(changedBefore, isOwn) || !StaticState.addClasses(all)) {
                dependsOnSchedule(me);
            } else if (!isOwn && me.run.actors.size() > 1) {
                me.run.assume(Assumption.INITIALISERS);
            }
        }
    }

    private Initialisers() {}

    /** If the thread is in an initialiser, that cannot run only once. */
    static void dependsOnSchedule(Actor me) {
        if (me.nest != null) {
            me.run.learn(Facts.RELOADS, "");
        }
    }

    /** The thread is about to wait for another, or to start one. The JVM's lock on a class would be in the way. */
    static void meetsOtherThreads(Actor me) {
        if (me.nest != null) {
            dependsOnSchedule(me);
            me.run.giveUp(null, me);
        }
    }

    /** On entry to a method whose effect or result belongs to the current thread. */
    public static void dependsOnThread() {
        Actor me = Actor.current();
        if (me != null && me.isCalledByProgram()) {
            dependsOnSchedule(me);
        }
    }

    /** When the initialiser returns of a class whose state is restored although it is the JDK's or the runtime's. */
    public static void restoresClass(int number) throws ClassNotFoundException {
        Actor me = Actor.ofThisThread();
        if (me != null) {
            me.unscheduled++;
            StaticState.addJdkClass(Class.forName(Sites.get(number).frame.getClassName(), false, null));
            me.unscheduled--;
        }
    }

    /** When the constructor returns of an object that lasts, and whose state is restored. */
    public static void restoresObject(Object object) {
        Actor me = Actor.ofThisThread();
        if (me != null) {
            me.unscheduled++;
            StaticState.addObject(object);
            me.unscheduled--;
        }
    }

    /** Before an instruction that may initialise a class of the program. */
    public static void uses(int number) {
        Actor me = Actor.current();
        if (me == null || me.nest == null && !me.run.facts.reloads) {
            return;
        }
        Site site = Sites.get(number);
        Class<?> type = site.target();
        if (type != null && me.nest == null) {
            ClassLocks.initialise(me, type, site);
        } else if (type != null) {
            me.unscheduled++;
            me.nest.noteUse(site, type);
            me.unscheduled--;
        }
    }

    /** On entry to a static initialiser. */
    public static void begins(int number) {
        Actor me = Actor.ofThisThread();
        if (me == null) {
            return;
        }
        Site site = Sites.get(number);
        Class<?> type = site.target();
        if (!site.role.isReset() || type == null) {
            me.unscheduled++;
        } else if (me.run.facts.reloads) {
            ClassLocks.begin(me, type);
        } else {
            me.unscheduled++;
            me.nest = me.nest == null ? new Nest(me, site.role == Role.OWN) : me.nest;
            me.nest.running.add(type);
            me.nest.all.add(type);
            me.unscheduled--;
            me.quiet++;
        }
    }

    /** When an exception leaves it. The class can then never be used again. */
    public static void fails(int number) {
        Actor me = Actor.ofThisThread();
        if (me != null && Sites.get(number).role == Role.OWN) {
            dependsOnSchedule(me);
        }
        ends(number);
    }

    /** When it returns. */
    public static void ends(int number) {
        Actor me = Actor.ofThisThread();
        if (me == null) {
            return;
        }
        Site site = Sites.get(number);
        Class<?> type = site.target();
        if (!site.role.isReset() || type == null) {
            me.unscheduled--;
        } else if (me.run.facts.reloads) {
            ClassLocks.end(me, type);
        } else {
            me.quiet--;
            me.unscheduled++;
            me.nest.running.remove(type);
            if (me.nest.running.isEmpty()) {
                me.nest.end();
                me.nest = null;
            }
            me.unscheduled--;
        }
    }

    /** After {@code getSystemClassLoader}. A program that is loaded again must find its own classes there. */
    public static ClassLoader systemLoader(ClassLoader result) {
        Actor me = Actor.current();
        return me != null && me.run.facts.reloads ? FreshLoader.current : result;
    }
}
