package threadcheck.scheduler;

import threadcheck.vm.Memory;

/** Unwinds a thread when its schedule has ended. Each hook that would have to wait throws it again. */
final class Over extends Error {
    private static final long serialVersionUID = 1;
    /** A thread that catches more than this will not end. */
    private static final int MOST_THROWS = 10_000;

    private static Actor latest;
    private static int throwCount;

    private Over() {
        super("the schedule has ended", null, false, false);
    }

    static Over next(Actor me) {
        me.unscheduled++;
        throwCount = me == latest ? throwCount + 1 : 1;
        latest = me;
        while (throwCount > MOST_THROWS) {
            Thread.interrupted();
            Memory.park(false, 0);
        }
        Over over = new Over();
        me.unscheduled--;
        return over;
    }
}
