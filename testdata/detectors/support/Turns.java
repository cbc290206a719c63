package threadcheck.testing;

/** Orders threads in time and not by happens-before, for classes under {@code threadcheck} get no events. */
public final class Turns {
    private volatile int turn;

    public void await(int wanted) {
        while (turn < wanted) Thread.yield();
    }

    /** Only the thread whose turn it is may call this. */
    public void next() {
        turn++;
    }
}
