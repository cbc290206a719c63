package threadcheck.monitor.jdk;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import threadcheck.PredicateLink;
import threadcheck.runtime.Mutexes;

/** Guards advice by the target having a known lock that this thread does not hold. */
@Retention(RetentionPolicy.RUNTIME)
@PredicateLink(value = Mutexes.class, method = "isLacking")
@interface LacksLock {}
