package threadcheck.monitor.jdk;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import threadcheck.PredicateLink;
import threadcheck.runtime.Results;

/** Guards advice by whether the call returned {@code false}. */
@Retention(RetentionPolicy.RUNTIME)
@PredicateLink(value = Results.class, arguments = true)
@interface GaveFalse {
    boolean value();
}
