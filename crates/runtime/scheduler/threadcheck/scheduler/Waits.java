package threadcheck.scheduler;

import java.time.Duration;
import threadcheck.vm.Memory;

/** The hooks in place of {@code sleep}, {@code park} and {@code unpark}. */
public final class Waits {
    private static final class Permit implements Location.Gate {
        private final Actor owner;

        Permit(Actor owner) {
            this.owner = owner;
        }

        @Override
        public boolean isShut() {
            return !owner.hasPermit;
        }
    }

    private static final class Sleep extends Step {
        Sleep(Site site) {
            super(site, "sleeps");
        }

        @Override
        boolean isMet() {
            return false;
        }
    }

    private static final class Park extends Step {
        private final Sections.Section section;

        Park(Site site, Sections.Section section) {
            super(site, section == null ? "parks" : section.verbAfterWait());
            this.section = section;
        }

        @Override
        Thread holder() {
            return section == null ? null : section.holder();
        }
    }

    private Waits() {}

    /** In place of {@code Thread.sleep}. */
    public static void sleeps(long millis, int number) throws InterruptedException {
        sleeps(millis, 0, number);
    }

    /** In place of {@code Thread.sleep}. */
    public static void sleeps(Object duration, int number) throws InterruptedException {
        Duration time = (Duration) duration;
        if (!time.isNegative()) {
            long seconds = Math.min(time.getSeconds(), Long.MAX_VALUE / 2000);
            sleeps(1000 * seconds + time.getNano() / 1_000_000, time.getNano() % 1_000_000, number);
        }
    }

    /** In place of {@code Thread.sleep}. */
    public static void sleeps(long millis, int nanos, int number) throws InterruptedException {
        Actor me = Actor.current();
        if (me == null || !Time.isValid(millis, nanos)) {
            Thread.sleep(millis, nanos);
            return;
        }
        Step step = new Sleep(Sites.get(number)).interruptible(me);
        step.timeout = Timeout.of(me, Time.nanosOf(millis, nanos), Timeout.Kind.SLEEP);
        me.take(step);
        me.spins.hasSlept = true;
        if (me.isInterrupted && step.timeout != null) {
            step.timeout.noteInterrupt(me);
        }
        Interrupts.check(me, "sleep interrupted");
    }

    private static Location permit(Actor me, Actor owner) {
        Location location = me.location(owner.thread, Location.PERMIT);
        location.gate = location.gate == null ? new Permit(owner) : location.gate;
        return location;
    }

    /** In place of {@code Unsafe.park}. An absolute time is in milliseconds, and any other in nanoseconds. */
    public static void parks(Object unsafe, boolean isAbsolute, long time, int number) {
        Actor me = Actor.current();
        if (me == null) {
            Memory.park(isAbsolute, time);
            return;
        }
        Sections.Section section = Sections.atomic(me);
        boolean isDirect = section == null && me.caller != null && me.caller.member.startsWith("park");
        Step step = new Park(Sites.get(number), section);
        if (section != null) {
            section.addTo(step);
        }
        step.behind(permit(me, me), true).interruptible(me);
        if (isAbsolute || time != 0) {
            long nanos = isAbsolute ? Time.nanosOf(Math.max(0, time - Time.millisOf(me)), 0) : Math.max(0, time);
            step.timeout = Timeout.of(me, nanos, isDirect ? Timeout.Kind.SILENT : Timeout.Kind.TOLD);
        }
        if (isDirect || section != null && section.isCondition()) {
            me.run.assume(Assumption.WAKEUPS);
        }
        boolean isHidden = !me.isWatched();
        me.mustStep = section != null;
        me.take(step);
        if (isHidden && step.count == 0) {
            Dependencies.addWrite(me, permit(me, me));
        }
        if (me.hasPermit || step.hasExpired) {
            me.spins.effect();
        }
        me.hasPermit = false;
        if (section != null) {
            me.acquire(section.location);
        }
    }

    /** In place of {@code Unsafe.unpark}. */
    public static void unparks(Object unsafe, Object thread, int number) {
        Actor me = Actor.current();
        if (me != null && thread instanceof Thread && me.isWatched()) {
            Actor known = me.run.actorOf((Thread) thread);
            Location location = known == null ? me.location(thread, Location.PERMIT) : permit(me, known);
            me.take(new Step(Sites.get(number), "unparks").on(location, true));
        }
        Actor target = me != null && thread instanceof Thread ? me.run.actorOf((Thread) thread) : null;
        if (target == null) {
            Memory.unpark(thread);
            return;
        } else if (!me.isWatched()) {
            Dependencies.addWrite(me, permit(me, target));
        }
        if (!target.hasPermit) {
            me.spins.effect();
        }
        target.hasPermit = true;
    }
}
