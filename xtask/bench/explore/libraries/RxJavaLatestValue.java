// libraries: io.reactivex.rxjava3:rxjava:3.1.12 org.reactivestreams:reactive-streams:1.0.4
import io.reactivex.rxjava3.disposables.CompositeDisposable;
import io.reactivex.rxjava3.subjects.BehaviorSubject;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One thread publishes a setting while another starts to follow it, and must end with the latest
 * value. The seeded bug reads the current value and skips the one that subscribing replays, which
 * loses an update between the two steps.
 */
public final class RxJavaLatestValue {
    private RxJavaLatestValue() {}

    public static void main(String[] args) throws Exception {
        boolean broken = args.length > 0 && args[0].equals("broken");
        BehaviorSubject<Integer> setting = BehaviorSubject.createDefault(1);
        AtomicInteger shown = new AtomicInteger();
        CompositeDisposable subscriptions = new CompositeDisposable();
        both(() -> setting.onNext(2), () -> {
            if (broken) {
                shown.set(setting.getValue());
                subscriptions.add(setting.skip(1).subscribe(shown::set));
            } else {
                subscriptions.add(setting.subscribe(shown::set));
            }
        });
        subscriptions.dispose();
        expect(2, shown.get());
    }

    /** Runs the two actions in a thread each, joins the threads and rethrows a failure. */
    private static void both(Action first, Action second) throws Exception {
        FutureTask<Void> one = task(first);
        FutureTask<Void> two = task(second);
        Thread a = new Thread(one, "first");
        Thread b = new Thread(two, "second");
        a.start();
        b.start();
        a.join();
        b.join();
        try {
            one.get();
            two.get();
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof Error) {
                throw (Error) failure.getCause();
            }
            throw (Exception) failure.getCause();
        }
    }

    private static FutureTask<Void> task(Action action) {
        return new FutureTask<>(() -> {
            action.run();
            return null;
        });
    }

    private static void expect(Object expected, Object actual) {
        if (!expected.equals(actual)) {
            throw new AssertionError("expected " + expected + " but got " + actual);
        }
    }

    private interface Action {
        void run() throws Exception;
    }
}
