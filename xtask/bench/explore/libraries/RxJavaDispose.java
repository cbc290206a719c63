// libraries: io.reactivex.rxjava3:rxjava:3.1.12 org.reactivestreams:reactive-streams:1.0.4
import io.reactivex.rxjava3.disposables.CompositeDisposable;
import io.reactivex.rxjava3.subjects.PublishSubject;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * One thread subscribes unless a component is closed, while another closes it. The seeded bug
 * closes with clear in place of dispose, so that a subscription added just afterwards leaks.
 */
public final class RxJavaDispose {
    private RxJavaDispose() {}

    public static void main(String[] args) throws Exception {
        boolean broken = args.length > 0 && args[0].equals("broken");
        PublishSubject<Integer> events = PublishSubject.create();
        CompositeDisposable subscriptions = new CompositeDisposable();
        AtomicBoolean closed = new AtomicBoolean();
        both(() -> {
            if (!closed.get()) {
                subscriptions.add(events.map(event -> event + 1).subscribe());
            }
        }, () -> {
            closed.set(true);
            if (broken) {
                subscriptions.clear();
            } else {
                subscriptions.dispose();
            }
        });
        expect(false, events.hasObservers());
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
