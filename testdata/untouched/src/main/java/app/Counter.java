package app;

public class Counter {
    @interface GuardedBy {
        String value();
    }

    @GuardedBy("this")
    private int count;

    public int next() {
        return ++count;
    }
}
