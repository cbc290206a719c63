package threadcheck.monitor.jdk;

import threadcheck.PredicateLink;
import threadcheck.runtime.Results;

/** Guards advice by whether the call returned {@code false}. */
@PredicateLink(value = Results.class, arguments = true)
@interface GaveFalse {
    boolean value();
}
