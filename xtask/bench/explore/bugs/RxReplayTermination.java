// broken: io.reactivex.rxjava3:rxjava:3.1.10 org.reactivestreams:reactive-streams:1.0.4
// fixed: io.reactivex.rxjava3:rxjava:3.1.11 org.reactivestreams:reactive-streams:1.0.4
// report: ReactiveX/RxJava#7879

import io.reactivex.rxjava3.observers.TestObserver;
import io.reactivex.rxjava3.subjects.ReplaySubject;

/**
 * An observer that subscribes while the subject completes receives the internal marker of
 * completion as an item.
 */
public final class RxReplayTermination {
    private RxReplayTermination() {}

    public static void main(String[] args) throws Exception {
        ReplaySubject<Object> subject = ReplaySubject.create();
        TestObserver<Object> observer = new TestObserver<>();
        together(subject::onComplete, () -> subject.subscribe(observer));
        observer.assertNoValues().assertNoErrors().assertComplete();
    }

    private interface Task {
        void run() throws Exception;
    }

    /** Runs each task in a thread of its own, joins them all and rethrows a failure. */
    private static void together(Task... tasks) throws InterruptedException {
        Thread[] threads = new Thread[tasks.length];
        Throwable[] failures = new Throwable[tasks.length];
        for (int i = 0; i < tasks.length; i++) {
            int index = i;
            threads[i] = new Thread(() -> {
                try {
                    tasks[index].run();
                } catch (Throwable failure) {
                    failures[index] = failure;
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        for (Throwable failure : failures) {
            if (failure != null) {
                throw new AssertionError(failure);
            }
        }
    }
}
