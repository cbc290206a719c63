// libraries: io.reactivex.rxjava3:rxjava:3.1.12 org.reactivestreams:reactive-streams:1.0.4
import static support.Concurrently.both;
import static support.Concurrently.expect;

import io.reactivex.rxjava3.disposables.CompositeDisposable;
import io.reactivex.rxjava3.subjects.BehaviorSubject;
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
}
