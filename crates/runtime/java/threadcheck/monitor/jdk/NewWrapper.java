package threadcheck.monitor.jdk;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import threadcheck.PredicateLink;
import threadcheck.runtime.Mutexes;

/** Guards advice that has a synchronized wrapper, and notes that it is its own lock. */
@Retention(RetentionPolicy.RUNTIME)
@PredicateLink(value = Mutexes.class, method = "noteWrapper", arguments = true)
@interface NewWrapper {}
