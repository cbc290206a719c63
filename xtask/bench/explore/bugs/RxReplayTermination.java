// broken: io.reactivex.rxjava3:rxjava:3.1.10 org.reactivestreams:reactive-streams:1.0.4
// fixed: io.reactivex.rxjava3:rxjava:3.1.11 org.reactivestreams:reactive-streams:1.0.4
// report: ReactiveX/RxJava#7879

import static support.Concurrently.together;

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
}
