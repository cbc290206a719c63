// broken: io.dropwizard.metrics:metrics-core:4.1.2
// fixed: io.dropwizard.metrics:metrics-core:4.1.9
// report: The fix made CachedGauge.getValue load the value while none is cached.

import static support.Concurrently.together;

import com.codahale.metrics.CachedGauge;
import java.util.concurrent.TimeUnit;
import support.Concurrently.Action;

/**
 * While one thread loads the first value of a cached gauge, another takes the cache for fresh and
 * gets null.
 */
public final class MetricsCachedGauge {
    private MetricsCachedGauge() {}

    public static void main(String[] args) throws Exception {
        CachedGauge<String> gauge = new CachedGauge<>(1, TimeUnit.HOURS) {
            @Override
            protected String loadValue() {
                return "value";
            }
        };
        Action read = () -> {
            if (gauge.getValue() == null) {
                throw new AssertionError("The gauge has no value.");
            }
        };
        together(read, read);
    }
}
