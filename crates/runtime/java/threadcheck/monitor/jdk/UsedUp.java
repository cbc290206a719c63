package threadcheck.monitor.jdk;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import threadcheck.PredicateLink;
import threadcheck.runtime.Guards;

/** Guards advice by the call not having returned its own target. */
@Retention(RetentionPolicy.RUNTIME)
@PredicateLink(value = Guards.class, method = "gaveOther", arguments = true)
@interface UsedUp {}
