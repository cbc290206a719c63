// libraries: io.reactivex.rxjava3:rxjava:3.1.12 org.reactivestreams:reactive-streams:1.0.4
import static support.Concurrently.both;
import static support.Concurrently.expect;

import io.reactivex.rxjava3.disposables.CompositeDisposable;
import io.reactivex.rxjava3.subjects.PublishSubject;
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
}
