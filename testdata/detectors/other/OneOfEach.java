import static cases.Cases.*;

/** One race and one lock cycle. */
public class OneOfEach {
    static int shared;

    public static void main(String[] args) throws Exception {
        Object a = new Object(), b = new Object();
        inTurn(() -> shared = 1, () -> shared = 2);
        inTurn(() -> { synchronized (a) { synchronized (b) {} } }, () -> { synchronized (b) { synchronized (a) {} } });
    }
}
