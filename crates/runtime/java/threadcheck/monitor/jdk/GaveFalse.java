package threadcheck.monitor.jdk;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import threadcheck.PredicateLink;
import threadcheck.runtime.Guards;

/** Guards advice by whether the call returned {@code false}. */
@Retention(RetentionPolicy.RUNTIME)
@PredicateLink(value = Guards.class, method = "gaveFalse", arguments = true)
@interface GaveFalse {
    boolean value();
}
