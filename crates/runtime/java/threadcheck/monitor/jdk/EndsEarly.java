package threadcheck.monitor.jdk;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import threadcheck.PredicateLink;
import threadcheck.runtime.Guards;

/** Guards advice by the target's iterators ending in silence once it has become shorter. */
@Retention(RetentionPolicy.RUNTIME)
@PredicateLink(value = Guards.class, method = "endsEarly")
@interface EndsEarly {}
