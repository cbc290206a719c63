// libraries: io.reactivex.rxjava3:rxjava:3.1.12 org.reactivestreams:reactive-streams:1.0.4
import static support.Concurrently.both;
import static support.Concurrently.expect;

import io.reactivex.rxjava3.observers.TestObserver;
import io.reactivex.rxjava3.subjects.PublishSubject;
import io.reactivex.rxjava3.subjects.Subject;
import java.util.List;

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
}
