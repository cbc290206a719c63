// broken: io.reactivex.rxjava2:rxjava:2.0.8 org.reactivestreams:reactive-streams:1.0.4
// fixed: io.reactivex.rxjava2:rxjava:2.0.9 org.reactivestreams:reactive-streams:1.0.4
// report: ReactiveX/RxJava#5281

import io.reactivex.observers.TestObserver;
import io.reactivex.subjects.BehaviorSubject;

/**
 * A subject marks itself terminated before it stores the terminal event, so an observer that
 * subscribes in between gets a NullPointerException.
 */
public final class RxBehaviorTermination {
    private RxBehaviorTermination() {}

    public static void main(String[] args) throws Exception {
        BehaviorSubject<Integer> subject = BehaviorSubject.create();
        TestObserver<Integer> observer = new TestObserver<>();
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
