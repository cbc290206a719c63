// jdk: 17 25
import static cases.Cases.*;

import java.lang.invoke.*;
import java.lang.ref.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

/** Correct handovers by the APIs that came after Java 8. Nothing here is a finding. */
public class SynchronisedModern {
    public static void main(String[] args) { runAll(SynchronisedModern.class); }

    static class Box { int value; int state; volatile long wide; }

    static Box shared;
    static final VarHandle STATE, WIDE, SHARED;
    static final VarHandle SLOTS = MethodHandles.arrayElementVarHandle(Box[].class);
    static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);

    static {
        try {
            STATE = MethodHandles.lookup().findVarHandle(Box.class, "state", int.class);
            WIDE = MethodHandles.lookup().findVarHandle(Box.class, "wide", long.class);
            SHARED = MethodHandles.lookup().findStaticVarHandle(SynchronisedModern.class, "shared", Box.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static void handleOfAField() throws Exception {
        Box b = new Box();
        inTurn(
            () -> { b.value++; STATE.setRelease(b, 1); },
            () -> { check((int) STATE.getAcquire(b) == 1); b.value++; STATE.setVolatile(b, 2); },
            () -> { check((int) STATE.getVolatile(b) == 2); b.value++; check(STATE.compareAndSet(b, 2, 3)); },
            () -> { check((int) STATE.compareAndExchangeAcquire(b, 3, 4) == 3); b.value++; STATE.getAndAddRelease(b, 1); },
            () -> { STATE.getAndBitwiseOr(b, 8); b.value++; });
    }

    static void handleMixedWithVolatileAccess() throws Exception {
        Box b = new Box();
        inTurn(
            () -> { b.value++; WIDE.setRelease(b, 1L); },
            () -> { check(b.wide == 1); b.value++; b.wide = 2; },
            () -> { check((long) WIDE.getAcquire(b) == 2); b.value++; });
    }

    static void handleOfAStatic() throws Exception {
        Box b = new Box();
        inTurn(
            () -> { b.value++; SHARED.setRelease(b); },
            () -> { ((Box) SHARED.getAcquire()).value++; check(SHARED.compareAndSet(b, b)); },
            () -> ((Box) SHARED.getVolatile()).value++);
    }

    static void handlesOfArrays() throws Exception {
        Box b = new Box();
        Box[] slots = new Box[3];
        int[] ints = new int[3];
        inTurn(
            () -> { b.value++; SLOTS.setRelease(slots, 2, b); },
            () -> { ((Box) SLOTS.getAcquire(slots, 2)).value++; check(INTS.compareAndSet(ints, 1, 0, 1)); },
            () -> { check((int) INTS.getVolatile(ints, 1) == 1); b.value++; });
    }

    static void fences() throws Exception {
        Box b = new Box();
        inTurn(
            () -> { b.value++; VarHandle.releaseFence(); STATE.setOpaque(b, 1); },
            () -> { check((int) STATE.getOpaque(b) == 1); VarHandle.acquireFence(); b.value++; VarHandle.fullFence(); STATE.setOpaque(b, 2); },
            () -> { check((int) STATE.getOpaque(b) == 2); VarHandle.fullFence(); b.value++; });
    }

    static void atomicsInWeakerModes() throws Exception {
        Box b = new Box();
        AtomicReference<Box> reference = new AtomicReference<>();
        AtomicLongArray longs = new AtomicLongArray(2);
        inTurn(
            () -> { b.value++; reference.setRelease(b); },
            () -> { reference.getAcquire().value++; while (!longs.weakCompareAndSetRelease(1, 0, 1)) Thread.onSpinWait(); },
            () -> { check(longs.getAcquire(1) == 1); b.value++; });
    }

    static void publisher() throws Exception {
        Box sum = new Box();
        ExecutorService pool = Executors.newFixedThreadPool(2);
        CompletableFuture<Void> done;
        try (var publisher = new SubmissionPublisher<Box>(pool, 4)) {
            done = publisher.consume(box -> sum.value += box.value++);
            for (int i = 0; i < 50; i++) { Box box = new Box(); use(box); box.value = 1; publisher.submit(box); }
        }
        done.get();
        check(sum.value == 50);
        pool.shutdown();
    }

    static void delayedExecutor() {
        Box b = new Box();
        for (int i = 0; i < 3; i++) {
            b.value++;
            CompletableFuture.runAsync(() -> b.value++, CompletableFuture.delayedExecutor(1, TimeUnit.MILLISECONDS)).join();
        }
    }

    static void cleaner() throws Exception {
        Box b = new Box();
        CountDownLatch cleaned = new CountDownLatch(1);
        Object owner = new Object();
        Cleaner.create().register(owner, () -> { b.value++; cleaned.countDown(); });
        b.value++;
        // The fence happens before the cleaning action, says the package's documentation.
        Reference.reachabilityFence(owner);
        owner = null;
        do System.gc(); while (!cleaned.await(10, TimeUnit.MILLISECONDS));
        b.value++;
    }
}
