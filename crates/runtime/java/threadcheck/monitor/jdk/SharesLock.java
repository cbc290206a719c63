package threadcheck.monitor.jdk;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import threadcheck.PredicateLink;
import threadcheck.runtime.Mutexes;

/** Guards advice by the target having a known lock, and notes that the result needs it too. */
@Retention(RetentionPolicy.RUNTIME)
@PredicateLink(value = Mutexes.class, method = "notePart", arguments = true)
@interface SharesLock {}
