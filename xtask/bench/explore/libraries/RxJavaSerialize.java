// libraries: io.reactivex.rxjava3:rxjava:3.1.12 org.reactivestreams:reactive-streams:1.0.4
import io.reactivex.rxjava3.observers.TestObserver;
import io.reactivex.rxjava3.subjects.PublishSubject;
import io.reactivex.rxjava3.subjects.Subject;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * Two threads emit into one subject, whose items are summed. The seeded bug is a missing
 * toSerialized, so that the calls of onNext overlap.
 */
public final class RxJavaSerialize {
    private RxJavaSerialize() {}

    public static void main(String[] args) throws Exception {
        boolean broken = args.length > 0 && args[0].equals("broken");
        Subject<Integer> plain = PublishSubject.create();
        Subject<Integer> subject = broken ? plain : plain.toSerialized();
        TestObserver<Integer> sum = subject.reduce(0, Integer::sum).test();
        both(() -> {
            subject.onNext(1);
            subject.onNext(2);
        }, () -> {
            subject.onNext(4);
            subject.onNext(8);
        });
        subject.onComplete();
        sum.assertComplete();
        expect(List.of(15), sum.values());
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
