// broken: io.reactivex.rxjava2:rxjava:2.0.8 org.reactivestreams:reactive-streams:1.0.4
// fixed: io.reactivex.rxjava2:rxjava:2.0.9 org.reactivestreams:reactive-streams:1.0.4
// report: ReactiveX/RxJava#5281

import static support.Concurrently.together;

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
}
