import static org.junit.jupiter.api.Assertions.*;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.cache.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import org.apache.commons.pool2.*;
import org.apache.commons.pool2.impl.*;
import org.junit.jupiter.api.*;
import org.mockito.Mockito;
import org.slf4j.*;

/** Tests with the libraries that people use. The comments are as in Features.java, and `safe` needs a complete search. */
class EverydayTest {
    static final Logger LOG = LoggerFactory.getLogger(EverydayTest.class);
    AtomicInteger calls;
    volatile int plain;

    @BeforeEach void setUp() { calls = new AtomicInteger(); }

    static void twice(Runnable work) throws InterruptedException {
        Thread other = new Thread(work);
        other.start();
        work.run();
        other.join();
    }

    @Test void withAssertJ() throws Exception { // safe:
        twice(calls::incrementAndGet);
        org.assertj.core.api.Assertions.assertThat(calls).hasValue(2);
    }

    @Test void withLogging() throws Exception { // safe:
        twice(() -> LOG.info("call {}", calls.incrementAndGet()));
        assertEquals(2, calls.get());
    }

    @Test void withAMock() throws Exception { // safe:
        Runnable listener = Mockito.mock(Runnable.class);
        twice(() -> { if (calls.getAndIncrement() == 0) listener.run(); });
        Mockito.verify(listener).run();
    }

    @Test void withGuava() throws Exception { // safe:
        LoadingCache<String, Integer> cache = CacheBuilder.newBuilder().build(CacheLoader.from(key -> calls.incrementAndGet()));
        twice(() -> cache.getUnchecked("key"));
        assertEquals(1, calls.get());
    }

    @Test void withAnObjectPool() throws Exception { // safe:
        GenericObjectPoolConfig<Integer> config = new GenericObjectPoolConfig<>();
        config.setMaxTotal(1);
        config.setJmxEnabled(false);
        ObjectPool<Integer> pool = new GenericObjectPool<>(new BasePooledObjectFactory<Integer>() {
            @Override public Integer create() { return calls.incrementAndGet(); }
            @Override public PooledObject<Integer> wrap(Integer number) { return new DefaultPooledObject<>(number); }
        }, config);
        twice(() -> assertDoesNotThrow(() -> pool.returnObject(pool.borrowObject())));
        assertEquals(1, calls.get());
    }

    @Test void withAnExecutor() throws Exception { // safe:
        ExecutorService pool = Executors.newFixedThreadPool(2);
        pool.execute(calls::incrementAndGet);
        pool.execute(calls::incrementAndGet);
        pool.shutdown();
        assertTrue(pool.awaitTermination(1, TimeUnit.SECONDS));
        assertEquals(2, calls.get());
    }

    @Test void withALongAdder() throws Exception { // safe:
        LongAdder adder = new LongAdder();
        twice(adder::increment);
        assertEquals(2, adder.sum());
    }

    @Test void withCaffeine() throws Exception { // passes:
        com.github.benmanes.caffeine.cache.Cache<String, Integer> cache = Caffeine.newBuilder().maximumSize(5).build();
        twice(() -> cache.get("key", key -> calls.incrementAndGet()));
        assertEquals(1, calls.get());
    }

    @Test void withManyTasks() throws Exception { // passes:
        ExecutorService pool = Executors.newFixedThreadPool(3);
        for (int task = 0; task < 12; task++) pool.execute(() -> { for (int i = 0; i < 50; i++) calls.incrementAndGet(); });
        pool.shutdown();
        assertTrue(pool.awaitTermination(1, TimeUnit.SECONDS));
        assertEquals(600, calls.get());
    }

    @Test void withRandomIds() throws Exception { // unknown: own code draws random numbers
        Set<UUID> ids = Collections.synchronizedSet(new HashSet<>());
        twice(() -> ids.add(UUID.randomUUID()));
        assertEquals(2, ids.size());
    }

    @Test void losesInTheCommonPool() { // finds: expected: <2> but was: <1>
        CompletableFuture.runAsync(() -> plain++).runAfterBoth(CompletableFuture.runAsync(() -> plain++), () -> { }).join();
        assertEquals(2, plain);
    }

    @Test void losesBesideALog() throws Exception { // finds: expected: <2> but was: <1>
        twice(() -> { LOG.warn("adding"); plain++; });
        assertEquals(2, plain);
    }

    @Test void loadsTwice() throws Exception { // finds: expected: <1> but was: <2>
        com.github.benmanes.caffeine.cache.Cache<String, Integer> cache = Caffeine.newBuilder().maximumSize(5).build();
        twice(() -> { if (cache.getIfPresent("key") == null) cache.put("key", calls.incrementAndGet()); });
        assertEquals(1, calls.get());
    }

    @Test void losesToATimer() throws Exception { // finds: expected: <2> but was: <1>
        Future<?> later = Executors.newScheduledThreadPool(1).schedule(() -> plain++, 5, TimeUnit.MILLISECONDS);
        plain++;
        later.get();
        assertEquals(2, plain);
    }
}
